"""How long batch descent needs to reach the best fit, known before it runs."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.maths.landscape import Landscape
from engine.maths.line import Line
from engine.maths.optimizers import Batch
from engine.maths.runs import Run
from engine.maths.task import Task, landscape
from engine.messages import Refusal
from engine.rounding import round_down

_BOLD_SHARES = (0.5, 0.7, 0.9, 0.99, 0.999, 0.99999)  # of the limit; the quickest is near one


@dataclass(frozen=True)
class Forecast:
    """Epochs to land; infinite for never."""

    at_auto_rate: float
    at_best_rate: float
    standardized: float  # at its own Auto rate


def _epochs_to_land(objective: Landscape, start: Line, rate: float | None = None) -> float:
    try:
        with np.errstate(all="ignore"):
            theta, bowl = objective.model.theta_of(start), objective.bowl
            rate = rate or round_down(Batch().auto_rate(bowl, theta), 2)
            return Batch().steps_to_within(bowl, theta, rate, bowl.landing_gap)
    except Refusal:
        return math.inf


@lru_cache(maxsize=2)
def _forecast(objective: Landscape, loss_name: str, start: Line) -> Forecast:
    limit = objective.bowl.rate_limit
    bold = [_epochs_to_land(objective, start, share * limit) for share in _BOLD_SHARES]
    standardized = landscape(objective.fit, Task.of(objective), loss_name, True)
    at_auto = (_epochs_to_land(each, start) for each in (objective, standardized))
    return Forecast(next(at_auto), min(bold), next(at_auto))


def forecast(run: Run) -> Forecast:
    """For a run whose objective is a bowl."""
    return _forecast(run.objective, run.descent.loss, run.objective.model.line_of(run.start))
