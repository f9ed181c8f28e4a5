"""How sure is the line, through the window's own controls."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.paths import ASSETS
from engine.table import Spec
from tests.engine.textbook import Textbook
from tests.window import layout
from tests.window.driver import number

SWITCHES = "resample", "confidence_band", "prediction_band", "influence", "coefficients"


def table(window):
    return [[str(cell["text"]) for cell in row] for row in window.app.plots.table.cells]


def generated(window):
    window.menu(window.kit.say("menu.file"), window.kit.say("command.generate"))
    window.key("Escape")


def test_it_all_waits_behind_one_fold_of_least_squares(window):
    assert not window.shows("how_sure")
    window.add_points((1, 2), (4, 3), (8, 9))
    assert window.shows("how_sure") and not any(map(window.shows, (*SWITCHES, "play")))
    window.click("how_sure")
    assert all(map(window.shows, SWITCHES)) and not window.shows("fresh_samples")
    window.click("confidence_band")
    window.click("how_sure")
    assert window.text("how_sure.changes") == "● Confidence band"
    for method in "mine", "gd":
        window.method(method)
        assert not window.shows("how_sure")
        assert not window.view().plot.how_sure.bands["confidence"].edges.get_visible()


def test_resampling_plays_on_the_transport_with_a_seed(window):
    window.sample("study-hours")
    window.click("resample")
    assert window.view("upper").name() == "slopes"
    window.wait(lambda: window.position == "Draw 1 / 1,000")
    window.click("reset")
    assert "Press Play" in window.status
    for name in "step", "step", "step", "back":
        window.click(name)
    fan, first = window.view().plot.how_sure.fan, window.status
    assert (window.position, fan.count) == ("Draw 2 / 1,000", 2)
    window.type("draw_seed", 2)
    assert window.position == "Draw 2 / 1,000" and window.status != first
    window.menu("Edit", "Undo")
    assert window.status == first
    window.click("end")
    assert fan.count == 1000 and "standard error is 0.626" in window.status
    window.drag_on("main", window.points[0], (3, 60), (3, 70))
    assert (window.position, fan.count) == ("Draw 1,000 / 1,000", 1000)
    window.click("resample")
    assert not (window.shows("play") or window.shows("upper_plot") or fan.get_visible())


def test_fresh_samples_count_catches_and_outlast_a_new_size(window):
    generated(window)
    window.click("fresh_samples")
    window.click("end")
    caught = int(window.view("upper").plot.tally.get_text().split()[0])
    assert 930 < caught < 970 and f"{caught} of 1,000 caught it" in window.status
    window.menu("File", "Generate")
    window.type(window.dialog.fields["size"], 80)
    window.key("Escape")
    assert "80 new points" in window.status and window.shows("play")


def test_bands_intervals_and_the_table_follow_a_dragged_point(window):
    window.add_points((1, 2), (3, 5), (5, 4), (7, 8), (9, 7))
    for name in "prediction_band", "coefficients", "predict":
        window.click(name)
    size = window.view().winfo_height()
    for place in (9, 2), (8, 9):
        window.drag_on("main", window.points[4], place, release=False)
        book, edges = Textbook(window.points), window.view().plot.how_sure.bands["prediction"].edges
        assert edges.points[0, 1] == approx(book.intervals(edges.points[:1, :1])[1, 0, 0])
        said = [line.split(": ")[1].split(" to ") for line in window.text("intervals").splitlines()]
        assert np.vectorize(number)(said) == approx(book.intervals([[5]])[..., 0], rel=1e-3)
        _, value, error, interval, p, _ = table(window)[0]
        shown = [*map(number, (value, error, *interval.split(" to ")))]
        assert shown == approx([book.coefs[1], book.errors[1], *book.ends[:, 1]], rel=1e-3)
        assert number(p) == approx(book.p[1], rel=0.05)
        assert window.view().winfo_height() == size
        window.send(window.view(), "<ButtonRelease-1>", *window.pixel(*place))


def test_the_table_is_copied_and_exported(launch, tmp_path):
    window = launch(ASSETS / "data" / "study-hours.csv", "--inference")
    assert table(window)[0][:5] == ["W", "7.650", "0.6265", "5.656 to 9.644", "0.0012"]
    window.click("copy_coefficients")
    copied = [*csv.reader(window.root.clipboard_get().splitlines(), delimiter="\t")]
    assert [float(row[2]) for row in copied[1:]] == approx(Textbook(window.points).errors[::-1])
    assert [row[-1] for row in copied[1:]] == [row[-1] for row in table(window)]
    window.save_file(tmp_path / "t.csv", "Export", "Coefficient table")
    assert [*csv.reader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())] == copied
    assert "stats.t.ppf" in window.tab("code").reader.text.get("1.0", "end")
    window.click(window.button("✕"))
    assert not window.shows("coefficient_table")


def test_hovering_shows_the_line_without_the_point(window):
    window.sample("one-outlier")
    window.click("influence")
    book = Textbook(window.points)
    point = int(book.cooks.argmax())
    window.send(window.view(), "<Motion>", *window.pixel(*window.points[point]))
    window.settle()
    without = window.view().plot.how_sure.without
    assert without.points[:, 1] == approx(book.without(point).at(without.points[:, :1]))
    assert f"{book.cooks[point]:#.3g}" in window.status
    window.send(window.view(), "<Leave>")
    window.settle()
    assert not without.get_visible()


def test_it_says_why_there_is_no_interval(window):
    window.add_points((1, 2), (5, 5))
    for name in SWITCHES:
        window.click(name)
    assert "at least 3 points" in window.text("no_interval") == window.status
    assert str(window.control("play")["state"]) == "disabled"
    window.add_points((8, 3))
    assert not window.shows("no_interval") and len(table(window)) == 2
    window.choose("penalty", "Ridge")
    assert "penalty" in window.text("no_interval") and table(window) == []
    assert [*window.texts()].count(window.text("no_interval")) == 3


def test_the_histogram_is_of_the_chosen_weight(window):
    window.sample("study-and-coffee")
    window.click("resample")
    window.choose("drawn_weight", "W (Coffee)")
    window.click("end")
    assert window.view("upper").plot.formula.points[:, 0] == approx(
        Textbook(window.points).ends[:, 2]
    )
    window.sample("study-hours")
    window.click("resample")
    assert not window.shows("drawn_weight") and window.view("upper").plot.x.label == "W"


@pytest.mark.parametrize("language", ["en", "ko"])
def test_nothing_is_clipped_in_a_small_window(launch, language):
    window = launch("--lang", language, size=(1024, 640))
    generated(window)
    for name in *SWITCHES, "predict", "fresh_samples", "end":
        window.click(name)
    assert layout.faults(window.root) == []
    window.sample("diabetes")
    window.click("resample")
    window.click("end")
    window.workspace.edit(replace(window.workspace.experiment, spec=Spec(x=tuple(range(10)), y=10)))
    window.wait(lambda: len(table(window)) == 11)
    window.settle()
    assert layout.faults(window.root) == []
