"""What descent makes smaller: a model's loss on the data, plus a penalty."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.maths.dataset import Array, Dataset, Indices
from engine.maths.losses import Loss
from engine.maths.models import Linear
from engine.maths.penalties import NO_PENALTY, Penalty

_MOST_KEPT = 4_200_000  # numbers: the terms of a larger table are worked out afresh each time
Piece = tuple[Array, Array]  # some points' terms, and their y


@dataclass(frozen=True, eq=False)
class Objective:
    """It needs no solved fit. θ can be one set of parameters, or a stack of them."""

    data: Dataset
    model: Linear
    loss: Loss
    penalty: Penalty = NO_PENALTY
    population: int = 0  # how many points the data stands for, if it is a sample

    def measure(self, theta: Array) -> Array:
        """The plain mean of the loss: the MSE, the MAE or the log loss."""
        total: Any = 0.0
        for terms, y in self.pieces:
            total += self.loss.each(self.model, theta @ terms.T, y).sum(axis=-1)
        return total / self.data.n

    def cost(self, theta: Array) -> Array | float:
        return self.penalty.value(theta[..., self.weights])

    def value(self, theta: Array) -> Array:
        return self.times() * (self.measure(theta) + self.cost(theta))

    def gradient(self, theta: Array, rows: Indices | None = None) -> Array:
        """∂value/∂θ, from the given rows of the data or from all of them."""
        total, count = np.zeros_like(theta), self.data.n if rows is None else len(rows)
        for terms, y in self.pieces if rows is None else [self._batch(rows)]:
            # The chain rule: Σ ∂loss/∂z × ∂z/∂θ, where ∂z/∂b is 1 and ∂z/∂W is x.
            total += self.loss.slopes(self.model, theta @ terms.T, y) @ terms
        if self.penalty.strength:
            total[..., self.weights] += count * self.penalty.gradient(theta[..., self.weights])
        return total * (self.times(rows) / count)

    def shrink(self, theta: Array, rate: Array | float, rows: Indices | None = None) -> Array:
        """For a penalty with corners, which no gradient can follow."""
        shrunk = theta.copy()
        rates = np.broadcast_to(rate * self.times(rows), theta.shape)[..., self.weights]
        shrunk[..., self.weights] = self.penalty.shrink(theta[..., self.weights], rates)
        return shrunk

    def steepest(self, theta: Array) -> Array:
        """The gradient with any corners' part, which is 0 at the minimum."""
        gradient, at = self.gradient(theta), (..., self.weights)
        if not self.penalty.is_smooth:
            gradient[at] = self.times() * self.penalty.steepest(
                theta[at], gradient[at] / self.times()
            )
        return gradient

    def times(self, rows: Indices | None = None) -> float:
        """The value over these rows is this many times their measure plus the penalty."""
        return self.loss.times(self.population or self.data.n if rows is None else len(rows))

    @cached_property
    def weights(self) -> slice:
        """Where W is in θ."""
        return slice(int(self.model.has_intercept), None)

    @property
    def pieces(self) -> Iterable[Piece]:
        return self._each_block() if self._is_large else self._kept

    def _each_block(self) -> Iterator[Piece]:
        for block in self.data.blocks:
            yield self.model.terms(block.rows[:, :-1]), block.rows[:, -1]

    @cached_property
    def _kept(self) -> list[Piece]:
        return list(self._each_block())

    @cached_property
    def _by_row(self) -> Piece:
        return self.model.terms(self.data.x).copy(), self.data.y.copy()

    @cached_property
    def _is_large(self) -> bool:
        return self.data.n * self.model.basis.size > _MOST_KEPT

    def _batch(self, rows: Indices) -> Piece:
        if self._is_large:
            points = self.data.take(rows)
            return self.model.terms(points[:, :-1]), points[:, -1]
        terms, y = self._by_row
        return terms.take(rows, axis=0), y[rows]
