"""The first screen, and working the data plot with the mouse."""

import numpy as np
import pytest

from tests.window.reference import DOZEN, STUDY, ols, shown

DASHES = ["—"] * 4


def test_first_click_to_the_end_of_a_run(window):
    assert window.readouts() == DASHES
    assert "Click to add points" in window.plot_texts()
    assert window.workspace.display.viewport == (0, 10, 0, 10)
    assert window.app.top_bar.methods.buttons["ols"].instate(["selected"])
    hidden = "play", "upper_plot", "lower_plot", "rate", "predict", "more_model", "restore"
    assert not any(map(window.shows, hidden))

    window.add_points(*DOZEN)
    assert np.allclose(window.points, DOZEN, atol=0.03)
    best = ols(window.points)
    assert window.numbers() == shown(best)

    window.method("gd")
    assert window.numbers()[:2] == [0, 0]
    window.click("play")
    assert window.text("play") == "Pause"
    window.wait(lambda: window.workspace.playhead.step >= 1)
    while window.workspace.playhead.playing:  # the rest of its twenty seconds, without the wait
        window.workspace.playhead.tick(0.25)
    window.kit.changed()
    window.settle()
    assert window.numbers() == pytest.approx(best, abs=0.005)
    assert "Landed on the OLS line" in window.status
    assert window.text("play") == "Play"


def test_editing_points(window):
    window.add_points((1, 2), (5, 4), (9, 8))
    before = window.points
    window.drag_on("main", (5, 4), (5, 6), release=False)
    assert window.points[1] == pytest.approx([5, 6], abs=0.05)
    assert window.numbers() == shown(ols(window.points))
    window.send(window.view(), "<B1-Motion>", *window.pixel(4, 9))
    window.send(window.view(), "<ButtonRelease-1>", *window.pixel(4, 9))
    window.settle()
    moved = window.points
    assert moved[1] == pytest.approx([4, 9], abs=0.05)
    window.click("undo")
    assert window.points == before
    window.click("redo")
    assert window.points == moved

    window.send(window.view(), "<Motion>", *window.pixel(9, 8))
    window.settle()
    assert any(text.startswith(f"x = {moved[2][0]:g},") for text in window.plot_texts())
    window.click_at(9, 8, button=3)
    assert window.points == moved[:2]
    window.click_at(7, 1, button=3)
    assert window.points == moved[:2]
    window.click_at(1, 2)
    window.key("Delete")
    assert window.points == moved[1:2]
    window.key("Control-z", "Control-z")
    assert window.points == moved

    window.click("clear")
    assert window.readouts() == DASHES
    window.click("undo")
    assert window.numbers() == shown(ols(moved))

    window.sample("study-hours")
    assert window.points == STUDY
    window.sample("advertising")
    window.choose("data_picker", "My points")
    assert window.points == moved


def test_moving_the_view_adds_no_point(window):
    def view():
        return window.workspace.display.viewport

    window.add_points((2, 2), (4, 5))
    points, spot = window.points, window.pixel(3, 8)
    window.wheel(window.view(), 3, spot)
    assert view().right - view().left < 7
    assert window.pixel(3, 8) == pytest.approx(spot, abs=1)
    window.drag(window.view(), spot, (spot[0] + 90, spot[1] + 40))
    assert window.pixel(3, 8) == pytest.approx((spot[0] + 90, spot[1] + 40), abs=2)
    for margin in (3, 100), (200, window.view().winfo_height() - 3):
        window.click(window.view(), margin)

    window.menu("View", "Axis ranges")
    for edge, value in ("left", 20), ("right", 50), ("bottom", "-1,5"), ("top", "1e3"):
        window.type(window.dialog.fields[edge], value)
    assert view() == (20, 50, -1.5, 1000)
    window.click(window.button("Done", window.dialog))
    window.menu("View", "Fit view")
    assert all(view().contains(*point) for point in points)
    assert view().right < 6
    assert window.points == points


def test_too_little_to_fit(window):
    for method in "ols", "gd", "mine":
        window.method(method)
        window.key("space", "Right", "End")
        assert "add points" in window.status
        window.add_points((3, 3))
        assert "one point" in window.status
        window.add_points((3, 7))
        assert "slope is undefined" in window.status
        assert window.readouts() == DASHES
        window.click("clear")
    window.method("ols")
    window.add_points((2, 5), (8, 5))
    assert "R² is undefined" in window.status
    assert window.readout("r2") == "—"
    window.drag_on("main", (8, 5), (8, 1))
    assert "perfect fit" in window.status
    assert window.numbers()[2:] == [0, 1]
