"""How wrong the predictions are, as one number."""

from dataclasses import dataclass

from engine.maths.dataset import Array
from engine.messages import Message, Text


@dataclass(frozen=True)
class SquaredError:
    """mean(e²) or sum(e²), perhaps halved, where the error e is ŷ − y."""

    halved: bool = False
    summed: bool = False

    def times_mse(self, n: int) -> float:
        """The loss over n points is their MSE times this."""
        return (0.5 if self.halved else 1) * (n if self.summed else 1)

    def value(self, predictions: Array, y: Array) -> Array:
        return self.times_mse(len(y)) * ((predictions - y) ** 2).mean(axis=-1)

    def derivative(self, predictions: Array, y: Array) -> Array:
        """∂loss/∂ŷ, for each point."""
        return (predictions - y) * (2 * self.times_mse(len(y)) / len(y))

    @property
    def _total(self) -> str:
        return "sum" if self.summed else "mean"

    @property
    def formula(self) -> str:
        return "½ " * self.halved + f"{self._total}(error²)"

    def worked(self, term: Text) -> Message:
        """The derivative by the weight of `term`, as on paper. b's term is empty."""
        total = "2·" * (not self.halved) + self._total
        return Message("working.total", total=total, of="e·" if term else "e", term=term)

    def code(self, terms: str, *, is_matrix: bool = False) -> str:
        """The same in numpy, from an array named `error`."""
        twice = "2 * " * (not self.halved)
        if is_matrix:
            return f"{twice}error @ {terms}" + " / len(error)" * (not self.summed)
        return f"{twice}np.{self._total}(error{' * ' * bool(terms)}{terms})"


LOSSES = {
    "mse": SquaredError(),
    "half-mse": SquaredError(halved=True),
    "half-sse": SquaredError(halved=True, summed=True),
}
