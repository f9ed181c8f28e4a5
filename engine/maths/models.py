"""What turns x into a prediction, given the parameters θ."""

from dataclasses import dataclass

from engine.maths.dataset import Array
from engine.maths.line import Basis, Line, conversion


@dataclass(frozen=True)
class Linear:
    """ŷ = θ·terms. θ is b (if there is one) and then W, in the units that descent moves in.

    Every method also takes a stack of θ, of shape (k, size).
    """

    basis: Basis
    has_intercept: bool = True

    def predict(self, theta: Array, terms: Array) -> Array:
        return theta @ terms.T

    def gradient(self, theta: Array, terms: Array, loss_slopes: Array) -> Array:
        """The chain rule: ∂loss/∂θ = Σ ∂loss/∂ŷ × ∂ŷ/∂θ, where ∂ŷ/∂b is 1 and ∂ŷ/∂W is x."""
        return loss_slopes @ terms

    @property
    def free_terms(self) -> range:
        """The terms that θ multiplies: 0 is b's, and 1 the first weight's."""
        return range(0 if self.has_intercept else 1, self.basis.size)

    def terms(self, x: Array) -> Array:
        return self.basis.terms(x)[:, self.free_terms.start :]

    def theta_of(self, line: Line) -> Array:
        return line.coefs_in(self.basis)[self.free_terms.start :]

    def line_of(self, theta: Array) -> Line:
        return Line(self.basis, (*[0.0] * self.free_terms.start, *theta.tolist()))

    def converted(self, other: "Linear", theta: Array) -> Array:
        """`other`'s θ, in these units."""
        free = slice(self.free_terms.start, None)
        return theta @ conversion(other.basis, self.basis)[free, free].T
