"""The numbers that learners compare with their notes, reached with the mouse."""

import re

import numpy as np
import pytest
from matplotlib.patches import PathPatch

from tests.window.driver import number
from tests.window.reference import ols, shown


def near(*values, within=0.006):
    return pytest.approx(values, abs=within)


def set_line(window, w, b):
    window.type("guess_w.field", w)
    window.type("guess_b.field", b)


def working(window):
    text = window.tab("maths").reader.text.get("1.0", "end")
    window.tab("settings")
    return text


def worked_out(text, name):
    return number(re.search(rf"^\W*{name}\b.*= (\S+)$", text, re.MULTILINE)[1])


def predict(window, *x):
    if not window.shows("predict.0"):
        window.click("predict")
    for feature, value in enumerate(x):
        window.type(f"predict.{feature}", value)
    return number(window.text("prediction").split()[2])


def descend(window, rate, epochs, loss=None):
    window.method("gd")
    if loss:
        window.unfold("more_descent")
        window.choose("loss", loss)
    window.type("rate.field", rate)
    window.type("epochs.field", epochs)
    window.click("end")
    return window.numbers()


def test_guessing_a_line_and_measuring_its_error(window):
    window.sample("advertising")
    assert window.numbers()[:3] == near(3.03, -0.33, 0.1246, within=1e-4)
    window.method("mine")
    set_line(window, 3, 0)
    window.click("pin")
    set_line(window, 2.5, 1)
    assert [number(row[3]) for row in window.app.plots.pins.rows[1:]] == [0.754, 0.184]

    window.sample("error-measures")
    set_line(window, 1, 0)
    text = working(window)
    assert [worked_out(text, name) for name in ("MAE", "MSE", "RMSE")] == near(0.42, 0.194, 0.44)

    window.click("squares")
    plot = window.view().plot
    [squares] = (patch for patch in plot.axes.findobj(PathPatch) if patch.get_visible())
    corners = plot.to_pixels(squares.get_path().vertices).reshape(5, -1, 2)
    widths, heights = np.ptp(corners, axis=1).T
    assert widths == pytest.approx(heights)
    assert heights.min() > 5

    window.method("ols")
    window.click("mae_line")
    window.click("mean_line")
    assert {"Least MAE", "Mean"} <= set(window.plot_texts())

    def heights_at_3():
        found = window.workspace.analysis
        return np.ravel([line.predict([[3]]) for line in (found.fit.line, found.mae_line)])

    before = heights_at_3()
    window.drag_on("main", (3, 2.5), (3, 0.5))
    by_mse, by_mae = abs(heights_at_3() - before)
    assert by_mse > 0.3 > by_mae


def test_least_squares_and_predicting(window):
    window.sample("study-hours")
    assert window.readouts() == ["7.650", "25.10", "9.420", "0.9803"]
    assert worked_out(working(window), "r") == shown(0.9901)
    assert "Each extra hour adds 7.65 points" in window.app.readouts.explanation("W")
    assert predict(window, 7) == 78.65
    assert not window.shows("extrapolation")
    window.drag_on("main", (7, 60), (3, 60))
    assert number(window.text("prediction").split()[2]) == pytest.approx(48.05, abs=0.2)
    assert predict(window, 167) == 1302.65
    assert "extrapolation" in window.text("extrapolation")
    window.sample("three-points")
    assert predict(window, 5) == 9
    window.sample("height-weight")
    assert predict(window, 165) == pytest.approx(67.31, abs=0.005)


def test_descent_step_by_step_and_to_the_ols_line(window):
    window.sample("three-points")
    assert window.numbers() == shown([1.25, 2.75, 0.125, 0.8929])
    assert descend(window, 0.01, 1000)[:2] == shown([1.2532, 2.7455])
    window.click("reset")
    assert worked_out(working(window), "∂L/∂W") == shown(-29 / 3)
    window.click("step")
    assert window.numbers()[:2] == near(0.0967, 0.08, within=1e-4)
    window.unfold("more_descent")
    window.type("threshold", 0.001)
    descend(window, 0.01, 5000)
    assert "Stopped at epoch 1,165" in window.status

    window.sample("coffee-order")
    assert window.numbers()[3] == shown(-6.48)
    assert descend(window, 0.01, 2000, "½ mean")[:2] == near(5.01, 2.95)
    window.choose("start", "Random")
    for seed in 2, 3:
        window.type("seed", seed)
        assert descend(window, 0.01, 8000)[:2] == near(5, 3)


