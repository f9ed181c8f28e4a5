"""How a lesson borrows the workspace and follows the learner."""

import subprocess
import sys
from dataclasses import replace

import pytest

from engine.lessons import LessonPlayer, course, read_lesson
from engine.maths.line import Line
from engine.messages import Refusal
from engine.paths import ASSETS
from engine.state import edits
from engine.state.workspace import Workspace
from engine.teaching.catalog import Catalog
from engine.teaching.samples import sample

ENGLISH, KOREAN = Catalog("en"), Catalog("ko")


@pytest.fixture
def workspace():
    return Workspace()


def start(workspace, number, finished=()):
    return LessonPlayer(workspace, course("en")[number - 1], finished)


def guess(workspace, w, b):
    workspace.edit(replace(workspace.experiment, guess=Line.of([w], b)))


def test_listing_the_course_imports_no_numpy():
    code = "import sys, engine.lessons as l; l.course('ko'); sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], cwd=ASSETS.parent).returncode == 0


def test_titles_are_translated_or_fall_back_to_english():
    assert [course(code)[7].title for code in ("ko", "xx")] == ["학습률", "The learning rate"]


def test_leaving_gives_back_the_learners_work(workspace):
    workspace.load(own := sample("height-weight"))
    player = start(workspace, 2)
    assert workspace.lesson.pointed_control == "guess_w" and not workspace.lesson.shows("rate")
    player.show_me()
    player.next()
    player.leave()
    player.observe()
    assert workspace.experiment is own and workspace.history.past
    assert workspace.lesson.shown_controls is None and workspace.lesson.pointed_control is None


def test_opens_at_the_first_unfinished_step(workspace):
    player = start(workspace, 2, finished=[0, 1, 99])
    assert (player.index, player.finished, player.done) == (2, {0, 1}, False)
    assert start(workspace, 2, finished=range(5)).index == 0


@pytest.mark.parametrize("slope", [1, 0, -1])
def test_own_points_are_kept_through_the_lesson_and_back(workspace, slope):
    player = start(workspace, 1)
    own = [[x, 5 + slope * (x - 5) + x % 2 / 4] for x in (1, 2, 4, 7, 9)]
    workspace.edit(edits.add_points(workspace.experiment, own))
    player.observe()
    for index in (1, 2, 5, 0):
        player.go_to(index)
        player.show_me()
        assert player.done and workspace.experiment.data.rows[:5].tolist() == own


def test_own_line_is_kept_for_the_reveal(workspace):
    player = start(workspace, 2, finished=range(3))
    guess(workspace, 3.1, -0.5)
    player.observe()
    player.next()
    assert workspace.experiment.guess == Line.of([3.1], -0.5)


def test_numbers_follow_the_points_and_become_dashes_without_a_fit(workspace, tmp_path):
    (path := tmp_path / "free.toml").write_text(
        """title = "Free"
        [[step]]
        setup = { sample = "study-hours" }
        text = "W = {w:2}"
        check = { points = 6 }
        show_me = { add_points = [[1, 1]] }
        hint = "Click."
        success = "Six."
        """
    )
    player = LessonPlayer(workspace, read_lesson(path))
    assert player.card(ENGLISH).text == "W = 7.65"
    workspace.edit(edits.move_point(workspace.experiment, 4, [10, 108]))
    assert player.card(ENGLISH).text == "W = 8.65"
    workspace.edit(edits.remove_points(workspace.experiment, range(5)))
    assert player.card(ENGLISH).text == "W = —"


def test_a_low_mse_cannot_be_had_by_deleting_points(workspace):
    player = start(workspace, 2, finished=range(3))
    with pytest.raises(Refusal, match="points_locked"):
        workspace.edit(edits.remove_points(workspace.experiment, range(4)))
    assert workspace.experiment.data.n == 5 and not player.done


def test_success_keeps_the_numbers_that_made_it_true(workspace):
    player = start(workspace, 2)
    player.show_me()
    guess(workspace, 9, 9)
    player.observe()
    assert "0.184" in player.card(ENGLISH).feedback


def test_a_drag_counts_when_it_is_let_go(workspace):
    player = start(workspace, 2)
    workspace.on_change = player.observe
    workspace.history.grab()
    guess(workspace, 3, 0)
    assert not player.done
    workspace.history.release()
    assert player.done and workspace.lesson.pointed_control is None


def test_switching_language_keeps_the_answer_and_the_hint(workspace):
    player = start(workspace, 5, finished=[0])
    player.answer(0)
    player.toggle_hint()
    english, korean = player.card(ENGLISH), player.card(KOREAN)
    assert (korean.chosen, korean.tone, korean.number) == (0, "wrong", 2)
    assert "1302.65" in korean.feedback and korean.hint not in ("", english.hint)


def test_show_me_can_be_undone(workspace):
    player = start(workspace, 2)
    before = workspace.experiment
    player.show_me()
    workspace.undo()
    assert workspace.experiment is before


def test_a_deferred_analysis_is_neither_checked_nor_waited_for(workspace):
    workspace.reanalyse = lambda: None
    player = start(workspace, 9, finished=[0])
    workspace.edit(workspace.experiment.with_descent(rate=0.00001))
    workspace.playhead.seek(1000)
    player.observe()
    assert not player.card(ENGLISH).done
    player.show_me()
    assert player.done and workspace.playhead.step == 1000
