"""Each status sentence against the run that it speaks of, and each remedy against its promise."""

import math
import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.limits import MAX_STEPS
from engine.maths.line import Line
from engine.maths.optimizers import OPTIMIZERS
from engine.maths.settings import Descent
from engine.state.experiment import Experiment, Model
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.comparison import comparison
from engine.teaching.diagnosis import diagnose
from engine.teaching.samples import preset, sample
from engine.teaching.working import Heading, point_listing, working
from tests.engine.references import (
    cloud,
    dataset,
    descending,
    distance_from_ols,
    has_landed,
    scene_of,
    seeds,
)

say = Catalog()
ROWS = cloud(1)
LIMIT = scene_of(descending(ROWS)).analysis.objective.bowl.rate_limit


def told(experiment, step=None):
    return diagnose(scene_of(experiment, step))


def keys(diagnosis):
    return [sentence.key.rpartition(".")[2] for sentence in diagnosis.sentences]


def lands(rows, experiment):
    return has_landed(rows, scene_of(experiment).score, 1.001)


@pytest.mark.parametrize(
    ("settings", "step", "kind"),
    [
        ({}, 0, "ready"),
        ({}, 3, "steady"),
        ({}, None, "landed_above"),
        ({"rate": LIMIT / 1000}, 3, "slow"),
        ({"rate": LIMIT * 0.9}, 3, "zigzags"),
        ({"rate": LIMIT}, 3, "bouncing"),
        ({"rate": LIMIT * 1.1}, 0, "will_diverge"),
        ({"rate": LIMIT * 1.1}, 3, "diverging"),
        ({"rate": LIMIT * 1.1}, None, "diverged"),
        ({"epochs": 3}, None, "not_there"),
        ({"tol": 1e-3}, None, "converged"),
        ({"tol": 5.0}, None, "stopped_early"),
        ({"optimizer": "momentum", "rate": LIMIT * 2}, 3, "diverging_swings"),
        ({"optimizer": "stochastic", "rate": 5.0}, None, "blew_up"),
    ],
)
def test_each_state_of_a_run_is_named(settings, step, kind):
    assert told(descending(ROWS, **settings), step).kind == kind


@pytest.mark.parametrize("optimizer", sorted(OPTIMIZERS.keys() - {"batch"}))
def test_each_optimizer_is_announced_in_its_own_words(optimizer):
    sentence = told(descending(ROWS, optimizer=optimizer, epochs=9), 3).sentences[0]
    assert sentence.key == f"optimizer.{optimizer}.status"


@settings(max_examples=150)
@given(
    seed=seeds,
    offset=st.sampled_from([-5, 0, 20, 40, 60, 150, 1.7e5]),
    share=st.sampled_from([None, 1e-12, 1e-3, 0.1, 0.6, 0.9999]),
    epochs=st.sampled_from([None, 5, 300, 20_000]),
    when=st.sampled_from([0, 0.5, 1]),
)
def test_what_is_said_of_batch_descent_comes_true(seed, offset, share, epochs, when):
    rows = cloud(seed, offset=offset)
    limit = scene_of(descending(rows, standardize=False)).analysis.objective.bowl.rate_limit
    experiment = descending(rows, rate=share and share * limit, epochs=epochs, standardize=False)
    found = scene_of(experiment).analysis
    scene = Scene(found, step=int(when * found.last_step))
    diagnosis, away = diagnose(scene), distance_from_ols(rows, scene.score)
    assert diagnosis.kind != "bouncing"
    assert ("landed" in diagnosis.kind) == has_landed(rows, scene.score)
    for key, sentence in zip(keys(diagnosis), diagnosis.sentences, strict=True):
        count = sentence.facts.get("count", 0)
        if key in ("needs", "needs_more") and count <= MAX_STEPS:
            assert lands(rows, experiment.with_descent(epochs=count))
            assert not lands(rows, experiment.with_descent(epochs=math.ceil(count * 0.9) - 1))
            assert lands(rows, experiment) == (key == "needs")
        if key == "standardize":
            assert lands(rows, descending(rows, standardize=True, epochs=count))
            for bold in 0.5, 0.995, 0.9999:
                assert not lands(rows, descending(rows, rate=bold * limit, epochs=MAX_STEPS))
        if key == "stalled":
            assert away > 0.05
            assert found.run.score_at(scene.step - 1).mse < scene.score.mse * 1.001
        if key in ("stalled", "nearly", "not_there"):
            assert sentence.facts["now"] != sentence.facts["best"]
    assert diagnosis.remedies or lands(rows, experiment)
    for remedy in diagnosis.remedies:
        assert lands(rows, experiment.with_descent(**remedy.changes))


@pytest.mark.parametrize(
    "settings",
    [
        {"rate": 1.0},
        {"rate": LIMIT},
        {"tol": 5.0},
        {"optimizer": "momentum", "rate": 1.0},
        {"optimizer": "momentum", "epochs": 3},
        {"optimizer": "momentum", "epochs": 3, "rate": 1e-6},
        {"optimizer": "adam", "epochs": 3, "standardize": True},
        {"optimizer": "adam", "rate": 1e9, "standardize": True},
        {"optimizer": "stochastic", "standardize": True},
    ],
)
def test_each_remedy_cures(settings):
    experiment = descending(ROWS, **settings)
    remedy, *_ = told(experiment).remedies
    assert not lands(ROWS, experiment)
    assert lands(ROWS, experiment.with_descent(**remedy.changes))


