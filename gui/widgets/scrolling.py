"""A frame that scrolls when its contents are too tall, and shows no scroll bar when they fit."""

import tkinter as tk

import ttkbootstrap as ttk

from gui.widgets.wheel import bind_wheel


class Scrolling(ttk.Frame):
    def __init__(self, parent: tk.Misc, **padding: object) -> None:
        super().__init__(parent)
        self._port = ttk.Frame(self)
        self._bar = ttk.Scrollbar(self, command=self._dragged)
        self.body = ttk.Frame(self._port, **padding)  # type: ignore[arg-type]
        self.body.columnconfigure(0, weight=1)
        self._top = 0
        self._port.grid(row=0, column=0, sticky="nsew")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self.body.place(x=0, y=0, relwidth=1)
        for widget in self._port, self.body:
            widget.bind("<Configure>", lambda _: self.scroll_to(self._top), add=True)
        bind_wheel(self.winfo_toplevel(), self._turned)
        self.winfo_toplevel().bind("<<TraverseIn>>", lambda e: self.reveal(e.widget), add=True)

    def holds(self, widget: object) -> bool:
        return f"{widget}.".startswith(f"{self}.")

    def scroll_to(self, top: float) -> None:
        whole, seen = max(self.body.winfo_reqheight(), 1), self._port.winfo_height()
        self._top = round(max(min(top, whole - seen), 0))
        self.body.place_configure(y=-self._top)
        self._bar.set(self._top / whole, (self._top + seen) / whole)
        if whole > seen > 1:
            self._bar.grid(row=0, column=1, sticky="ns")
        else:
            self._bar.grid_remove()

    def reveal(self, widget: tk.Misc) -> None:
        if self.holds(widget):
            top = widget.winfo_rooty() - self.body.winfo_rooty() - 6
            bottom = top + widget.winfo_height() + 12
            self.scroll_to(min(max(self._top, bottom - self._port.winfo_height()), top))

    def _dragged(self, how: str, amount: str, unit: str = "") -> None:
        if how == "moveto":
            self.scroll_to(float(amount) * self.body.winfo_reqheight())
        else:
            stride = self._port.winfo_height() if unit == "pages" else 30
            self.scroll_to(self._top + float(amount) * stride)

    def _turned(self, notches: float, event: tk.Event) -> None:
        if self.holds(event.widget):
            self.scroll_to(self._top - 40 * notches)
