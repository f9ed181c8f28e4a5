"""A scroll bar that shows only while there is somewhere to scroll to."""

import tkinter as tk
from typing import Any

import ttkbootstrap as ttk


class AutoScrollbar(ttk.Scrollbar):
    """It grids itself to the right of its parent's cell (0, 0), or below it."""

    def __init__(self, parent: tk.Misc, command: Any, *, across: bool = False) -> None:
        super().__init__(parent, command=command, orient="horizontal" if across else "vertical")
        self.grid(row=int(across), column=int(not across), sticky="nsew")
        self.grid_remove()
        self._is_needed, self._pending = False, ""
        self.bind("<Destroy>", lambda _: self._cancel(), add=True)

    def set(self, first: float | str, last: float | str) -> None:
        super().set(first, last)
        if (needed := float(last) - float(first) < 0.999) != self._is_needed:
            # Later, since this is called in mid-layout, and Tk then leaves a neighbour unmapped.
            self._cancel()
            self._is_needed = needed
            self._pending = self.after_idle(self.grid if needed else self.grid_remove)

    def _cancel(self) -> None:
        if self._pending:
            self.after_cancel(self._pending)
