"""A small lesson with every kind of step, and a learner who takes it."""

from dataclasses import replace
from pathlib import Path

from engine.lessons import LessonPlayer, hand_in, read_lesson
from engine.maths.line import Line
from engine.state import edits
from engine.state.workspace import Workspace

FIXTURES = Path(__file__).parent / "fixtures" / "homework"
LESSON = FIXTURES / "lesson.toml"


def hand_in_as(path, name, *, w=2.1, words="It is outside the data"):
    player = LessonPlayer(workspace := Workspace(), read_lesson(LESSON))
    workspace.edit(replace(workspace.experiment, guess=Line.of([w], 1)))
    player.observe()
    player.next()
    player.toggle_hint()
    player.type_answer("21.2")
    player.type_answer("21")
    player.next()
    player.answer(0)
    player.answer(1)
    player.next()
    player.type_answer(words)
    player.next()
    workspace.edit(edits.add_points(workspace.experiment, [[5, 2]]))
    player.observe()
    player.next()
    player.show_me()
    hand_in.write(path, player.lesson, player.attempt, name)
    return path
