"""How wrong a prediction is, and how that changes with z = W·x + b. The error e is ŷ − y."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Protocol

import numpy as np

from engine.maths.dataset import Array
from engine.messages import Message, Text


class Shape(Protocol):
    """What a loss needs of a model."""

    def predict(self, z: Array) -> Array: ...

    def slope(self, z: Array) -> Array | float: ...

    @property
    def steepness(self) -> float: ...


@dataclass(frozen=True)
class Loss(ABC):
    """Its *measure* is the plain mean over the points. The loss is `times` that."""

    measure: ClassVar[str]  # the name of a Score's property
    formula: ClassVar[str]
    is_squared: ClassVar[bool] = False
    has_corners: ClassVar[bool] = False  # so its slope does not shrink toward the minimum
    growth: ClassVar[float] = 1.4  # about the power of the distance by which it rises
    error: ClassVar[tuple[str, str]] = "e", "error"  # in its derivative: on paper, and in numpy
    measure_code: ClassVar[str]  # in numpy, from {predicted} and {y}

    @abstractmethod
    def each(self, model: Shape, z: Array, y: Array) -> Array: ...

    @abstractmethod
    def slopes(self, model: Shape, z: Array, y: Array) -> Array:
        """∂each/∂z."""

    @abstractmethod
    def curvatures(self, model: Shape, z: Array, y: Array) -> Array | float:
        """∂slopes/∂z, or for a wave the part of it that is never negative."""

    @abstractmethod
    def steepest(self, model: Shape) -> float:
        """About the most that `curvatures` can be."""

    def large(self, spread: float) -> float:
        """About the measure of a guess that misses by `spread`."""
        return spread

    def softened(self, width: float) -> Loss:
        """With any corner rounded off over errors of this size."""
        return self

    def times(self, n: int) -> float:
        return 1

    @property
    def _total(self) -> tuple[str, str]:
        """The number before its derivative, and how that goes over the points."""
        return "", "mean"

    def worked(self, *factors: Text) -> Message:
        """The derivative by a parameter, as on paper. Empty factors are left out."""
        (number, total), (*first, last) = self._total, filter(None, (self.error[0], *factors))
        of = "".join(f"{each}·" for each in first)
        facts = {"times": f"{number}·" * bool(number), "total": Message(f"working.over.{total}")}
        return Message("working.total", of=of, term=last, **facts)

    def code(self, terms: str, *, slope: str = "", is_matrix: bool = False) -> str:
        """The same in numpy, from an array named `error`."""
        number, total = self._total
        number, error = f"{number} * " * bool(number), self.error[1] + f" * {slope}" * bool(slope)
        if is_matrix:
            return f"{number}{error} @ {terms}" + " / len(error)" * (total == "mean")
        return f"{number}np.{total}({error}{' * ' * bool(terms)}{terms})"

    @property
    def times_code(self) -> str:
        """`times` in numpy, to follow a number."""
        return ""


@dataclass(frozen=True)
class SquaredError(Loss):
    """mean(e²) or sum(e²), perhaps halved."""

    halved: bool = False
    summed: bool = False
    measure, is_squared, growth = "mse", True, 2
    measure_code = "np.mean(({predicted} - {y}) ** 2)"

    def each(self, model: Shape, z: Array, y: Array) -> Array:
        return (model.predict(z) - y) ** 2

    def slopes(self, model: Shape, z: Array, y: Array) -> Array:
        return (model.predict(z) - y) * (2 * model.slope(z))

    def curvatures(self, model: Shape, z: Array, y: Array) -> Array | float:
        return 2 * model.slope(z) ** 2

    def steepest(self, model: Shape) -> float:
        return 2 * model.steepness**2

    def large(self, spread: float) -> float:
        return spread**2

    def times(self, n: int) -> float:
        return (0.5 if self.halved else 1) * (n if self.summed else 1)

    @property
    def _total(self) -> tuple[str, str]:
        return "" if self.halved else "2", "sum" if self.summed else "mean"

    @property
    def times_code(self) -> str:
        return " * len(error)" * self.summed + " / 2" * self.halved

    @property
    def formula(self) -> str:  # type: ignore[override]
        return "½ " * self.halved + f"{self._total[1]}(error²)"


class AbsoluteError(Loss):
    measure, formula, has_corners = "mae", "mean(|error|)", True
    error = "sign(e)", "np.sign(error)"
    measure_code = "np.mean(np.abs({predicted} - {y}))"

    def each(self, model: Shape, z: Array, y: Array) -> Array:
        return np.abs(model.predict(z) - y)

    def slopes(self, model: Shape, z: Array, y: Array) -> Array:
        return np.sign(model.predict(z) - y) * model.slope(z)

    def curvatures(self, model: Shape, z: Array, y: Array) -> float:
        return 0.0

    def steepest(self, model: Shape) -> float:
        return np.inf

    def softened(self, width: float) -> Loss:
        return _RoundedError(width)


@dataclass(frozen=True)
class _RoundedError(AbsoluteError):
    """√(e² + width²): smooth enough for Newton's method."""

    width: float

    def each(self, model: Shape, z: Array, y: Array) -> Array:
        return self.width * np.sqrt(((model.predict(z) - y) / self.width) ** 2 + 1)

    def slopes(self, model: Shape, z: Array, y: Array) -> Array:
        return (model.predict(z) - y) / self.each(model, z, y) * model.slope(z)

    def curvatures(self, model: Shape, z: Array, y: Array) -> Array:  # type: ignore[override]
        size = self.each(model, z, y)
        return (self.width / size) ** 2 / size * model.slope(z) ** 2

    def steepest(self, model: Shape) -> float:
        return model.steepness**2 / self.width


class LogLoss(Loss):
    """−log of the probability that the logistic model gives to the true class."""

    measure, formula = "log_loss", "−mean(y·log ŷ + (1 − y)·log(1 − ŷ))"
    measure_code = "-np.mean(np.log(np.where({y} == 1, {predicted}, 1 - {predicted})))"

    def each(self, model: Shape, z: Array, y: Array) -> Array:
        against = z * (1 - 2 * y)  # worked from z, since ŷ rounds to 0 or 1 long before the loss
        return np.log1p(np.exp(-np.abs(z))) + np.maximum(against, 0)

    def slopes(self, model: Shape, z: Array, y: Array) -> Array:
        return model.predict(z) - y

    def curvatures(self, model: Shape, z: Array, y: Array) -> Array | float:
        return model.slope(z)

    def steepest(self, model: Shape) -> float:
        return model.steepness


LOG_LOSS = LogLoss()
LOSSES: dict[str, Loss] = {
    "mse": SquaredError(),
    "half-mse": SquaredError(halved=True),
    "half-sse": SquaredError(halved=True, summed=True),
    "mae": AbsoluteError(),
}
