"""Typed fields, the keyboard, tooltips, contrast, languages and small screens."""

import re
from types import SimpleNamespace

import pytest

from engine.teaching.catalog import templates
from gui.keyboard import run_by_place
from gui.plots.look import DARK, LIGHT
from gui.widgets.fields import Field
from gui.widgets.slider import Slider
from tests.window import layout
from tests.window.driver import number
from tests.window.reference import STUDY, ols, shown
from tests.window.tour import controls, open_everything, showing, tour

UNTRANSLATED = {"Regression", "Lab", "numpy", "scikit", "learn", "Adam", "mean", "sum", "Language"}


def test_every_field_survives_whatever_is_typed(window):
    tried = set()

    def try_fields(top):
        for field in showing(top, Field):
            if (label := field.master.winfo_children()[0]["text"]) in tried:
                continue
            tried.add(label)
            good, held_out = field.get(), window.workspace.experiment.model.holdout
            for text in "words", "1e999", "-3", "1e99", "1e-5", "0,01", "":
                before = field.get()
                if not field.winfo_viewable():  # a share of nothing takes its own field away
                    window.hold_out(100 * held_out)
                window.workspace.notice.clear()
                window.type(field, text)
                if window.workspace.notice.is_refusal and window.workspace.notice.sentences:
                    assert field.get() == before, (label, text)
                    assert re.match("Type a|That range", window.status)
                elif text and field.get():
                    assert number(field.get()) == pytest.approx(float(text.replace(",", ".")))
                assert not re.search(r"\b(nan|inf)\b", " ".join(window.texts())), (label, text)
            if not field.winfo_viewable():
                window.hold_out(100 * held_out)
            window.type(field, good)

    window.sample("study-hours")
    window.method("mine")
    try_fields(window.root)
    open_everything(window)
    window.type("epochs.field", 5)
    window.hold_out(20)
    window.choose("optimizer", "Mini-batch")
    try_fields(window.root)
    window.choose("optimizer", "Momentum")
    window.choose("start", "Chosen")
    try_fields(window.root)
    for menu in ("View", "Axis ranges"), ("File", "Generate"):
        window.menu(*menu)
        try_fields(window.dialog)
        window.dialog.close()
    assert len(tried) == 20


def test_a_value_applies_without_enter(window):
    window.preset("three-steps")
    window.start_typing("epochs.field", 25)
    window.send(window.control("epochs.field"), "<KeyRelease-5>")
    window.wait(lambda: window.position == "Epoch 0 / 25")
    window.start_typing("epochs.field", 40)
    window.drag("end", (9, 9), (10, 9))  # a click as slow as a hand's
    assert window.position == "Epoch 40 / 40"
    window.start_typing("rate.field", 9)
    window.slide("rate_slider", 0.3)
    assert number(window.field("rate.field").get()) < 0.1


def test_the_keyboard_alone(window):
    window.key("Return", *["Shift-Right"] * 5, *["Shift-Up"] * 3, "Return", "Shift-Left", "Return")
    assert len(window.points) == 3
    height = window.points[0][1]
    window.key("Next", "Shift-Down")
    assert window.points[0][1] < height
    window.key("Next", "Delete")
    assert len(window.points) == 2
    assert window.numbers()[:2] == shown(ols(window.points)[:2])

    window.tab_to(window.app.top_bar.methods.buttons["gd"])
    window.key("space")
    assert window.text("play") == "Play"
    window.tab_to("play")
    window.key("space")
    assert window.text("play") == "Pause"
    window.key("space")
    assert window.text("play") == "Play"

    window.tab_to("rate.field")
    points, step = window.points, window.workspace.playhead.step
    window.key("Home", "Delete", "Right", "space", "End")
    assert (window.points, window.workspace.playhead.step, window.text("play")) == (
        points,
        step,
        "Play",
    )
    window.key("Escape")
    rate = number(window.field("rate.field").get())
    window.tab_to("rate_slider")
    window.key("Left")
    assert number(window.field("rate.field").get()) < rate
    window.tab_to("standardize")
    window.key("Return")
    assert window.control("standardize").instate(["selected"])

    window.key("F1")
    text = window.dialog.reader.text
    window.key("Down", "Down", "Down")
    assert text.index("@0,0") != "1.0"
    window.key("Control-Key-2")
    assert not window.shows("play")
    assert all("-" in keys or len(keys) > 1 for each in window.kit.commands for keys in each.keys)


