"""Choosing what is fitted by pointing: pickers, the gallery, groups, the lock and predictions."""

import csv

import numpy as np
import pytest

from tests.window import layout
from tests.window.cars import COUNT, MAKERS, NAMES, NO_POWER, cars, write
from tests.window.driver import cells, number
from tests.window.reference import ols, shown

CARS = cars()
WEIGHT, MPG = CARS["weight"], CARS["mpg"]


@pytest.fixture
def opened(launch, tmp_path):
    return launch(write(tmp_path), "--x", "weight", "--y", "mpg")


def fitted(x, y, rows=slice(None)):
    return shown(ols(np.column_stack([x, y])[rows].tolist()))


def test_the_first_screen_has_no_picker(window):
    window.add_points((1, 2), (5, 4))
    assert not [name for name in ("pick.y", "pick.x.0", "locked", "gallery") if window.shows(name)]
    assert {"x", "y"} <= {*window.plot_texts()}


def test_from_open_to_a_logged_coloured_fit_in_eight_clicks(window, tmp_path):
    window.open_file(write(tmp_path))
    assert window.dialog is None
    choices = ("pick.y", "mpg"), ("pick.x.0", "weight"), ("pick.y", "Take the log")
    for picker, entry in *choices, ("pick.colour", "origin"):  # two clicks each
        window.choose(picker, entry)
    assert window.numbers() == fitted(WEIGHT, np.log(MPG))
    assert (window.text("pick.y"), window.text("pick.x.0")) == ("y: log(mpg)", "x: weight")

    plot = window.view().plot
    for origin, line in enumerate(plot.group_lines.lines, 1):
        mine = CARS["origin"] == origin
        slope, intercept = np.polyfit(WEIGHT[mine], np.log(MPG[mine]), 1)
        ends = np.array([WEIGHT[mine].min(), WEIGHT[mine].max()])
        assert line.points == pytest.approx(np.column_stack([ends, slope * ends + intercept]))
        name, _, said = plot.group_lines.names[origin - 1].get_text().partition(": W = ")
        assert (name, number(said)) == (str(origin), pytest.approx(slope, rel=1e-3))
    drawn = {
        (stroke.get_marker(), stroke.get_markerfacecolor()): stroke.points[:, 0].tolist()
        for stroke in plot.moving.artists
        if stroke.get_visible() and len(getattr(stroke, "points", ())) in (13, 14)
    }
    assert sorted(drawn.values()) == sorted(WEIGHT[at::3].tolist() for at in range(3))
    assert [len(set(looks)) for looks in zip(*drawn, strict=True)] == [3, 3]
    assert {"origin:", "1", "2", "3"} <= {*window.plot_texts()}

    window.method("mine")  # the groups' lines would give the answer away
    assert not any(line.get_visible() for line in window.view().plot.group_lines.lines)
    for _ in range(5):
        window.menu("Edit", "Undo")
    assert window.numbers() == fitted(MPG, CARS["origin"])


def test_settings_survive_another_column_and_lost_rows_are_named(opened):
    opened.method("gd")
    opened.type("epochs.field", 77)
    opened.choose("pick.x.0", "power")
    now = opened.workspace.experiment
    assert (now.method, now.descent.epochs, now.data.n) == ("gd", 77, COUNT - 1)
    assert f"line {NO_POWER + 2}" in opened.status
    opened.choose("pick.add", "weight")
    opened.choose("pick.add", "cylinders")
    assert opened.text("pick.x") == "x: 3 features"
    opened.choose("pick.x", "cylinders", "Remove")
    opened.choose("pick.x.0", "Remove")
    opened.method("ols")
    assert opened.numbers() == fitted(WEIGHT, MPG)
    opened.menu("Edit", "Columns", "Predict this", "weight")
    assert opened.numbers() == fitted(MPG, WEIGHT)


def test_a_log_that_cannot_be_taken_changes_nothing(window):
    window.paste("a\tb\n0\t1\n1\t3\n2\t4\n")
    window.choose("pick.x.0", "Take the log")
    assert "line 2" in window.status
    assert window.points == [[0, 1], [1, 3], [2, 4]]


def test_the_lock_and_leaving_a_point_out(opened):
    row, others = 9, np.arange(COUNT) != 9
    place, table = (WEIGHT[row], MPG[row]), opened.tab("data").table
    opened.click_at(1900, 14)
    opened.key("Shift-Left", "Return")
    opened.send(opened.view(), "<Motion>", *opened.pixel(*place))
    opened.key("Delete")
    assert "car 9" in opened.view().plot.hover.label.get_text()
    opened.click_at(*place)
    opened.key("Shift-Up")
    assert opened.numbers() == fitted(WEIGHT, MPG)
    assert cells(table)[int(table.tree.selection()[0])][-1] == "car 9"
    plot = opened.view().plot
    foot = np.polyval(np.polyfit(WEIGHT, MPG, 1), place[0])
    assert plot.errors.selected.points[:2] == pytest.approx(np.array([place, [place[0], foot]]))

    opened.click_at(*place, button=3)
    assert opened.numbers() == fitted(WEIGHT, MPG, others)
    assert (
        plot.highlights.crosses.points.tolist()
        == plot.highlights.selected.points.tolist()
        == [[*place]]
    )
    opened.click("take_back")
    assert not plot.highlights.crosses.get_visible()
    opened.click("leave_out")
    opened.click_at(*place, button=3)
    assert opened.numbers() == fitted(WEIGHT, MPG)

    opened.drag_on("main", place, (place[0] + 300, place[1]))  # pans
    assert opened.numbers() == fitted(WEIGHT, MPG)
    opened.click("locked")
    opened.click_at(1900, 14)
    now = opened.workspace.experiment
    assert (now.data.n, now.table.names) == (COUNT + 1, NAMES)


