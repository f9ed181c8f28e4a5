"""The valleys, the hop's factor and the survey of rates, against the Hessian and real runs."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.maths.optimizers import OPTIMIZERS
from engine.maths.rate_scale import RateScale
from engine.maths.rate_survey import survey
from engine.maths.settings import Descent
from engine.maths.valleys import valleys
from engine.state import edits, motion
from engine.state.analysis import analyse
from engine.state.scene import Scene
from engine.state.workspace import Workspace
from engine.teaching.catalog import Catalog
from engine.teaching.diagnosis import outcome
from engine.teaching.step_words import across_sentence, along_sentence, factor_words
from tests.engine.references import (
    LOSSES,
    cloud,
    derivatives,
    descending,
    descent_terms,
    mse_along,
    plain_loop,
    scene_of,
    seeds,
)

ROWS, say = cloud(1), Catalog()


def hessian(terms, loss="mse"):
    return derivatives(terms, np.zeros((len(terms), 1)), np.eye(terms.shape[1]), loss)


LIMIT = float(2 / np.linalg.eigvalsh(hessian(descent_terms(ROWS)))[-1])


def looped(rows, descent, rate, epochs):
    """The plain loop's path, and the step from which it stays on the best fit."""
    terms, y = descent_terms(rows, standardize=descent.standardize), rows[:, -1]
    best = terms @ np.linalg.lstsq(terms, y)[0]
    with np.errstate(all="ignore"):
        path, _ = plain_loop(terms, y, 0 * terms[0], descent, rate, epochs)
        near = mse_along(path, terms, best) <= min(1e-6 * y.var(), 0.01 * np.mean((best - y) ** 2))
    return path, np.flatnonzero(~near)[-1] + 1


@given(seeds, st.sampled_from(LOSSES), st.integers(1, 4), st.booleans(), st.floats(0.02, 1.2))
def test_each_hop_multiplies_the_offset_by_its_valleys_factor(seed, loss, d, standardize, share):
    rows = cloud(seed, d=d)
    terms, y = descent_terms(rows, standardize=standardize), rows[:, -1]
    curvatures = np.linalg.eigvalsh(hessian(terms, loss))[[-1, 0]]
    rate = share * 2 / curvatures[0]
    run = analyse(descending(rows, loss=loss, standardize=standardize, rate=rate, epochs=6)).run
    path, _ = looped(rows, run.descent, rate, 6)
    for valley, curvature in zip(valleys(run), curvatures, strict=True):
        offsets = valley.offsets(path)
        assert valley.factor(rate) == approx(1 - rate * curvature, abs=1e-9)
        assert offsets[1:] == approx(offsets[:-1] * (1 - rate * curvature), abs=1e-8)
        assert offsets[0] < 0
    if d == 1:  # then the two valleys hold all of the error
        above_least = mse_along(path, terms, terms @ np.linalg.lstsq(terms, y)[0])
        assert sum(valley.offsets(path) ** 2 for valley in valleys(run)) == approx(above_least)


@pytest.mark.parametrize(
    ("share", "sentence", "factor"),
    [
        (0.02, "goes 4% of the way", "0.96"),
        (0.3, "goes 60% of the way", "0.4"),
        (0.9, "lands 80% as far", "0.8"),
        (1, "just as far", "1"),
        (1.05, "lands 1.1 times as far", "1.1"),
        (30, "lands 59 times as far", "59"),
    ],
)
def test_the_words_give_the_factor(share, sentence, factor):
    run = analyse(descending(ROWS, rate=share * LIMIT, epochs=3)).run
    assert sentence in say.text(across_sentence(run))
    assert f"× {factor} a" in say.text(factor_words(run))


def test_standardizing_makes_the_two_valleys_alike():
    raw, alike = (analyse(descending(ROWS, standardize=each)).run for each in (False, True))
    flatter = np.linalg.cond(hessian(descent_terms(ROWS)))
    assert float(along_sentence(raw).facts["times"]) == approx(flatter, rel=0.05)
    assert along_sentence(alike).key == "steps.alike"
    across, along = (valley.offsets(alike.start) for valley in valleys(alike))
    assert across == approx(along)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@settings(max_examples=3)