def test_tab_reaches_every_control_with_a_ring(launch):
    window = launch(size=(1024, 610))
    open_everything(window)
    wanted = {
        control
        for control in controls(window.root)
        if isinstance(control, Slider) or control.instate(["!disabled"])
    }

    def is_ringed():
        left, top, right, bottom = layout.box(window.root.focus_get())
        sides = [side for side in window.root.place_slaves() if side.winfo_viewable()]
        lefts, tops, rights, bottoms = zip(
            *map(layout.box, sides), (left, top, left, top), strict=True
        )
        edges = min(lefts), min(tops), max(rights), max(bottoms)
        return len(sides) == 4 and edges == pytest.approx((left, top, right, bottom), abs=3)

    reached = set()
    while (focused := window.root.focus_get()) not in reached:
        reached.add(focused)
        window.key("Tab")
        window.wait(is_ringed, 3)
    assert wanted <= reached
    assert not any(widget.winfo_class() == "TLabel" for widget in reached)

    window.wait(lambda: window.kit.clock.is_idle)  # or the ring may still scroll to its control
    first = window.control("rate.field")
    window.wheel(first, 20)
    assert layout.seen_part(first) == layout.box(first)
    window.wheel(first, -3)
    assert layout.seen_part(first) != layout.box(first)


def contrast(root, one, other):
    def luminance(colour):
        parts = [part / 65535 for part in root.winfo_rgb(colour)]
        r, g, b = (p / 12.92 if p <= 0.04045 else ((p + 0.055) / 1.055) ** 2.4 for p in parts)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05

    darker, lighter = sorted(map(luminance, (one, other)))
    return lighter / darker


def test_text_contrast(window):
    root, faint = window.root, set()
    window.preset("coffee-too-large")
    window.tab("data")
    window.tab("settings")
    for palette in LIGHT, DARK:
        assert window.kit.palette is palette
        names = "text", "muted", "descent", "ols", "guess", "mae", "alarm"
        pairs = [
            (ink, ink, paper)
            for ink in (*(getattr(palette, name) for name in names), *palette.pins)
            for paper in (palette.background, palette.panel)
        ]
        themed = [w for w in controls(root) if not isinstance(w, Slider)]
        styles = {str(widget["style"]) or widget.winfo_class() for widget in themed}
        for style in styles | {"TNotebook.Tab", "Treeview", "Treeview.Heading"}:
            paper = "fieldbackground" if style.endswith("TEntry") else "background"
            for state in [], ["selected"], ["active", "hover"], ["active", "hover", "pressed"]:
                colours = (root.style.lookup(style, part, state) for part in ("foreground", paper))
                pairs.append((f"{style} {state}", *map(str, colours)))
        faint |= {pair for pair in pairs if contrast(root, *pair[1:]) < 4.5}
        window.menu("View", "Dark theme")
    assert not faint


@pytest.mark.parametrize("language", ["en", "ko"])
def test_every_screen_is_whole_and_explained(launch, language):
    window, faults = launch("--lang", language, size=(1024, 610)), set()
    tips = window.kit.tooltip.words
    plain = {window.kit.say(key) for key in ("window.done", "command.cancel")}
    for top in tour(window):
        faults |= set(layout.faults(top))
        for control in controls(top):
            if not (control in tips and tips[control]()) and control["text"] not in plain:
                faults.add(f"no tooltip: {control}")
    assert not faults
    for command in window.kit.commands:
        assert f"command.{command.name}" in templates(language)


def test_a_tooltip_opens_on_focus_with_the_present_numbers(window):
    window.sample("study-hours")
    window.tab_to("W")
    window.wait(lambda: any("Each extra hour adds 7.65" in text for text in window.texts()), 5)
    window.key("Escape")
    assert not any("Each extra" in text for text in window.texts())


def test_switching_language_keeps_the_work_and_leaves_no_english(window):
    def english():
        text = " ".join([*window.texts(), *window.plot_texts(), window.root.title()])
        return set(re.findall("[A-Za-z][a-z]{3,}", text)) - UNTRANSLATED

    window.sample("study-hours")
    window.method("gd")
    for name in "more_descent", "more_model", "predict", "pin", "step":
        window.click(name)
    for tab in "data", "maths", "settings":
        window.tab(tab)
    readouts = window.readouts()
    window.menu("View", "Language", "한국어")
    assert (window.points, window.readouts()) == (STUDY, readouts)
    assert window.root.nametowidget(window.root["menu"]).entrycget(0, "label") == "파일"
    for tab in "data", "maths", "settings":
        window.tab(tab)
        assert not english()

    window.choose("lessons", "8.")
    window.click(window.app.side.card.buttons["hint"])
    assert not english()
    window.menu("보기", window.kit.say("menu.language"), "English")
    text = " ".join([*window.texts(), *window.plot_texts()])
    assert not re.search("[가-힣]", text)


def test_a_missing_hangul_font_is_named_in_english(launch, monkeypatch):
    monkeypatch.setattr("gui.actions.appearance.hangul_font", lambda: None)
    assert "needs a Hangul font" in launch("--lang", "ko").status


def test_a_mac_shortcut_under_a_korean_layout_goes_by_the_key_s_place(window):
    window.add_points((1, 2), (5, 4))
    z_key = SimpleNamespace(keycode=6 << 24, keysym="ㅋ", state=8, widget=window.view())
    run_by_place(window.kit, z_key)
    assert len(window.points) == 1
    z_key.state |= 1  # Shift
    run_by_place(window.kit, z_key)
    assert len(window.points) == 2
