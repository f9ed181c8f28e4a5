"""How good a line is."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.maths.dataset import Array, Dataset
from engine.maths.least_squares import Fit
from engine.maths.line import Line, settled
from engine.maths.losses import LOG_LOSS, LOSSES, Loss
from engine.maths.models import Bent, Linear


@lru_cache(maxsize=16)
def measure_on(data: Dataset, line: Line, loss: Loss) -> float:
    model = line.model if isinstance(line, Bent) else Linear(line.basis)
    rows = (block.rows for block in data.blocks)
    totals = (loss.each(model, line.plain.predict(r[:, :-1]), r[:, -1]).sum() for r in rows)
    return float(sum(totals)) / data.n


@lru_cache(maxsize=8)
def accuracy_on(data: Dataset, line: Line) -> float:
    """A point is called 1 where its probability is over a half."""
    rows = (block.rows for block in data.blocks)
    return sum(int(np.sum(is_right(line, each))) for each in rows) / data.n


def is_right(line: Line, rows: Array) -> NDArray[np.bool]:
    return (line.basis.terms(rows[:, :-1]) @ line.coefs > 0) == (rows[:, -1] > 0.5)


@dataclass(frozen=True, eq=False)
class Score:
    """A line with its measures on the fitted points. Each is worked out when first asked for."""

    fit: Fit
    line: Line
    shortcuts: Mapping[str, Callable[[], float]] = field(default_factory=dict)  # by measure
    goal: Line | None = None  # the best fit, if that is not least squares

    @classmethod
    def of(cls, fit: Fit, line: Line) -> Score:
        return cls(fit, line)

    @property
    def best_line(self) -> Line:
        return self.goal or self.fit.line

    @cached_property
    def mse(self) -> float:
        if "mse" in self.shortcuts:
            return self.shortcuts["mse"]()
        if isinstance(self.line, Bent):
            return measure_on(self.fit.data, self.line, LOSSES["mse"])
        return self.fit.mse(self.line)

    @cached_property
    def log_loss(self) -> float:
        return self._measured(LOG_LOSS)

    def _measured(self, loss: Loss) -> float:
        shortcut = self.shortcuts.get(loss.measure)
        return shortcut() if shortcut else measure_on(self.fit.data, self.line, loss)

    def measure(self, loss: Loss) -> float:
        """As shown."""
        return self.shown_mse if loss.is_squared else getattr(self, loss.measure)

    @cached_property
    def accuracy(self) -> float:
        return accuracy_on(self.fit.data, self.line)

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
        """From the best fit, as the root mean square of the difference in W·x + b."""
        if self.best_line is self.fit.line:
            return math.sqrt(self.fit.excess(self.line))
        ours, best = (
            self.fit.reduction.terms(k.basis) @ k.coefs for k in (self.line, self.best_line)
        )
        return float(np.linalg.norm(ours - best))

    @property
    def effects(self) -> tuple[float, ...]:
        """How much one standard deviation of each feature adds to ŷ."""
        return tuple((self.weights * self.fit.reduction.deviations[:-1]).tolist())

    @property
    def sse(self) -> float:
        return self.mse * self.fit.data.n

    @cached_property
    def mae(self) -> float:
        if not isinstance(self.line, Bent) and not self.mse:
            return 0.0
        return self._measured(LOSSES["mae"])

    @property
    def signed_error_sum(self) -> float:
        if isinstance(self.line, Bent):
            return float(sum(self.line.errors(block.rows).sum() for block in self.fit.data.blocks))
        reduction = self.fit.reduction
        mean_terms = reduction.terms(self.line.basis)[0] * self.line.coefs
        size = np.abs(mean_terms).sum() + self.fit.y_scale
        return float(settled(mean_terms.sum() - reduction.targets[0], size)) * self.fit.data.n

    @property
    def is_finite(self) -> bool:
        plain = Score(self.fit, self.line.plain) if isinstance(self.line, Bent) else self
        return all(map(math.isfinite, [*self.weights, self.intercept, plain.sse, plain.r2 or 0]))
