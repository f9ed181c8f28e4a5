"""The course, taken in the smallest window that is promised."""

import re

import pytest

from engine import lessons
from engine.paths import ASSETS
from tests.window import layout
from tests.window.reference import STUDY

SMALL = 1024, 610
SWITCHES = "residuals squares mean_line mae_line residual_plot standardize reveal"
FIELDS = {"rate": "rate.field", "epochs": "epochs.field"}
FIELDS |= {name: name for name in ("threshold", "seed", "holdout")}


def set_line(window, line):
    for name, value in zip(("guess_w.field", "guess_b.field"), line, strict=True):
        if window.shows(name):
            window.type(name, value)


def predict(window, x):
    if not window.shows("predict.0"):
        window.click("predict")
    for feature, value in enumerate(x if isinstance(x, tuple) else [x]):
        window.type(f"predict.{feature}", value)


def go_to_epoch(window, epoch):
    window.click("end" if epoch == "end" else "reset")
    for _ in range(0 if epoch == "end" else epoch):
        window.click("step")


def add_outlier(window, x):
    view = window.workspace.display.viewport
    window.click_at(x, view.bottom + 0.04 * (view.top - view.bottom))


def do_by_hand(window, name, value):
    """A teacher's `show_me` action, as a learner would do it."""
    kit, workspace = window.kit, window.workspace
    if name in SWITCHES.split():
        if window.shows(name) and not window.control(name).instate(["selected"]):
            window.click(name)
    elif name in FIELDS:
        if window.shows(FIELDS[name]):  # a setting that is only restated may not be on offer
            window.type(FIELDS[name], value)
    elif name == "start":
        if window.shows(name):
            window.choose(name, kit.say(f"start.{value}"))
    elif name == "rate_share":
        window.type("rate.field", f"{value * workspace.analysis.objective.bowl.rate_limit:.3g}")
    elif name == "move_point":
        window.drag_on("main", window.points[value.point - 1], value.to)
    elif name == "code_style":
        if window.shows(name):
            window.click(window.control(name).buttons[value])
    else:
        {
            "lanes": lambda: None,  # the Race button does that
            "add_points": lambda: window.add_points(*value),
            "add_outlier": lambda: add_outlier(window, value),
            "line": lambda: set_line(window, value),
            "predict": lambda: predict(window, value),
            "epoch": lambda: go_to_epoch(window, value),
            "degree": lambda: window.choose("degree", str(value)),
            "sample": lambda: window.sample(value),
            "method": lambda: window.method(value),
            "tab": lambda: window.tab(value),
            "use": lambda: window.click(value),
            "pin": lambda: window.click("pin"),
            "race": lambda: window.click("race"),
        }[name]()


def take_step(window):
    card, step = window.app.side.card, window.app.course.player.step
    assert not card.card.done
    if step.point_at:
        control = window.control(step.point_at)
        window.wait(lambda: layout.seen_part(control) == layout.box(control), 3)
    if step.point_at_code:
        code = window.app.side.tab("code").reader.text
        start, end = code.tag_ranges("marked")
        assert step.point_at_code in code.get(start, end)
        window.wait(lambda: code.bbox(start), 3)
    if step.choices:
        buttons = card.choices.winfo_children()
        window.click(buttons[step.right_choice - 1])
        assert not card.card.done
        assert card.feedback["text"].startswith("✕")
        window.click(buttons[step.right_choice])
    else:
        for action in step.show_me:
            do_by_hand(window, *action)
    assert card.card.done
    assert card.feedback["text"].startswith("✓")


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_whole_course(launch, language):
    """English is done by hand, and Korean with Hint and Show me."""
    window = launch("--lang", language, size=SMALL)
    window.add_points((2, 3), (7, 6))
    own, readouts, faults = window.points, window.readouts(), set()
    window.choose("lessons", "1.")
    for lesson in lessons.course(language):
        for step in range(1, lesson.step_count + 1):
            card = window.app.side.card
            assert (card.card.title, card.card.number) == (lesson.title, step)
            try:
                if language == "en":
                    take_step(window)
                else:
                    window.click(card.buttons["hint"])
                    assert card.hint.winfo_viewable()
                    window.click(card.buttons["show_me"])
                    assert card.card.done
            except AssertionError as error:
                error.add_note(f"in {lesson.id}, step {step}")
                raise
            faults |= {f"{lesson.id}: {fault}" for fault in layout.faults(window.root)}
            window.click(card.buttons["next"])
    assert window.app.side.card is None
    assert (window.points, window.readouts()) == (own, readouts)
    assert not faults


def test_leaving_and_coming_back(launch, tmp_path):
    window = launch()
    window.add_points((2, 3), (7, 6))
    own = window.points
    window.choose("lessons", "4.")
    for button in "show_me", "next":
        window.click(window.app.side.card.buttons[button])
    window.click(window.button("✕", window.app.side.card))
    assert window.points == own
    window.click("undo")
    assert window.points == own[:1]

    window = launch()
    window.menu("Lessons", "4.")
    assert window.app.side.card.card.number == 2
    assert any("● ○" in text for text in window.texts())

    manual = (ASSETS.parent / "docs" / "writing-lessons.md").read_text("utf-8")
    example = re.search(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    (tmp_path / "slip.toml").write_text(example.replace("below", "bellow"), "utf-8")
    window.open_file(tmp_path / "slip.toml", "Lessons", "Open a lesson")
    assert "bellow" in window.status
    assert window.points == STUDY
    (tmp_path / "cones.toml").write_text(example, "utf-8")
    window.open_file(tmp_path / "cones.toml", "Lessons", "Open a lesson")
    set_line(window, (1.92, -27.8))
    assert "1.9 more cones" in window.app.side.card.feedback["text"]
