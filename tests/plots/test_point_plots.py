"""What is drawn of the points and the weights, against numpy on the same rows."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.state import edits
from engine.state.analysis import analyse
from engine.state.display import Viewport
from engine.state.experiment import Experiment
from tests.engine.references import cloud, dataset, descent_terms
from tests.plots.common import LOOK, ROWS, best_of, drawn, pixels, scene_at, strokes, texts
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


def test_predictions_are_plotted_up_against_the_actual_values():
    rows = cloud(1, d=4)
    wanted = np.column_stack([rows[:, -1], descent_terms(rows) @ best_of(rows)])
    assert dots(drawn("predicted", solved(rows))) == approx(wanted)


def test_each_square_is_square_on_screen_and_as_tall_as_its_residual():
    rows = ROWS * [1, 50]
    plot = drawn("data", solved(rows, squares=True))
    corners = plot.errors.squares.get_path().vertices.reshape(-1, 5, 2)
    residuals = rows[:, 1] - descent_terms(rows) @ best_of(rows)
    assert np.ptp(corners, axis=1)[:, 1] == approx(abs(residuals))
    widths, heights = np.ptp(plot.to_pixels(corners), axis=1).T
    assert widths == approx(heights)


@pytest.mark.parametrize(("bottom", "side"), [(-50, "above"), (50, "below")])
def test_a_line_out_of_view_is_said_to_be_on_its_own_side(bottom, side):
    plot = drawn("data", solved(ROWS, viewport=Viewport(0, 10, bottom, bottom + 10)))
    assert LOOK.say(f"plot.line_is_{side}") in texts(plot)


def test_a_density_forgets_a_point_that_has_moved():
    scene = solved(cloud(1, 40_000))
    plot = drawn("data", scene)
    moved = replace(scene, analysis=analyse(edits.move_point(scene.experiment, 7, [9, 4])))
    plot.update(moved)
    assert np.array_equal(pixels(plot), pixels(drawn("data", moved)))
