"""The maths, state, files and teaching material. Imports neither tkinter nor matplotlib."""
