"""OLS, its measures, the MAE line and the hold-out, against fractions and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import metrics
from sklearn.linear_model import LinearRegression, QuantileRegressor

from engine.maths.least_squares import least_squares
from engine.maths.line import Line
from engine.maths.mae_line import least_absolute
from engine.maths.metrics import Score
from engine.messages import Refusal
from engine.state import edits
from engine.state.experiment import Experiment
from tests.engine.references import cloud, dataset, descending, exact_fit, scene_of, seeds


def assert_exact(data, degree=1, intercept=True, rel=1e-9):
    fit = least_squares(data, degree=degree, intercept=intercept)
    b, weights, mse = exact_fit(data.rows, degree, intercept)
    assert fit.line.weights == approx(weights, rel=rel, abs=0)
    assert fit.line.intercept == approx(b, rel=rel, abs=0)
    assert fit.mse(fit.line) == approx(mse, rel=rel, abs=0)
    assert not fit.tied_terms


@given(seeds, st.lists(st.sampled_from([1e-60, 1e-9, 1, 1e9, 1e60]), min_size=2, max_size=5))
def test_features_on_any_scales_equal_fractions(seed, scales):
    assert_exact(dataset(cloud(seed, d=len(scales) - 1) * scales), intercept=seed % 2 == 0)


@given(seeds, st.integers(1, 3), st.sampled_from([2000, -1e6, 1.7e9, 1.7e12]))
def test_offset_features_equal_fractions(seed, d, offset):
    assert_exact(dataset(cloud(seed, d=d, offset=offset)), rel=1e-11)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("offset", [-5, 0, 2000])
@pytest.mark.parametrize("degree", [2, 5, 10])
def test_curves_equal_fractions_even_on_years(degree, offset, intercept):
    rows = np.column_stack([np.arange(25) + offset, cloud(degree, 25)[:, -1].round(2)])
    assert_exact(dataset(rows), degree, intercept, rel=1e-7)


@given(seeds, st.sampled_from([1, 2, 7, 50]), st.booleans())
def test_fit_and_measures_equal_scikit_learn(seed, d, intercept):
    rows = cloud(seed, 80, d)
    x, y = rows[:, :-1], rows[:, -1]
    theirs = LinearRegression(fit_intercept=intercept).fit(x, y)
    fit = least_squares(dataset(rows), intercept=intercept)
    assert (*fit.line.weights, fit.line.intercept) == approx((*theirs.coef_, theirs.intercept_))
    assert fit.reduction.correlation == approx(np.corrcoef(x[:, 0], y)[0, 1])
    other, guessed = Score.of(fit, Line.of([0.5] * d, 2)), x.sum(axis=1) / 2 + 2
    assert other.mse == approx(metrics.mean_squared_error(y, guessed))
    assert other.mae == approx(metrics.mean_absolute_error(y, guessed))
    assert other.r2 == approx(metrics.r2_score(y, guessed))
    assert other.signed_error_sum == approx((guessed - y).sum())


@given(seeds)
def test_repeated_and_constant_columns_change_nothing(seed):
    a, b, y = cloud(seed, d=2).T
    fit = least_squares(dataset(np.column_stack([a, b, a * 2.54 + 7, np.full(12, 0.1), y])))
    assert fit.min_mse == approx(exact_fit(np.column_stack([a, b, y]))[2], rel=1e-9)
    assert np.mean(fit.line.errors(fit.data.rows) ** 2) == approx(fit.min_mse, rel=1e-9)
    assert (fit.tied_terms, fit.line.weights[3]) == ((0, 2, 3), 0)


@settings(max_examples=20)
@given(seeds)
def test_many_blocks_stay_exact_through_edits(seed):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.table.table.BLOCK_ROWS", 4)
        rng, rows = np.random.default_rng(seed), cloud(seed, 22, 2)
        now = Experiment.of(dataset(rows))
        for _ in range(3):
            at, new = int(rng.integers(len(rows))), rng.normal(size=3) * rng.choice([1, 1000])
            gone = rng.choice(len(rows), 3, replace=False)
            now = edits.add_points(edits.move_point(now, at, new), [new + 1])
            data = (now := edits.remove_points(now, gone)).data
            rows[at] = new
            rows = np.delete(np.vstack([rows, new + 1]), gone, axis=0)
            assert len(data.blocks) > 3
            assert data.rows.tolist() == data.take(range(data.n)).tolist() == rows.tolist()
            assert_exact(data)


@pytest.mark.parametrize(
    ("rows", "why"),
    [
        (np.empty((0, 2)), "no_points"),
        ([[1, 2]], "one_point"),
        ([[0.1, 1], [0.1, 2], [0.1, 4]], "constant_x"),
        ([[1, 1e-200], [2, 5e-200], [3, 2e-200]], "underflow"),
        ([[1e-300, 1], [2e-300, 5], [3e-300, 2]], "underflow"),
    ],
)
def test_no_fit_says_why(rows, why):
    with pytest.raises(Refusal) as refusal:
        least_squares(dataset(rows))
    assert refusal.value.message.key == f"fit.{why}"


def test_constant_y_has_no_r2():
    score = scene_of(Experiment.of(dataset([[1, 0.1], [2, 0.1], [4, 0.1]]))).score
    assert (score.weights, score.intercept, score.mse, score.r2) == ((0,), 0.1, 0, None)


@given(st.lists(st.integers(1, 99), min_size=2, max_size=9, unique=True), st.integers(-30, 30))
def test_a_perfect_fit_shows_no_rounding(tenths, slope):
    rows = [[x / 10, x * slope / 100] for x in [0, *tenths]]
    scene = scene_of(Experiment.of(dataset(rows)))
    score = scene.score
    assert (score.intercept, score.mse, score.mae, score.signed_error_sum) == (0, 0, 0, 0)
    assert scene.predict((0.0,)).y == 0


def test_a_falling_line_falls():
    line = least_squares(dataset([[1, 9], [3, -1]])).line
    assert line.predict([[0], [10]]) == approx([14, -36])


@given(seeds, st.integers(2, 25), st.sampled_from(["noisy", "ties", "collinear"]))
def test_mae_line_is_as_good_as_quantile_regression(seed, n, kind):
    rows = cloud(seed, n)
    if kind != "noisy":
        rows = (rows / 3).round()
        rows[:2, 0] = 0, 1
    if kind == "collinear":
        rows[1:, 1] = 0.3 * rows[1:, 0] - 1
    theirs = QuantileRegressor(alpha=0).fit(rows[:, :1], rows[:, 1]).predict(rows[:, :1])
    line = least_absolute(least_squares(dataset(rows)))
    ours = line.weights[0] * rows[:, 0] + line.intercept
    assert abs(ours - rows[:, 1]).mean() == approx(abs(theirs - rows[:, 1]).mean(), abs=1e-9)


@settings(max_examples=10)
@given(seeds)
def test_hold_out_learns_from_the_training_points_alone(seed):
    rows = cloud(seed, 40)
    experiment = descending(rows, standardize=True).with_model(holdout=0.25, holdout_seed=seed)
    scene = scene_of(experiment)
    parts = scene.analysis.split
    train, test = rows[parts.train_indices], rows[parts.test_indices]
    assert sorted([*parts.train_indices, *parts.test_indices]) == list(range(40))
    assert len(test) == scene.is_held_out(np.arange(40)).sum() == 10
    basis = scene.analysis.objective.model.basis
    assert (*basis.centre, *basis.scale) == approx((train[:, 0].mean(), train[:, 0].std()))
    for degree, found in enumerate(scene.analysis.by_degree, 1):
        curve = np.polynomial.Polynomial.fit(*train.T, degree)
        assert found == approx([np.mean((curve(x) - y) ** 2) for x, y in (train.T, test.T)])
    assert scene.test_mse(scene.analysis.best) == approx(scene.analysis.by_degree[0, 1])
    moved = edits.move_point(experiment, parts.test_indices[0], [900, -900])
    assert scene_of(moved).score.line == scene.score.line
