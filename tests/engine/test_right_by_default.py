"""What a learner gets with nothing changed: a run that lands, and words and equations that hold."""

import json
import re
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.command_line import run as command
from engine.files import saved_work
from engine.files.code import script
from engine.maths.optimizers import OPTIMIZERS
from engine.state import edits
from engine.state.analysis import analyse
from engine.state.display import Display
from engine.state.experiment import Experiment, Model
from engine.state.scene import Scene
from engine.state.workspace import Work
from engine.teaching.catalog import Catalog, templates
from engine.teaching.diagnosis import diagnose, outcome
from engine.teaching.equation import equation
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import PRESETS, preset
from engine.teaching.working import point_listing
from tests.engine.references import (
    cloud,
    dataset,
    descending,
    descent_terms,
    distance_from_ols,
    exact_fit,
    has_landed,
    mse_along,
    plain_loop,
    scene_of,
    seeds,
)
from tests.reading import as_read

AWKWARD = Path(__file__).parents[1] / "fixtures/awkward"


def awkward(name):
    return np.loadtxt(AWKWARD / f"{name}.csv", delimiter=",", skiprows=1)


def solved(rows, **model):
    return scene_of(Experiment.of(dataset(rows), model=Model(**model)))


def noisy_line(low, high, slope, middle, noise):
    rng = np.random.default_rng(low)
    x = rng.uniform(low, high, 30).round()
    return np.column_stack([x, middle + slope * (x - x.mean()) + rng.normal(0, noise, 30)])


EVERYDAY = {
    "years": noisy_line(1990, 2024, 2, 380, 4),
    "heights": noisy_line(150, 190, 0.8, 68, 4),
    "weights": noisy_line(1600, 5100, -0.0077, 23, 3),
}


