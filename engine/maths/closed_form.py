"""A shortcut: where batch descent is after any number of steps, without taking them.

The gradient of a quadratic is linear, so a step multiplies the distance to the minimum along
each of the Hessian's eigenvectors by a fixed factor, 1 − rate × curvature. After k steps it has
been multiplied by that factor to the power k. A test holds this equal to `descend`.
"""

import math
from bisect import bisect_left

import numpy as np
from numpy.typing import NDArray

from engine.maths.bowl import Bowl
from engine.maths.dataset import Array, Indices
from engine.maths.line import settled

AT_LIMIT = 1e-12  # a rate this close to the limit, as a share of it, is the limit
_FOREVER = 10**15
_LOG_OF_ZERO = -700.0  # finite, so that 0 steps still give a power of 1


def gaps_by_direction(bowl: Bowl, start: Array) -> Array:
    """The gap between `start` and the best fit, split among the eigenvectors."""
    left = bowl.svd[0]
    sizes = np.abs(bowl.rows) @ np.abs(start) + np.abs(bowl.bottom)
    return settled(bowl.gaps(start) @ left, sizes @ np.abs(left) / 4)


class ClosedForm:
    def __init__(self, bowl: Bowl, start: Array, rate: float) -> None:
        self._bowl, self._start, self.gaps = bowl, start, gaps_by_direction(bowl, start)
        _, self._singular_values, self._directions = bowl.svd
        pull = np.minimum(rate * bowl.curvatures, 1e300)
        pull[(pull > 2) & (pull <= 2 * (1 + AT_LIMIT))] = 2
        self._flips = pull > 1  # a negative factor: the step lands on the far side
        with np.errstate(divide="ignore"):
            logs = np.log1p(np.where(self._flips, pull - 2, -pull))
        self._log_factors = np.where(self.gaps == 0, 0.0, np.maximum(logs, _LOG_OF_ZERO))

    @property
    def grows(self) -> bool:
        """Over the limit it does, unless the start has no error in the directions that grow."""
        return bool(self._log_factors.max() > 0)

    def _is_across(self, steps: Indices) -> NDArray[np.bool]:
        return self._flips & (steps[:, None] % 2 == 1)

    def gaps_at(self, steps: Indices) -> Array:
        signs = np.where(self._is_across(steps), -1, 1)
        return signs * np.exp(steps[:, None] * self._log_factors) * self.gaps

    def theta_at(self, steps: Indices) -> Array:
        grown = np.expm1(steps[:, None] * self._log_factors)  # exact even where a factor is near 1
        distances = self.gaps / np.where(self._singular_values > 0, self._singular_values, np.inf)
        moves = np.where(self._is_across(steps), 2 + grown, -grown) * distances
        size = np.abs(self._start) + np.abs(moves) @ np.abs(self._directions)
        return settled(self._start - moves @ self._directions, size)

    def steps_to_within(self, gap: float) -> float:
        """The first step whose line is within `gap` (root mean square) of the best fit."""
        return steps_to_shrink(self.gaps, self._log_factors, gap)

    def first_flat_step(self, threshold: float, before: int) -> int | None:
        """The first at which every partial derivative is smaller than `threshold`."""
        per_gap, first, size = 2 * self._bowl.times_height * self._singular_values, 0.0, 128
        if not self.grows:  # no partial can be that small while the whole gradient is this long
            longest = threshold * math.sqrt(len(per_gap))
            first = steps_to_shrink(self.gaps * per_gap, self._log_factors, longest)
        while first < before:
            steps = np.arange(int(first), int(min(first + size, before)))
            gradients = (self.gaps_at(steps) * per_gap) @ self._directions
            if (flat := np.abs(gradients).max(axis=1) < threshold).any():
                return int(steps[flat.argmax()])
            first, size = first + size, min(2 * size, 16_384)
        return None


def steps_to_shrink(lengths: Array, log_factors: Array, size: float) -> float:
    """The first k at which lengths × factorsᵏ is a vector no longer than `size`; or infinity."""
    if log_factors.max() > 0:
        return 0 if np.linalg.norm(lengths) <= size else math.inf
    pairs = list(zip(lengths.tolist(), log_factors.tolist(), strict=True))

    def small(k: int) -> bool:
        return math.hypot(*[length * math.exp(k * log) for length, log in pairs]) <= size

    steps = bisect_left(range(_FOREVER), True, key=small)
    return steps if steps < _FOREVER else math.inf