def test_the_gallery_shows_y_against_each_column_and_chooses_x(opened):
    opened.click("gallery")
    plot = opened.view().plot
    assert [NAMES[column] for column in plot.boxes] == [*NAMES[1:-1]]
    (left, bottom), (right, top) = plot.boxes[NAMES.index("power")]
    drawn = next(a.points for a in plot.still.artists if len(getattr(a, "points", ())) > 100)
    inside = drawn[((drawn > [left, bottom]) & (drawn < [right, top])).all(axis=1)]
    known = ~np.isnan(CARS["power"])
    for side, values in zip(inside.T, (CARS["power"], MPG), strict=True):
        assert np.corrcoef(side, values[known])[0, 1] == pytest.approx(1)
    opened.click_at((left + right) / 2, (bottom + top) / 2)
    assert opened.view().name() == "data"
    assert opened.numbers() == fitted(CARS["power"], MPG, known)
    opened.click("gallery")
    opened.view().focus_force()
    opened.key("Shift-Right", "Return")
    assert opened.text("pick.x.0") == "x: cylinders"


def test_a_table_of_many_columns(window):
    values = np.random.default_rng(1).normal(size=(6, 700)).round(3)
    lines = [[f"c{at}" for at in range(700)], *values.tolist()]
    window.paste("".join("\t".join(map(str, line)) + "\n" for line in lines))
    window.choose("pick.x.0", "c576 …", "c600 …", "c601")
    assert window.numbers() == fitted(values[:, 601], values[:, -1])
    table = window.tab("data").table
    window.choose("column_pages", "Columns 601")
    assert table.tree.heading(2, "text") == "x: c601"
    window.click("gallery")
    first = [*window.view().plot.boxes]
    window.wheel(window.view(), -1)
    assert next(iter(window.view().plot.boxes)) == first[-1] + 1


def test_a_category_as_x_is_a_strip_and_a_mean_for_each_level(opened):
    opened.choose("pick.x.0", "maker")
    assert set(MAKERS) <= {*opened.plot_texts()}
    means = [MPG[CARS["maker"] == maker].mean() for maker in MAKERS]
    assert opened.view().plot.bars.points[::3, 1] == pytest.approx(means)
    _, places = opened.view().plot.pickable
    assert [MAKERS[at] for at in places[:, 0].round().astype(int)] == CARS["maker"].tolist()


def test_predicting_in_the_datas_own_units(opened):
    opened.choose("pick.y", "Take the log")
    opened.choose("pick.x.0", "Take the log")
    opened.choose("pick.add", "maker")
    opened.click("predict")
    opened.type("predict.0", 9000)
    opened.choose("predict.1", "Cedar")
    terms = [np.ones(COUNT), np.log(WEIGHT), *(CARS["maker"] == maker for maker in MAKERS[1:])]
    best = np.linalg.lstsq(np.column_stack(terms), np.log(MPG))[0]
    expected = np.exp(best @ [1, np.log(9000), 0, 1])
    assert number(opened.text("prediction").rpartition("= ")[2]) == pytest.approx(
        expected, rel=1e-5
    )
    assert opened.field("predict.0").get() == "9000"
    assert "weight only from 1700 to 4900" in opened.text("extrapolation").replace(",", "")
    opened.type("predict.0", -1)
    assert "has no log" in opened.status


@pytest.mark.parametrize("language", ["en", "ko"])
def test_an_equation_with_categories_is_never_clipped(launch, language):
    window = launch("--lang", language, size=(1024, 640))
    window.sample("iris")
    window.choose("pick.add", window.kit.say("column.species.name"))
    for method in "gd", "ols":
        window.method(method)
        assert layout.faults(window.root) == []


def test_the_whole_table_is_exported(opened, tmp_path):
    opened.click_at(WEIGHT[2], MPG[2], button=3)
    opened.save_file(tmp_path / "all.csv", "Export", "Whole table")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = list(csv.reader(file))
    original = (tmp_path / "cars.csv").read_text().replace("?", "").splitlines()
    assert [",".join(row[:-1]) for row in exported] == original
    assert [row[-1] for row in exported[:5]] == ["left out", "", "", "by hand", ""]
