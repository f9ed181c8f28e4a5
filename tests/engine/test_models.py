"""Classes, waves, penalties and MAE, against finite differences and other libraries."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog, minimize
from sklearn.linear_model import Lasso, LogisticRegression, Ridge

from engine.maths.losses import LOSSES
from engine.maths.optimizers import OPTIMIZERS
from engine.maths.rate_survey import survey
from engine.messages import Refusal
from engine.state import edits, model_edits
from engine.state.analysis import analyse
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.state.workspace import Workspace
from engine.table import Spec
from engine.teaching.catalog import Catalog
from engine.teaching.diagnosis import diagnose
from engine.teaching.samples import preset, sample
from tests.engine.references import cloud, dataset, scene_of

SAY = Catalog("en")


def classes(seed, n=80, d=2, offset=0.0):
    rows = cloud(seed, n, d, offset)
    y = rows[:, -1]
    rows[:, -1] = y + np.random.default_rng(seed).logistic(0, y.std() / 3, n) > y.mean()
    return rows


def ripple(seed, n=40):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, n)
    return np.column_stack(
        [x, 3 + 2 * np.sin(rng.uniform(0.5, 3) * x + seed) + rng.normal(0, 0.3, n)]
    )


def fitting(rows, kind="line", **model):
    experiment, d = Experiment.of(dataset(rows)), rows.shape[1] - 1
    spec = Spec(x=tuple(range(d)), y=d, categories=(d,) * (kind == "logistic"))
    return replace(experiment, spec=spec).with_model(kind=kind, **model)


def descending(experiment, **settings):
    return replace(experiment, method="gd").with_descent(**settings)


def standardized(rows):
    x = rows[:, :-1]
    return (x - x.mean(axis=0)) / x.std(axis=0), rows[:, -1]


def by_hand(rows, kind, loss, penalty, theta):
    y, z, weights = rows[:, -1], theta[0] + rows[:, :-1] @ theta[1:], theta[1:]
    cost = 0.3 * {"none": 0, "ridge": np.sum(weights**2), "lasso": np.abs(weights).sum()}[penalty]
    if kind == "logistic":
        p = 1 / (1 + np.exp(-z))
        return -np.mean(y * np.log(p) + (1 - y) * np.log(1 - p)) + cost
    error = (y.mean() + np.sqrt(2) * y.std() * np.sin(z) if kind == "wave" else z) - y
    times = {"half-mse": 0.5, "half-sse": len(y) / 2}.get(loss, 1)
    return times * (np.mean(np.abs(error) if loss == "mae" else error**2) + cost)


@pytest.mark.parametrize(
    ("kind", "loss", "penalty"),
    [
        *product(["line"], LOSSES, ["none", "ridge", "lasso"]),
        *product(["logistic"], ["mse"], ["none", "ridge", "lasso"]),
        *product(["wave"], LOSSES, ["none"]),
    ],
)
def test_each_gradient_is_the_slope_of_its_loss(kind, loss, penalty):
    rows = {"line": cloud(1, 30, 3), "logistic": classes(1), "wave": ripple(1)}[kind]
    model = fitting(rows, kind, penalty=penalty, strength=0.3)
    objective = analyse(descending(model, loss=loss, standardize=False, epochs=1)).objective
    for theta in np.random.default_rng(2).normal(0, 0.4, (4, rows.shape[1])):
        heights = [
            [by_hand(rows, kind, loss, penalty, theta + side * way) for side in (1e-6, -1e-6)]
            for way in np.eye(len(theta))
        ]
        assert objective.value(theta) == pytest.approx(np.mean(heights))
        slopes = np.subtract(*np.transpose(heights)) / 2e-6
        assert objective.steepest(theta) == pytest.approx(slopes, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("strength", [0.001, 0.2, 3])
def test_penalised_lines_are_scikit_learn_s(seed, strength):
    rows = cloud(seed, 40, 6, offset=100)
    z, y = standardized(rows)
    theirs = {"ridge": Ridge(40 * strength), "lasso": Lasso(strength / 2, tol=1e-13)}
    for penalty, estimator in theirs.items():
        best = analyse(fitting(rows, penalty=penalty, strength=strength)).best
        assert best.effects == pytest.approx(estimator.fit(z, y).coef_, rel=1e-7, abs=0)
        assert best.mse == pytest.approx(np.mean((estimator.predict(z) - y) ** 2))


@pytest.mark.parametrize("seed", range(4))
def test_classes_are_scikit_learn_s(seed):
    rows = classes(seed, d=1 + seed, offset=2000)
    z, y = standardized(rows)
    theirs = {
        "none": LogisticRegression(alpha=0, solver="newton-cholesky", tol=1e-12),
        "ridge": LogisticRegression(alpha=2 * 80 * 0.02, tol=1e-12),
        "lasso": LogisticRegression(
            alpha=80 * 0.02, l1_ratio=1, solver="saga", tol=1e-10, max_iter=10**5
        ),
    }
    for penalty, estimator in theirs.items():
        best = analyse(fitting(rows, "logistic", penalty=penalty, strength=0.02)).best
        assert best.effects == pytest.approx(estimator.fit(z, y).coef_[0], rel=1e-5, abs=0)
        assert best.accuracy == estimator.score(z, y)


@pytest.mark.parametrize("seed", range(5))
def test_no_valley_is_lower_than_the_best_wave(seed):
    rows = ripple(seed)
    best, top = analyse(fitting(rows, "wave")).best, np.pi / np.median(np.diff(np.sort(rows[:, 0])))
    grid = np.array(list(product(np.linspace(-3, 3, 13), np.linspace(0, top, 400))))
    start = min(grid, key=lambda theta: by_hand(rows, "wave", "mse", "none", theta))
    lowest = minimize(lambda theta: by_hand(rows, "wave", "mse", "none", theta), start)
    assert best.mse == pytest.approx(lowest.fun, rel=1e-7)
    assert best.weights[0] == pytest.approx(lowest.x[1], rel=1e-4)
    assert -np.pi < best.intercept <= np.pi


@pytest.mark.parametrize("seed", range(3))
def test_descent_on_mae_aims_at_the_linear_program_s_answer(seed):
    rows = cloud(seed, 25, 2)
    terms = np.column_stack([np.ones(25), rows[:, :-1], np.eye(25), -np.eye(25)])
    free = [(None, None)] * 3 + [(0, None)] * 50
    least = linprog([0] * 3 + [1 / 25] * 50, A_eq=terms, b_eq=rows[:, -1], bounds=free).fun
    assert analyse(descending(fitting(rows), loss="mae", epochs=1)).best.mae == pytest.approx(least)


CONVEX = {
    "classes": fitting(classes(5, d=1, offset=2000), "logistic"),
    "classes, ridge": fitting(classes(6), "logistic", penalty="ridge", strength=0.01),
    "classes, lasso": fitting(classes(7, d=4), "logistic", penalty="lasso", strength=0.02),
    "ridge": fitting(cloud(8, 30, 3, offset=170), penalty="ridge"),
    "lasso": fitting(cloud(9, 30, 5), penalty="lasso", strength=1),
    "curve, ridge": sample("few-on-a-curve").with_model(degree=3, penalty="ridge"),
    "curve of degree 9, ridge": preset("overfit-ridge"),
    "MAE": fitting(cloud(10, 30, offset=170)).with_descent(loss="mae"),
}


@pytest.mark.parametrize("case", CONVEX)
def test_on_auto_each_convex_one_lands(case):
    scene = scene_of(descending(CONVEX[case]))
    x, best = scene.data.x, scene.analysis.best
    assert scene.analysis.run.ending == "lands"
    assert np.std(scene.score.line.predict(x) - best.line.predict(x)) < 0.01 * scene.data.y.std()
    assert said(scene).count("Landed") == 1


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("case", ["classes", "ridge", "lasso", "MAE"])
def test_every_optimizer_comes_near(case, optimizer):
    scene = scene_of(descending(CONVEX[case], optimizer=optimizer))
    x, best = scene.data.x, scene.analysis.best
    assert np.std(scene.score.line.predict(x) - best.line.predict(x)) < 0.15 * scene.data.y.std()


def said(scene):
    return " ".join(map(SAY.text, diagnose(scene).sentences))


def test_a_limit_is_claimed_only_where_it_is_exact():
    exact = {name for name in CONVEX if analyse(descending(CONVEX[name], epochs=1)).run.limit}
    assert exact == {name for name in CONVEX if "ridge" in name and "classes" not in name}
    assert analyse(preset("wave-stuck")).run.limit is None


def test_the_lasso_s_descent_reaches_exactly_zero():
    scene = scene_of(descending(CONVEX["lasso"].with_model(strength=6)))
    zeros = np.equal(scene.analysis.best.weights, 0)
    assert zeros.any() and (np.equal(scene.score.weights, 0) == zeros).all()


def test_the_status_tells_a_local_minimum_from_the_best_fit():
    stuck = scene_of(preset("wave-stuck"))
    assert stuck.score.mse > 2 * stuck.analysis.best.mse and "local minimum" in said(stuck)
    assert [SAY.text(each.label) for each in diagnose(stuck).remedies] == ["Try another start"]
    best = scene_of(edits.start_from(stuck.experiment, stuck.analysis.best.line))
    assert "lowest valley" in said(best)


def test_separable_classes_have_no_best_fit_and_growing_weights():
    scene = scene_of(preset("classes-for-ever"))
    run = scene.analysis.run
    assert (np.diff(run.theta_at(run.landmarks())[:, 1]) > 0).all()
    assert scene.analysis.best is None and "for ever" in said(scene)
    assert analyse(sample("clean-split")).problem.key == "model.separable"
    assert analyse(sample("clean-split").with_model(penalty="ridge")).best.accuracy == 1


@pytest.mark.parametrize(("name", "settles"), [("mae-hops", False), ("mae-decays", True)])
def test_mae_settles_only_as_its_rate_decays(name, settles):
    scene = scene_of(preset(name))
    run = scene.analysis.run
    last_hops = np.abs(np.diff(run.theta_at(np.arange(run.steps - 10, run.steps + 1)), axis=0))
    assert (last_hops.max() < 0.01) == settles == ("never shrink" not in said(scene))


def test_the_lowest_test_error_is_found_and_offered():
    scene = scene_of(preset("overfit-stop-early"))
    run, test = scene.analysis.run, scene.analysis.split.test
    errors = [np.mean(run.score_at(k).line.errors(test.rows) ** 2) for k in run.landmarks()]
    best = run.best_on_test(run.steps)
    assert best == run.landmarks()[np.argmin(errors)] < run.steps
    assert f"Stop at epoch {best:,}" in [SAY.text(k.label) for k in diagnose(scene).remedies]


def test_cross_validation_picks_a_strength_that_tests_well():
    rng = np.random.default_rng(4)
    x = rng.normal(size=(4040, 25))
    rows = np.column_stack([x, x[:, 0] - x[:, 1] + rng.normal(size=4040)])

    def fresh_error(**model):
        return np.mean(analyse(fitting(rows[:40], **model)).best.line.errors(rows[40:]) ** 2)

    for penalty in "ridge", "lasso":
        strength = model_edits.best_strength(analyse(fitting(rows[:40], penalty=penalty)))
        others = [fresh_error(penalty=penalty, strength=k * strength) for k in (0.01, 100)]
        assert fresh_error(penalty=penalty, strength=strength) < min(others)


def test_choosing_classes_and_going_back_keeps_every_point():
    workspace, rows = Workspace(), cloud(3).tolist()
    workspace.edit(edits.add_points(workspace.experiment, rows))
    for shape in "logistic", "wave", "logistic", "curve", "line":
        workspace.edit(model_edits.set_shape(workspace.experiment, shape))
        assert workspace.experiment.data.rows[:, :2].tolist() == rows


def test_bad_input_names_its_cause():
    def problem(rows, kind):
        return SAY.text(analyse(fitting(np.array(rows, float), kind)).problem)

    assert "two" in problem([[1, 0], [2, 1], [3, 2]], "logistic")
    assert "same class" in problem([[1, 1], [2, 1], [3, 1]], "logistic")
    assert "one feature" in problem(cloud(1, d=2), "wave")
    with pytest.raises(Refusal, match="wave_needs_one_feature"):
        model_edits.set_shape(fitting(cloud(1, d=2)), "wave")
    assert Scene(analyse(fitting(cloud(1), penalty="lasso", strength=1e100))).score.weights == (0,)


@pytest.mark.parametrize("change", [{"penalty": "ridge"}, {"intercept": False}, {"kind": "wave"}])
def test_a_changed_model_keeps_nothing_stale(change):
    before = descending(fitting(ripple(2)), rate=0.001, epochs=5, standardize=False)
    after = before.with_model(**change)
    again, fresh = analyse(after, analyse(before)), analyse(after)
    assert again.run.score_at(5).weights == fresh.run.score_at(5).weights


def test_the_slider_s_survey_decays_as_the_run_does():
    experiment = descending(fitting(cloud(1)), standardize=True, decay=0.05, epochs=400, rate=0.2)
    run = analyse(experiment).run
    assert survey(run, np.array([0.2])).epochs.tolist() == [run.landing]
