"""Handing in and marking, in the window."""

import csv
import io
import json
from unittest import mock

from tests.homework import LESSON, hand_in_as
from tests.window.by_hand import give, set_line
from tests.window.driver import cell_at, cells


def save_with(window, button, path):
    with mock.patch("tkinter.filedialog.asksaveasfilename", return_value=str(path)):
        window.click(button)


def test_from_the_learners_answers_to_the_teachers_sheet(launch, tmp_path):
    window = launch()
    window.open_file(LESSON)
    set_line(window, (2.1, 1))
    window.click(window.app.side.card.buttons["next"])
    give(window, 21.0)
    window.menu("Lessons", "Hand in")
    save_with(window, window.dialog.save, path := tmp_path / "mine.handin")
    assert not path.exists() and any("Type your name" in text for text in window.texts())
    window.start_typing(window.dialog.entry, "=A1")
    save_with(window, window.dialog.save, path)
    assert window.dialog is None and "mine.handin" in window.status

    hand_in_as(tmp_path / "b.handin", "B", w=5)
    (tmp_path / "cut.handin").write_text("{")
    window = launch()
    window.open_file(LESSON)
    window.menu("Lessons", "Mark homework")
    dialog = window.dialog
    with mock.patch("tkinter.filedialog.askdirectory", return_value=str(tmp_path)):
        window.click(dialog.folder)
    assert [[*map(str, row[:3])] for row in cells(dialog.table)] == [
        ["=A1", "2", "✓"],
        ["B", "2", "✕"],
    ]
    assert "cut.handin" in dialog.reader.text.get("1.0", "end")
    save_with(window, dialog.save, out := tmp_path / "grades.csv")
    rows = csv.DictReader(io.StringIO(out.read_text("utf-8-sig")))
    assert [(k["Name"], k["Answer 2"]) for k in rows] == [("'=A1", "21"), ("B", "21.2 → 21")]

    window.click(dialog.table.tree, cell_at(dialog.table, 1, 2))
    window.click(dialog.open)
    assert window.numbers()[:2] == [5, 1]
    assert any("B: Homework" in text for text in window.texts())


def test_a_lessons_mistakes_are_listed_together(window, tmp_path):
    text = (
        LESSON.read_text("utf-8").replace("below =", "bellow =").replace("{prediction}", "{oops}")
    )
    (tmp_path / "slips.toml").write_text(text, "utf-8")
    window.open_file(tmp_path / "slips.toml")
    listed = window.dialog.reader.text.get("1.0", "end")
    assert "bellow" in listed and "oops" in listed


def test_progress_stored_by_the_first_release_counts(launch, own_profile):
    progress = {"02-guess-a-line": [0, 1], "08-learning-rate": [0, 1, 2, 3, 4, 5]}
    (own_profile / "preferences.json").write_text(json.dumps({"lesson_progress": progress}))
    window = launch()
    window.menu("Lessons", "8. The learning rate   ✓")
    window.menu("Lessons", "2. Guess a line   2/5")
    assert window.app.side.card.card.number == 3
