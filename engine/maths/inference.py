"""How sure a least-squares line is: standard errors, intervals and p, from the fit's QR factor."""

import math
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from engine.maths.dataset import Array
from engine.maths.least_squares import Fit
from engine.maths.line import conversion
from engine.messages import Message

LEVEL = 0.95


def distributions() -> ModuleType:
    """Loaded on first use, as it takes a quarter of a second; scipy.stats takes four times that."""
    from scipy import special

    return special


class Coefficient(NamedTuple):
    term: int  # 0 is b, and 1 the first weight
    value: float
    error: float  # the standard error
    low: float
    high: float
    t: float
    p: float  # two-sided, against a true value of 0


class Intervals(NamedTuple):
    """Each is (low, high), or a row of lows and a row of highs."""

    confidence: Array  # for the mean y at this x
    prediction: Array  # for one new point there


def why_no_interval(fit: Fit) -> Message | None:
    data, free, degree = fit.data, fit.free_directions.shape[1], fit.line.basis.degree
    if data.n <= free:
        return Message("no_interval.too_few", least=free + 1, n=data.n)
    if fit.tied_terms and degree > 1:
        return Message("no_interval.curve", degree=degree)
    if fit.tied_terms:
        names = [data.columns[term].title for term in fit.tied_terms]
        is_constant = all(data.low[term] == data.high[term] for term in fit.tied_terms)
        return Message(f"no_interval.{'constant' if is_constant else 'repeats'}", names=names)
    return Message("no_interval.perfect") if fit.is_perfect else None


def _lengths(rows: Array) -> Array:
    """Of each row, without squaring numbers that may be 1e200."""
    return np.asarray(np.hypot.reduce(rows, axis=-1, initial=0.0))


@dataclass(frozen=True, eq=False)
class Inference:
    """For a fit that `why_no_interval` finds nothing against.

    >>> from engine.maths.least_squares import Dataset, least_squares
    >>> slope, b = Inference(least_squares(Dataset.of([[0, 3], [1, 3.5], [2, 5.5]]))).coefficients
    >>> round(slope.error, 4), round(slope.p, 4)
    (0.433, 0.2123)
    """

    fit: Fit

    @cached_property
    def root(self) -> Array:
        """R⁻¹, so that root @ root.T is (XᵀX)⁻¹ in the line's basis."""
        fit, free = self.fit, self.fit.free_directions
        triangle = np.linalg.qr(fit.reduction.terms(fit.line.basis) @ free, mode="r")
        return free @ np.linalg.inv(triangle) / math.sqrt(fit.data.n)

    @cached_property
    def raw_root(self) -> Array:
        """The same for b and W in the data's own units."""
        basis = self.fit.line.basis
        with np.errstate(all="ignore"):
            return conversion(basis, basis.raw) @ self.root

    @property
    def df(self) -> int:
        """Degrees of freedom: the points, less the numbers that were fitted to them."""
        return self.fit.data.n - self.root.shape[1]

    @property
    def residual_sd(self) -> float:
        return math.sqrt(self.fit.min_mse * self.fit.data.n / self.df)

    @property
    def adjusted_r2(self) -> float | None:
        return self.fit.r2(self.fit.min_mse * (self.fit.data.n - 1) / self.df)

    @cached_property
    def critical_t(self) -> float:
        """How many standard errors an interval reaches to each side."""
        return float(distributions().stdtrit(self.df, (1 + LEVEL) / 2))

    @cached_property
    def coefficients(self) -> tuple[Coefficient, ...]:
        """Each weight, then b if it was fitted."""
        line = self.fit.line
        with np.errstate(all="ignore"):
            values = line.coefs_in(line.basis.raw)
            errors = self.residual_sd * _lengths(self.raw_root)
            t, reach = values / errors, self.critical_t * errors
            p = 2 * distributions().stdtr(self.df, -np.abs(t))
            rows = np.column_stack([values, errors, values - reach, values + reach, t, p]).tolist()
        terms = [*range(1, len(rows)), *[0] * self.fit.has_intercept]
        return tuple(Coefficient(term, *rows[term]) for term in terms)

    def orthonormal(self, x: Array) -> Array:
        """The rows of Q in X = QR. The squared length of a point's row is its leverage."""
        return self.fit.line.basis.terms(x) @ self.root

    def intervals(self, x: ArrayLike) -> Intervals:
        """(n, d) → two arrays of shape (2, n)."""
        at, sides = np.asarray(x, dtype=float), np.array([[-1], [1]])
        with np.errstate(all="ignore"):
            centre, distance = self.fit.line.predict(at), _lengths(self.orthonormal(at))
            reach = sides * self.critical_t * self.residual_sd
            return Intervals(centre + reach * distance, centre + reach * np.hypot(1, distance))
