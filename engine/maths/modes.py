"""Where batch descent is after any number of steps, without taking them.

The gradient of a quadratic loss is linear, so `descent.step` multiplies the distance to the
minimum along each of the bowl's own directions by a fixed factor, 1 − rate × curvature.
After k steps it has been multiplied by that factor to the power k.
"""

import math
from bisect import bisect_left

import numpy as np

from engine.maths.dataset import Array, Indices
from engine.maths.landscape import Landscape
from engine.maths.line import settled

AT_LIMIT = 1e-12  # a rate this close to the limit, as a share of it, is the limit
_FOREVER = 10**15
_NO_DECAY = -700.0  # stands in for log 0, so that 0 steps still give a power of 1


class Modes:
    def __init__(self, landscape: Landscape, start: Array, rate: float) -> None:
        self.landscape, self.start = landscape, start
        left, self._strengths, self._directions = landscape.axes
        rounded = landscape.gap_sizes(start) @ np.abs(left)
        self.amplitudes = settled(landscape.gaps(start) @ left, rounded / 4)
        pull = np.minimum(rate * landscape.curvatures, 1e300)
        pull[(pull > 2) & (pull <= 2 * (1 + AT_LIMIT))] = 2
        self._flips = pull > 1  # a negative factor: the step lands on the far side
        with np.errstate(divide="ignore"):
            logs = np.log1p(np.where(self._flips, pull - 2, -pull))
        self.log_factors = np.where(self.amplitudes == 0, 0.0, np.maximum(logs, _NO_DECAY))

    @property
    def grows(self) -> bool:
        """Over the limit it does, unless the start has no error in the directions that grow."""
        return bool(self.log_factors.max() > 0)

    def _covered(self, steps: Indices) -> Array:
        """1 − factorᵏ, accurate even where the factor is within 1e-16 of 1."""
        grown = np.expm1(steps[:, None] * self.log_factors)
        return np.where(self._flips & (steps[:, None] % 2 == 1), 2 + grown, -grown)

    def _left(self, steps: Indices) -> Array:
        signs = np.where(self._flips & (steps[:, None] % 2 == 1), -1, 1)
        return signs * np.exp(steps[:, None] * self.log_factors) * self.amplitudes

    def coefs(self, steps: Indices) -> Array:
        reach = self.amplitudes / np.where(self._strengths > 0, self._strengths, np.inf)
        moves = self._covered(steps) * reach
        size = np.abs(self.start) + np.abs(moves) @ np.abs(self._directions)
        return settled(self.start - moves @ self._directions, size)

    def mse(self, steps: Indices) -> Array:
        return self.landscape.fit.mse_above_floor(np.sum(self._left(steps) ** 2, axis=1))

    def gradients(self, steps: Indices) -> Array:
        return self.landscape.weight * (self._left(steps) * self._strengths) @ self._directions

    def steps_to_within(self, gap: float) -> int | None:
        """The first step whose line is within `gap` (root mean square) of the OLS line."""
        return steps_to_shrink(self.amplitudes, self.log_factors, gap)


def steps_to_shrink(amplitudes: Array, log_factors: Array, size: float) -> int | None:
    """The first k at which amplitudes × factorsᵏ has length `size` or less; None if never."""
    if log_factors.max() > 0:
        return 0 if np.linalg.norm(amplitudes) <= size else None
    pairs = list(zip(amplitudes.tolist(), log_factors.tolist(), strict=True))

    def small(k: int) -> bool:
        return math.hypot(*[amplitude * math.exp(k * log) for amplitude, log in pairs]) <= size

    steps = bisect_left(range(_FOREVER), True, key=small)
    return steps if steps < _FOREVER else None
