"""What turns x into a prediction. Each model is a function of z = W·x + b."""

import math
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from engine.maths.dataset import Array
from engine.maths.frequencies import likely_waves, nyquist
from engine.maths.least_squares import Fit
from engine.maths.line import Basis, Line, conversion
from engine.maths.losses import LOG_LOSS, LOSSES, Loss
from engine.messages import Refusal
from engine.progress import Progress


@dataclass(frozen=True)
class Linear:
    """ŷ = z, where z = θ·terms. θ is b (if there is one) and then W, in descent's units.

    Every method also takes a stack of θ, of shape (k, size).
    """

    basis: Basis
    has_intercept: bool = True

    name: ClassVar[str] = "line"
    is_linear: ClassVar[bool] = True
    is_convex: ClassVar[bool] = True  # its loss has one valley, so it can take a penalty
    classifies: ClassVar[bool] = False
    slope_factor: ClassVar[str] = ""  # what `slope` adds to a derivative on paper
    # In numpy: ŷ and that factor from the text {z}, and the lines that they need first.
    code: ClassVar[str] = "{z}"
    slope_code: ClassVar[str] = ""
    code_before: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def of(cls, fit: Fit, basis: Basis) -> Self:
        """Refuses data that does not suit it."""
        return cls(basis, fit.has_intercept)

    @classmethod
    def loss(cls, chosen: str) -> Loss:
        return LOSSES[chosen]

    def predict(self, z: Array) -> Array:
        return z

    def z_for(self, y: float) -> float:
        """Undoes `predict`, for a convex model."""
        return y

    def slope(self, z: Array) -> Array | float:
        """∂ŷ/∂z."""
        return 1.0

    @property
    def steepness(self) -> float:
        """How far ŷ moves when z moves by 1, where it moves well."""
        return 1.0

    def written(self, z: str, *constants: str) -> str:
        return z

    @property
    def constants(self) -> tuple[float, ...]:
        """Those in its formula that descent does not move."""
        return ()

    def starts(self, fit: Fit, progress: Progress) -> list[Line]:
        """The best fit lies downhill from one of these."""
        return [fit.line]

    def usual(self, line: Line, fit: Fit) -> Line | None:
        """The same function as it is usually written; None if the data cannot show it."""
        return line

    def overview(self, fit: Fit, best: Array) -> tuple[Array, Array] | None:
        """If it has many valleys, the corners of a range of θ that holds the lowest and others."""
        return None

    def repeats(self, theta: Array) -> Array:
        """This θ, and any others nearby that give the same function."""
        return theta[None]

    # Between θ and lines

    @property
    def free_terms(self) -> range:
        """The terms that θ multiplies: 0 is b's, and 1 the first weight's."""
        return range(0 if self.has_intercept else 1, self.basis.size)

    def terms(self, x: Array) -> Array:
        return self.basis.terms(x)[:, self.free_terms.start :]

    def theta_of(self, line: Line) -> Array:
        return line.coefs_in(self.basis)[self.free_terms.start :]

    def line_of(self, theta: Array) -> Line:
        coefs = *[0.0] * self.free_terms.start, *theta.tolist()
        return Line(self.basis, coefs) if self.is_linear else Bent(self.basis, coefs, self)

    def converted(self, other: Linear, theta: Array) -> Array:
        """`other`'s θ, in these units."""
        free = slice(self.free_terms.start, None)
        return theta @ conversion(other.basis, self.basis)[free, free].T


class Bent(Line, frozen=True):
    """A line whose z goes through a model's function."""

    model: Linear

    @property
    def is_straight(self) -> bool:
        return False

    def _less(self, x: Array, y: Array | float) -> Array:
        return self.model.predict(self.basis.terms(x) @ self.coefs) - y


