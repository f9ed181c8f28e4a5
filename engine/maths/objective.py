"""What descent makes smaller: a model's loss on the data, plus a penalty."""

from dataclasses import dataclass, field
from functools import cached_property

from engine.maths.dataset import Array, Dataset, Indices
from engine.maths.losses import SquaredError
from engine.maths.models import Linear

_MOST_KEPT = 4_200_000  # numbers: the terms of a larger table are worked out batch by batch


class Penalty:
    """A cost on θ itself. This one is no penalty at all."""

    def value(self, theta: Array) -> Array | float:
        return 0.0

    def gradient(self, theta: Array) -> Array | float:
        return 0.0


@dataclass(frozen=True, eq=False)
class Objective:
    """It needs no solved fit. θ can be one set of parameters, or a stack of them."""

    data: Dataset
    model: Linear
    loss: SquaredError
    penalty: Penalty = field(default_factory=Penalty)

    def value(self, theta: Array) -> Array:
        terms, y = self._everything
        return self.loss.value(self.model.predict(theta, terms), y) + self.penalty.value(theta)

    def gradient(self, theta: Array, rows: Indices | None = None) -> Array:
        """∂value/∂θ, from the given rows of the data or from all of them."""
        terms, y = self._everything if rows is None else self._batch(rows)
        loss_slopes = self.loss.derivative(self.model.predict(theta, terms), y)
        return self.model.gradient(theta, terms, loss_slopes) + self.penalty.gradient(theta)

    @cached_property
    def _everything(self) -> tuple[Array, Array]:
        return self.model.terms(self.data.x).copy(), self.data.y.copy()

    @cached_property
    def _is_large(self) -> bool:
        return self.data.n * self.model.basis.size > _MOST_KEPT

    def _batch(self, rows: Indices) -> tuple[Array, Array]:
        if self._is_large:
            points = self.data.take(rows)
            return self.model.terms(points[:, :-1]), points[:, -1]
        terms, y = self._everything
        return terms.take(rows, axis=0), y[rows]
