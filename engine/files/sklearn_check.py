"""scikit-learn's answer for the same points and model, as a second opinion."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.files.code.learning import learning, solver_imports
from engine.files.code.plan import Plan
from engine.files.code.results import measuring, sklearn_metrics, variable
from engine.maths.metrics import Score
from engine.messages import Message, Refusal, Text
from engine.state.scene import Scene
from engine.teaching import readouts
from engine.teaching.catalog import Catalog
from engine.teaching.naming import term_name

MOST_FOR_MAE = 5000  # points: its solvers for MAE take minutes on ten times as many
_PLACES = "mse", "r2"


@dataclass(frozen=True)
class SklearnCheck:
    weights: tuple[float, ...]
    intercept: float
    measures: dict[str, float | None]  # R² is undefined for constant y, where it would say 0 or 1
    library: str

    def beside(self, scene: Scene, ours: Score) -> list[tuple[Text, float | None, float | None]]:
        """Each number's name, our value and theirs."""
        columns, degree = scene.data.columns, scene.experiment.model.degree
        terms = (term_name(columns, degree, 1 + at) for at in range(len(ours.weights)))
        measures = self.measures.items()
        return [
            *zip(terms, ours.weights, self.weights, strict=True),
            ("b", ours.intercept, self.intercept),
            *(
                (Message(f"readout.{name}"), getattr(ours, name), theirs)
                for name, theirs in measures
            ),
        ]


def question_of(scene: Scene) -> tuple[object, ...]:
    """All that the answer depends on."""
    found = scene.analysis
    is_standardized = (
        found.task.penalty.strength and found.objective and found.objective.standardized
    )
    return found.fit, found.task, scene.experiment.loss.measure, is_standardized


def check_with_sklearn(scene: Scene) -> SklearnCheck:
    """Runs the very lines that the Code tab shows. They hold none of the user's text."""
    found = scene.analysis
    if found.fit is None or found.best is None:
        problem = found.problem or Message("model.separable" if found.fit else "fit.no_points")
        raise Refusal(problem.key, **problem.facts)
    plan, data = Plan(scene, found.fit, Catalog(), uses_sklearn=True), found.fit.data
    if scene.experiment.loss.has_corners and plan.has_estimator and data.n > MOST_FOR_MAE:
        raise Refusal("check.too_many", most=MOST_FOR_MAE)

    lines = [  # the imports take about a second
        *solver_imports(plan),
        f"from sklearn.metrics import {', '.join(sklearn_metrics(plan))}",
        *(line for part in learning(plan) for line in part),
        *measuring(plan),
    ]
    names: dict[str, Any] = {"np": np, "X": data.x, "y": data.y}
    try:
        with np.errstate(all="ignore"):
            exec("\n".join(lines), names)
    except ValueError as error:  # scikit-learn's word for numbers that overflowed
        raise Refusal("check.failed") from error
    shown = (readouts.shown(scene, place) for place in _PLACES)
    return SklearnCheck(
        tuple(np.asarray(names["W"]).tolist()),
        float(names["b"]),
        {name: names[variable(name)] for name in shown},
        "scikit-learn" if plan.has_estimator else "SciPy",
    )
