"""Playing a run, its learning rate, and the side plots."""

import threading
from unittest import mock

import numpy as np
import pytest

from engine.paths import ASSETS
from tests.window.driver import cell_at, cells, number
from tests.window.reference import STUDY, descended, ols, rate_limit, scored, shown

STUDY_FILE = ASSETS / "data" / "study-hours.csv"


@pytest.fixture
def window(launch):
    return launch(STUDY_FILE, "--method", "gd", "--lr", 0.01, "--epochs", 500)


def test_the_command_line_reaches_the_window(launch):
    options = "--method gd --loss half-mse --lr 0.002 --epochs 70 --tol 1e-9 --speed 1000 --play"
    window = launch(STUDY_FILE, "--x", "score", "--y", 1, "--standardize", *options.split())
    window.wait(lambda: window.position == "Epoch 70 / 70")
    assert window.points == [row[::-1] for row in STUDY]
    assert window.field("loss")["text"] == "½ mean(e²)"
    assert number(window.field("threshold").get()) == 1e-9
    assert window.text("speed") == "1,000 steps/s"
    assert window.control("standardize").instate(["selected"])
    z = [[(y - 71) / np.std([40, 55, 70, 92, 98]), x] for x, y in STUDY]
    assert window.numbers()[2:] == shown(descended(z, 0.001, 70)[2:])


def test_transport(window):
    def is_at(step):
        assert window.numbers() == shown(descended(STUDY, 0.01, step))
        return window.position == f"Epoch {step} / 500"

    for button, step in ("step", 1), ("step", 2), ("back", 1), ("end", 500), ("reset", 0):
        window.click(button)
        assert is_at(step)
    for key, step in ("Right", 1), ("End", 500), ("Left", 499), ("Home", 0):
        window.key(key)
        assert is_at(step)
    window.slide("timeline", 0.2, 0.5)
    step = window.workspace.playhead.step
    assert 10 < step < 100
    assert is_at(step)

    window.type("rate.field", 0.02)
    assert window.numbers() == shown(descended(STUDY, 0.02, step))
    window.choose("speed", "10,000")
    window.click("play")
    window.wait(lambda: window.position == "Epoch 500 / 500")
    assert window.numbers() == shown(descended(STUDY, 0.02, 500))


def test_the_rate_slider_is_painted_from_the_data(window):
    slider = window.control("rate_slider")

    def red_begins():
        red = window.kit.palette.diverges
        [zone] = (item for item in slider.find_withtag("track") if fill(item) == red)
        return slider.coords(zone)[0]

    def fill(item):
        return slider.itemcget(item, "fill")

    def rate_at(x):
        window.click(slider, (x, 25))
        return number(window.field("rate.field").get())

    edge = red_begins()
    assert rate_at(edge - 5) < rate_limit(STUDY) < rate_at(edge + 5)
    assert "will diverge" in window.status
    window.drag_on("main", STUDY[4], (3, 98), release=False)
    assert red_begins() == pytest.approx(edge, abs=5)
    window.send(window.view(), "<ButtonRelease-1>")
    window.settle()
    edge = red_begins()
    assert rate_at(edge - 5) < rate_limit(window.points) < rate_at(edge + 5)

    before = window.field("rate.field").get()
    window.click("step")
    window.slide(slider, 0.6, 0.5, 0.4)
    rate = number(window.field("rate.field").get())
    assert window.numbers() == shown(descended(window.points, rate, 1))
    window.click("undo")
    assert window.field("rate.field").get() == before


def test_each_remedy_lands_the_run(window):
    def cure(symptom, remedy):
        window.click("end")
        assert symptom in window.status
        window.remedy(remedy)
        window.click("end")
        best = ols(window.points)
        assert window.numbers()[:2] == pytest.approx(best[:2], rel=0.01)
        assert "Landed" in window.status

    window.click("epochs.auto")
    window.type("rate.field", 0.03)
    cure("must stay under 0.0223", "Use Auto rate")
    window.type("epochs.field", 50)
    cure("not there yet", "Run ")
    window.unfold("more_descent")
    window.type("threshold", 3)
    cure("too soon", "Remove threshold")
    window.preset("height-stalls")
    cure("OLS has −68.02", "Standardize")
    window.type("epochs.field", 1_000_000)
    window.choose("optimizer", "Stochastic")
    assert "the limit is 1,000,000" in window.status
    window.remedy("Use Auto epochs")
    window.click("end")
    assert window.numbers()[:2] == pytest.approx([0.8202, -68.02], rel=0.1)


