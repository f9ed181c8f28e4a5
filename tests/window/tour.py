"""Every kind of screen, for the checks that hold on all of them."""

import tkinter as tk

from gui.widgets.slider import Slider
from tests.window import layout
from tests.window.driver import descendants

DIALOGS = (
    "file generate",
    "edit rename",
    "view ranges",
    "help shortcuts",
    "help about",
)
TABLE = "size,kind,price\n" + "".join(
    f"{size},{'AB'[size % 2]},{-999 if size in (3, 7) else 20 + size % 5 + size}\n"
    for size in range(2, 14)
)


def showing(top, *kinds):
    return [w for w in descendants(top) if isinstance(w, kinds) and w.winfo_viewable()]


def controls(top):
    widgets = showing(top, tk.Widget)
    return [w for w in widgets if w.winfo_class() in layout.CONTROLS or isinstance(w, Slider)]


def open_everything(window):
    window.preset("coffee-random-start")
    for fold in "more_descent", "more_model":
        window.unfold(fold)
    window.click("predict")


def tour(window):
    """Stops at each kind of screen, giving the window or dialog that is in front."""
    say, root = window.kit.say, window.root
    yield root
    open_everything(window)
    window.hold_out(20)
    window.click("residual_plot")
    window.click("race")
    window.click("end")
    for tab in "data", "maths", "code", "settings":
        window.tab(tab)
        yield root
    window.tab("code")
    window.click("check_sklearn")
    yield root
    window.tab("settings")
    window.preset("height-stalls")
    window.click("end")
    yield root
    window.method("mine")
    window.click("reveal")
    yield root
    window.sample("study-and-coffee")
    window.method("gd")
    yield root
    window.paste(TABLE)
    yield root
    window.click("answer.1")
    window.choose("pick.colour", "kind")
    window.click("reading")
    yield root
    window.click("wide_table")
    yield root
    window.click("reading")
    window.tab("settings")
    window.sample("study-hours")
    window.method("ols")
    for name in "resample", "end", "confidence_band", "coefficients":
        window.click(name)
    yield root
    window.click("coefficients")
    window.method("gd")
    window.click("side_panel")
    yield root
    window.click("side_panel")
    for dialog in DIALOGS:
        menu, command = dialog.split()
        window.menu(say(f"menu.{menu}"), say(f"command.{command}"))
        yield window.dialog
        window.key("Escape")
