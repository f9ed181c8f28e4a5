"""The arguments of `main.py`, and the `fit` command."""
