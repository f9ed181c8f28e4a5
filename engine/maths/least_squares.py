"""Ordinary least squares, solved on the reduced rows."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from engine.maths.dataset import Array, Dataset
from engine.maths.line import ROUNDING, Basis, Line, settled
from engine.maths.reduction import Reduction, reduce
from engine.messages import Refusal
from engine.progress import Progress, unwatched

_PERFECT = 1e-10  # errors this small against y's spread may be rounding; larger ones never are
MIN_SPREAD = 1e-120  # the squares of smaller differences, and of their errors, would vanish
_LANDED, _ARRIVED = 1e-3, 1e-6  # of y's spread: under a pixel, and under the readouts' digits
_WEAKEST_POWER = 1e-10  # a mix of powers weaker than this has a weight that is mostly rounding


class _Solution(NamedTuple):
    weights: Array
    mse: float
    tied_terms: tuple[int, ...]
    cutoff: float


@dataclass(frozen=True, eq=False)
class Fit:
    """The least-squares line, against which every other line is measured."""

    reduction: Reduction
    has_intercept: bool
    line: Line
    min_mse: float
    tied_terms: tuple[int, ...]  # positions in W that the data cannot tell apart
    cutoff: float  # parts the singular values that count from the rest, as a share of the largest

    @property
    def data(self) -> Dataset:
        return self.reduction.data

    @cached_property
    def predictions(self) -> Array:
        """This line's ŷ on the reduced rows."""
        return self.reduction.terms(self.line.basis) @ self.line.coefs

    @property
    def free_directions(self) -> Array:
        """Columns that span the coefficients among which `line` was chosen."""
        basis = self.line.basis
        if self.has_intercept or basis.degree == 1:
            return np.eye(basis.size)[:, not self.has_intercept :]
        return _curves_through_origin(basis)

    @cached_property
    def y_scale(self) -> float:
        """What a gap in y is large or small against."""
        return float(self.reduction.deviations[-1] or abs(self.reduction.means[-1]) or 1)

    @cached_property
    def _rounding(self) -> float:
        largest = np.maximum(np.abs(self.data.low), np.abs(self.data.high))
        slopes = np.abs(self.line.coefs[1 : len(largest)]) / self.line.basis.scale
        noise = ROUNDING * (largest[-1] + slopes @ largest[:-1])
        return float(min(noise, _PERFECT * self.y_scale) ** 2)

    @property
    def is_perfect(self) -> bool:
        return self.min_mse <= self._rounding

    def _gap(self, of_spread: float, of_rmse: float) -> float:
        rmse = math.inf if self.is_perfect else math.sqrt(self.min_mse)
        return min(of_spread * self.y_scale, of_rmse * rmse)

    @cached_property
    def landing_gap(self) -> float:
        """A line this close (root mean square) looks the same, and has an MSE within 1%."""
        return self._gap(_LANDED, 0.1)

    @cached_property
    def arrival_gap(self) -> float:
        """A line this close has the same readouts."""
        return self._gap(_ARRIVED, 0.002)

    @property
    def is_limited_by_rounding(self) -> bool:
        """Whether a curve exists that fits better, but needs more digits than a computer keeps."""
        degree = self.line.basis.degree
        return bool(self.tied_terms) and 1 < degree < self.reduction.distinct_x(degree + 1)

    def mse_with(self, excess: Array | float) -> Array:
        """The MSE as its minimum plus a sum of squares, which cannot cancel as raw moments do."""
        mse = self.min_mse + np.asarray(excess)
        return np.where(mse <= self._rounding, 0.0, mse)

    def excess(self, line: Line) -> float:
        """The mean squared vertical gap between `line` and this one."""
        if line is self.line:
            return 0.0
        gap = self.reduction.terms(line.basis) @ line.coefs - self.predictions
        return float(gap @ gap)

    def mse(self, line: Line) -> float:
        if not self.has_intercept and line.intercept:  # such a line may do better than the fit
            return self.reduction.mse(line)
        return float(self.mse_with(self.excess(line)))

    def r2(self, mse: float) -> float | None:
        """1 − SSE/SST, which constant y leaves undefined."""
        variance = self.reduction.y_variance
        return float(settled(1 - mse / variance, 1)) if variance else None


