"""A sign of life while matplotlib lists the computer's fonts, which it does once and slowly."""

import threading
import tkinter as tk
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from tkinter import ttk

from engine.teaching.catalog import Catalog
from gui.plots.fonts import hangul_font
from gui.theme import screen_scale

_PATIENCE_SECONDS, _TURN_SECONDS = 0.4, 0.03  # reading a list that is there takes far less


class _Splash(tk.Toplevel):
    def __init__(self, root: tk.Misc, words: str) -> None:
        gap = round(24 * screen_scale(root))
        super().__init__(root, padx=gap, pady=gap)
        self.withdraw()
        self.title("Regression Lab")
        self.resizable(False, False)
        self.protocol("WM_DELETE_WINDOW", self.withdraw)
        ttk.Label(self, text=words).pack()
        self.bar = ttk.Progressbar(self, mode="indeterminate")
        self.bar.pack(fill="x", pady=(gap // 2, 0))
        self.update_idletasks()
        left = (self.winfo_screenwidth() - self.winfo_reqwidth()) // 2
        self.geometry(f"+{left}+{self.winfo_screenheight() // 3}")
        self.deiconify()


def _list_fonts() -> None:
    with suppress(Exception):  # it is met again, and reported, on the main thread
        import_module("matplotlib.font_manager")
        hangul_font()


@contextmanager
def fonts_listed(root: tk.Misc, say: Catalog) -> Iterator[None]:
    """The sign, if one was needed, stays until the window has been built."""
    lister = threading.Thread(target=_list_fonts, daemon=True)
    lister.start()
    lister.join(_PATIENCE_SECONDS)
    splash = _Splash(root, say("start.first")) if lister.is_alive() else None
    while splash and lister.is_alive():
        splash.bar.step(2)
        root.update()
        lister.join(_TURN_SECONDS)
    try:
        yield
    finally:
        if splash:
            splash.destroy()
