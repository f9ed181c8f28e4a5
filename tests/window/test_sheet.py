"""The Data tab as the whole table, and mending how a file was read."""

from unittest import mock

import numpy as np

from tests.engine.reader.test_workbooks import xlsx
from tests.window.cars import COUNT, NAMES, NO_POWER, cars, write
from tests.window.driver import cell_at, cells
from tests.window.reference import STUDY, ols, shown

CARS = cars()
CODED = "day,rain,level\n" + "".join(
    f"{day},{-99 if day in (3, 7) else day % 4},{20 + day + day % 3}\n" for day in range(2, 12)
)


def headings(table):
    return [table.tree.heading(column, "text") for column in table.tree["columns"]]


def click_heading(window, table, column):
    window.click(table.tree, (cell_at(table, table.top, column)[0], 8))


def right_click(window, table, at, label):
    with mock.patch.object(table.menu, "tk_popup") as posted:
        window.click(table.tree, at, button=3)
    assert posted.called
    table.menu.fill()
    table.menu.invoke(label)
    window.settle()


def open_text(window, folder, text, encoding="utf-8"):
    (folder / "a.csv").write_text(text, encoding)
    window.open_file(folder / "a.csv")
    return window.tab("data").table


def test_every_column_is_listed_sorted_and_edited(launch, tmp_path):
    window = launch(write(tmp_path), "--x", "power", "--y", "mpg")
    data = window.tab("data")
    table, narrow = data.table, data.winfo_width()
    window.click("wide_table")
    assert data.winfo_width() > 0.9 * window.root.winfo_width()
    assert headings(table) == ["Line", "y: mpg", "cylinders", "x: power", *NAMES[3:]]
    assert cells(table)[NO_POWER][0] == f"missing  {NO_POWER + 2}"
    assert table.tree.tag_has("faint") == (str(NO_POWER),)

    by_weight = CARS["name"][np.argsort(CARS["weight"])].tolist()
    for expected in by_weight, by_weight[::-1]:
        click_heading(window, table, 4)
        assert [row[-1] for row in cells(table)[:9]] == expected[:9]
    window.click(table.tree, cell_at(table, 0, 1))
    [point] = window.workspace.selection.indices
    assert window.workspace.scene.name_of(point) == by_weight[-1]
    for moment in 900_000, 900_050:
        for sequence in "<Button-1>", "<ButtonRelease-1>":
            window.send(table.tree, sequence, *cell_at(table, 0, 7), time=moment)
    window.settle()
    window.type(data.editor, "큰 차")
    window.key("Escape")
    assert cells(table)[0][-1] == "큰 차"
    click_heading(window, table, 4)
    assert cells(table)[0][-1] == "car 0"

    right_click(window, table, (cell_at(table, 0, 4)[0], 8), "Use as x")
    assert window.workspace.experiment.data.n == COUNT
    window.click("wide_table")
    assert (data.winfo_width(), window.view().winfo_viewable()) == (narrow, 1)


def test_a_long_table_is_sorted_in_the_background(launch, tmp_path):
    window = launch(write(tmp_path, 40_000), "--x", "weight", "--y", "mpg")
    table = window.tab("data").table
    click_heading(window, table, 1)
    assert [float(row[1]) for row in cells(table)[:9]] == sorted(cars(40_000)["mpg"])[:9]


def test_one_click_takes_a_row_back(window, tmp_path):
    table = open_text(window, tmp_path, "who,x,y\na,1,2\nb,2,5\nc,,1\nd,4,6\nTotal,7,14\n")
    assert [row[0] for row in cells(table)] == ["2", "3", "missing  4", "5", "↩ total  6", "+"]
    window.click("only_left_out")
    assert [row[1] for row in cells(table)] == ["c", "Total"]
    window.click(table.tree, cell_at(table, 0, 0))
    assert "Line 4 has no value in column “x”" in window.status
    window.click(table.tree, cell_at(table, 1, 0))
    assert window.points == [[1, 2], [2, 5], [4, 6], [7, 14]]
    assert window.workspace.display.viewport.contains(7, 14)
    window.menu("Edit", "Undo")
    assert len(window.points) == 3


