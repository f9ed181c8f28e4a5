"""Ordinary least squares, solved on the reduced rows."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.maths.dataset import Array, Dataset
from engine.maths.line import ROUNDING, Basis, Line, settled
from engine.maths.reduction import Reduction, reduce
from engine.messages import Refusal
from engine.progress import Progress, unwatched

_PERFECT = 1e-10  # errors this small against y's spread may be rounding; larger ones never are
MIN_SPREAD = 1e-120  # the squares of smaller differences, and of their errors, would vanish


@dataclass(frozen=True, eq=False)
class Fit:
    """The least-squares line, against which every other line is measured."""

    reduction: Reduction
    has_intercept: bool
    line: Line
    floor: float  # its MSE
    tied_terms: tuple[int, ...]  # positions in W that the data cannot tell apart

    @property
    def data(self) -> Dataset:
        return self.reduction.data

    @cached_property
    def fitted(self) -> Array:
        """This line's ŷ on the reduced rows."""
        return self.reduction.root(self.line.basis) @ self.line.coefs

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

    def mse_above_floor(self, excess: Array | float) -> Array:
        """The MSE as its minimum plus a sum of squares, which cannot cancel as raw moments do."""
        mse = self.floor + np.asarray(excess)
        return np.where(mse <= self._rounding, 0.0, mse)

    def excess(self, line: Line) -> float:
        """The mean squared vertical gap between `line` and this one."""
        if line is self.line:
            return 0.0
        gap = self.reduction.root(line.basis) @ line.coefs - self.fitted
        return float(gap @ gap)

    def mse(self, line: Line) -> float:
        if not self.has_intercept and line.intercept:  # such a line may lie under the floor
            return self.reduction.mse(line)
        return float(self.mse_above_floor(self.excess(line)))

    def r2(self, mse: float) -> float | None:
        """1 − SSE/SST, which constant y leaves undefined."""
        variance = self.reduction.y_variance
        return float(settled(1 - mse / variance, 1)) if variance else None


def _solve(terms: Array, targets: Array, cutoff: float) -> tuple[Array, float, tuple[int, ...]]:
    """The smallest weights that fit best, the squared error left, and the terms that are tied."""
    lengths = np.linalg.norm(terms, axis=0)
    lengths[lengths == 0] = 1
    left, strengths, right = np.linalg.svd(terms / lengths)  # unit columns: units cannot matter
    rank = int(np.sum(strengths > cutoff))
    along = left.T @ targets
    weights = right[:rank].T @ (along[:rank] / strengths[:rank])
    weights = settled(weights, np.linalg.norm(targets))
    tied = np.flatnonzero(np.linalg.norm(right[rank:], axis=0) > 1e-6)
    return weights / lengths, float(along[rank:] @ along[rank:]), tuple(tied.tolist())


def _cutoff(reduction: Reduction) -> float:
    """Columns count as repeats when they differ by no more than storing them can explain."""
    data = reduction.data
    varying = reduction.deviations[:-1] > 0
    offsets = np.abs(reduction.means[:-1][varying]) / reduction.deviations[:-1][varying]
    offset = offsets.max(initial=0) if data.d > 1 else 0
    return float(min(4 * ROUNDING * reduction.basis.size * (1 + offset), 1e-7))


def _curves_through_origin(basis: Basis) -> Array:
    """The coefficients of x, x·z, x·z², …: unlike raw powers, these stay apart far from 0."""
    shape = basis.size, basis.degree
    return np.eye(*shape) * (basis.centre[0] / basis.scale[0]) + np.eye(*shape, k=-1)


def solve(reduction: Reduction, *, intercept: bool = True) -> Fit:
    basis, factor, cutoff = reduction.basis, reduction.factor, _cutoff(reduction)
    if intercept:  # fit the centred rows, then pass through the mean point
        weights, floor, tied = _solve(factor[1:, 1:-1], factor[1:, -1], cutoff)
        constant = reduction.y_centre + (factor[0, -1] - factor[0, 1:-1] @ weights)
        constant = settled(constant, reduction.deviations[-1])
    elif basis.degree > 1 and not reduction.data.low[0] <= 0 <= reduction.data.high[0]:
        curves = _curves_through_origin(basis)
        shares, floor, tied = _solve(factor[:, :-1] @ curves, reduction.targets, cutoff)
        constant, weights = curves[0] @ shares, curves[1:] @ shares
    else:
        basis, constant = Basis(basis.raw.centre, basis.scale, basis.degree), 0.0
        weights, floor, tied = _solve(reduction.root(basis)[:, 1:], reduction.targets, cutoff)
    line = Line(basis, (float(constant), *weights.tolist()))
    return Fit(reduction, intercept, line, floor, tied)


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
        if not np.isfinite([*fit.line.weights, fit.line.intercept, fit.floor]).all():
            raise Refusal("fit.overflow")
    return fit
