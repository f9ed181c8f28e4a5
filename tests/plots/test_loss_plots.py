"""What the loss plots draw, against the loss worked out on the points."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.maths.settings import Descent
from tests.engine.references import cloud, derivatives, descending, descent_terms
from tests.plots.common import (
    LIMIT,
    LOOK,
    ROWS,
    best_of,
    drawn,
    limit_of,
    mse_of,
    path_of,
    scene_at,
    strokes,
    texts,
)
from tests.reading import as_read


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(("d", "pair"), [(1, (1, 0)), (1, (0, 1)), (3, (3, 1))])
def test_a_contour_joins_the_places_whose_mse_is_written_on_it(d, pair, standardize):
    rows = cloud(5, d=d)
    plot = drawn("map", scene_at(descending(rows, standardize=standardize), pair=pair))
    best = best_of(rows, standardize=standardize)

    def mse_at(places):
        coefs = np.tile(best, (len(places), 1))
        coefs[:, pair] = places
        return mse_of(rows, coefs, standardize=standardize)

    levels = []
    for ring in plot.contours.get_paths():
        in_view = ring.vertices[((plot.low < ring.vertices) & (ring.vertices < plot.high)).all(1)]
        if len(in_view):
            levels.append(np.median(mse_at(in_view)))
            assert mse_at(in_view) == approx(levels[-1], rel=5e-3)
    assert len(set(np.round(levels, 6))) >= 5
    labels = [label for label in plot.values if label.get_visible()]
    written = [float(as_read(label.get_text())) for label in labels]
    assert len(written) >= 2
    assert mse_at([label.get_position() for label in labels]) == approx(written, rel=5e-3)
    (star,) = strokes(plot, marker="*")
    assert star[0] == approx(best[list(pair)])


@pytest.mark.parametrize("standardize", [False, True])
def test_a_pinned_run_in_other_units_is_drawn_as_the_same_lines(standardize):
    pin = Descent(standardize=not standardize, rate=0.01, epochs=30)
    experiment = replace(descending(ROWS, standardize=standardize, rate=0.005), pinned_runs=(pin,))
    scene = scene_at(experiment, 9)
    plot, here = drawn("map", scene), descent_terms(ROWS, standardize=standardize)
    for hops, descent in zip(plot.ways.hops, [experiment.descent, pin], strict=False):
        lines = path_of(ROWS, descent, 9) @ descent_terms(ROWS, standardize=descent.standardize).T
        assert here @ hops.ball.points[0, ::-1] == approx(lines[9])
        for dot in hops.dots.points:
            assert abs(lines - here @ dot[::-1]).max(axis=1).min() < 1e-8


@pytest.mark.parametrize(("loss", "times"), [("mse", 1), ("half-mse", 0.5), ("half-sse", 6)])
@pytest.mark.parametrize("term", [0, 1])
def test_the_slice_is_the_loss_and_its_tangent_the_derivative(loss, times, term):
    experiment = descending(ROWS, loss=loss, rate=0.001, epochs=9)
    plot = drawn("slice", scene_at(experiment, 2, pair=(term, 1 - term)))
    now = path_of(ROWS, experiment.descent)[2]
    (curve,), (dot,) = strokes(plot, color=LOOK.palette.muted), strokes(plot, marker="o")
    varied = np.tile(now, (len(curve), 1))
    varied[:, term] = curve[:, 0]
    assert curve[:, 1] == approx(times * mse_of(ROWS, varied))
    assert dot[0] == approx([now[term], times * mse_of(ROWS, now)])
    slope = derivatives(descent_terms(ROWS), ROWS[:, -1], now, loss)[term]
    (tangent,) = strokes(plot, linestyle="--")
    assert tangent[:, 1] == approx(dot[0, 1] + slope * (tangent[:, 0] - dot[0, 0]))
    (words,) = (text for text in texts(plot) if "∂" in text)
    assert float(as_read(words).split()[-1]) == approx(slope, rel=1e-3)


def test_the_ball_lies_on_the_bowl():
    experiment = descending(ROWS, rate=0.3 * LIMIT, epochs=20)
    plot, (b, w) = drawn("bowl", scene_at(experiment, 1)), path_of(ROWS, experiment.descent)[1]
    place = plot.project(np.array([w, b, mse_of(ROWS, np.array([b, w]))]))
    assert any(dots[0] == approx(place) for dots in strokes(plot, marker="o") if len(dots) == 1)


def test_the_loss_curve_is_the_mse_so_far_and_no_further():
    experiment = descending(ROWS, loss="half-sse", rate=0.001, epochs=90)
    plot = drawn("curve", scene_at(experiment, 20))
    across, up = plot.curves[0].points.T
    assert [*map(plot.step_at, across)] == [*range(21)]
    assert 10**up == approx(mse_of(ROWS, path_of(ROWS, experiment.descent, 20)))


@pytest.mark.parametrize("name", ["map", "slice"])
@pytest.mark.parametrize("times_limit", [1.05, 30])
@pytest.mark.parametrize("offset", [0, 160])
def test_a_diverging_ball_stays_in_sight(name, times_limit, offset):
    rows = cloud(1, offset=offset)
    scene = scene_at(descending(rows, rate=times_limit * limit_of(rows), epochs=300))
    plot, last = drawn(name, scene), scene.analysis.last_step
    for step, glide in [*((k, g) for k in range(min(last, 40)) for g in (0, 0.6)), (last, 0)]:
        plot.update(replace(scene, step=step, glide=glide))
        ball = plot.ways.hops[0].ball.points if name == "map" else strokes(plot, marker="o")[0]
        assert ((plot.low <= ball) & (ball <= plot.high)).all(), (step, glide)


def test_the_slice_turns_within_the_view():
    rows = ROWS * [1, -1] + [0, 40]  # with b held at 0, the best W is far from that of OLS
    plot, (x, y) = drawn("slice", scene_at(descending(rows, rate=1e-6, epochs=1))), rows.T
    assert plot.x.low < 0 < 1.2 * (x @ y) / (x @ x) < plot.x.high


@pytest.mark.parametrize("standardize", [False, True])
def test_the_arrow_on_the_map_points_where_the_next_step_goes(standardize):
    experiment = descending(ROWS, standardize=standardize, rate=0.001, epochs=9)
    plot, path = drawn("map", scene_at(experiment, 1)), path_of(ROWS, experiment.descent)
    ((tail, tip, *_),) = strokes(plot, color=LOOK.palette.text)
    arrow, step = tip - tail, (path[2] - path[1])[::-1]
    assert arrow / np.hypot(*arrow) == approx(step / np.hypot(*step))


def test_loss_curves_share_the_epochs_whatever_their_steps():
    pin = Descent(optimizer="mini-batch", batch_size=4, rate=0.001, epochs=20)
    experiment = replace(descending(ROWS, rate=0.001, epochs=20), pinned_runs=(pin,))
    plot = drawn("curve", scene_at(experiment, 7))
    own, pinned = (curve.points for curve in plot.curves[:2])
    assert pinned[::3, 0] == approx(own[:, 0])
    assert 10 ** pinned[:, 1] == approx(mse_of(ROWS, path_of(ROWS, pin, 7)))
