"""The window. It computes no statistics."""

from gui.tk_library import load_better_tk

load_better_tk()
