"""Layout comes to rest, no number is cut, and nothing hides a dialog or takes a click."""

import time
import tkinter as tk
from itertools import chain

import pytest

from gui.dialogs.help import HelpDialog
from gui.sizing import TURNS
from tests.window import layout
from tests.window.driver import Driver, descendants
from tests.window.sweep import Watchdog, lesson_steps, sweep
from tests.window.tour import open_everything, tour


def test_the_code_tab_rests_at_the_heights_where_a_scroll_bar_comes_and_goes(window):
    window.sample("diabetes")
    window.tab("code")
    window.click("check_sklearn")
    watchdog = Watchdog(window)
    for size in (1050, 740), (1100, 800), *((width, 740) for width in range(960, 1050, 15)):
        watchdog.resize(window.root, *size)
    assert not layout.faults(window.root)


def test_every_screen_comes_to_rest_at_any_size(window):
    watchdog = sweep(window, chain(tour(window), lesson_steps(window, [2])), sizes_each=1)
    assert watchdog.resizes > 30


def test_a_widget_that_fights_its_own_size_is_stopped(window):
    frame, turns = tk.Frame(window.root), []

    def fight():
        turns.append(frame.place_configure(width=30 - frame.winfo_width()))

    window.kit.sizing.follow(frame, fight)
    frame.place(x=0, y=0, width=10, height=10)
    window.settle()
    assert 3 < len(turns) <= 2 * TURNS


@pytest.mark.parametrize("language", ["en", "ko"])
def test_no_number_is_cut_at_any_text_size(launch, language):
    def faults():
        return [fault for fault in layout.faults(window.root) if "ŷ =" not in fault]

    window = launch("--lang", language, size=(860, 610))
    open_everything(window)
    window.hold_out(20)
    window.type("epochs", 12000)
    window.type("predict.0", "-123456789.123")
    window.key("Control-minus")
    while True:
        for rate in "0.0033", "0.00000123456789012345", "1.23456789012345e-100", "7":
            window.type("rate", rate)
            assert (window.field("rate").get(), window.field("epochs").get()) == (rate, "12000")
            window.click("end")
            assert not faults()
        if not window.kit.commands["larger_text"].enabled():
            break
        window.key("Control-plus", "Control-plus")
        window.wait(lambda: window.root.winfo_width() >= window.root.minsize()[0])
        window.settle()
        assert not faults()  # before any field is written afresh
    assert window.kit.text_scale > 1


def test_an_ellipsis_never_falls_inside_a_number(window):
    kit = window.kit
    numbers = [kit.look.say.number(value) for value in (12345.0, 2.273e14, -3.2e-30)]
    whole = {"…", *(f"{' '.join(numbers[:count])}…" for count in (1, 2)), " ".join(numbers)}
    assert {kit.fitted(" ".join(numbers), room) for room in range(0, 500, 3)} == whole


def in_front(window):
    return str(window.root.tk.call("wm", "stackorder", ".")[-1])


def test_a_dialog_asked_for_before_the_window_shows_opens_in_front(launch, monkeypatch):
    monkeypatch.setattr("gui.app.bind_keys", lambda kit: HelpDialog(kit, "about"))
    window = launch()
    window.wait(window.dialog.winfo_viewable)
    window.root.lift()
    pause(window, 0.2)
    assert in_front(window) == str(window.dialog)


def test_every_dialog_opens_in_front(window):
    dialogs = (top for top in tour(window) if top is not window.root)
    for dialog in dialogs:
        window.wait(dialog.winfo_viewable)
        assert in_front(window) == str(dialog)


def pause(window: Driver, seconds):
    until = time.monotonic() + seconds
    window.wait(lambda: time.monotonic() > until)


def tooltips(window):
    tops = (each for each in descendants(window.root) if isinstance(each, tk.Toplevel))
    return [top for top in tops if top.overrideredirect() and top.winfo_viewable()]


def test_tooltips_never_double(window):
    window.sample("study-hours")
    window.tab_to("W")
    window.wait(lambda: tooltips(window))
    for name in "undo", "lessons":  # the keyboard's is open, and no <Leave> ever comes
        window.send(window.control(name), "<Enter>")
        window.wait(lambda: tooltips(window))
        [tip] = tooltips(window)
        assert tip.winfo_children()[0]["text"].startswith(window.kit.say(f"tip.{name}"))


def test_a_click_on_a_tooltip_reaches_what_lies_beneath(window):
    window.sample("study-hours")
    box = window.control("squares")
    window.send(window.control("residuals"), "<Enter>")
    window.wait(lambda: tooltips(window))
    [tip] = tooltips(window)
    x, y = box.winfo_rootx() + box.winfo_width() // 2, box.winfo_rooty() + box.winfo_height() // 2
    left, top, right, bottom = layout.box(tip)
    assert left < x < right and top < y < bottom
    for sequence in "<ButtonPress-1>", "<ButtonRelease-1>":
        window.send(tip, sequence, x - left, y - top, rootx=x, rooty=y)
    window.settle()
    assert window.workspace.display.squares and not tooltips(window)
