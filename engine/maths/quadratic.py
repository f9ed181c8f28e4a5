"""A line's squared error. It works on the few reduced rows, so more points cost nothing."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.maths.bowl import Bowl
from engine.maths.dataset import Array, Indices
from engine.maths.landscape import Landscape
from engine.maths.line import Line
from engine.maths.newton import bottom_of
from engine.maths.objective import Objective
from engine.maths.penalties import Penalty
from engine.progress import Progress

_APART = 1e-11  # of a column's length: keeps those that repeat each other from being singular


@dataclass(frozen=True, eq=False, kw_only=True)
class Quadratic(Landscape):
    """With ridge or no penalty, it is an exact bowl."""

    is_quick = True

    @property
    def is_bowl(self) -> bool:
        return self.penalty.is_smooth

    @property
    def is_least_squares(self) -> bool:
        return not self.penalty.strength

    @cached_property
    def _plain(self) -> Bowl:
        """Without the penalty."""
        fit = self.fit
        return Bowl(
            rows=self.reduced_terms,
            minimum=self.model.theta_of(fit.line),
            bottom=fit.predictions,
            n=self.data.n,
            times=self.loss.times,
            scale=fit.y_scale,
            landing_gap=fit.landing_gap,
            arrival_gap=fit.arrival_gap,
            is_perfect=fit.is_perfect,
            farthest=lambda: self._farthest_point() + self.penalty.curvature / 2,
        )

    def _bowl(self, progress: Progress) -> Bowl:
        if self.is_least_squares:
            return self._plain
        rows, minimum = self.penalised(self.reduced_terms), self.minimum
        return replace(
            self._plain, rows=rows, minimum=minimum, bottom=rows @ minimum, is_perfect=False
        )

    def _solution(self, progress: Progress) -> tuple[Line, bool]:
        if self.is_least_squares:
            return self.fit.line, True
        return self.model.line_of(self.minima(self, [self.penalty], progress)[0]), True

    def minima(self, near: Objective, penalties: list[Penalty], progress: Progress) -> Array:
        terms, thetas = self.reduced_terms, [np.zeros(len(self.term_sizes))]
        spreads = np.linalg.norm(terms[self.weights], axis=0)
        apart = np.diag(_APART * np.where(spreads > 0, spreads, self.term_sizes.clip(min=1)))
        turn, rows = np.linalg.qr(np.vstack([terms, apart]))
        targets = self.fit.reduction.targets @ turn[: len(terms)]
        for penalty in penalties[::-1]:
            progress(0)
            each = Objective(self.data, self.model, self.loss, penalty)
            thetas.append(bottom_of(each, rows, targets, thetas[-1]))
        return np.array(thetas[:0:-1])

    def measure(self, theta: Array) -> Array:
        return self.fit.mse_with(self._plain.excess(theta))

    def test_measure(self, theta: Array) -> Array:
        assert self.test
        terms = self.test.terms(self.model.basis)[:, self.model.free_terms.start :]
        return np.sum((theta @ terms.T - self.test.targets) ** 2, axis=-1)

    def gradient(self, theta: Array, rows: Indices | None = None) -> Array:
        if rows is not None:
            return super().gradient(theta, rows)
        return (self.bowl if self.is_bowl else self._plain).gradient(theta)

    @property
    def landing_gap(self) -> float:
        return self.fit.landing_gap

    def has_landed(self, theta: Array, measure: Array) -> NDArray[np.bool]:
        landed = self.bowl.excess(theta) <= self.landing_gap**2
        return landed if self.is_bowl else landed | super().has_landed(theta, measure)

    def outset(self, start: Array) -> tuple[Array, float]:
        return start, 1
