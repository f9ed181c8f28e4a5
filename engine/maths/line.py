"""ŷ = W·x + b, in whichever units it is best computed."""

from collections.abc import Sequence
from functools import lru_cache
from math import comb
from typing import Annotated, Self

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import ArrayLike

from engine.limits import MAX_DEGREE
from engine.maths.dataset import Array

ROUNDING = 16 * float(np.finfo(float).eps)
Degree = Annotated[int, Meta(ge=1, le=MAX_DEGREE)]


def settled(total: Array | float, size_of_terms: Array | float) -> Array:
    """A sum that cancelled down to its own rounding error is 0, not 3e-17."""
    return np.where(np.abs(total) < np.multiply(ROUNDING, size_of_terms), 0.0, total)


class Basis(Struct, frozen=True):
    """The terms 1, z₁, z₂, … (or 1, z, z², … for a curve), where z = (x − centre) / scale."""

    centre: tuple[float, ...]
    scale: tuple[Annotated[float, Meta(gt=0)], ...]
    degree: Degree = 1

    def __post_init__(self) -> None:
        if len(self.centre) != len(self.scale) or (self.degree > 1 and len(self.centre) != 1):
            raise ValueError("centre and scale need one value a feature, and a curve one feature")

    @property
    def size(self) -> int:
        return 1 + len(self.centre) * self.degree

    @property
    def raw(self) -> Basis:
        """The same terms in the data's own units."""
        return Basis((0.0,) * len(self.centre), (1.0,) * len(self.centre), self.degree)

    def terms(self, x: Array) -> Array:
        """(n, d) → (n, size)."""
        terms = np.empty((len(x), self.size), order="F")
        terms[:, 0] = 1
        linear = terms[:, 1 : 1 + len(self.centre)]
        np.divide(np.subtract(x, self.centre, out=linear), self.scale, out=linear)
        for power in range(2, self.degree + 1):
            terms[:, power] = terms[:, power - 1] * terms[:, 1]
        return terms


@lru_cache(maxsize=64)
def conversion(source: Basis, target: Basis) -> Array:
    """The matrix that turns coefficients of `source` into those of the same line in `target`."""
    # z_source = shift + stretch · z_target
    shift = np.subtract(target.centre, source.centre) / source.scale
    stretch = np.divide(target.scale, source.scale)
    matrix = np.eye(source.size)
    for j in range(len(shift)):
        for power in range(1, source.degree + 1):
            for k in range(power + 1):
                share = comb(power, k) * shift[j] ** (power - k) * stretch[j] ** k
                matrix[k and j + k, j + power] = share
    return matrix


class Line(Struct, frozen=True):
    """A line, plane or curve: the coefficients of a Basis, the constant first.

    >>> line = Line.of([2.0], 1.0)
    >>> line.predict([[3.0]]).tolist()
    [7.0]
    """

    basis: Basis
    coefs: tuple[float, ...]

    def __post_init__(self) -> None:
        if len(self.coefs) != self.basis.size:
            raise ValueError("one coefficient is needed for each term")

    @classmethod
    def of(cls, weights: Sequence[float], intercept: float, *, degree: int = 1) -> Self:
        """From W and b in the data's own units."""
        d = len(weights) // degree
        return cls(Basis((0.0,) * d, (1.0,) * d, degree), (float(intercept), *map(float, weights)))

    @classmethod
    def through(cls, one: Sequence[float], other: Sequence[float]) -> Self:
        """From two points (x, y) with different x."""
        slope = (other[1] - one[1]) / (other[0] - one[0])
        return cls.of([slope], one[1] - slope * one[0])

    def coefs_in(self, basis: Basis) -> Array:
        matrix, coefs = conversion(self.basis, basis), np.array(self.coefs)
        return settled(matrix @ coefs, np.abs(matrix) @ np.abs(coefs))

    @property
    def weights(self) -> tuple[float, ...]:
        """W, in the data's own units."""
        return tuple(self.coefs_in(self.basis.raw)[1:].tolist())

    @property
    def intercept(self) -> float:
        """b, in the data's own units."""
        return float(self.coefs_in(self.basis.raw)[0])

    @property
    def is_straight(self) -> bool:
        return self.basis.degree == 1

    @property
    def plain(self) -> Line:
        """Its W and b alone, whatever model it came from."""
        return Line(self.basis, self.coefs)

    def predict(self, x: ArrayLike) -> Array:
        """(n, d) → (n,)."""
        return self._less(np.asarray(x, dtype=float), 0.0)

    def errors(self, rows: Array) -> Array:
        """e = ŷ − y, for rows of features and y."""
        return self._less(rows[:, :-1], rows[:, -1])

    def residuals(self, rows: Array) -> Array:
        """y − ŷ: above 0 for a point above the line."""
        return 0.0 - self.errors(rows)

    def _less(self, x: Array, y: Array | float) -> Array:
        terms = self.basis.terms(x)
        return settled(terms @ self.coefs - y, np.abs(terms) @ np.abs(self.coefs))
