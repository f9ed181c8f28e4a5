"""Bringing data in: the Data tab, the clipboard, files, the generator."""

import threading
import tkinter as tk
from unittest import mock

import pytest

from engine.progress import Cancelled
from tests.window.driver import cell_at, cells
from tests.window.reference import STUDY, ols, shown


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
