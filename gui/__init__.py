"""The window. It computes no statistics."""
