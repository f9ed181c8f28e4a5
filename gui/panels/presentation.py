"""Presenting: full screen, with everything drawn larger, and the rate beside the transport."""

import tkinter as tk

import ttkbootstrap as ttk

from gui.commands import Command
from gui.kit import Kit
from gui.panels.descent_settings import add_rate
from gui.theme import apply_fonts
from gui.widgets.form import Form

_SLIDE = (980, 550)  # the screen is filled as a window of this size would be, and magnified
_RATE_WIDTH = 290


class Presentation(ttk.Frame):
    """It shows the rate control. The rest of the window follows `kit.screen.presenting`."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        self._kit, screen = kit, kit.screen
        self._before: tuple[bool, str] | None = None  # whether full screen, and the menu bar
        self._rate: Form | None = None

        def toggle() -> None:
            screen.presenting = not screen.presenting

        kit.commands.add(
            Command(
                "present", toggle, keys=("F5",), checked=lambda: screen.presenting, in_text=True
            ),
            Command("stop_presenting", toggle, lambda: screen.presenting, ("Escape",)),
        )
        kit.follow(self, lambda: screen.presenting, self._switch)
        kit.follow(self, self._scale, self._magnify)
        kit.follow(self, self.has_rate, self._build_rate)
        kit.follow(self, lambda: kit.px(_RATE_WIDTH), lambda w: self.columnconfigure(0, minsize=w))

    def has_rate(self) -> bool:
        kit = self._kit
        is_descent = kit.workspace.experiment.method == "gd"
        return kit.screen.presenting and is_descent and kit.workspace.lesson.shows("rate")

    def _switch(self, presenting: bool) -> None:
        root = self._kit.root
        if presenting:
            self._before = bool(root.attributes("-fullscreen")), str(root["menu"])
            root["menu"] = ""
            root.attributes("-fullscreen", True)
        elif self._before:
            was_full, menu = self._before
            root.attributes("-fullscreen", was_full)
            root["menu"] = menu
        else:
            return
        self._kit.controls["data_plot"].focus_set()  # what had the focus may now be hidden

    def _scale(self) -> float:
        """From the window, since the screen's size may be that of several monitors."""
        root = self._kit.root
        if not self._kit.screen.presenting:
            return 0.0
        return round(min(root.winfo_width() / _SLIDE[0], root.winfo_height() / _SLIDE[1]), 1)

    def _magnify(self, scale: float) -> None:
        kit = self._kit
        if scale != kit.least_scale:
            kit.least_scale = scale
            apply_fonts(kit.root, kit.scale)
            kit.changed()

    def _build_rate(self, is_wanted: bool) -> None:
        if self._rate:
            self._kit.forget(self._rate)
        self._rate = Form(self._kit, self) if is_wanted else None
        if self._rate:
            self._rate.grid(sticky="ew")
            add_rate(self._rate)
