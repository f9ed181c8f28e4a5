"""Hops in the valleys, fading lines and lanes: all from real steps, and none from the future."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.maths.optimizers import OPTIMIZERS
from engine.maths.settings import Descent
from engine.state import edits
from tests.engine.references import cloud, descending, descent_terms
from tests.plots.common import (
    LIMIT,
    ROWS,
    best_of,
    drawn,
    limit_of,
    mse_of,
    path_of,
    pixels,
    scene_at,
    texts,
)


def from_bottom(panel):
    return panel.hops.ball.points[0] - panel.star.points[0]


def balls(plot, scene, steps):
    """Where each valley's ball is from its bottom, at each step. Shape (steps, valleys, 2)."""
    found = []
    for step in steps:
        plot.update(replace(scene, step=step))
        found.append([from_bottom(panel) for panel in plot.panels])
    return np.array(found)


@pytest.mark.parametrize("share", [0.02, 0.3, 0.9, 1.02])
@pytest.mark.parametrize("d", [1, 4])
def test_a_hop_across_the_valley_is_as_long_as_the_rate_makes_it(share, d):
    rows = ROWS if d == 1 else cloud(1, d=d)
    scene = scene_at(descending(rows, rate=share * limit_of(rows), epochs=50))
    across, up = balls(drawn("steps", scene), scene, range(4))[:, 0].T
    assert across[0] < -40
    assert across == approx(across[0] * (1 - 2 * share) ** np.arange(4))
    assert up == approx(up[0] * (across / across[0]) ** 2)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_the_two_balls_heights_add_up_to_the_error(optimizer):
    experiment = descending(ROWS, optimizer=optimizer, standardize=True, rate=0.02, epochs=9)
    scene, path = scene_at(experiment), path_of(ROWS, experiment.descent)[:6]
    heights = balls(drawn("steps", scene), scene, range(6))[..., 1].sum(axis=1)
    least = mse_of(ROWS, best_of(ROWS))
    excess = mse_of(ROWS, path, standardize=True) - least
    assert heights / heights[0] == approx(excess / excess[0])


def test_each_number_stands_by_its_own_step():
    scene = scene_at(descending(ROWS, rate=0.92 * LIMIT, epochs=50))
    plot = drawn("steps", scene)
    places = balls(plot, scene, range(5))[:, 0] + plot.panels[0].star.points[0]
    numbers = [number for number in plot.panels[0].numbers if number.get_visible()]
    assert sorted(number.get_text() for number in numbers) == list("01234")
    for number in numbers:
        assert np.hypot(*(places[int(number.get_text())] - number.get_position())) < 16


@pytest.mark.parametrize("times_limit", [1.05, 30])
@pytest.mark.parametrize("optimizer", ["batch", "momentum", "stochastic"])
def test_a_diverging_ball_stays_in_sight(optimizer, times_limit):
    rate = times_limit * LIMIT * (1.9 if optimizer == "momentum" else 1)
    scene = scene_at(descending(ROWS, optimizer=optimizer, rate=rate, epochs=200))
    plot, last = drawn("steps", scene), scene.analysis.last_step
    for step, glide in [*((k, g) for k in range(min(last, 40)) for g in (0, 0.9)), (last, 0)]:
        plot.update(replace(scene, step=step, glide=glide))
        for panel in plot.panels:
            ball = panel.hops.ball
            assert ball.get_clip_box().contains(*plot.to_pixels(ball.points[0])), (step, glide)


def test_the_ball_glides_along_its_hop():
    scene = scene_at(descending(ROWS, rate=0.9 * LIMIT, epochs=50), 1)
    plot = drawn("steps", scene)
    here, there = balls(plot, scene, [1, 2])[:, 0, 0]
    plot.update(replace(scene, glide=0.25))
    assert from_bottom(plot.panels[0])[0] == approx(0.75 * here + 0.25 * there)


def coefs_of(trace):
    return np.polyfit(*trace.T, 1)[::-1]


