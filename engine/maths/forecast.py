"""How long batch descent needs to reach the OLS line, known before it runs."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.maths.landscape import Landscape, landscape
from engine.maths.line import Line
from engine.maths.modes import Modes
from engine.maths.optimizers import AUTO_SHARE
from engine.maths.runs import Run
from engine.messages import Refusal
from engine.rounding import round_down

LANDED = 1e-3  # of y's spread: under a pixel on any plot that shows all the points
_BOLD_SHARES = (0.5, 0.7, 0.9, 0.99, 0.999, 0.99999)  # of the limit; the quickest is near one


@dataclass(frozen=True)
class Forecast:
    """Epochs to land; None for never."""

    at_this_rate: int | None
    at_auto_rate: int | None
    at_best_rate: int | None
    standardized: int | None  # at its own Auto rate


def epochs_to_land(where: Landscape, start: Line, rate: float) -> int | None:
    with np.errstate(all="ignore"):
        modes = Modes(where, where.coefs_of(start), rate)
        return modes.steps_to_within(LANDED * where.fit.y_scale)


def _when_standardized(where: Landscape, start: Line) -> int | None:
    bowl = landscape(where.fit, where.loss, True)
    try:
        return epochs_to_land(bowl, start, round_down(AUTO_SHARE * bowl.limit, 2))
    except Refusal:
        return None


@lru_cache(maxsize=2)
def forecast(run: Run) -> Forecast:
    where, start = run.landscape, run.landscape.line_of(run.optimizer.start)
    bold = [epochs_to_land(where, start, share * where.limit) for share in _BOLD_SHARES]
    return Forecast(
        at_this_rate=epochs_to_land(where, start, run.rate),
        at_auto_rate=epochs_to_land(where, start, run.auto_rate),
        at_best_rate=min((epochs for epochs in bold if epochs is not None), default=None),
        standardized=_when_standardized(where, start),
    )
