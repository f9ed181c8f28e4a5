"""A run's measure at each step. Where that reads every point, the landmarks' are kept."""

from collections.abc import Callable

import numpy as np

from engine.maths.dataset import Array, Indices
from engine.maths.landscape import Landscape
from engine.maths.trajectory import LANDMARKS

_MOST_RECENT = 64


class Measures:
    def __init__(self, objective: Landscape) -> None:
        self._objective = objective
        self._kept: dict[tuple[int, bool], float] = {}
        self._recent: dict[tuple[int, bool], float] = {}

    def _of(self, thetas: Array, on_test: bool) -> Array:
        with np.errstate(all="ignore"):
            return (self._objective.test_measure if on_test else self._objective.measure)(thetas)

    def take(self, steps: Indices, thetas: Array) -> Array:
        """As the steps are computed, so that drawing them later costs nothing."""
        measures, marked = self._of(thetas, False), np.isin(steps, LANDMARKS)
        if marked.any() and not self._objective.is_quick:
            found = {False: measures[marked]}
            found |= {True: self._of(thetas[marked], True)} if self._objective.test else {}
            for on_test, values in found.items():
                keys = ((step, on_test) for step in steps[marked].tolist())
                self._kept.update(zip(keys, values.tolist(), strict=True))
        return measures

    def at(self, steps: Indices, theta_at: Callable[[Indices], Array], *, on_test: bool) -> Array:
        if self._objective.is_quick:
            return self._of(theta_at(steps), on_test)
        recent = self._recent = self._recent if len(self._recent) < _MOST_RECENT else {}
        keys = [(step, on_test) for step in steps.tolist()]
        for key in keys:
            if key not in self._kept and key not in recent:
                recent[key] = float(self._of(theta_at(np.array([key[0]])), on_test)[0])
        return np.array([recent[key] if key in recent else self._kept[key] for key in keys])
