"""Every optimizer against a plain loop on the raw points, and what is claimed of its rates."""

from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.maths.descent import State, descend
from engine.maths.line import Line
from engine.maths.objective import Objective
from engine.maths.optimizers import OPTIMIZERS
from engine.state.analysis import analyse
from engine.teaching.numbers import show
from tests.engine.references import (
    LOSSES,
    cloud,
    derivatives,
    descending,
    descent_terms,
    distance_from_ols,
    mse_along,
    plain_loop,
    powers,
    seeds,
)

losses = st.sampled_from(LOSSES)


def run_of(rows, **settings):
    return analyse(descending(rows, **settings)).run


def limit_of(terms, loss):
    hessian = derivatives(terms, np.zeros((len(terms), 1)), np.eye(terms.shape[1]), loss)
    return 2 / np.linalg.eigvalsh(hessian)[-1]


def whole_path(run):
    return run.theta_at(np.arange(run.steps + 1))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@settings(max_examples=40)
@given(
    seed=seeds,
    loss=losses,
    shape=st.sampled_from([(1, 1), (3, 1), (1, 3)]),
    intercept=st.booleans(),
    standardize=st.booleans(),
    start=st.sampled_from(["zero", "random", "chosen"]),
    share=st.sampled_from([1e-9, 0.01, 0.3, 0.5, 0.97]),
    tol=st.sampled_from([None, 0.5]),
)
def test_every_step_equals_the_plain_loop(
    optimizer, seed, loss, shape, intercept, standardize, start, share, tol
):
    (d, degree), epochs = shape, 60 if optimizer == "batch" else 8
    rows, model = cloud(seed, 10, d), {"degree": degree, "intercept": intercept}
    terms, y = descent_terms(rows, standardize=standardize, **model), rows[:, -1]
    rate = share * limit_of(terms, loss) / (10 if optimizer in ("stochastic", "mini-batch") else 1)
    chosen = Line.of([0.25] * d * degree, -3 * intercept, degree=degree)
    run = run_of(
        rows, **model, optimizer=optimizer, loss=loss, standardize=standardize, start=start,
        start_line=chosen, rate=rate, epochs=epochs, tol=tol, seed=seed,
    )  # fmt: skip
    path, stopped = plain_loop(terms, y, run.start, run.descent, rate, epochs)
    assert (run.steps, run.status) == (len(path) - 1, "converged" if stopped else "finished")
    assert whole_path(run) == approx(path, rel=1e-7, abs=1e-10 * abs(path).max())
    assert run.measure_at(np.arange(len(path))) == approx(mse_along(path, terms, y), rel=1e-7)
    first, last = run.score_at(0), run.score_at(run.steps)
    in_own_units = powers(rows[:, :-1], degree) @ [last.intercept, *last.weights]
    assert in_own_units == approx(terms @ path[-1], abs=1e-7)
    if start != "random":
        wanted = chosen.coefs if start == "chosen" else [0] * len(chosen.coefs)
        assert (first.intercept, *first.weights) == approx(wanted, abs=1e-9)


@given(seeds, losses, st.sampled_from([0.1, 0.5, 1, 1.2]))
def test_the_closed_form_equals_the_loop_on_the_points_themselves(seed, loss, share):
    rows = cloud(seed, d=2)
    rate = share * limit_of(descent_terms(rows), loss)
    run = run_of(rows, loss=loss, rate=rate, epochs=60, start="random", seed=seed)
    plain = Objective(run.objective.data, run.objective.model, run.objective.loss)
    states = descend(plain, run.optimizer, run.schedule, State(0, run.start, ()))
    path = np.array([run.start, *(state.theta for state in islice(states, run.steps))])
    assert run.closed_form.theta_at(np.arange(len(path))) == approx(path, rel=1e-7, abs=1e-9)
    assert run.objective.value(path) == approx(plain.value(path))
    for at in 0, 1, 7:
        slopes = plain.gradient(path[at])
        assert run.gradient_at(at) == approx(slopes, abs=1e-9 * abs(slopes).max())


