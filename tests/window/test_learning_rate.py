"""Seeing the learning rate in the window: the slider's colours, a drag, lanes and filling."""

import numpy as np
import pytest

from engine.maths.optimizers import OPTIMIZERS
from engine.paths import ASSETS
from tests.window.reference import STUDY, ols

STUDY_FILE = ASSETS / "data" / "study-hours.csv"


@pytest.fixture
def window(launch):
    return launch(STUDY_FILE, "--method", "gd", "--lr", 0.02, "--epochs", 500)


def shown_plots(window):
    return [view.name() for view in window.app.plots.views if view.winfo_viewable()]


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_colour_under_the_thumb_is_how_the_run_ends(launch, optimizer):
    options = "--optimizer", optimizer, "--standardize", "--epochs", 60
    window = launch(STUDY_FILE, "--method", "gd", *options)
    slider, palette, (w, b, least, _) = (
        window.control("rate_slider"),
        window.kit.palette,
        ols(STUDY),
    )
    x, y = np.transpose(STUDY)
    for share in 0.05, 0.3, 0.45, 0.7, 0.95:
        window.slide(slider, share)
        window.key("End")
        at = slider.x_of(slider.share_of(window.workspace.analysis.run.rate))
        track = (item for item in slider.find_withtag("track") if slider.coords(item)[2] >= at)
        color = slider.itemcget(next(track), "fill")
        score = window.workspace.scene.score
        gap = np.mean(((score.weights[0] - w) * x + score.intercept - b) ** 2)
        assert (color == palette.lands) == (gap <= min(1e-6 * y.var(), 0.01 * least))
        assert (color == palette.lands) == window.status.startswith("Landed")
        assert (color == palette.diverges) == window.status.startswith("Diverged")


def test_the_coming_steps_show_only_while_the_rate_is_held(window):
    coming, slider = window.view().plot.fading.coming, window.control("rate_slider")
    assert not coming.get_visible()
    window.slide(slider, 0.6, 0.7, release=False)
    assert coming.get_visible()
    window.send(slider, "<ButtonRelease-1>")
    window.settle()
    assert not coming.get_visible()
    window.slide("timeline", 0.2, 0.3, release=False)
    assert not coming.get_visible()


def test_any_plot_fills_the_room_and_gives_it_back(window):
    area, usual = window.app.plots, ["data", "steps", "curve"]
    for slot, name in zip(("main", "upper", "lower"), usual, strict=True):
        size = window.screen_pixels(slot).shape
        window.click(f"fill.{slot}")
        window.wait(lambda slot=slot: window.view(slot).winfo_width() > 0.95 * area.winfo_width())
        assert shown_plots(window) == [name]
        assert window.view(slot).winfo_height() > 0.85 * area.winfo_height()
        window.click(f"fill.{slot}")
        window.wait(lambda slot=slot, size=size: window.screen_pixels(slot).shape == size)
        assert shown_plots(window) == usual


def test_a_race_runs_in_four_lanes_until_it_is_ended(window):
    window.click("race")
    window.click("end")
    assert shown_plots(window) == ["lanes"]
    outcomes = [lane.outcome for lane in window.view().plot.lanes if lane.outcome.get_visible()]
    outcomes.sort(key=lambda label: label.get_position()[0])
    words = [label.get_text().split(":")[0] for label in outcomes]
    assert words == ["not there", "landed", "landed", "diverged"]
    window.click("unpin")
    assert shown_plots(window) == ["data", "steps", "curve"]
