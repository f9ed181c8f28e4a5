"""scikit-learn's answer for the same points and model, as a second opinion."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.files.code.direct import sklearn_fit
from engine.files.code.plan import Plan
from engine.files.code.preparation import preparation, units
from engine.messages import Message, Refusal
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog


@dataclass(frozen=True)
class SklearnCheck:
    weights: tuple[float, ...]
    intercept: float
    mse: float
    r2: float | None  # undefined for constant y, where scikit-learn would say 0 or 1
    version: str


def check_with_sklearn(scene: Scene) -> SklearnCheck:
    """Runs the very lines that the Code tab shows. They hold none of the user's text."""
    fit = scene.analysis.fit
    if fit is None:
        problem = scene.analysis.problem or Message("fit.no_points")
        raise Refusal(problem.key, **problem.facts)

    import sklearn  # takes about a second
    from sklearn.linear_model import LinearRegression
    from sklearn.metrics import mean_squared_error, r2_score

    plan, y = Plan(scene, fit, Catalog(), uses_sklearn=True), fit.data.y
    lines = [*preparation(plan), *sklearn_fit(plan), *units(plan)]
    names: dict[str, Any] = {"np": np, "LinearRegression": LinearRegression}
    names |= {"X": fit.data.x, "y": y}
    try:
        with np.errstate(all="ignore"):
            exec("\n".join([*lines, f"predicted = {plan.prediction('X')}"]), names)
            mse = float(mean_squared_error(y, names["predicted"]))
            r2 = float(r2_score(y, names["predicted"])) if fit.reduction.y_variance else None
    except ValueError as error:  # scikit-learn's word for numbers that overflowed
        raise Refusal("check.failed") from error
    weights = tuple(np.asarray(names["W"]).tolist())
    return SklearnCheck(weights, float(names["b"]), mse, r2, sklearn.__version__)
