"""Bringing data in: the Data tab, the clipboard, files and their preview, the generator."""

import threading
import tkinter as tk
from unittest import mock

import pytest

from engine.progress import Cancelled
from tests.engine.reader.test_workbooks import xlsx
from tests.window.driver import cell_at, cells
from tests.window.reference import STUDY, ols, shown


def pick(window, box, name):
    x, y, _, height = box.bbox(box.get(0, "end").index(name))
    window.click(box, (x + 3, y + height // 2))


def column_names(window):
    return [column.name for column in window.workspace.experiment.data.columns]


def test_editing_in_the_data_tab(window):
    data = window.tab("data")
    table = data.table

    def enter(text, key):
        assert window.root.focus_get() is data.editor
        data.editor.delete(0, "end")
        data.editor.insert(0, text)
        window.key(key)

    window.click(data.add_button)
    for text, key in ("1", "Tab"), ("2", "Return"), ("3", "Return"), ("two", "Return"):
        enter(text, key)
    assert "Type a number" in window.status
    for text in "5", "40", "70":
        enter(text, "Return")
    assert window.points == [[1, 2], [3, 5], [40, 70]]
    assert window.workspace.display.viewport.contains(40, 70)
    window.key("Shift-Tab")
    assert data.editor.get() == "70"
    enter("8", "Escape")

    for moment in 90_000, 90_050:  # a double click
        for sequence in "<Button-1>", "<ButtonRelease-1>":
            window.send(table.tree, sequence, *cell_at(table, 1, 2), time=moment)
    window.settle()
    enter("-6,5", "Return")
    window.key("Escape")
    assert cells(table)[:3] == [["1", "1", "2"], ["2", "3", "−6.5"], ["3", "40", "70"]]
    assert window.numbers() == shown(ols([[1, 2], [3, -6.5], [40, 70]]))

    window.click_at(40, 70)
    assert table.tree.selection() == ("2",)
    window.click(table.tree, cell_at(table, 0, 1))
    window.key("Shift-Down")
    assert window.workspace.selection.indices.tolist() == [0, 1]
    window.key("Control-c")
    names, *copied = (line.split("\t") for line in window.root.clipboard_get().splitlines())
    assert (names, [[*map(float, row)] for row in copied]) == (["x", "y"], [[1, 2], [3, -6.5]])
    window.key("Delete")
    window.paste("7\t8\n900\t10\n")
    assert window.points == [[40, 70], [7, 8], [900, 10]]
    assert window.workspace.display.viewport.contains(900, 10)

    window.click(window.button("Rename", data))
    window.type(window.dialog.fields[0][0], "$가격$ ^{")
    window.type(window.dialog.fields[0][1], "$")
    window.type(window.dialog.fields[1][0], "")
    assert "Type a name" in window.status
    window.key("Escape")
    assert window.dialog is None
    assert "$가격$ ^{ ($)" in window.plot_texts()
    assert table.tree.heading(1, "text") == "$가격$ ^{"

    window.paste("hours\tscore\n" + "".join(f"{x}\t{y}\n" for x, y in STUDY))
    assert (window.points, column_names(window)) == (STUDY, ["hours", "score"])
    window.choose("data_picker", "My points")
    assert len(window.points) == 3


def test_generated_data_of_any_length(window):
    window.choose("data_picker", "Generate")
    fields, first = window.dialog.fields, window.points
    window.click(window.button("Another draw", window.dialog))
    assert window.points != first
    window.type(fields["seed"], 1)
    assert window.points == first
    window.type(fields["noise"], 0)
    assert window.numbers()[:2] == [0.7, 1.5]
    window.type(fields["size"], 100_000)
    window.click(window.button("Done", window.dialog))

    table = window.tab("data").table
    assert 10 < len(cells(table)) < 40
    window.wheel(table.tree, -2)
    assert cells(table)[0][0] == "7"
    for _ in range(10):  # as a touchpad reports it
        window.send(table.tree, "<MouseWheel>", delta=-10)
    assert int(cells(table)[0][0]) > 7
    window.click(window.tab("data").add_button)
    assert [row[0] for row in cells(table)[-2:]] == ["100,000", "+"]
    assert len(cells(table)) < 40


def test_the_preview(window, tmp_path):
    def sheet(scale):
        rows = [
            [f"pupil {k}", hours, k % 2, score * scale] for k, (hours, score) in enumerate(STUDY)
        ]
        return {
            f"{column}{number}": value
            for number, row in enumerate([["who", "hours", "cups", "score"], *rows], 1)
            for column, value in zip("ABCD", row, strict=True)
        }

    window.open_file(xlsx(tmp_path, Sheet=sheet(1), Later=sheet(10)))
    assert (window.dialog, window.points) == (None, STUDY)
    window.menu("File", "Choose columns")
    window.choose(window.button("Sheet", window.dialog), "Sheet: Later")
    for name in "hours", "cups":
        if window.dialog.x_list.selection_includes(("who", "hours", "cups").index(name)):
            pick(window, window.dialog.x_list, name)
    window.click(window.button("Open", window.dialog))
    assert any("at least one x" in text for text in window.texts())
    pick(window, window.dialog.x_list, "hours")
    window.click(window.button("Open", window.dialog))
    assert window.dialog is None
    assert window.points == [[x, 10 * y] for x, y in STUDY]

    window.workspace.edit(window.workspace.experiment.with_descent(rate=0.02))
    window.menu("File", "Choose columns")
    pick(window, window.dialog.x_list, "cups")
    window.click(window.button("Open", window.dialog))
    assert column_names(window) == ["hours", "cups", "score"]
    assert window.workspace.experiment.descent.rate == 0.02

    (tmp_path / "korean.csv").write_text("키,몸무게\n170,65\n160,\n180,80\n150,51\n", "cp949")
    window.open_file(tmp_path / "korean.csv")
    assert column_names(window) == ["키", "몸무게"]
    assert "1 row" in window.status
    window.menu("File", "Choose columns")
    window.choose(window.button("Encoding", window.dialog), "Encoding: cp1252")
    assert window.dialog.x_list.get(0) == "키".encode("cp949").decode("cp1252")
    window.click(window.button("Cancel", window.dialog))
    assert column_names(window) == ["키", "몸무게"]

    (tmp_path / "doubt.tsv").write_text("x\ty\n1\t1,250\n2\t2,500\n3\t3,125\n")
    window.open_file(tmp_path / "doubt.tsv")
    answers = window.dialog.answers
    assert len(answers) == 2
    window.click(next(answer for answer in answers if "1.25" in answer["text"]))
    assert window.points == [[1, 1.25], [2, 2.5], [3, 3.125]]

    window.paste("1,250\n2,500\n")
    window.click(window.dialog.answers[0])
    assert window.points == [[1, 250], [2, 500]]
    window.tab("data")
    window.paste("3\t1,750\n")
    window.click(window.button("1750", window.dialog))
    assert window.points == [[1, 250], [2, 500], [3, 1750]]


def test_an_open_that_fails_or_is_cancelled_leaves_the_work(window, tmp_path):
    window.add_points((1, 1), (4, 6))
    work, said = window.workspace.work, {window.status}
    contents = {"empty.csv": b"", "torn.reglab": b'{"', "picture.xlsx": b"\x89PNG\0\0\1"}
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    for name in (*contents, "absent.csv"):
        window.open_file(tmp_path / name)
        assert window.workspace.notice.is_refusal
        assert window.status not in said
        said.add(window.status)
        assert window.workspace.work == work
    with mock.patch.object(window.root, "clipboard_get", side_effect=tk.TclError):
        window.menu("Edit", "Paste")
    assert "no text on the clipboard" in window.status

    let_go, stopped = threading.Event(), threading.Event()

    def read_slowly(_path, _options, progress):
        progress(0.5)
        let_go.wait(30)
        with pytest.raises(Cancelled):
            progress(0.9)
        stopped.set()

    with mock.patch("engine.files.reader.read_file", read_slowly):
        window.app.sources.open(tmp_path / "slow.csv")
        window.wait(lambda: window.shows("cancel"))
        assert window.status == "Opening…"
        window.click("cancel")
        let_go.set()
        window.wait(stopped.is_set)
    assert not window.shows("cancel")
    assert window.workspace.work == work


def test_typing_straight_into_the_table(window):
    tab = window.tab("data")
    x, y, *_ = tab.table.tree.bbox("0", 1)
    window.click(tab.table.tree, (x + 5, y + 5))
    window.key("Key-2", "Return", "Key-7", "Return", "Escape")
    assert window.points == [[2, 7]]
    window.key("Up", "Key-5", "Return", "Escape")
    assert window.points == [[5, 7]]


def test_ticking_predict_is_followed_by_typing_an_x(window):
    window.add_points((1, 2), (5, 4))
    window.control("predict").focus_force()
    window.click("predict")
    window.key("Key-7", "Return")
    assert window.workspace.display.probe == (7,)
