"""A tooltip whose words are chosen as it opens, on hover or on keyboard focus."""

import tkinter as tk
from collections.abc import Callable

import ttkbootstrap as ttk


class Tooltip(ttk.ToolTip):
    def __init__(self, widget: tk.Misc, words: Callable[[], str], width: int) -> None:
        super().__init__(widget, delay=600, wraplength=width, position="bottom", padding=7, alpha=1)
        self._words = words
        if isinstance(widget, ttk.Label):  # Tab stops at anything that has a key bound
            widget.configure(takefocus=False)
        widget.bind("<<TraverseIn>>", self.enter, add=True)
        for sequence in "<FocusOut>", "<Key>", "<Unmap>":
            widget.bind(sequence, self.leave, add=True)

    def show_tip(self, *_: object) -> None:
        self.text = self._words()
        if self.text:
            super().show_tip()
