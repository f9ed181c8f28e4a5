"""Any number of points, boiled down by QR to a few rows that have the same squared errors."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from engine.maths.dataset import Array, Block, Dataset
from engine.maths.line import Basis, Line, conversion, settled
from engine.progress import Progress, unwatched

_block_factors: WeakKeyDictionary[Block, tuple[tuple[Basis, float], Array]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Reduction:
    """`factor` is R/√n from the QR of [terms, y − y_centre].

    Its first row holds each column's mean; the rows below hold what is left after centring.
    """

    data: Dataset
    basis: Basis
    y_centre: float
    factor: Array

    @cached_property
    def _linear_columns(self) -> list[int]:
        return [*range(1, self.data.d + 1), self.basis.size]

    @cached_property
    def means(self) -> Array:
        """Of each feature, then y."""
        centre, scale = np.array([*self.basis.centre, self.y_centre]), [*self.basis.scale, 1]
        offset = self.factor[0, self._linear_columns] * scale
        return settled(centre + offset, np.abs(centre) + self.data.high - self.data.low)

    @cached_property
    def deviations(self) -> Array:
        """Population standard deviations of each feature, then y."""
        spread = np.linalg.norm(self.factor[1:, self._linear_columns], axis=0)
        return spread * [*self.basis.scale, 1]

    @property
    def y_variance(self) -> float:
        return float(self.deviations[-1] ** 2)

    @property
    def centred_sums(self) -> tuple[float, float]:
        """Sxx and Sxy, of the first feature."""
        spread_x, spread_y, n = self.deviations[0], self.deviations[-1], self.data.n
        return float(n * spread_x**2), float(n * spread_x * spread_y * (self.correlation or 0))

    @property
    def correlation(self) -> float | None:
        """Pearson's r of the first feature and y."""
        if not self.deviations[0] or not self.deviations[-1]:
            return None
        r = np.sign(self.factor[1, 1]) * self.factor[1, -1] / self.deviations[-1]
        return float(settled(np.clip(r, -1, 1), 1))

    def terms(self, basis: Basis) -> Array:
        """The reduced rows' terms in `basis`: their products sum to the mean of the points' own."""
        return self.factor[:, :-1] @ conversion(basis, self.basis)

    @property
    def targets(self) -> Array:
        """The reduced rows' y."""
        return self.factor[:, -1] + self.y_centre * self.factor[:, 0]

    def mse(self, line: Line) -> float:
        errors = self.terms(line.basis) @ line.coefs - self.targets
        errors = settled(errors, np.linalg.norm(self.targets))
        return float(errors @ errors)

    def distinct_x(self, most: int, *, apart_from_zero: bool = False) -> int:
        """How many different x there are, counted no further than `most`."""
        mix, seen = np.random.default_rng(0).uniform(1, 2, self.data.d), set[float]()
        for block in self.data.blocks:
            x = block.rows[:, :-1]
            x = x[x.any(axis=1)] if apart_from_zero else x
            names = ((x - self.basis.centre) / self.basis.scale * mix).sum(axis=1)  # one for each x
            seen.update(np.unique(names)[:most].tolist())
            if len(seen) >= most:
                return most
        return len(seen)

    def up_to(self, degree: int) -> Reduction:
        """The same points for a curve of lower degree."""
        basis = Basis(self.basis.centre, self.basis.scale, degree)
        return replace(
            self, basis=basis, factor=_triangle(self.factor[:, [*range(degree + 1), -1]])
        )


def _triangle(rows: Array) -> Array:
    size = rows.shape[1]
    triangle = np.zeros((size, size))
    triangle[: len(rows)] = np.linalg.qr(rows, mode="r")
    return triangle * math.copysign(1, triangle[0, 0])


def _frame(low: float, high: float) -> tuple[float, float]:
    """A round centre and scale: exact to apply, and unchanged by most edits."""
    if low == high:  # then the column centres to exactly 0, and rounding invents no slope
        return low, abs(low) or 1.0
    scale = math.ldexp(1, max(math.frexp(high - low)[1], -1000))
    return round((low + high) / 2 / (scale / 16)) * (scale / 16), scale / 2


def _block_factor(block: Block, basis: Basis, y_centre: float) -> Array:
    known = _block_factors.get(block)
    if known is None or known[0] != (basis, y_centre):
        columns = np.column_stack([basis.terms(block.rows[:, :-1]), block.rows[:, -1] - y_centre])
        known = _block_factors[block] = (basis, y_centre), _triangle(columns)
    return known[1]


def reduce(data: Dataset, degree: int = 1, progress: Progress = unwatched) -> Reduction:
    """Needs at least one point. After an edit, only the changed block is read again."""
    centre, scale = zip(*map(_frame, data.low.tolist(), data.high.tolist()), strict=True)
    basis = Basis(centre[:-1], scale[:-1], degree)
    factors = []
    for done, block in enumerate(data.blocks):
        progress(done / len(data.blocks))
        factors.append(_block_factor(block, basis, centre[-1]))
    factor = _triangle(np.vstack(factors))
    return Reduction(data, basis, centre[-1], factor / factor[0, 0])
