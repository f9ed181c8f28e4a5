"""`mark` on a class of 300, as a whole process."""

from dataclasses import replace

from engine.lessons import LessonPlayer, course, hand_in
from engine.state.workspace import Workspace
from tests.answers import answers, do_task
from tests.benchmark.common import process_seconds, report

LEARNERS = 300
DIFFERENT = 20  # attempts; each goes under many names, and is checked afresh for each


def taken(lesson):
    player = LessonPlayer(Workspace(), lesson)
    for step in lesson.steps:
        if step.checks:
            do_task(player)
        else:
            for _, answer in answers(player):
                player.answer(answer)
        player.next()
    return player.attempt


def whole_class(folder, numbers=(9, 14, 15, 16)):
    for number in numbers:
        lesson, out = course("en")[number - 1], folder / "grades.csv"
        (files := folder / lesson.id).mkdir()
        attempts = [taken(lesson) for _ in range(DIFFERENT if len(lesson.seeds) > 1 else 1)]
        for at in range(LEARNERS):
            attempt = replace(attempts[at % len(attempts)], id=str(at))
            hand_in.write(files / f"{at}.handin", lesson, attempt, f"Learner {at}")
        seconds = process_seconds("main.py", "mark", files, "--lesson", number, "--out", out)
        assert len(out.read_bytes().splitlines()) == LEARNERS + 1
        report(LEARNERS, f"mark lesson {number}", f"{seconds:.1f} s", seconds < 10)
