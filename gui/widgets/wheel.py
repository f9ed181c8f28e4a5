"""The mouse wheel, which every platform and Tk version reports differently."""

import tkinter as tk
from collections.abc import Callable


def bind_wheel(widget: tk.Misc, turned: Callable[[float, tk.Event], str | None]) -> None:
    """`turned` gets notches, positive away from the user."""
    is_mac = widget.tk.call("tk", "windowingsystem") == "aqua"
    notch = 3 if is_mac and tk.TkVersion < 8.7 else 120
    glide = 40 if is_mac else 120  # a touchpad gives pixels there, and parts of a notch on Windows

    def glided(event: tk.Event) -> str | None:
        across, down = map(int, widget.tk.call("tk::PreciseScrollDeltas", event.delta))
        return None if abs(across) > abs(down) else turned(down / glide, event)

    widget.bind("<Shift-MouseWheel>", lambda _: None, add=True)  # sideways: left to the widget
    widget.bind("<MouseWheel>", lambda event: turned(event.delta / notch, event), add=True)
    if tk.TkVersion < 8.7:
        widget.bind("<Button-4>", lambda event: turned(1, event), add=True)
        widget.bind("<Button-5>", lambda event: turned(-1, event), add=True)
    else:
        widget.bind("<TouchpadScroll>", glided, add=True)
