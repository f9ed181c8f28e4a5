"""The course, taken in the smallest window that is promised."""

import re

from engine import lessons
from engine.paths import ASSETS
from tests.window import layout
from tests.window.by_hand import set_line
from tests.window.reference import STUDY

SMALL = 1024, 610


def test_the_whole_course_by_show_me_is_not_called_finished(launch):
    window = launch("--lang", "ko", size=SMALL)
    window.add_points((2, 3), (7, 6))
    own, readouts, faults = window.points, window.readouts(), set()
    window.choose("lessons", "1.")
    for lesson in lessons.course("ko"):
        for step in range(1, lesson.step_count + 1):
            card = window.app.side.card
            assert (card.card.title, card.card.number) == (lesson.title, step)
            window.click(card.buttons["show_me"])
            assert card.card.tone == "shown", (lesson.id, step)
            faults |= {f"{lesson.id}: {fault}" for fault in layout.faults(window.root)}
            window.click(card.buttons["next"])
    assert window.app.side.card is None
    told = window.kit.say("course.still_open", done=0, count=17, numbers=[*range(1, 18)])
    assert told[:20] in window.status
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
    assert any("◐ ○" in text for text in window.texts())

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
