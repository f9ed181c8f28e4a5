"""Learning rates laid along a slider, so that each thing a step can do gets the same room."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from engine.maths.dataset import Array
from engine.maths.runs import Run
from engine.rounding import round_to_about

_BELOW, _JUST_OVER, _ABOVE = 1 / 500, 1.25, 50  # times the first zone's edge, and the last's


@dataclass(frozen=True)
class RateScale:
    """Logarithmic between its knots."""

    shares: tuple[float, ...]
    rates: tuple[float, ...]

    @classmethod
    def of(cls, run: Run) -> Self:
        edges = [zone.below for zone in run.zones[:-1]]
        if not edges:
            return cls((0, 1), (run.auto.rate / 100, run.auto.rate * 1000))
        shares = [*(np.array([*range(len(edges) + 1), len(edges) + 0.4]) / (len(edges) + 1)), 1]
        rates = edges[0] * _BELOW, *edges, edges[-1] * _JUST_OVER, edges[-1] * _ABOVE
        return cls(tuple(map(float, shares)), rates)

    @classmethod
    def by_decades(cls, run: Run) -> Self:
        """Between two powers of ten, so that no place on it tells where the limit is."""
        top = 10 ** np.ceil(np.log10(1.5 * (run.limit or 10 * run.auto.rate)))
        return cls((0, 1), (float(top) / 1000, float(top)))

    def share(self, rate: ArrayLike) -> Array:
        return np.interp(np.log(np.asarray(rate)), np.log(self.rates), self.shares)

    def rate(self, share: Array) -> Array:
        return np.exp(np.interp(share, self.shares, np.log(self.rates))).clip(1e-300, 1e100)

    def round_rate(self, share: float) -> float:
        """With no more digits than the hand can choose."""
        below, rate, above = self.rate(share + np.array([-0.004, 0, 0.004])).tolist()
        return round_to_about(rate, min(above - below, rate / 10) or rate / 10)
