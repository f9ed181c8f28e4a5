"""Every step of the course, by hand and in each language, in the smallest promised window."""

import pytest

from engine import lessons
from tests.answers import answers
from tests.window import layout
from tests.window.by_hand import do, give

SMALL = 1024, 640
END = {"epoch": "end"}
# For each task that can be missed, by lesson and step: a wrong try, and then a near one.
MISSES = {
    (1, 1): [{"add_points": [(2, 3)]}, {"add_points": [(4, 4), (6, 5.5), (8, 7)]}],
    (1, 3): [{"add_points": [(2.5, 3.3)]}, {"add_points": [(5.5, 7)]}],
    (2, 1): [{"line": (1.5, 0)}, {"line": (2.99, 0)}],
    (2, 3): [{"line": (1, 1)}, {"line": (2.49, 1)}],
    (2, 4): [{"line": (1, 1)}, {"line": (3, 0)}],
    (3, 7): [{"move_point": (3, (3, 2))}, {"move_point": (3, (3, 0))}],
    (4, 1): [{"method": "gd"}],
    (4, 7): [{"move_point": (5, (10, 105))}, {"move_point": (5, (10, 75))}],
    (5, 1): [{"predict": 2}, {"predict": 7.1}],
    (5, 5): [{"predict": 150}, {"predict": 85}],
    (6, 1): [{"line": (1.0, 0)}, {"line": (2.5, 0)}],
    (6, 2): [{"line": (1.0, 0)}, {"line": (3.3, 0)}],
    (6, 6): [{"epoch": 1}, {"epoch": 500}],
    (6, 8): [{"threshold": 0.1}, {"threshold": 0.001}],
    (7, 3): [{"epoch": 1}, {"epoch": 1000}],
    (7, 5): [END, {"start_at": (3, -1)}],
    (8, 1): [{"epoch": 1}, {"epoch": 500}],
    (8, 2): [{"epoch": 1}, {"epoch": 2}],
    (8, 8): [{"rate": 1}, {"rate": 0.0339}, {"rate": 0.0168}],
    (8, 9): [{"epoch": 1}],
    (9, 2): [{"rate": 0.001}, {"rate": 0.000041}],
    (9, 5): [{"rate": 5}, {"rate": 0.011}],
    (9, 13): [{"rate": 2} | END, {"rate_share": 0.995} | END, {"rate_share": 0.45} | END],
    (10, 3): [{"predict": (2, 2)}, {"predict": (13, 1)}],
    (11, 3): [{"sample": "study-hours"}, {"sample": "anscombe-2"}],
    (11, 4): [{"holdout": 80}, {"holdout": 29}],
    (11, 6): [{"degree": 1}, {"degree": 9}],
    (12, 1): [{"tab": "code"}],
    (13, 1): [{"x": "sepal_length"}, {"x": "species"}],
    (13, 3): [{"x": "diameter"}, {"x": "distance", "log": ["distance"]}],
    (14, 2): [{"draws": "resample"}, {"epoch": 100}],
    (14, 8): [{"move_point": (8, (9, 7))}, {"move_point": (8, (9, 4.5))}],
    (15, 2): [{"penalty": "lasso"}],
    (15, 4): [{"strength": 100}, {"strength": 0.02}],
    (15, 6): [{"epoch": 20}, {"epoch": 1800}],
    (16, 3): [{"start_at": (2.4, 2)} | END, {"start_at": (1.6, -1)} | END],
    (16, 4): [END],
    (16, 5): [{"optimizer": "adam"}],
    (17, 2): [{"shape": "curve"}],
    (17, 4): [{"epoch": 1}, {"epoch": 300}],
}
SIGNS = {"wrong": "✕", "near": "→", "right": "✓"}


def look(window, faults, moment):
    """Nothing is clipped, and the card does not scroll."""
    page = window.app.side.card.page
    window.root.update()
    window.settle()
    faults += [f"{moment}: {fault}" for fault in layout.faults(window.root)]
    if page.body.winfo_reqheight() > page.winfo_height():
        faults.append(f"{moment}: scrolls by {page.body.winfo_reqheight() - page.winfo_height()}")


def see_what_is_pointed_at(window, step):
    if step.point_at:
        control = window.control(step.point_at)
        window.wait(lambda: layout.seen_part(control) == layout.box(control), 3)
    if step.point_at_code:
        code = window.app.side.tab("code").reader.text
        start, end = code.tag_ranges("marked")
        assert step.point_at_code in code.get(start, end)
        window.wait(lambda: code.bbox(start), 3)


def click_astray(window, step):
    if step.rules.points == "locked" and step.kind != "click" and window.view().name() == "data":
        points, box = window.points, window.view().plot.axes.bbox
        window.click(window.view(), (box.x0 + 12, window.view().winfo_height() - box.y1 + 12))
        assert window.points == points
        window.workspace.notice.clear()


def take_step(window, place, language, looked):
    card, player = window.app.side.card, window.app.course.player
    step, said = player.step, []
    see_what_is_pointed_at(window, step)
    looked("opens")
    click_astray(window, step)
    assert not card.card.done and not card.feedback.winfo_viewable()
    window.click(card.buttons["hint"])
    assert card.hint.winfo_viewable()
    looked("hint")

    def hear(kind):
        assert card.feedback.winfo_viewable() and card.feedback["text"].startswith(SIGNS[kind])
        assert card.card.done == (kind == "right")
        assert "—" not in card.feedback["text"]
        said.append(card.feedback["text"])
        looked(f"{kind}{len(said)}")

    if step.checks:
        for miss in MISSES.get(place, ()):
            for action in miss.items():
                do(window, *action)
            hear("near")
        for action in step.show_me:
            do(window, *action)
        hear("right")
    else:
        for kind, answer in answers(player, language):
            give(window, answer)
            hear(kind)
    assert player.index in player.finished


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("number", range(1, len(lessons.course("en")) + 1))
def test_a_lesson_with_wrong_near_and_right_answers(launch, language, number):
    window, faults = launch("--lang", language, size=SMALL), []
    window.add_points((2, 3), (7, 6))
    own = window.points, window.readouts()
    window.choose("lessons", f"{number}.")
    lesson = window.app.course.player.lesson
    for step in range(1, lesson.step_count + 1):
        card = window.app.side.card
        assert (card.card.title, card.card.number) == (lesson.title, step)
        try:
            take_step(
                window,
                (number, step),
                language,
                lambda at, k=step: look(window, faults, f"{k} {at}"),
            )
        except AssertionError as error:
            error.add_note(f"in step {step}: {card.card.feedback}")
            raise
        if step < lesson.step_count:
            window.click(card.buttons["next"])
    assert window.app.course.player.is_complete
    window.click(window.button("✕", card))
    assert (window.points, window.readouts()) == own
    assert not faults
