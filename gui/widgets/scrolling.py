"""A frame that scrolls when its contents are too tall, and shows no scroll bar when they fit."""

import tkinter as tk
from typing import Any
from weakref import WeakSet

import ttkbootstrap as ttk

from gui.kit import Kit
from gui.widgets.scrollbar import AutoScrollbar
from gui.widgets.wheel import bind_wheel

_LISTENING: WeakSet[tk.Misc] = WeakSet()


class Scrolling(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc, **padding: Any) -> None:
        super().__init__(parent)
        self._port = ttk.Frame(self)
        self._bar = AutoScrollbar(self, self._dragged)
        self.body = ttk.Frame(self._port, **padding)
        self.body.columnconfigure(0, weight=1)
        self._top = 0
        self._port.grid(row=0, column=0, sticky="nsew")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self.body.place(x=0, y=0, relwidth=1)
        for widget in self._port, self.body:
            kit.sizing.follow(widget, lambda: self.scroll_to(self._top))
        window = self.winfo_toplevel()
        if window not in _LISTENING:  # once, since a binding would outlive this frame
            _LISTENING.add(window)
            bind_wheel(window, _turned)
            window.bind("<<TraverseIn>>", lambda event: reveal(event.widget), add=True)

    def scroll_to(self, top: float) -> None:
        whole, seen = max(self.body.winfo_reqheight(), 1), self._port.winfo_height()
        self._top = round(max(min(top, whole - seen), 0))
        self.body.place_configure(y=-self._top)
        self._bar.set(self._top / whole, (self._top + seen) / whole)

    def scroll_by(self, pixels: float) -> None:
        self.scroll_to(self._top + pixels)

    def scroll_to_show(self, widget: tk.Misc) -> None:
        top = widget.winfo_rooty() - self.body.winfo_rooty() - 6
        bottom = top + widget.winfo_height() + 12
        self.scroll_to(min(max(self._top, bottom - self._port.winfo_height()), top))

    def _dragged(self, how: str, amount: str, unit: str = "") -> None:
        if how == "moveto":
            self.scroll_to(float(amount) * self.body.winfo_reqheight())
        else:
            stride = self._port.winfo_height() if unit == "pages" else 30
            self.scroll_by(float(amount) * stride)


def _around(widget: object) -> Scrolling | None:
    while isinstance(widget, tk.Widget) and not isinstance(widget, Scrolling):
        widget = widget.master
    return widget if isinstance(widget, Scrolling) else None


def reveal(widget: tk.Misc) -> None:
    """Scrolls to `widget`, if it is in something that scrolls."""
    if frame := _around(widget):
        frame.scroll_to_show(widget)


def _turned(notches: float, event: tk.Event) -> None:
    if frame := _around(event.widget):
        frame.scroll_by(-40 * notches)
