"""Fitting, descent and the shape of the loss. X is always (n, d)."""