@given(seeds, st.lists(st.sampled_from([1e-30, 1e-9, 1, 1e9, 1e30]), min_size=1, max_size=4))
def test_each_weight_keeps_its_digits_beside_far_larger_ones(seed, scales):
    rows = abs(cloud(seed, d=len(scales))) * [*scales, 1]
    run = run_of(rows, epochs=5, standardize=False)
    path, _ = plain_loop(descent_terms(rows), rows[:, -1], run.start, run.descent, run.rate, 5)
    assert whole_path(run) == approx(path, rel=1e-9, abs=0)


@pytest.mark.parametrize("optimizer", ["batch", "momentum"])
@settings(max_examples=15)
@given(seed=seeds, loss=losses, standardize=st.booleans(), beta=st.sampled_from([0, 0.5, 0.9]))
def test_the_limit_parts_runs_that_settle_from_runs_that_explode(
    optimizer, seed, loss, standardize, beta
):
    rows = cloud(seed, d=2)
    terms, y = descent_terms(rows, standardize=standardize), rows[:, -1]
    settings = {"optimizer": optimizer, "loss": loss, "standardize": standardize, "momentum": beta}
    limit = run_of(rows, epochs=1, **settings).limit
    stretch = 1 + beta if optimizer == "momentum" else 1
    assert limit == approx(stretch * limit_of(terms, loss), rel=1e-12)
    for share, status in (0.98, "finished"), (1.02, "diverged"):
        run = run_of(rows, rate=share * limit, epochs=500, **settings)
        path, _ = plain_loop(terms, y, np.zeros(3), run.descent, run.rate, 500)
        errors = mse_along(path, terms, y)
        assert run.status == status
        assert (errors[-1] > errors[0]) == (status == "diverged")
        assert run.steps == next(iter(np.flatnonzero(errors > 1e12 * errors[0])), 500)


def test_a_run_barely_over_the_limit_is_diverged_and_one_at_it_is_not():
    limit = run_of(cloud(1)).objective.bowl.rate_limit
    assert run_of(cloud(1), rate=limit * 1.000001, epochs=2).status == "diverged"
    run = run_of(cloud(1), rate=limit * (1 + 1e-15), epochs=10**6)
    assert (run.status, run.steps) == ("finished", 10**6)
    assert run.score_at(run.steps).mse <= run.score_at(0).mse


def test_no_error_to_grow_means_no_divergence():
    on_the_line = [[1, 8], [2, 13], [3, 18], [4, 23], [5, 28]]
    run = run_of(on_the_line, rate=1.0, epochs=500, start="chosen", start_line=Line.of([5], 3))
    assert (run.status, run.score_at(500).line.coefs) == ("finished", (3, 5))
    level = run_of([[-10, 4], [0, 7], [10, 4]], rate=0.1, epochs=500)  # W's gradient is always 0
    assert level.rate > level.objective.bowl.rate_limit
    assert (level.status, level.score_at(500).intercept) == ("finished", approx(5))


def test_a_batch_of_every_point_has_the_exact_limit():
    run = run_of(cloud(1, 4), optimizer="mini-batch", batch_size=4, rate=1.0, epochs=1)
    assert run.status == "diverged"
    assert run.limit == approx(limit_of(descent_terms(cloud(1, 4)), "mse"))


@given(seeds, losses)
def test_each_zone_does_what_its_name_says(seed, loss):
    rows = cloud(seed)
    terms, y = descent_terms(rows), rows[:, -1]
    steepest = np.linalg.eigh(terms.T @ terms)[1][:, -1]

    def left_after_each_step(rate, steps, **settings):
        descent = descending(rows, loss=loss, **settings).descent
        path, _ = plain_loop(terms, y, [0, 0], descent, rate, steps)
        gaps = (path - np.linalg.lstsq(terms, y)[0]) @ steepest
        return gaps / gaps[0]

    slow, steady, zigzags, _ = run_of(rows, loss=loss).zones
    assert left_after_each_step(0.99 * slow.below, 1)[1] > 0.9
    assert 0 < left_after_each_step(0.99 * steady.below, 1)[1] < 1
    assert -1 < left_after_each_step(1.01 * steady.below, 1)[1] < 0
    assert left_after_each_step(1.01 * zigzags.below, 1)[1] < -1
    calm = run_of(rows, loss=loss, optimizer="momentum", momentum=0.8, epochs=1).zones[0]
    assert left_after_each_step(0.99 * calm.below, 80, optimizer="momentum", momentum=0.8).min() > 0
    assert left_after_each_step(1.5 * calm.below, 80, optimizer="momentum", momentum=0.8).min() < 0


