import gui  # noqa: F401 - it chooses the Tk, so it must come before tkinter