def _solve(reduction: Reduction, terms: Array, *, centred: bool = False) -> _Solution:
    """The smallest weights that fit best. Centring drops the reduced row that holds the means."""
    lengths = np.linalg.norm(terms, axis=0)  # before centring, as that is the size of the rounding
    lengths[lengths == 0] = 1
    terms, targets = terms[centred:] / lengths, reduction.targets[centred:]  # units cannot matter
    left, singular_values, right = np.linalg.svd(terms)
    rank = int(np.sum(singular_values > _repeat_cutoff(reduction)))
    if rank and singular_values[rank - 1] < 1e-6:  # rounding can pass for a direction
        distinct = reduction.distinct_x(rank + 2, apart_from_zero=not centred)
        rank = min(rank, distinct - centred)
    along = left.T @ targets
    weights = right[:rank].T @ (along[:rank] / singular_values[:rank])
    weights = settled(weights, np.linalg.norm(targets))
    tied = np.flatnonzero(np.linalg.norm(right[rank:], axis=0) > 1e-6)
    shares = np.append(singular_values / singular_values[0], 0).clip(1e-16)
    cutoff = math.sqrt(shares[rank - 1] * shares[rank])
    mse = float(along[rank:] @ along[rank:])
    return _Solution(weights / lengths, mse, tuple(tied.tolist()), cutoff)


def _repeat_cutoff(reduction: Reduction) -> float:
    """Columns count as repeats when they differ by no more than storing them can explain."""
    if reduction.basis.degree > 1:
        return _WEAKEST_POWER
    varying = reduction.deviations[:-1] > 0
    offsets = np.abs(reduction.means[:-1][varying]) / reduction.deviations[:-1][varying]
    offset = offsets.max(initial=0) if reduction.data.d > 1 else 0
    return float(min(4 * ROUNDING * reduction.basis.size * (1 + offset), 1e-7))


def _curves_through_origin(basis: Basis) -> Array:
    """The coefficients of x, x·z, x·z², …: unlike raw powers, these stay apart far from 0."""
    shape = basis.size, basis.degree
    return np.eye(*shape) * (basis.centre[0] / basis.scale[0]) + np.eye(*shape, k=-1)


def solve(reduction: Reduction, *, intercept: bool = True) -> Fit:
    basis, terms = reduction.basis, reduction.factor[:, :-1]
    if intercept:  # fit the centred rows, then pass through the mean point
        found = _solve(reduction, terms[:, 1:], centred=True)
        weights = found.weights
        constant = reduction.y_centre + (reduction.factor[0, -1] - terms[0, 1:] @ weights)
        constant = settled(constant, reduction.deviations[-1])
    elif basis.degree > 1 and not reduction.data.low[0] <= 0 <= reduction.data.high[0]:
        curves = _curves_through_origin(basis)
        found = _solve(reduction, terms @ curves)
        constant, weights = curves[0] @ found.weights, curves[1:] @ found.weights
    else:
        basis, constant = Basis(basis.raw.centre, basis.scale, basis.degree), 0.0
        found = _solve(reduction, reduction.terms(basis)[:, 1:])
        weights = found.weights
    line = Line(basis, (float(constant), *weights.tolist()))
    return Fit(reduction, intercept, line, found.mse, found.tied_terms, found.cutoff)


def least_squares(
    data: Dataset, *, degree: int = 1, intercept: bool = True, progress: Progress = unwatched
) -> Fit:
    """The line with the least MSE, or a Refusal that says why there is none.

    >>> fit = least_squares(Dataset.of([[0, 3], [1, 3.5], [2, 5.5]]))
    >>> round(fit.line.weights[0], 9), round(fit.line.intercept, 9)
    (1.25, 2.75)
    """
    if degree > 1 and data.d > 1:
        raise Refusal("fit.curve_needs_one_feature")
    if data.n == 0:
        raise Refusal("fit.no_points")
    if data.n == 1 and intercept:
        raise Refusal("fit.one_point")
    low, high = data.low[:-1], data.high[:-1]
    if (low == high).all() and (intercept or not low.any()):
        raise Refusal("fit.constant_x", names=[column.title for column in data.columns[:-1]])
    for column, least, most in zip(data.columns, data.low, data.high, strict=True):
        if 0 < (most - least or abs(most)) < MIN_SPREAD:
            raise Refusal("fit.underflow", name=column.title, least=MIN_SPREAD)
    with np.errstate(all="ignore"):
        fit = solve(reduce(data, degree, progress), intercept=intercept)
        if not np.isfinite([*fit.line.weights, fit.line.intercept, fit.min_mse]).all():
            raise Refusal("fit.overflow")
    return fit