@given(seed=seeds, standardize=st.booleans())
def test_the_survey_tells_how_real_runs_end(optimizer, seed, standardize):
    rows = cloud(seed, 8, offset=-4)
    experiment = descending(rows, optimizer=optimizer, standardize=standardize, epochs=150)
    run = analyse(experiment).run
    rates = RateScale.of(run).rate(np.linspace(0.02, 0.98, 12))
    found = survey(run, rates)
    for rate, needed, ending in zip(rates, found.epochs, found.endings(150), strict=True):
        real = analyse(experiment.with_descent(rate=float(rate))).run
        path, landing = looped(rows, real.descent, rate, 150)
        assert ending == real.ending
        assert (ending == "diverges") >= (real.zone == "diverges")
        assert ending != "diverges" or real.zone in ("diverges", "risky", "")
        if optimizer != "rmsprop":  # its hops at the bottom magnify the last digit
            assert (ending == "lands") == (landing < len(path))
            assert ending != "lands" or needed == math.ceil(landing / real.steps_per_epoch)


@pytest.mark.parametrize("optimizer", ["batch", "momentum", "stochastic"])
def test_each_zone_has_an_equal_stretch_of_the_slider(optimizer):
    experiment = descending(ROWS, optimizer=optimizer, epochs=1)
    run = analyse(experiment).run
    scale = RateScale.of(run)
    for share in np.linspace(0.01, 0.99, 20):
        rate = float(scale.rate(share))
        assert scale.share(rate) == approx(share)
        zone = analyse(experiment.with_descent(rate=rate)).run.zone
        assert zone == run.zones[int(share * len(run.zones))].name


def test_the_ready_race_crawls_heads_down_zigzags_and_explodes():
    found = analyse(edits.race(scene_of(descending(ROWS, optimizer="adam"))))
    slow, steady, zigzag, over = sorted(found.runs, key=lambda run: run.rate)
    assert 0 < slow.rate < LIMIT / 20 < steady.rate < LIMIT / 2 < zigzag.rate < LIMIT < over.rate
    assert [run.ending for run in (slow, steady, zigzag, over)] == [
        "short", "lands", "lands", "diverges",
    ]  # fmt: skip


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
def test_who_landed_when(optimizer):
    rows = ROWS.copy()
    rows[:, 1] = 2 * rows[:, 0] + 1  # with no noise, steps from a few points land too
    rate, epochs = (0.003, 5000) if optimizer == "rmsprop" else (0.1, 600)
    pin = Descent(optimizer=optimizer, standardize=True, rate=rate, epochs=epochs)
    found = analyse(replace(descending(rows, epochs=1), pinned_runs=(pin,)))
    run, terms = found.runs[1], descent_terms(rows, standardize=True)
    path = run.theta_at(np.arange(run.steps + 1))
    landing = np.flatnonzero(mse_along(path, terms, rows[:, 1]) > 1e-6 * rows[:, 1].var())[-1] + 1
    epoch = math.ceil(landing / run.steps_per_epoch)

    def said(at):
        return say.text(outcome(run, found.step_of(run, at), Scene(found, step=at).scores[1]))

    assert said(epoch - 1) == "on its way"
    assert said(epoch) == said(found.last_step) == f"landed: {epoch:,}"


# Motion


def coefs(line):
    return np.array([line.intercept, *line.weights])


def test_the_drawn_line_glides_between_steps_while_the_readouts_keep_to_whole_ones():
    workspace = Workspace()
    workspace.load(descending(ROWS, rate=0.9 * LIMIT, epochs=50))
    path, _ = looped(ROWS, workspace.experiment.descent, 0.9 * LIMIT, 50)
    workspace.playhead.seek(3)
    workspace.playhead.play()
    shares = []
    for _ in range(9):
        workspace.playhead.tick(0.1, speed=1)
        (drawn,) = motion.drawn_lines(workspace.scene)
        of_b, of_w = (coefs(drawn) - path[3]) / (path[4] - path[3])
        assert of_b == approx(of_w)
        assert coefs(workspace.scene.score.line) == approx(path[3])
        shares.append(of_w)
    assert 0 < shares[0] < 0.1 < 0.9 < shares[-1] < 1
    assert shares == sorted(shares)
    workspace.playhead.pause()
    assert coefs(*motion.drawn_lines(workspace.scene)) == approx(path[3])
    workspace.playhead.play()
    workspace.playhead.tick(0.015, speed=100)  # too fast for a glide to be seen
    assert coefs(*motion.drawn_lines(workspace.scene)) == approx(path[4])