@given(seeds, losses, st.integers(1, 5))
def test_under_the_safe_rate_no_batch_enlarges_its_own_error(seed, loss, size):
    rows, settings = cloud(seed), {"optimizer": "mini-batch", "batch_size": size, "loss": loss}
    safe = run_of(rows, epochs=1, **settings).zones[0].below
    run = run_of(rows, rate=0.999 * safe, epochs=3, **settings)
    squares = (whole_path(run) @ descent_terms(rows).T - rows[:, -1]) ** 2
    for at in range(run.steps):
        assert (
            squares[at + 1, run.schedule.rows(at)].sum() <= squares[at, run.schedule.rows(at)].sum()
        )


@given(seeds, losses, st.booleans(), st.sampled_from(["zero", "random"]))
def test_auto_lands_after_ten_steps_worth_watching(seed, loss, standardize, start):
    rows = cloud(seed)
    settings = {"loss": loss, "standardize": standardize, "start": start, "seed": seed}
    run = run_of(rows, **settings)
    assert distance_from_ols(rows, run.score_at(run.steps)) < 1.001e-6
    away = [distance_from_ols(rows, run.score_at(at)) for at in (0, 10)]
    assert away[0] > away[1] > away[0] / 40
    assert run_of(rows, rate=run.rate / 50, **settings).epochs == run.epochs
    assert float(show(run.rate, 2).replace("−", "-")) == run.rate


@pytest.mark.parametrize("optimizer", ["momentum", "adam", "mini-batch", "stochastic"])
def test_auto_suits_the_other_optimizers(optimizer):
    run = run_of(cloud(3), optimizer=optimizer, standardize=True)
    close = 1e-3 if optimizer in ("momentum", "adam") else 0.2
    assert distance_from_ols(cloud(3), run.score_at(run.steps)) < close
    assert run_of(cloud(3, offset=1.7e9), optimizer=optimizer, epochs=20).status == "finished"


def test_adam_leaving_a_near_perfect_start_has_not_diverged():
    start = {"start": "chosen", "start_line": Line.of([2], 1 + 1e-8)}
    run = run_of([[0, 1], [1, 3], [2, 5]], optimizer="adam", rate=0.1, epochs=300, **start)
    assert run.status == "finished"


@settings(max_examples=20)
@given(seeds, st.sampled_from([0.2, 0.5, 0.99]))
def test_the_forecast_names_the_very_epoch_of_landing(seed, share):
    rows = cloud(seed, offset=-3)
    terms, y = descent_terms(rows), rows[:, -1]
    run = run_of(rows, rate=share * limit_of(terms, "mse"), epochs=1)
    path, _ = plain_loop(terms, y, [0, 0], run.descent, run.rate, run.landing)
    best = terms @ np.linalg.lstsq(terms, y)[0]
    above_least, least = mse_along(path[-2:], terms, best), np.mean((best - y) ** 2)
    assert above_least[0] > min(1e-6 * y.var(), 0.01 * least) >= above_least[1]


@pytest.mark.parametrize("optimizer", ["batch", "momentum"])
def test_a_step_works_on_a_few_rows_however_many_points_there_are(optimizer):
    run = run_of(cloud(1, 50_000), optimizer=optimizer, epochs=5)
    assert run.objective.reduced_terms.shape == (3, 2)
    assert run.schedule.rows(0) is None
