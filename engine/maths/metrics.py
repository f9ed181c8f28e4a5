"""How good a line is."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.maths.least_squares import Fit
from engine.maths.line import Line, settled


@dataclass(frozen=True, eq=False)
class Score:
    """A line with its measures on the fitted points. Only `mae` reads every point."""

    fit: Fit
    line: Line
    mse: float

    @classmethod
    def of(cls, fit: Fit, line: Line) -> "Score":
        return cls(fit, line, fit.mse(line))

    @cached_property
    def weights(self) -> tuple[float, ...]:
        return self.line.weights

    @cached_property
    def intercept(self) -> float:
        return self.line.intercept

    def as_shown(self, mse: float) -> float:
        """For readouts: a run that has arrived at a perfect fit reads 0, and not 5e−11."""
        return 0.0 if self.fit.is_perfect and mse <= self.fit.arrival_gap**2 else mse

    @property
    def shown_mse(self) -> float:
        return self.as_shown(self.mse)

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)

    @property
    def r2(self) -> float | None:
        return self.fit.r2(self.mse)

    @cached_property
    def gap(self) -> float:
        """From the best fit, as the root mean square of the difference in ŷ."""
        return math.sqrt(self.fit.excess(self.line))

    @property
    def effects(self) -> tuple[float, ...]:
        """How much one standard deviation of each feature adds to ŷ."""
        return tuple((self.weights * self.fit.reduction.deviations[:-1]).tolist())

    @property
    def sse(self) -> float:
        return self.mse * self.fit.data.n

    @cached_property
    def mae(self) -> float:
        if not self.mse:
            return 0.0
        data = self.fit.data
        return math.fsum(np.abs(self.line.errors(b.rows)).sum() for b in data.blocks) / data.n

    @property
    def signed_error_sum(self) -> float:
        reduction = self.fit.reduction
        mean_terms = reduction.terms(self.line.basis)[0] * self.line.coefs
        size = np.abs(mean_terms).sum() + self.fit.y_scale
        return float(settled(mean_terms.sum() - reduction.targets[0], size)) * self.fit.data.n

    @property
    def is_finite(self) -> bool:
        return all(map(math.isfinite, [*self.weights, self.intercept, self.sse, self.r2 or 0]))
