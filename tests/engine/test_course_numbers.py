"""What a learner compares with their notes: the readouts and the Maths tab, as they are shown."""

from dataclasses import replace

import pytest
from pytest import approx

from engine.maths.line import Line
from engine.state import edits
from engine.state.experiment import Experiment
from engine.teaching.catalog import Catalog
from engine.teaching.comparison import comparison
from engine.teaching.diagnosis import diagnose
from engine.teaching.equation import equation
from engine.teaching.generator import Recipe, generate
from engine.teaching.meanings import meaning
from engine.teaching.numbers import show, show_limit
from engine.teaching.samples import preset, sample
from engine.teaching.working import Heading, epoch_listing, point_listing, working
from tests.engine.references import dataset, scene_of

say = Catalog()


def guessed(name, weight, b):
    return scene_of(replace(sample(name), method="mine", guess=Line.of([weight], b))).score


def written(scene):
    return [say.text(line) for line in working(scene) if not isinstance(line, Heading)]


def test_guessed_lines():
    assert guessed("advertising", 3, 0).mse == approx(0.184)
    assert guessed("advertising", 2.5, 1).mse == approx(0.754)
    score = guessed("error-measures", 1, 0)
    assert [show(value, 3) for value in (score.mae, score.mse, score.rmse)] == [
        "0.420",
        "0.194",
        "0.440",
    ]


def test_every_line_through_the_mean_point_has_errors_that_cancel():
    assert {guessed("study-hours", w, 71 - 6 * w).signed_error_sum for w in (-3, 0, 0.1, 20)} == {0}


def test_an_outlier_pulls_the_mse_line_more_than_the_mae_line():
    before = replace(sample("error-measures"), mae_line=True)
    one, other = (scene_of(e).analysis for e in (before, edits.move_point(before, 3, [4, 30])))
    assert other.best.weights[0] - one.best.weights[0] > 2
    assert other.mae_line.weights == approx(one.mae_line.weights)


@pytest.mark.parametrize(
    ("name", "step", "weight", "b"),
    [
        ("three-steps", 1, "0.0967", "0.08"),
        ("three-steps", None, "1.2532", "2.7455"),
        ("coffee-finds-ols", None, "5.01", "2.95"),
        ("coffee-too-small", None, "2.42", "0.68"),
        ("coffee-too-large", 1, "320", "90"),
        ("height-standardized", None, "0.8202", "-68.02"),
    ],
)
def test_presets(name, step, weight, b):
    score = scene_of(preset(name), step).score
    for found, noted in (score.weights[0], weight), (score.intercept, b):
        assert round(found, len(noted.partition(".")[2])) == float(noted)


def test_the_coffee_runs():
    assert show(scene_of(preset("coffee-finds-ols"), 0).score.r2, 3) == "−6.48"
    assert (
        show_limit(scene_of(preset("coffee-too-large")).analysis.objective.bowl.rate_limit)
        == "0.0338"
    )
    long_enough = preset("coffee-random-start").with_descent(epochs=10_000)
    runs = [long_enough.with_descent(seed=seed) for seed in range(8)]
    assert len({scene_of(run, 0).score.line for run in runs}) == 8
    for run in runs:
        assert scene_of(run).score.line.coefs == approx((3, 5), abs=1e-4)


def test_a_race_has_one_of_each_kind_of_rate():
    race = edits.race(scene_of(replace(sample("study-hours"), method="gd")))
    outcomes = [say.text(row[-1]) for row in comparison(scene_of(race))[1:]]
    run = scene_of(race).analysis.run
    spread = race.data.y.std()
    landing = next(k for k in range(run.steps) if run.score_at(k).gap <= 1e-3 * spread)
    assert outcomes[:3] == [f"landed: {landing:,}", "not there", "diverged"]
    runs = scene_of(race).analysis.runs
    assert [run.zone for run in runs] == ["steady", "slow", "diverges", "zigzags"]
    assert 1 < runs[2].rate / run.limit < 1.15
    assert scene_of(race).scores[1].gap > 0.1 * spread


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_anscombe_gives_the_same_numbers(number):
    score = scene_of(sample(f"anscombe-{number}")).score
    assert [round(value, 2) for value in (*score.weights, score.intercept, score.r2)] == [
        0.5,
        3,
        0.67,
    ]


def test_a_high_degree_fails_the_held_out_points():
    curve = generate(Recipe(shape="curve", size=16)).with_model(degree=10, holdout=0.3)
    scene = scene_of(curve)
    train, test = scene.analysis.by_degree.T
    assert (train.argmin(), diagnose(scene).kind) == (9, "overfitted")
    assert diagnose(scene).sentences[0].facts["degree"] == test.argmin() + 1


def test_least_squares_worked_out():
    scene = scene_of(sample("study-hours"))
    assert equation(scene.score, say) == "ŷ = 7.650 x + 25.10"
    assert "7.65 points" in say.text(meaning(scene, "W")[0])
    assert written(scene) == [
        "x̄ = 6,   ȳ = 71",
        "Sxy = Σ(x − x̄)(y − ȳ) = 306",
        "Sxx = Σ(x − x̄)² = 40",
        "W = Sxy / Sxx = 306 / 40 = 7.65",
        "b = ȳ − W·x̄ = 71 − 7.65 × 6 = 25.1",
        "Sum of signed errors, Σe = 0",
        "MAE = mean|e| = 2.28",
        "SSE = Σe² = 47.1",
        "MSE = SSE / n = 47.1 / 5 = 9.42",
        "RMSE = √MSE = 3.0692",
        "SST = Σ(y − ȳ)² = 2388",
        "R² = 1 − SSE / SST = 1 − 47.1 / 2388 = 0.98028",
        "r = Sxy / √(Sxx·SST) = 0.99009",
    ]


def test_a_step_worked_out():
    scene = scene_of(preset("three-steps"), 0)
    assert written(scene) == [
        "∂L/∂W = 2·mean(e·x) = −9.6667",
        "∂L/∂b = 2·mean(e) = −8",
        "W ← 0 − 0.01 × (−9.6667) = 0.096667",
        "b ← 0 − 0.01 × (−8) = 0.08",
    ]
    assert point_listing(scene).rows(range(1, 2)) == [["2", "1", "3.5", "0", "−3.5"]]
    assert epoch_listing(scene.analysis.run).rows(range(1, 2)) == [
        ["1", "0.096667", "0.08", "15.63"]
    ]


def test_momentum_worked_out_uses_the_velocity():
    scene = scene_of(preset("three-steps").with_descent(optimizer="momentum", epochs=3), 1)
    # v = 0.9 × −8 + 2 × (0.096667 + 0.08 − 4)
    assert written(scene)[-1] == "b ← 0.08 − 0.01 × (−14.847) = 0.22847"


def test_the_working_shows_no_rounding_noise():
    long_landed = scene_of(preset("coffee-finds-ols").with_descent(epochs=100_000), 90_000)
    assert written(long_landed)[:2] == ["∂L/∂W = mean(e·x) = 0", "∂L/∂b = mean(e) = 0"]
    perfect = scene_of(Experiment.of(dataset([[1000.1, 0], [1000.2, 0.3], [1000.4, 0.9]])))
    assert [row[-2:] for row in point_listing(perfect).rows(range(3))] == [
        ["0", "0"],
        ["0.3", "0"],
        ["0.9", "0"],
    ]