def test_side_plots_set_the_start_and_the_playhead(window):
    window.click("view.map")
    window.drag_on("upper", (2, 5), (4, 20), release=False)
    w, b = window.numbers()[:2]
    assert (w, b) == pytest.approx((4, 20), abs=0.4)
    window.send(window.view("upper"), "<ButtonRelease-1>")
    window.click("step")
    assert window.numbers() == shown(descended(STUDY, 0.01, 1, w, b))

    window.click("view.slice")
    window.click_at(6, window.view("upper").plot.y.high / 2, "upper")
    assert window.numbers()[:2] == pytest.approx([6, b], abs=0.1)
    curve = window.view("lower")
    window.drag(curve, (curve.winfo_width() // 2, 60), (curve.winfo_width() + 50, 60))
    assert window.position == "Epoch 500 / 500"

    window.click("view.bowl")
    picture, experiment = window.screen_pixels("upper"), window.workspace.experiment
    window.drag(window.view("upper"), (150, 120), (210, 140))
    assert (window.screen_pixels("upper") != picture).any()
    assert window.workspace.experiment is experiment

    reached = window.numbers()
    window.click("continue")
    assert (window.numbers(), window.position) == (reached, "Epoch 0 / 500")


def test_pins_and_the_race(window):
    pins = window.app.plots.pins
    for rate in 0.001, 0.002, 0.003, 0.004:
        window.click("pin")
        window.type("rate.field", rate)
    assert window.control("pin").instate(["disabled"])
    window.click("end")
    for row, rate in zip(pins.rows[1:], (0.004, 0.01, 0.001, 0.002, 0.003), strict=True):
        assert [*map(number, row[:4])] == shown([rate, *descended(STUDY, rate, 500)[:3]])
    window.click(pins.unpin_buttons[1])
    assert [row[0] for row in pins.rows[1:]] == ["0.004", "0.01", "0.002", "0.003"]

    window.click("race")
    assert window.text("play") == "Pause"
    window.click("end")
    window.click("lanes")
    outcomes = [row[-1].split(":")[0] for row in pins.rows[1:]]
    assert outcomes == ["landed", "not there", "diverged", "landed"]
    window.sample("coffee-order")
    window.click("race")
    window.click("end")
    window.click("lanes")
    assert window.readout("mse") == pins.rows[1][3] == "0.000"
    window.menu("View", "Run", "Unpin all")
    assert not pins.winfo_viewable()


def test_my_line(window):
    window.method("mine")
    assert not any("OLS" in text for text in window.plot_texts())
    left, right = window.view().plot.handles.tolist()
    window.drag_on("main", right, (9, 95))
    w, b = window.numbers()[:2]
    assert [w * 9 + b, w * left[0] + b] == pytest.approx([95, left[1]], abs=0.5)
    window.slide("guess_w.slider", 0.6, 0.7)
    assert window.numbers()[0] != w
    assert window.numbers()[1] == b
    window.type("guess_w.field", 7)
    window.type("guess_b.field", 30)
    assert window.numbers() == shown(scored(STUDY, 7, 30))
    window.click("reveal")
    assert "best possible, 9.42" in window.status
    window.click("descend_from_guess")
    window.click("step")
    assert window.numbers() == shown(descended(STUDY, 0.01, 1, 7, 30))
    assert window.points == STUDY


def test_the_maths_tab_picks_points_and_epochs(window):
    window.click("step")
    maths = window.tab("maths")
    w, b = descended(STUDY, 0.01, 1)[:2]
    assert [*map(number, cells(maths.table)[2][-4:-1])] == shown([6, 70, 6 * w + b])
    picture = window.screen_pixels()
    window.click(maths.table.tree, cell_at(maths.table, 2, 1))
    assert window.workspace.selection.indices.tolist() == [2]
    assert (window.screen_pixels() != picture).any()
    window.click(maths.tables.buttons["epochs"])
    window.click(maths.table.tree, cell_at(maths.table, 3, 1))
    window.key("Down")
    assert window.numbers() == shown(descended(STUDY, 0.01, 4))


def test_a_slow_run_can_be_cancelled(window):
    def endless(_experiment, _known, progress):
        while not threading.Event().wait(0.005):
            progress(0.5)

    window.click("end")
    readouts = window.readouts()
    with mock.patch("gui.analyst.begin_analysis", endless):
        window.start_typing("epochs.field", 900)
        window.send(window.control("epochs.field"), "<Return>")
        window.wait(lambda: window.shows("cancel"))
    assert (window.status, window.readouts()) == ("Computing…", readouts)
    window.click("cancel")
    assert window.field("epochs.field").get() == "500"
    window.click("undo")
    assert window.position == "Epoch 500 / 900"


def test_each_optimizer(window):
    x, y = np.transpose(STUDY)

    def after_two_steps(optimizer):
        window.choose("optimizer", optimizer)
        window.click("reset")
        window.click("step")
        window.click("step")
        return window.numbers()[:2]

    def gradient(at, rows=slice(None)):
        errors = at[0] * x[rows] + at[1] - y[rows]
        return 2 * np.array([np.mean(errors * x[rows]), np.mean(errors)])

    window.unfold("more_descent")
    first = -0.01 * gradient([0, 0])
    assert after_two_steps("Momentum") == shown(first + 0.9 * first - 0.01 * gradient(first))
    assert after_two_steps("Adam") == pytest.approx([0.02, 0.02], rel=0.01)
    for optimizer, size, steps in ("Stochastic", 1, 5), ("Mini-batch", 2, 3):
        window.choose("optimizer", optimizer)
        if size > 1:
            window.type("batch_size", size)
        window.click("reset")
        batch = window.workspace.scene.batch
        assert len(batch) == size
        assert "This batch" in window.plot_texts()
        window.click("step")
        assert window.numbers()[:2] == shown(-0.01 * gradient([0, 0], batch))
        window.click("end")
        assert window.position == f"Step {500 * steps:,} · epoch 500 / 500"
