"""The root window, and the themed widgets' colours, fonts and sizes."""

import sys
import tkinter as tk
from tkinter import font

import ttkbootstrap as ttk

from engine.paths import ASSETS
from gui.plots.look import DARK, LIGHT, Palette
from gui.systems import desktop_scaling

TEXT_SCALES = (0.85, 1.0, 1.15, 1.3, 1.5, 1.75, 2.0)
SMALLEST_WINDOW = (860, 530)  # at a text scale of 1
_FONTS = {  # pixels, and whether bold
    "TkDefaultFont": (13, False),
    "TkTextFont": (13, False),
    "TkMenuFont": (13, False),
    "TkHeadingFont": (12, True),
    "TkFixedFont": (12, False),
    "Small": (12, False),
    "Strong": (13, True),
    "Title": (17, True),
    "Readout": (26, True),
    "ReadoutTight": (22, True),
}


class _Root(ttk.App):
    @staticmethod
    def _set_app_user_model_id() -> None:
        """A build is itself on the task bar, so that it joins its shortcut and can be pinned."""
        if not getattr(sys, "frozen", False):
            ttk.App._set_app_user_model_id()


def make_root() -> ttk.App:
    """ttkbootstrap declares DPI awareness on Windows before the root exists."""
    for mode, palette in ("light", LIGHT), ("dark", DARK):
        accents = {"primary": palette.descent, "success": palette.ols, "info": palette.guess}
        alerts = {"warning": palette.mae, "danger": palette.alarm}
        ground = {mode: {"background": palette.background, "foreground": palette.text}}
        ttk.Theme(name="lab", **accents, **alerts, **ground).register()  # type: ignore[arg-type]
    icon = str(ASSETS / "icon.png")
    root = _Root("Regression Lab", "lab-light", iconphoto=icon, scaling=desktop_scaling())
    root.withdraw()
    return root


def screen_scale(root: tk.Misc) -> float:
    """1 at 100% scaling, 2 at 200%."""
    return ttk.scale_size(root, 1000) / 1000


def apply_fonts(root: tk.Misc, scale: float) -> None:
    family = font.nametofont("TkDefaultFont", root).actual("family")
    for name, (pixels, bold) in _FONTS.items():
        if name not in font.names(root):
            root.tk.call("font", "create", name, "-family", family)
        weight = "bold" if bold else "normal"
        root.tk.call("font", "configure", name, "-size", -round(pixels * scale), "-weight", weight)


def apply_palette(root: ttk.App, palette: Palette) -> None:
    wanted = "lab-dark" if palette is DARK else "lab-light"
    if root.style.theme_use() != wanted:
        root.style.theme_use(wanted)
    # ttkbootstrap leaves these empty. To Tk that is an error, and from 8.6.15 it hides the thumb
    # of every scroll bar.
    for style in ".", "TNotebook.Tab":
        root.style.configure(style, focuscolor=palette.background)
