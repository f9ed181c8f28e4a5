"""What is drawn of the points and the weights, against numpy on the same rows."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.state.experiment import Experiment
from tests.engine.references import cloud, dataset, descent_terms
from tests.plots.common import LOOK, ROWS, best_of, drawn, scene_at, strokes, texts
from tests.reading import as_read


def solved(rows, **display):
    return scene_at(Experiment.of(dataset(rows)), **display)


def dots(plot):
    return strokes(plot, markerfacecolor=LOOK.palette.points)[0]


def test_a_residual_has_one_sign_on_hover_and_in_its_plot():
    scene = solved(ROWS)
    residuals = ROWS[:, 1] - descent_terms(ROWS) @ best_of(ROWS)
    assert dots(drawn("residuals", scene)) == approx(np.column_stack([ROWS[:, 0], residuals]))
    plot = drawn("data", scene)
    for index, residual in enumerate(residuals):
        plot.update(replace(scene, hovered=index, hovered_row=index))
        shown = as_read(plot.hover.label.get_text().partition("y − ŷ = ")[2])
        assert float(shown) == approx(residual, rel=1e-3)


def test_the_points_that_are_missed_most_are_drawn_among_very_many():
    rows = cloud(1, 40_000)
    residuals = rows[:, 1] - descent_terms(rows) @ best_of(rows)
    shown = dots(drawn("residuals", solved(rows)))[:, 1]
    assert np.sort(abs(shown))[-50:] == approx(np.sort(abs(residuals))[-50:])


@pytest.mark.parametrize("d", [3, 10])
def test_a_bar_is_the_effect_of_one_standard_deviation_beside_the_raw_weight(d):
    rng = np.random.default_rng(d)
    spreads = np.geomspace(1e-3, 1e3, d)  # the largest weight is on the weakest feature
    x = rng.normal(50, 1, (80, d)) * spreads
    rows = np.column_stack([x, x @ (np.linspace(-1, 9, d) / spreads) + rng.normal(0, 0.1, 80)])
    plot, weights = drawn("weights", solved(rows), (4.5, 2.6)), best_of(rows)[1:]
    roots, tips, _ = plot.bars.points.reshape(d, 3, 2).swapaxes(0, 1)
    assert tips[:, 0] == approx(weights * x.std(axis=0))
    assert not roots[:, 0].any()
    shown = [number for number in plot.numbers if number.get_visible()]
    assert [float(as_read(each.get_text())) for each in shown] == approx(weights, rel=1e-3)
    assert [each.get_position()[1] for each in shown] == tips[:, 1].tolist()
    assert {f"x{j + 1}" for j in range(d)} <= set(texts(plot))
