"""Which rows and steps a scene stands on, when data is held out, in blocks, or raced over."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from engine.maths.dataset import BLOCK_ROWS
from engine.maths.sampling import with_outliers
from engine.maths.settings import Descent
from engine.state import edits
from engine.state.analysis import analyse
from engine.state.display import Viewport
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.comparison import comparison
from engine.teaching.diagnosis import diagnose
from engine.teaching.generator import Recipe, generate
from engine.teaching.working import point_listing
from tests.engine.references import (
    cloud,
    dataset,
    derivatives,
    descending,
    descent_terms,
    plain_loop,
    scene_of,
)
from tests.reading import as_read

THREE_BLOCKS = cloud(1, 2 * BLOCK_ROWS + 50)


def coefs(score):
    return np.array([score.intercept, *score.weights])


@pytest.mark.parametrize("first", ["batch", "stochastic", "mini-batch"])
def test_runs_race_epoch_by_epoch(first):
    rows, paces = cloud(1), {"batch": 1, "stochastic": 12, "mini-batch": 3}
    pins = [Descent(optimizer=name, rate=0.002, epochs=4 + at) for at, name in enumerate(paces)]
    experiment = descending(rows, optimizer=first, rate=0.001, epochs=2)
    found = analyse(replace(experiment, pinned_runs=tuple(pins)))
    assert found.last_step == 6 * paces[first]
    for epoch in range(7):
        scores = Scene(found, step=epoch * paces[first]).scores
        for descent, score in zip([experiment.descent, *pins], scores, strict=True):
            so_far = descent, descent.rate, min(epoch, descent.epochs)
            path, _ = plain_loop(descent_terms(rows), rows[:, -1], [0, 0], *so_far)
            assert coefs(score) == approx(path[-1])


def test_the_ringed_batch_is_what_the_step_learns_from_and_is_never_held_out():
    rows = cloud(2, 20)
    experiment = descending(rows, optimizer="mini-batch", batch_size=3, rate=0.002, epochs=1)
    found, learned = analyse(experiment.with_model(holdout=0.4)), []
    for step in range(found.last_step):
        scene, batch = Scene(found, step=step), rows[Scene(found, step=step).batch]
        slopes = derivatives(descent_terms(batch), batch[:, -1], coefs(scene.score), "mse")
        assert coefs(Scene(found, step=step + 1).score) == approx(coefs(scene.score) - slopes / 500)
        learned += scene.batch.tolist()
    assert sorted(learned) == np.flatnonzero(~scene.is_held_out(np.arange(20))).tolist()


def test_past_the_training_points_is_extrapolation_even_among_held_out_ones():
    rows = cloud(1, 20)
    held = scene_of(Experiment.of(dataset(rows)).with_model(holdout=0.3)).is_held_out(np.arange(20))
    rows[held, 0] = [-40, -30, -20, 20, 30, 40]
    scene = scene_of(Experiment.of(dataset(rows)).with_model(holdout=0.3))
    low, high = rows[~held, 0].min(), rows[~held, 0].max()
    beyond = [bool(scene.predict((x,)).outside) for x in (low - 1, low, high, high + 1)]
    assert beyond == [True, False, False, True]


def test_a_box_selects_the_same_rows_in_every_block():
    x, y = THREE_BLOCKS.T
    inside = np.flatnonzero((x >= 2) & (x <= 6) & (y >= y.mean()))
    data = Experiment.of(dataset(THREE_BLOCKS)).data
    assert inside[-1] > 2 * BLOCK_ROWS
    assert data.within((2, 6), (y.mean(), np.inf)).tolist() == inside.tolist()
    assert np.array_equal(data.take(inside), THREE_BLOCKS[inside])


@pytest.mark.parametrize("row", [5, BLOCK_ROWS + 5, 2 * BLOCK_ROWS + 5])
def test_the_safe_rate_heeds_the_farthest_point_in_any_block(row):
    rows = THREE_BLOCKS.copy()
    rows[row, 0] = 70
    experiment = descending(rows, optimizer="mini-batch", batch_size=9000, epochs=1)
    assert analyse(experiment).run.zones[0].below == approx(1 / (1 + 70**2))


def test_a_sample_of_many_points_keeps_those_that_the_line_misses_most():
    scene, (x, y) = scene_of(Experiment.of(dataset(THREE_BLOCKS))), THREE_BLOCKS.T
    worst = np.argsort(-abs(y - np.polyval(np.polyfit(x, y, 1), x)))[:60]
    drawn = with_outliers(scene.data, scene.analysis.fit.line, 600)
    assert {*worst, x.argmin(), x.argmax(), y.argmin(), y.argmax()} <= set(drawn)
    assert 540 < len(drawn) <= 604


def test_a_pin_is_the_run_that_was_on_screen_even_if_auto_standardized_it():
    scene = scene_of(descending(cloud(1, offset=2000)), 5)
    later = scene_of(edits.pin(scene).with_descent(standardize=False, rate=1e-9), 5)
    assert scene.analysis.run.objective.standardized
    assert coefs(later.scores[1]) == approx(coefs(scene.score))


def test_the_table_of_pins_has_each_runs_own_numbers_and_loses_only_the_one_unpinned():
    rows, pins = cloud(1), tuple(Descent(rate=rate) for rate in (0.002, 0.003, 0.004))
    experiment = edits.unpin(replace(descending(rows, rate=0.001), pinned_runs=pins), 1)
    header, *table = comparison(scene_of(experiment, 3))
    assert [*map(Catalog("en").text, header[1:4])] == ["W", "b", "MSE"]
    terms, y = descent_terms(rows), rows[:, -1]
    for row, rate in zip(table, (0.001, 0.002, 0.004), strict=True):
        b, w = plain_loop(terms, y, [0, 0], Descent(), rate, 3)[0][-1]
        wanted = [rate, w, b, np.mean((terms @ [b, w] - y) ** 2)]
        assert [float(as_read(cell)) for cell in row[:4]] == approx(wanted, rel=1e-3)


def test_a_step_is_in_the_epoch_that_it_has_begun():
    found = analyse(descending(cloud(1), optimizer="mini-batch", batch_size=4, epochs=2))
    epochs = [Scene(found, step=step).position.facts["epoch"] for step in range(7)]
    assert epochs == [0, 1, 1, 1, 2, 2, 2]


def test_held_out_points_are_marked_and_scored_at_every_degree():
    curve = generate(Recipe(shape="curve", seed=5)).with_model(degree=10, holdout=0.3)
    scene, (x, y) = scene_of(curve), curve.data.rows.T
    held = np.array([row[0].startswith("○") for row in point_listing(scene).rows(range(20))])
    assert held.sum() == 6
    fits = (np.polynomial.Polynomial.fit(x[~held], y[~held], degree) for degree in range(1, 11))
    squares = np.array([(fit(x) - y) ** 2 for fit in fits])
    train, test = squares[:, ~held].mean(axis=1), squares[:, held].mean(axis=1)
    assert scene.analysis.by_degree == approx(np.column_stack([train, test]), rel=1e-5)
    assert (scene.score.mse, scene.test_mse(scene.score)) == approx((train[-1], test[-1]), rel=1e-5)
    assert diagnose(scene).sentences[0].facts["degree"] == test.argmin() + 1


def test_zooming_keeps_the_place_under_the_pointer():
    assert Viewport(0, 10, 0, 20).zoomed(2, about=(2, 20)) == (1, 6, 10, 20)
