"""A menu, a shortcut or a window's close button leaves the focus in a half-typed field."""

import tkinter as tk

FINISH = "<<FinishTyping>>"


def finish_typing(window: tk.Misc) -> None:
    """Has the field with the focus give up its value now."""
    for focused in {str(window.tk.call("focus")), str(window.tk.call("focus", "-lastfor", window))}:
        if focused and window.tk.call("winfo", "exists", focused):
            window.tk.call("event", "generate", focused, FINISH)
