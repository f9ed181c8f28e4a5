"""Generated code gives the coefficient table's numbers."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from msgspec import structs
from pytest import approx

from engine.files.code import script
from engine.maths.influence import most_influential
from engine.state.uncertainty import intervals_at
from engine.teaching.samples import sample
from tests.engine.test_code import EN, HARD, KO, SHAPES, STYLES, plt, run, scene_of

__all__ = ["plt"]  # the fixture
CASES = SHAPES | HARD


def asking(experiment, style):
    scene = scene_of(experiment, style)
    return replace(scene, display=structs.replace(scene.display, influence=True))


def check(scene, say):
    text, inference = script(scene, say), scene.analysis.inference
    names = run(text)
    if inference is None:
        assert "scipy" not in text
        assert say.text(scene.analysis.no_interval) in text.replace("\n# ", " ")
        return
    _, value, error, low, high, _, p = np.transpose(sorted(inference.coefficients))
    same = {"rel": 1e-5, "abs": 0}
    assert names["estimate"] == approx(value, **same)
    assert names["se"] == approx(error, **same)
    assert names["p"] == approx(p, **same)
    assert names["interval"] == approx(np.column_stack([low, high]), **same)
    ours = np.array(intervals_at(scene, scene.prediction))
    assert np.array([names["for_mean"], names["for_point"]]) == approx(ours, **same)
    points, distances = most_influential(inference, 3)
    assert names["cook"][points] == approx(distances, rel=1e-4)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("case", CASES)
def test_the_script_gives_the_same_numbers_or_the_same_reason(case, style):
    check(asking(CASES[case], style), EN)


@pytest.mark.parametrize("style", STYLES)
def test_through_the_origin_held_out_and_logged(style):
    for shape, intercept in product(["line", "plane", "curve"], [True, False]):
        check(asking(SHAPES[shape].with_model(intercept=intercept, holdout=0.3), style), KO)
    logged = sample("study-hours")
    check(asking(replace(logged, spec=structs.replace(logged.spec, logged=(0, 1))), style), EN)


def test_the_script_is_no_longer_until_it_is_asked():
    assert "scipy" not in script(scene_of(SHAPES["line"]), EN)
    assert "scipy" not in script(asking(replace(SHAPES["line"], method="gd"), "numpy"), EN)
