"""A teacher's own lesson file, and the page that explains it."""

import re

import pytest

from engine.lessons import LessonPlayer, read_lesson
from engine.lessons.actions import ACTIONS
from engine.lessons.checks import COMPARISONS
from engine.lessons.values import LINE_VALUES, VALUES
from engine.messages import Refusal
from engine.paths import ASSETS
from engine.state.lesson_view import CONTROLS
from engine.state.workspace import Workspace
from engine.teaching.catalog import Catalog
from tests.answers import do_task

MANUAL = (ASSETS.parent / "docs" / "writing-lessons.md").read_text("utf-8")
EXAMPLE = re.search(r"```toml\n(.*?)```", MANUAL, re.DOTALL)[1]
ENGLISH = Catalog()


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (path := tmp_path / "lesson.toml").write_text(text, encoding)
        return read_lesson(path)

    return read


def complaint(attempt, *arguments):
    with pytest.raises(Refusal) as caught:
        attempt(*arguments)
    assert Catalog("ko").text(caught.value.message) != ENGLISH.text(caught.value.message)
    return ENGLISH.text(caught.value.message)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_manuals_example_plays(read, encoding):
    player = LessonPlayer(Workspace(), read(EXAMPLE, encoding))
    assert not player.done
    do_task(player)
    assert player.card(Catalog("ko")).feedback == "Each extra degree sells about 1.9 more cones."
    player.next()
    player.answer(1)
    assert player.card(ENGLISH).feedback == "Yes, −28. That is extrapolation."
    assert player.is_complete


def test_the_manual_lists_every_name():
    names = {*ACTIONS, *COMPARISONS, *CONTROLS, *(VALUES.keys() - LINE_VALUES.keys())}
    assert names <= set(re.findall(r"`(\w+)[` ]", MANUAL))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ('"Make it steeper first."', "Steeper", ["Line 10"]),
        ('title = "Ice cream and heat"', "", ["at title", "missing"]),
        ('"guess_b"', '"gues_b"', ["at show", "guess_b"]),
        ('hint = "Follow', 'tip = "Follow', ["step 2, at tip", "hint"]),
        ('hint = "Follow it to the left."', "", ["step 2, at hint", "missing"]),
        ('"mine"', '"my"', ["step 1, at setup", '"mine"', '"ols"']),
        ('method = "mine"', "rate = nan", ["step 1, at setup", "above 0", '"auto"']),
        ('method = "mine"', "epoch = 3", ["step 1, at setup", '"gd"']),
        ("[20, 11]", "[20, 11, 3]", ["step 1, at setup", "length 3"]),
        ("below = 5", "under = 5", ["step 1, at check", "at_most"]),
        ("below = 5", "above = 5", ["step 1, at check", "already holds"]),
        ("check = { mse = { below = 5 } }", "", ["step 1, at check", "either"]),
        ('line = "ols"', "line = [0, 0]", ["step 1, at show_me", "mse"]),
        ("{mse:1}", "{msee}", ["step 1, at text", "mse"]),
        ("{mse:1}", "{mse.__class__}", ["step 1, at text", "not a placeholder"]),
        ("{mse:1}", "{mse:>999999999}", ["step 1, at text", "not a placeholder"]),
        (", right = true", "", ["step 2, at choice", "Exactly one"]),
        ('why = "Yes', 'because = "Yes', ["step 2, at choice", "why = text"]),
        ('"mine"', '"gd", optimizer = "adam", rate = 1e-9, epochs = 900000', ["too long"]),
        ('"data_plot"', "[" * 5000, ["nested"]),
        ("Ice", "x" * 200_000, ["200,000 bytes"]),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_mistake_is_told_with_its_place(read, old, new, expected):
    assert old in EXAMPLE
    said = complaint(read, EXAMPLE.replace(old, new))
    assert all(part in said for part in expected), said


def test_unreadable_files_are_refused(read, tmp_path):
    assert "Line 5" in complaint(read, EXAMPLE, "cp949")
    assert "absent.toml" in complaint(read_lesson, tmp_path / "absent.toml")
    assert "could not be read" in complaint(read_lesson, tmp_path)


def test_doubled_braces_are_shown_as_braces(read):
    lesson = read(EXAMPLE.replace("{mse:1}", "{{mse}}"))
    assert "now {mse}," in LessonPlayer(Workspace(), lesson).card(ENGLISH).text


@pytest.mark.parametrize("upper", ["map", "bowl", "slice", "weights"])
@pytest.mark.parametrize("lower", ["curve", "residuals", "degrees"])
def test_a_lesson_can_name_every_plot_of_the_first_release(read, upper, lower):
    named = f'setup = {{ upper_plot = "{upper}", lower_plot = "{lower}", '
    workspace = Workspace()
    LessonPlayer(workspace, read(EXAMPLE.replace("setup = { ", named, 1)))
    assert (workspace.display.upper_plot, workspace.display.lower_plot) == (upper, lower)
