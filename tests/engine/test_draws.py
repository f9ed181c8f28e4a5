"""Resamples and fresh samples: each draw's line is the fit of the points that it shows."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from pytest import approx

from engine.files import saved_work
from engine.maths.dataset import BLOCK_ROWS
from engine.maths.draws import DRAWS
from engine.progress import unwatched
from engine.state import edits, uncertainty
from engine.state.analysis import analyse, begin_analysis
from engine.state.display import Display
from engine.state.experiment import Experiment, Model
from engine.state.scene import Scene
from engine.state.workspace import Work, Workspace
from engine.table import Spec
from engine.teaching.catalog import Catalog
from engine.teaching.diagnosis import diagnose
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import sample
from tests.engine.references import cloud, dataset
from tests.engine.textbook import Textbook


def resampling(rows, **model):
    return Experiment.of(dataset(rows), model=Model(**model), draws="resample")


def fresh(**recipe):
    return replace(generate(Recipe(**recipe)), draws="fresh")


def begun(experiment, count=9):
    found = begin_analysis(experiment, None, unwatched)
    found.compute(until=count)
    return found.draws


def status(experiment, step):
    return " ".join(map(Catalog().text, diagnose(Scene(analyse(experiment), step=step)).sentences))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("n", "d", "degree"), [(15, 1, 1), (30, 1, 3), (300, 12, 1), (2 * BLOCK_ROWS + 9, 2, 1)]
)
def test_a_resample_is_the_fit_of_the_points_that_it_took(n, d, degree, intercept):
    rows = cloud(2, n, d)
    draws = begun(resampling(rows, degree=degree, intercept=intercept))
    for draw in 1, 5, 9:
        points, times = draws.taken(draw, n)
        assert times.sum() == n and times.max() > 1
        book = Textbook(rows[points].repeat(times, axis=0), degree, intercept)
        assert draws.line(draw).predict(rows[:9, :-1]) == approx(book.at(rows[:9, :-1]))
        assert draws.weights(1, draw)[-1] == approx(book.coefs[int(intercept)])


def test_every_point_is_as_likely_to_be_picked():
    draws, times = begun(resampling(cloud(1, 10))), np.zeros((DRAWS, 10))
    for draw in range(DRAWS):
        points, counts = draws.taken(draw + 1, 10)
        times[draw, points] = counts
    assert times.mean(axis=0) == approx(np.ones(10), abs=0.1)
    assert np.mean(times == 0) == approx(0.9**10, abs=0.015)


def test_a_draw_of_one_x_has_no_line_and_is_counted():
    experiment = replace(sample("three-points"), draws="resample")
    draws = analyse(experiment).draws
    single = [draw for draw in range(1, DRAWS + 1) if len(draws.taken(draw, 3)[0]) == 1]
    assert single == [draw for draw in range(1, DRAWS + 1) if draws.line(draw) is None]
    assert len(single) == approx(DRAWS / 9, abs=30)
    assert f"{len(single)} draws had too few different x" in status(experiment, DRAWS)


def test_the_spread_is_the_standard_error_and_four_times_the_points_halve_it():
    spreads = []
    for size, seed in product((200, 800), range(8)):
        found = analyse(replace(fresh(size=size, seed=seed), draws="resample"))
        pile, slope = uncertainty.pile(Scene(found, step=DRAWS)), found.inference.coefficients[0]
        assert pile.spread == approx(slope.error, rel=0.2)
        assert pile.middle == approx([slope.low, slope.high], abs=0.5 * slope.error)
        spreads.append(pile.spread)
    assert sum(spreads[:8]) / sum(spreads[8:]) == approx(2, rel=0.06)


@pytest.mark.parametrize(
    ("shape", "size", "degree"), [("trend", 6, 1), ("none", 20, 2), ("outlier", BLOCK_ROWS + 9, 1)]
)
def test_a_fresh_sample_has_the_interval_of_its_own_points(shape, size, degree):
    draws = begun(fresh(shape=shape, size=size).with_model(degree=degree))
    for draw in 1, 9:
        book = Textbook(draws.points(draw, size), degree)
        for term in range(1, degree + 1):
            weight, reach = draws.weights(term, draw)[-1], draws.reaches(term, draw)[-1]
            assert [weight - reach, weight + reach] == approx(book.ends[:, term])
        assert draws.points(draw, 4) == approx(draws.points(draw, size)[:4])


@pytest.mark.parametrize("shape", ["trend", "none"])
def test_fresh_samples_come_from_where_the_data_did(shape):
    experiment = fresh(shape=shape, size=20_000, noise=2)
    rows = experiment.data.rows
    new = begun(experiment, 1).points(1, 20_000)
    first, second = Textbook(rows), Textbook(new)
    assert [*second.coefs, second.s] == approx([*first.coefs, first.s], abs=0.12)
    misses = [each[:, 1] - first.at(each[:, :1]) for each in (rows, new)]
    assert abs(np.corrcoef(misses)[0, 1]) < 0.03


@pytest.mark.parametrize("recipe", [{"size": 3}, {"size": 20}, {"shape": "none", "size": 50}])
def test_95_of_100_fresh_intervals_catch_the_true_slope(recipe):
    runs = (analyse(replace(fresh(**recipe), draw_seed=seed)).draws for seed in range(10))
    assert np.mean([draws.caught(1, DRAWS) for draws in runs]) == approx(0.95, abs=0.007)


def test_the_running_count():
    experiment = fresh()
    draws = analyse(experiment).draws
    ends = [Textbook(draws.points(draw, 20)).ends[:, 1] for draw in range(1, 101)]
    caught = [bool(low < 0.7 < high) for low, high in ends]
    assert draws.caught(1, 100).tolist() == caught and not all(caught)
    assert f"{sum(caught)} of 100 caught it" in status(experiment, 100)


@pytest.mark.parametrize(
    "experiment",
    [
        fresh(shape="curve"),
        fresh().with_model(intercept=False),
        edits.add_points(fresh(noise=0), [1, 9]),
        replace(fresh(), spec=Spec(x=(1,), y=0)),
    ],
)
def test_without_a_true_line_there_are_no_fresh_samples(experiment):
    assert analyse(experiment).draws is None
    assert "Fresh samples need" in status(experiment, 0)


@pytest.mark.parametrize("kind", ["resample", "fresh"])
def test_the_seed_decides_the_draws_and_a_saved_file_has_the_same(kind, tmp_path):
    experiment = replace(fresh(), draws=kind, draw_seed=7)
    saved_work.save(tmp_path / "a.reglab", Work(experiment, Display(), 40))
    workspace = Workspace()
    workspace.open(saved_work.load(tmp_path / "a.reglab"))
    wanted = analyse(experiment).draws.weights(1, 40)
    assert uncertainty.pile(workspace.scene).weights.tolist() == wanted.tolist()
    assert not np.isin(analyse(replace(experiment, draw_seed=8)).draws.weights(1, 40), wanted).any()


def test_draws_and_descent_each_keep_their_place():
    workspace = Workspace()
    workspace.load(replace(fresh(), method="gd"))
    workspace.playhead.seek(12)
    for method, was, now in ("ols", 0, 300), ("gd", 12, 13), ("ols", 300, 301):
        workspace.edit(replace(workspace.experiment, method=method))
        assert workspace.scene.step == was
        workspace.playhead.seek(now)
    workspace.playhead.play()
    workspace.edit(edits.move_point(workspace.experiment, 0, [5, 5]))
    assert (workspace.scene.draw, workspace.playhead.playing) == (301, True)


def test_draws_come_slowly_and_then_fast():
    workspace, draws = Workspace(), []
    workspace.load(fresh())
    workspace.playhead.play()
    while workspace.playhead.playing:
        workspace.playhead.tick(0.1)
        draws.append(workspace.scene.draw)
    assert min(map(draws.count, range(1, 5))) >= 9
    assert draws[-1] - draws[-11] > 150 and draws[-1] == DRAWS and len(draws) < 250