@pytest.mark.parametrize(
    "experiment",
    [
        descending(ROWS, optimizer="stochastic", epochs=MAX_STEPS),
        descending(ROWS * [1e-100, 1], intercept=False),
        descending(ROWS * [1e90, 1e-9], degree=2),
        descending(ROWS * [1e90, 1], start="chosen", start_line=Line.of([1e100], 0)),
    ],
)
def test_a_run_that_is_refused_is_one_click_from_running(experiment):
    experiment = experiment.with_descent(standardize=experiment.descent.optimizer != "batch")
    remedy, *_ = told(experiment).remedies
    assert scene_of(experiment).score is None
    assert scene_of(experiment.with_descent(**remedy.changes)).score


def test_a_pinned_run_that_is_refused_is_blamed_for_it():
    too_long = Descent(optimizer="stochastic", epochs=MAX_STEPS)
    assert told(replace(descending(ROWS), pinned_runs=(too_long,))).kind == "pinned"


def test_jitter_is_blamed_only_when_it_is_the_cause():
    assert "jitter" in keys(told(descending(ROWS, optimizer="stochastic", standardize=True)))
    assert "jitter" not in keys(told(descending(ROWS, optimizer="stochastic", rate=1e-7, epochs=2)))


def test_a_lucky_start_over_the_limit_is_called_that():
    assert told(descending([[-10, 4], [0, 7], [10, 4]], rate=0.1), 2).kind == "over_limit"


def test_heights_diverge_or_stall_and_standardizing_cures_both():
    rows = sample("height-weight").data.rows
    for name, words in (
        ("height-diverges", "0.0000405"),
        ("height-stalls", "b is −0.02341 and OLS has −68.02"),
    ):
        diagnosis = told(preset(name))
        assert words in say.text(diagnosis.sentences[0])
        assert diagnosis.remedies[0].changes["standardize"]
        assert lands(rows, preset(name).with_descent(**diagnosis.remedies[0].changes))


def test_constant_columns_are_told_apart_from_repeated_ones():
    x, y = ROWS.T
    diagnosis = told(Experiment.of(dataset(np.column_stack([x, x * 0 + 3, x * 10, y]))))
    assert keys(diagnosis) == ["solved", "constant", "tied"]
    assert [sentence.facts["names"] for sentence in diagnosis.sentences[1:]] == [
        ["x2"],
        ["x1", "x3"],
    ]
    assert keys(told(Experiment.of(dataset(cloud(1, 3, 3))))) == ["perfect", "too_few_rows"]


def test_a_guess_is_measured_against_ols_once_that_is_revealed():
    def words(weight, b, revealed=True):
        mine = replace(sample("advertising"), method="mine", guess=Line.of([weight], b))
        return say.text(told(replace(mine, revealed=revealed)).sentences[0])

    assert "0.1246" not in words(3, 0, revealed=False)
    assert "48% above" in words(3, 0)
    assert "6.1 times" in words(2.5, 1)
    assert "You found" in words(3.03, -0.33)


scales = st.sampled_from([1, 1, 1, 1e-300, 1e-100, 1e-9, 1e9, 1e90])


@settings(max_examples=150)
@given(
    seed=seeds,
    shape=st.sampled_from([(2, 1, 1), (5, 1, 1), (5, 1, 10), (20, 1, 10), (3, 4, 1), (60, 50, 1)]),
    offset=st.sampled_from([0, 2000]),
    units=st.tuples(scales, scales),
    intercept=st.booleans(),
    holdout=st.sampled_from([0, 0.3]),
    method=st.sampled_from(["gd", "gd", "ols", "mine"]),
    descent=st.builds(
        Descent,
        rate=st.sampled_from([None, 1e-300, 0.01, 1e100]),
        epochs=st.sampled_from([1, 3]),
        tol=st.sampled_from([None, 1e-300, 1.0]),
        standardize=st.sampled_from([None, False, True]),
        start=st.sampled_from(["zero", "random"]),
        optimizer=st.sampled_from(list(OPTIMIZERS)),
    ),
)
def test_extreme_input_gives_finite_readouts_or_a_reason(
    seed, shape, offset, units, intercept, holdout, method, descent
):
    n, d, degree = shape
    data = dataset(cloud(seed, n, d, offset) * [units[0], *[1] * (d - 1), units[1]])
    model = Model(degree=degree, intercept=intercept, holdout=holdout)
    scene = scene_of(Experiment.of(data, model=model, method=method, descent=descent))
    texts = [*diagnose(scene).sentences]
    texts += [line.text if isinstance(line, Heading) else line for line in working(scene)]
    assert scene.score or scene.analysis.problem
    if scene.score:
        assert scene.score.is_finite
        assert scene.score.r2 is not None
        texts += [*comparison(scene)[1], *point_listing(scene).rows(range(1))[0]]
    assert not re.search(r"\b(nan|inf)\b|—", " ".join(map(say.text, texts)))