def test_the_data_plot_keeps_earlier_lines_and_shows_later_ones_only_under_a_drag():
    experiment = descending(ROWS, rate=0.9 * LIMIT, epochs=50)
    scene, path = scene_at(experiment, 6), path_of(ROWS, experiment.descent)
    plot = drawn("data", scene)
    assert np.array([coefs_of(line.points) for line in plot.fading.earlier]) == approx(path[5:1:-1])
    assert not plot.fading.coming.get_visible()
    plot.update(replace(scene, looks_ahead=True, held=True))
    traces = plot.fading.coming.points.reshape(-1, 3, 2)[:, :2]
    assert plot.fading.coming.get_visible()
    assert np.array([*map(coefs_of, traces)]) == approx(path[7:12])


def test_the_map_shows_later_steps_only_under_a_drag():
    experiment = descending(ROWS, rate=0.9 * LIMIT, epochs=50)
    scene, path = scene_at(experiment, 3), path_of(ROWS, experiment.descent)[:, ::-1]
    plot = drawn("map", scene)
    hops = plot.ways.hops[0]

    def steps_at(dots):
        return sorted(abs(path - dot).sum(axis=1).argmin() for dot in dots.points)

    assert steps_at(hops.dots) == [0, 1, 2, 3]
    assert not (hops.coming.get_visible() or hops.next.get_visible())
    plot.update(replace(scene, looks_ahead=True, held=True))
    assert hops.next.get_visible()
    assert {4, 6, 8} <= set(steps_at(hops.next)) <= {4, 5, 6, 7, 8}


def test_steps_shows_one_hop_ahead_and_more_under_a_drag():
    scene = scene_at(descending(ROWS, rate=0.1 * LIMIT, epochs=50))
    plot = drawn("steps", scene)
    panel = plot.panels[0]
    for is_dragged, count in (False, 1), (True, 5):
        plot.update(replace(scene, looks_ahead=is_dragged))
        ahead = (panel.hops.next.points - panel.star.points)[:, 0] / from_bottom(panel)[0]
        assert ahead == approx(0.8 ** np.arange(1, count + 1))


@pytest.mark.parametrize("name", ["steps", "data", "lanes", "curve", "map", "slice"])
@pytest.mark.parametrize("share", [0.9, 1.1])
def test_a_picture_does_not_depend_on_what_was_shown_before(name, share):
    experiment = descending(ROWS, rate=share * LIMIT, epochs=6)
    if name == "lanes":
        experiment = replace(experiment, pinned_runs=(Descent(epochs=4),))
    scene = scene_at(experiment)
    plot = drawn(name, scene)
    for step in 3, 4, 5, 6, 1:
        plot.update(moment := replace(scene, step=step))
        assert np.array_equal(pixels(plot), pixels(drawn(name, moment))), step


def test_each_lane_shows_its_own_run_from_the_slowest_to_the_boldest():
    scene = scene_at(edits.race(scene_at(descending(ROWS))), lanes=True)
    plot, runs = drawn("lanes", scene, (10, 5)), scene.analysis.runs
    lanes = plot.lanes[: len(runs)]
    starts = [from_bottom(lane.across)[0] for lane in lanes]
    assert len(runs) == 4 and starts == approx([starts[0]] * 4)
    middles = [lane.across.star.points[0, 0] for lane in lanes]
    assert np.argsort(middles).tolist() == np.argsort([run.rate for run in runs]).tolist()

    plot.update(replace(scene, step=2))
    for lane, run, start in zip(lanes, runs, starts, strict=True):
        assert from_bottom(lane.across)[0] == approx(start * (1 - 2 * run.rate / LIMIT) ** 2)
        assert f"{run.rate:.10f}".rstrip("0") in lane.title.get_text()
    slopes = [coefs_of(lane.data.line.points)[1] for lane in lanes]
    real = [path_of(ROWS, Descent(rate=run.rate), 2)[2, 1] for run in runs]
    assert np.divide(slopes, real) == approx(slopes[0] / real[0])

    plot.update(replace(scene, step=scene.analysis.last_step))
    terms, y = descent_terms(ROWS), ROWS[:, -1]
    close = min(1e-6 * y.var(), 0.01 * mse_of(ROWS, best_of(ROWS)))
    for position in 0, 3:
        gaps = (path_of(ROWS, Descent(rate=runs[position].rate), 5000) - best_of(ROWS)) @ terms.T
        epoch = np.flatnonzero(np.mean(gaps**2, axis=1) > close)[-1] + 1
        assert lanes[position].outcome.get_text() == f"landed: {epoch:,}"
    assert {"not there", "diverged"} <= set(texts(plot))