def test_a_question_waits_for_its_column_and_outlives_the_file(launch, tmp_path):
    window = launch()
    (tmp_path / "a.csv").write_text(CODED)
    window.open_file(tmp_path / "a.csv")
    assert window.workspace.scene.score and not window.shows("question")
    window.choose("pick.x.0", "rain")
    assert "“-99” on line 3" in window.text("question")
    assert window.workspace.scene.score is None
    listed = cells(window.app.side.tab("data").table)
    assert [row[0] for row in listed if row[2].startswith("?")] == ["3", "7"]
    assert window.view().plot.highlights.selected.points[:, 0].tolist() == [-99, -99]

    window.save_file(tmp_path / "work.reglab")
    (tmp_path / "a.csv").unlink()
    window = launch(tmp_path / "work.reglab")
    assert window.workspace.scene.score is None
    window.click(window.button("-99 means missing"))
    rows = [[day % 4, 20 + day + day % 3] for day in range(2, 12) if day not in (3, 7)]
    assert window.numbers() == shown(ols(rows))
    assert window.workspace.display.viewport.left > -5
    window.menu("Edit", "Undo")
    window.click(window.button("-99 is a real value"))
    assert (len(window.points), window.shows("question")) == (10, False)


def test_a_question_that_needs_the_file(launch, tmp_path):
    window = launch()
    open_text(window, tmp_path, "x\ty\n1\t1,250\n2\t2,500\n3\t3,125\n")
    window.save_file(tmp_path / "work.reglab")
    as_read = window.points
    window.click("answer.1")
    assert sorted([as_read[0][1], window.points[0][1]]) == [1.25, 1250]

    window = launch(tmp_path / "work.reglab")
    assert "open that file again" in window.text("question")
    assert not window.shows("answer.1")
    window.click("answer.0")
    assert window.numbers() == shown(ols(as_read))


def test_pasted_rows_wait_for_their_answer(window):
    window.paste("1,250\n2,500\n")
    window.click("answer.0")
    window.paste("3\t1,750\n")
    assert window.points == [[1, 250], [2, 500]]
    window.click(window.button("1750"))
    assert window.points == [[1, 250], [2, 500], [3, 1750]]


def test_pointing_at_the_header_and_at_a_missing_value(window, tmp_path):
    table = open_text(window, tmp_path, "a,b\n2010,2020\n1,2\n2,0\n3,7\n4,8\n5,9\n")
    window.workspace.edit(window.workspace.experiment.with_descent(epochs=77))
    window.click("reading")
    assert cells(table)[0] == ["names  1", "a", "b"]
    window.click(table.tree, cell_at(table, 3, 2))
    window.click(window.button("“0” means missing"))
    right_click(window, table, cell_at(table, 6, 1), "Leave out selected points")
    window.click(table.tree, cell_at(table, 1, 1))
    window.click("read.header")
    now = window.workspace.experiment
    assert (now.table.names, now.descent.epochs) == (("2010", "2020"), 77)
    assert window.points == [[1, 2], [3, 7], [4, 8]]
    right_click(window, table, cell_at(table, 0, 1), "This row is the header")
    assert window.workspace.experiment.table.names == ("a", "b")


def test_swapping_rows_and_columns(window, tmp_path):
    open_text(window, tmp_path, "item,2020,2021,2022,2023\nprice,3,4,6,7\n")
    window.click(window.button("Swap rows and columns"))
    assert window.points == [[2020, 3], [2021, 4], [2022, 6], [2023, 7]]
    window.click("reading")
    window.click("read.swap")
    assert window.workspace.experiment.table.n == 1


def test_another_sheet_and_another_encoding(window, tmp_path):
    def sheet(scale):
        rows = [["hours", "cups", "score"], *([x, x % 3, y * scale] for x, y in STUDY)]
        return {
            f"{column}{number}": value
            for number, row in enumerate(rows, 1)
            for column, value in zip("ABC", row, strict=True)
        }

    window.open_file(xlsx(tmp_path, Sheet=sheet(1), Later=sheet(10)))
    window.choose("pick.x.0", "cups")
    window.tab("data")
    window.click("reading")
    window.choose("read.sheet", "Sheet: Later")
    assert window.points == [[x % 3, 10 * y] for x, y in STUDY]

    open_text(window, tmp_path, "키,몸무게\n170,65\n160,\n180,80\n150,51\n", "cp949")
    assert (window.text("pick.x.0"), "1 row" in window.status) == ("x: 키", True)
    window.choose("read.more", "Encoding", "cp1252")
    assert window.text("pick.x.0") == "x: " + "키".encode("cp949").decode("cp1252")
    window.choose("read.more", "Encoding", "utf-8")
    assert "not valid utf-8" in window.status
    window.menu("Edit", "Undo")
    assert window.text("pick.x.0") == "x: 키"


def test_a_table_that_gives_no_plot_opens_with_the_reason(window, tmp_path):
    (tmp_path / "words.csv").write_text("who,pet\nAl,cat\nBo,dog\nCy,eel\n")
    window.open_file(tmp_path / "words.csv")
    assert window.workspace.notice.is_refusal
    assert window.app.side.tab("data").table.winfo_viewable()
    assert "Click to add points" not in window.plot_texts()
