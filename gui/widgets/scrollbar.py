"""A scroll bar that shows only while there is somewhere to scroll to."""

import tkinter as tk
from typing import Any

import ttkbootstrap as ttk


class AutoScrollbar(ttk.Scrollbar):
    """Its gutter, to the right of its parent's cell (0, 0) or below it, is always there.

    A bar that took its room from the contents could change what made it appear, for ever.
    """

    def __init__(self, parent: tk.Misc, command: Any, *, across: bool = False) -> None:
        gutter = ttk.Frame(parent)
        super().__init__(gutter, command=command, orient="horizontal" if across else "vertical")
        thickness = self.winfo_reqheight() if across else self.winfo_reqwidth()
        gutter.configure(width=thickness, height=thickness)
        gutter.grid(row=int(across), column=int(not across), sticky="nsew")
        self._is_needed = False

    def set(self, first: float | str, last: float | str) -> None:
        super().set(first, last)
        if (needed := float(last) - float(first) < 0.999) != self._is_needed:
            self._is_needed = needed
            if needed:
                self.place(relwidth=1, relheight=1)
            else:
                self.place_forget()