def test_the_learning_rate_and_scaling(window):
    window.sample("coffee-order")
    assert descend(window, "0.00001", 1000, "½ sum")[:2] == near(2.42, 0.68)
    descend(window, 1, 1000)
    assert re.search("Diverged.*under 0.0338", window.status)
    window.click("reset")
    window.click("step")
    assert window.numbers()[:2] == [320, 90]
    assert any("left the view" in text for text in window.plot_texts())

    window.sample("height-weight")
    window.method("gd")
    assert "Auto standardized x" in window.status
    window.click("standardize")
    descend(window, 0.01, 1000)
    assert "Diverged" in window.status
    assert descend(window, "1e-5", 1000)[1] == pytest.approx(-0.02, abs=0.005)
    assert "looks settled" in window.status
    window.click("standardize")
    assert descend(window, 0.01, 1000)[:2] == [0.8202, -68.02]
    window.click("view.map")
    assert any("standardized" in text for text in window.plot_texts())


def test_more_features(window):
    window.sample("study-and-coffee")
    assert window.readout("W").splitlines() == ["Study time: 4.512", "Coffee: −1.394"]
    assert (window.readout("b"), window.readout("r2")) == ("49.30", "0.9288")
    assert [predict(window, 13, 0), predict(window, 3, 5)] == near(108.0, 55.9, within=0.05)
    assert window.shows("extrapolation")
    picture = window.screen_pixels()
    window.drag(window.view(), (300, 200), (380, 220))
    assert (window.screen_pixels() != picture).any()

    window.method("gd")
    window.click("standardize")
    window.click("view.map")
    window.choose("pair.1", "W (Coffee)")
    assert (window.text("pair.0"), window.text("pair.1")) == ("W (Study time)", "W (Coffee)")
    window.choose("pair.0", "W (Coffee)")
    assert window.text("pair.1") == "W (Study time)"
    window.click("end")
    assert window.readout("r2") == "0.9288"

    window.method("ols")
    window.sample("diabetes")
    assert window.readout("r2") == "0.5177"
    assert (window.view().name(), window.view("upper").name()) == ("predicted", "weights")


def test_when_a_line_misleads(window):
    for which in range(1, 5):
        window.sample(f"anscombe-{which}")
        assert window.numbers() == near(0.5, 3, 1.25, 0.667)
    window.sample("anscombe-2")
    window.click("residual_plot")
    assert window.view("lower").name() == "residuals"
    window.unfold("more_model")
    window.click("intercept")
    x, y = np.transpose(window.points)
    assert window.numbers()[:2] == shown([x @ y / (x @ x), 0])

    window.choose("data_picker", "Generate")
    window.choose(window.button("trend", window.dialog), "curve")
    window.click(window.button("Done", window.dialog))
    window.hold_out(30)
    assert "Held out" in window.plot_texts()
    points = np.array(window.points)
    held = window.workspace.scene.is_held_out(np.arange(20))
    assert held.sum() == 6
    assert window.numbers() == shown(ols(points[~held]))

    def errors(degree):
        curve = np.polynomial.Polynomial.fit(*points[~held].T, degree)
        squares = (curve(points[:, 0]) - points[:, 1]) ** 2
        on_screen = [number(window.readout(name)) for name in ("mse", "test_mse")]
        assert on_screen == shown([squares[~held].mean(), squares[held].mean()])
        return on_screen

    window.shape("curve")
    window.choose("degree", "10")
    wiggly = errors(10)
    assert "Overfitting" in window.status
    plot = window.view("lower").plot
    window.click_at(3, (plot.y.low + plot.y.high) / 2, "lower")
    smooth = errors(3)
    assert wiggly[0] < smooth[0]
    assert wiggly[1] > smooth[1]
