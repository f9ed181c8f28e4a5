import numpy as np
import pytest

from engine.files.sklearn_check import check_with_sklearn
from engine.maths.dataset import Column, Dataset
from engine.messages import Refusal
from engine.state.analysis import analyse
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.teaching.samples import preset, sample

A, B, NOISE = np.random.default_rng(1).uniform(-1, 1, (3, 40))


def table(*columns):
    names = [Column(f"c{position}") for position in range(len(columns))]
    return Experiment.of(Dataset.of(np.column_stack(columns), names))


CASES = {
    "line": sample("study-hours"),
    "descent": preset("coffee-too-large"),
    "origin": sample("study-and-coffee").with_model(intercept=False),
    "held out": sample("study-and-coffee").with_model(holdout=0.3),
    "mixed scales": table(A * 1e-8, B * 1e9, A + B + NOISE),
    "nearly twins": table(A, A + 1e-7 * B, A + B + NOISE),
    "twins": table(A, 3 * A, B, A + NOISE),
    "timestamps": table(1.7e9 + 100 * A, A + NOISE),
    "degree 10 in years": table(2000 + 20 * A, np.sin(3 * A) + NOISE).with_model(degree=10),
    "too few for degree 9": sample("height-weight").with_model(degree=9),
    **{name: preset(name) for name in ("classes-boundary", "wave-stuck", "overfit-ridge")},
    **{name: preset(name) for name in ("diabetes-lasso", "mae-hops")},
}


@pytest.mark.parametrize("experiment", CASES.values(), ids=CASES)
def test_scikit_learn_agrees_with_the_best_fit(experiment):
    scene = Scene(analyse(experiment))
    theirs, ours = check_with_sklearn(scene), scene.analysis.best
    assert theirs.weights == pytest.approx(ours.weights, rel=1e-6, abs=0)
    assert theirs.intercept == pytest.approx(ours.intercept, rel=1e-6)
    assert len(theirs.measures) == 2
    for _, one, other in theirs.beside(scene, ours):
        assert one == pytest.approx(other, rel=1e-6)


def test_constant_y_has_no_r2():
    assert check_with_sklearn(Scene(analyse(table(A, np.full(40, 0.1))))).measures["r2"] is None


def test_no_fit_is_refused_with_its_reason():
    one_point = Experiment.of(Dataset.of([[1, 2]]))
    with pytest.raises(Refusal, match="one_point"):
        check_with_sklearn(Scene(analyse(one_point)))


def test_separable_classes_have_nothing_to_check():
    with pytest.raises(Refusal, match="separable"):
        check_with_sklearn(Scene(analyse(preset("classes-for-ever"))))