@pytest.fixture
def fit(capsys):
    def as_json(*words):
        assert command.fit([*map(str, words), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return as_json


# Auto


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("data", EVERYDAY)
def test_auto_lands_on_everyday_data(data, optimizer):
    rows = EVERYDAY[data]
    scene = scene_of(descending(rows, optimizer=optimizer))
    run, diagnosis = scene.analysis.run, diagnose(scene)
    if run.steps_per_epoch == 1:
        assert has_landed(rows, scene.score)
    else:  # steps from a few points keep jittering, and it says so
        assert distance_from_ols(rows, scene.score) < 0.1
        assert "outlook.jitter" in [sentence.key for sentence in diagnosis.sentences]
    told = "status.auto_standardized" in [sentence.key for sentence in diagnosis.sentences]
    assert told == run.objective.standardized
    if told:
        raw = scene_of(scene.experiment.with_descent(**diagnosis.remedies[-1].changes))
        assert not raw.analysis.run.objective.standardized
        assert not has_landed(rows, raw.score)


def test_auto_leaves_x_alone_where_that_lands():
    scene = scene_of(descending(cloud(1)))
    assert has_landed(cloud(1), scene.score)
    assert not scene.analysis.run.objective.standardized


@pytest.mark.parametrize("choice", [{"standardize": False}, {"rate": 1e-8}, {"epochs": 50}])
def test_a_learners_own_choice_runs_on_raw_x_and_is_saved_so(choice, tmp_path):
    rows = EVERYDAY["years"]
    saved_work.save(tmp_path / "mine.reglab", Work.of(descending(rows, **choice)))
    for experiment in (
        descending(rows, **choice),
        saved_work.load(tmp_path / "mine.reglab").experiment,
    ):
        run = analyse(experiment).run
        path, _ = plain_loop(descent_terms(rows), rows[:, -1], [0, 0], run.descent, run.rate, 20)
        assert (run.score_at(20).intercept, *run.score_at(20).weights) == approx(path[-1])


def test_a_rate_chosen_while_auto_standardizes_is_a_rate_for_standardized_x():
    experiment = descending(EVERYDAY["years"])
    changed = edits.set_descent(experiment, analyse(experiment).run, rate=0.3)
    assert has_landed(EVERYDAY["years"], scene_of(changed).score)


@pytest.mark.parametrize("name", [name for name in PRESETS if PRESETS[name].group == "course"])
def test_a_preset_keeps_what_it_says(name):
    run, wanted = analyse(preset(name)).run, PRESETS[name].descent
    assert (run.rate, run.epochs) == (wanted.rate, wanted.epochs)
    assert run.objective.standardized == (name == "height-standardized")


def test_fit_says_whether_it_standardized(fit):
    words = AWKWARD / "polynomial-years.csv", "--method", "gd"
    b, weights, _ = exact_fit(awkward("polynomial-years"))
    auto, raw = fit(*words), fit(*words, "--no-standardize")
    assert (auto["standardized"], raw["standardized"]) == (True, False)
    assert [auto["b"], *auto["W"]] == approx([b, *weights], rel=1e-4)
    assert raw["b"] != approx(b, rel=0.5)


def test_fit_reports_a_saved_own_line_and_its_saved_settings(fit):
    own = fit(AWKWARD / "own-line.reglab")
    assert (own["status"], own["W"], own["b"], own["mse"]) == ("given", [6], 30, approx(56.2))
    best = fit(AWKWARD / "own-line.reglab", "--method", "ols")
    assert (best["status"], best["W"]) == ("solved", [approx(7.65)])
    assert saved_work.load(AWKWARD / "own-line.reglab").experiment.descent.standardize is False


# Fewer different x than terms


@given(seeds, st.integers(2, 6), st.integers(0, 4), st.sampled_from([0, 3, 2000]), st.booleans())
def test_with_too_few_x_the_best_curve_joins_their_means(seed, distinct, spare, offset, intercept):
    rng = np.random.default_rng(seed)
    values = offset + rng.choice(np.arange(1, 30) / 10, distinct, replace=False)
    x = np.repeat(values, rng.integers(2, 9, distinct))
    y = rng.normal(5, 2, len(x))
    scene = solved(np.column_stack([x, y]), degree=distinct + spare, intercept=intercept)
    means = np.array([y[x == each].mean() for each in x])
    assert scene.score.line.predict(x[:, None]) == approx(means, abs=1e-5)
    assert scene.score.mse == approx(np.mean((y - means) ** 2))
    is_tied = "status.too_few_for_curve" in [each.key for each in diagnose(scene).sentences]
    assert is_tied == bool(intercept or spare)


@pytest.mark.parametrize("degree", range(2, 11))
def test_two_x_values_fit_no_better_than_their_two_means(fit, degree):
    found = fit(AWKWARD / "two-x-values.csv", "--degree", degree, "--predict", 1, "--predict", 2)
    assert [found["mse"], *found["predictions"]] == approx([10 / 9, 7 / 3, 6])


@pytest.mark.parametrize("style", ["numpy", "sklearn"])
def test_exported_code_agrees_on_far_x_at_degree_7(style):
    rows, names = awkward("far-x"), {}
    scene = replace(solved(rows, degree=7), display=Display(code_style=style))
    text = script(scene, Catalog()).partition("# Plot")[0]
    exec(text, names)
    assert names["mse"] == approx(scene.score.mse, rel=1e-4)
    if diagnose(scene).kind == "solved":
        assert scene.score.mse == approx(exact_fit(rows, 7)[2], rel=1e-4)


# Equations


def worked_out(text, rows):
    """An equation's ŷ at each point, in exact fractions from the digits that it shows."""
    formula = as_read(text).removeprefix("ŷ = ").replace(" × x", " x").replace(" × (", " (")
    raised = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")
    formula = re.sub(r"(?<![x\d])\d[\d.]*(e[-+]?\d+)?", r"F('\g<0>')", formula)
    formula = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹]+", lambda power: "**" + power[0].translate(raised), formula)
    code = compile(re.sub(r"\) (?=[x(])", ") * ", formula), text, "eval")
    features = ({f"x{j}": Fraction(x) for j, x in enumerate(row, 1)} for row in rows[:, :-1])
    return [float(eval(code, {"F": Fraction, "x": each["x1"], **each})) for each in features]


@settings(max_examples=150)
@given(
    seed=seeds,
    shape=st.sampled_from([(1, 1), (1, 2), (1, 3), (1, 6), (1, 10), (3, 1)]),
    offset=st.sampled_from([0, -5, 150, -2000, 2000, 1.7e9]),
    units=st.sampled_from([(1, 1), (1e-6, 1), (1e4, 1e9), (1, 1e-7)]),
    level=st.sampled_from([0, 1e6]),
    intercept=st.booleans(),
    language=st.sampled_from(["en", "ko"]),
)
def test_every_equation_gives_its_line(seed, shape, offset, units, level, intercept, language):
    d, degree = shape
    rows = (cloud(seed, 25, d, offset) + np.eye(d + 1)[-1] * level) * np.repeat(units, [d, 1])
    score = solved(rows, degree=degree, intercept=intercept).score
    by_hand = worked_out(equation(score, Catalog(language), most_terms=10), rows)
    assert by_hand == approx(score.line.predict(rows[:, :-1]), abs=0.01 * rows[:, -1].std(), rel=0)


def test_a_curve_in_years_is_written_about_a_year():
    rows = awkward("polynomial-years")
    text, (b, weights, _) = equation(solved(rows, degree=3).score, Catalog()), exact_fit(rows, 3)
    assert re.search(r"\(x − 20\d\d\)³", text)
    exact = np.polyval([*weights[::-1], b], rows[:, 0])
    assert worked_out(text, rows) == approx(exact, abs=0.01 * rows[:, -1].std())


# The status line


def assert_true_of(scene, rows):
    """Whatever is said, against a line and a least MSE that are worked out afresh."""
    run, step, y = scene.analysis.run, scene.step, rows[:, -1]
    terms = descent_terms(rows, degree=scene.experiment.model.degree, standardize=True)
    best = terms @ np.linalg.lstsq(terms, y)[0]

    def mse(at, target=y):
        return np.mean((run.score_at(at).line.predict(rows[:, :-1]) - target) ** 2)

    kind, least, gap = diagnose(scene).kind, np.mean((best - y) ** 2), np.sqrt(mse(step, best))
    assert ("landed" in kind) <= ("landed" in outcome(run, step, scene.score).key)
    if "landed" in outcome(run, step, scene.score).key:
        assert gap <= 1.001e-3 * y.std()
        assert max(mse(step), mse(run.steps)) <= 1.0101 * least
    if kind in ("nearly", "converged"):
        assert gap <= 1.001e-2 * y.std()
        assert mse(step) <= 2.001 * least
    if kind in ("not_there", "stopped_early"):
        assert gap > 0.999e-2 * y.std() or mse(step) > 1.999 * least
    if kind == "stalled":
        assert mse(step // 2) < 1.005 * mse(min(2 * step, run.steps))
        assert gap > 0.05 * y.std()
    if kind in ("steady", "slow", "zigzags"):
        assert mse(step + 1) <= mse(step) * (1 + 1e-9)
    if kind in ("diverged", "blew_up"):
        assert mse(step) > mse(0)
    return kind


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@settings(max_examples=25)
@given(
    seed=seeds,
    noise=st.sampled_from([1e-4, 0.03, 1]),
    offset=st.sampled_from([-5, 0, 150]),
    degree=st.sampled_from([1, 1, 2, 5]),
    standardize=st.booleans(),
    times_auto=st.sampled_from([0.01, 1, 1, 6, 40]),
    tol=st.sampled_from([None, None, 0.01]),
)
def test_every_status_is_true_of_the_numbers(
    optimizer, seed, noise, offset, degree, standardize, times_auto, tol
):
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, 10)
    rows = np.column_stack([x + offset, 2 * x + 3 + rng.normal(0, noise, 10)])
    chosen = {"optimizer": optimizer, "standardize": standardize, "tol": tol}
    experiment = descending(rows, degree=degree, epochs=1, **chosen)
    rate = times_auto * analyse(experiment).run.rate
    found = analyse(experiment.with_descent(rate=rate, epochs=300))
    for step in {min(step, found.last_step) for step in (1, 10, 100, 250, 10**6)}:
        assert_true_of(Scene(found, step=step), rows)


def test_adam_has_not_landed_on_precise_data_until_its_mse_has():
    rows = awkward("precise")
    found = analyse(descending(rows, optimizer="adam"))
    steps = np.linspace(0, found.last_step, 200).astype(int).tolist()
    kinds = [assert_true_of(Scene(found, step=step), rows) for step in steps]
    assert "landed" in kinds[-1]


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_curve_looks_settled_only_while_its_mse_is_level(seed, standardize):
    curve = generate(Recipe(shape="curve", seed=seed)).with_model(degree=9)
    found = analyse(replace(curve, method="gd").with_descent(standardize=standardize))
    for step in np.geomspace(1, found.last_step, 40).astype(int).tolist():
        assert_true_of(Scene(found, step=step), curve.data.rows)


def test_a_run_that_has_stalled_is_said_to_look_settled():
    scene = scene_of(preset("height-stalls"))
    rows, run = scene.data.rows, scene.analysis.run
    assert assert_true_of(scene, rows) == "stalled"
    path, _ = plain_loop(descent_terms(rows), rows[:, -1], [0, 0], run.descent, run.rate, 1000)
    halfway, last = mse_along(path[[500, 1000]], descent_terms(rows), rows[:, -1])
    assert halfway == approx(last, rel=0.005)


# Signs


def test_a_residual_is_y_less_the_prediction_and_an_error_the_reverse():
    rows = np.array([[0, 0], [1, 4], [2, 2]])  # the line is x + 1
    scene = solved(rows)
    assert scene.score.line.residuals(rows) == approx([-1, 2, -1])
    listing = point_listing(scene)
    assert listing.headers[-1] == "e = ŷ − y"
    assert [float(as_read(row[-1])) for row in listing.rows(range(3))] == [1, -2, 1]


@pytest.mark.parametrize(("language", "residual"), [("en", "residual"), ("ko", "잔차")])
def test_the_gradients_error_is_never_called_a_residual(language, residual):
    named = [text for text in templates(language).values() if residual in text.lower()]
    assert any("y − ŷ" in text for text in named)
    assert not [text for text in named if "ŷ − y" in text and "y − ŷ" not in text]
