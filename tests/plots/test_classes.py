"""What is drawn of classes and penalties, against the same worked out on the spot."""

import numpy as np
import pytest
from matplotlib.path import Path
from pytest import approx

from engine.teaching.samples import preset, sample
from gui.plots.boundary_plot import SHADES
from tests.engine.test_models import classes, fitting
from tests.plots.common import drawn, scene_at, strokes


def chances(score, x):
    return 1 / (1 + np.exp(-(x @ score.weights + score.intercept)))


def wrong_rows(scene):
    rows = scene.data.rows
    return rows[(chances(scene.score, rows[:, :-1]) > 0.5) != rows[:, -1]]


@pytest.mark.parametrize("step", [0, 3, 500])
def test_the_plane_is_shaded_by_probability_about_the_boundary(step):
    plot = drawn("boundary", scene := scene_at(preset("classes-boundary"), step))
    assert chances(scene.score, plot.line.points) == approx(0.5)
    assert not any(scene.display.viewport.contains(*end) for end in plot.line.points)
    places = np.random.default_rng(0).uniform(plot.low, plot.high, (300, 2))
    inside = [Path(band.get_xy()).contains_points(places) for band in plot.bands]
    assert (np.sum(inside, axis=0) == 1).all()
    assert (np.argmax(inside, axis=0) == SHADES.searchsorted(chances(scene.score, places))).all()
    assert plot.wrong.boxes.points == approx(wrong_rows(scene)[:, :2])


def test_one_feature_has_the_s_curve_between_two_rows():
    plot = drawn("data", scene := scene_at(sample("pass-or-fail")))
    curve = max(strokes(plot), key=len)
    assert curve[:, 1] == approx(chances(scene.score, curve[:, :1]))
    assert chances(scene.score, plot.boundary.points[:, :1]) == approx(0.5)
    assert plot.wrong.boxes.points == approx(wrong_rows(scene))


def test_with_more_features_the_points_slide_under_one_curve():
    plot = drawn("s_curve", scene := scene_at(fitting(classes(2, d=4), "logistic")))
    z, y = plot.wrong.boxes.points.T
    assert 1 / (1 + np.exp(-z)) == approx(chances(scene.score, wrong_rows(scene)[:, :-1]))
    assert ((z > 0) != y).all()


@pytest.mark.parametrize(("penalty", "power"), [("ridge", 2), ("lasso", 1)])
def test_the_fence_joins_the_weights_that_cost_as_much_as_the_best(penalty, power):
    scene = scene_at(sample("study-and-coffee").with_model(penalty=penalty), pair=(1, 2))
    costs = np.sum(np.abs(drawn("map", scene).fence.points) ** power, axis=1)
    assert costs == approx(np.sum(np.abs(scene.score.effects) ** power))
