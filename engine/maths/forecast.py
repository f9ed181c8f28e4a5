"""How long batch descent needs to reach the best fit, known before it runs."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.maths.line import Line
from engine.maths.optimizers import Batch
from engine.maths.quadratic import Quadratic, quadratic
from engine.maths.runs import Run
from engine.messages import Refusal
from engine.rounding import round_down

_BOLD_SHARES = (0.5, 0.7, 0.9, 0.99, 0.999, 0.99999)  # of the limit; the quickest is near one


@dataclass(frozen=True)
class Forecast:
    """Epochs to land; infinite for never."""

    at_auto_rate: float
    at_best_rate: float
    standardized: float  # at its own Auto rate


def _epochs_to_land(bowl: Quadratic, start: Line, rate: float | None = None) -> float:
    try:
        with np.errstate(all="ignore"):
            theta = bowl.model.theta_of(start)
            rate = rate or round_down(Batch().auto_rate(bowl, theta), 2)
            return Batch().steps_to_within(bowl, theta, rate, bowl.fit.landing_gap)
    except Refusal:
        return math.inf


@lru_cache(maxsize=2)
def _forecast(bowl: Quadratic, start: Line) -> Forecast:
    bold = [_epochs_to_land(bowl, start, share * bowl.rate_limit) for share in _BOLD_SHARES]
    standardized = _epochs_to_land(quadratic(bowl.fit, bowl.loss, True), start)
    return Forecast(_epochs_to_land(bowl, start), min(bold), standardized)


def forecast(run: Run) -> Forecast:
    return _forecast(run.objective, run.objective.model.line_of(run.start))