class Logistic(Linear):
    """ŷ = 1 / (1 + e⁻ᶻ), the probability that y is 1."""

    name, is_linear, classifies = "logistic", False, True
    code = "sigmoid({z})"
    code_before = "def sigmoid(z):", "    return 1 / (1 + np.exp(np.minimum(-z, 700)))"

    @classmethod
    def of(cls, fit: Fit, basis: Basis) -> Self:
        if not fit.reduction.y_variance:
            raise Refusal("model.one_class")
        return super().of(fit, basis)

    @classmethod
    def loss(cls, chosen: str) -> Loss:
        return LOG_LOSS

    def predict(self, z: Array) -> Array:
        return 1 / (1 + np.exp(np.minimum(-z, 700)))

    def z_for(self, y: float) -> float:
        return math.log(y / (1 - y))

    def slope(self, z: Array) -> Array:
        small = np.exp(-np.abs(z))
        return small / (1 + small) ** 2

    @property
    def steepness(self) -> float:
        return 0.25

    def written(self, z: str, *constants: str) -> str:
        return f"σ({z})"

    def starts(self, fit: Fit, progress: Progress) -> list[Line]:
        return [self.line_of(np.zeros(len(self.free_terms)))]


@dataclass(frozen=True)
class Wave(Linear):
    """ŷ = m + A·sin z. The level m and the amplitude A are taken from y, and stay fixed."""

    level: float = 0.0
    amplitude: float = 1.0

    name, is_linear, is_convex, slope_factor = "wave", False, False, "A·cos(W·x + b)"
    code, slope_code = "level + amplitude * np.sin({z})", "amplitude * np.cos({z})"
    code_before = ("level, amplitude = y.mean(), np.sqrt(2) * y.std()",)

    @classmethod
    def of(cls, fit: Fit, basis: Basis) -> Self:
        data, (*_, level), (*_, spread) = fit.data, fit.reduction.means, fit.reduction.deviations
        if basis.size > 2:
            raise Refusal("model.wave_needs_one_feature")
        if not spread or data.low[0] == data.high[0]:
            raise Refusal("model.flat_wave", name=data.columns[-1 if not spread else 0].title)
        return cls(basis, fit.has_intercept, float(level), math.sqrt(2) * float(spread))

    def predict(self, z: Array) -> Array:
        return self.level + self.amplitude * np.sin(z)

    def slope(self, z: Array) -> Array:
        return self.amplitude * np.cos(z)

    @property
    def steepness(self) -> float:
        return self.amplitude / math.sqrt(2)

    def written(self, z: str, *constants: str) -> str:
        return "{} + {} sin({})".format(*constants, z)

    @property
    def constants(self) -> tuple[float, ...]:
        return self.level, self.amplitude

    def starts(self, fit: Fit, progress: Progress) -> list[Line]:
        return likely_waves(fit, self.level, self.amplitude, progress)

    def usual(self, line: Line, fit: Fit) -> Line | None:
        """sin(−z) is sin(z + π), and b repeats every 2π."""
        (phase, frequency), basis = line.coefs, line.basis
        if frequency < 0 and self.has_intercept:
            phase, frequency = math.pi - phase, -frequency
        b = Line(basis, (phase, frequency)).intercept
        phase -= math.tau * math.ceil((b - math.pi) / math.tau)
        is_seen = 0 <= frequency / basis.scale[0] <= nyquist(fit.data) * (1 + 1e-9)
        return Bent(basis, (phase, frequency), self) if is_seen else None

    def overview(self, fit: Fit, best: Array) -> tuple[Array, Array]:
        per_x, span = self.basis.scale[0], float(fit.data.high[0] - fit.data.low[0])
        top = min(max(2.4 * best[-1], 16 / span * per_x), nyquist(fit.data) * per_x)
        b = float(best[0]) if self.basis.centre[0] else 0.0
        low, high = np.array([[b - math.pi, 0], [b + math.pi, top]])[:, self.free_terms.start :]
        return low, high

    def repeats(self, theta: Array) -> Array:
        if not self.has_intercept:
            return theta[None]
        turns = np.column_stack([math.tau * np.arange(-8, 9), np.zeros(17)])
        return np.vstack([turns + theta, turns - theta + np.array([math.pi, 0])])


MODELS: dict[str, type[Linear]] = {model.name: model for model in (Linear, Logistic, Wave)}
