"""A quadratic bowl, known by a few rows. Its height is |rows·θ − bottom|² above its minimum."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.maths.dataset import Array
from engine.maths.line import ROUNDING


@dataclass(frozen=True, eq=False, kw_only=True)
class Bowl:
    """Lengths here are square roots of heights. For a plain line, they are in y's units."""

    rows: Array
    minimum: Array
    bottom: Array  # rows·minimum, without its rounding
    n: int
    times: Callable[[int], float]  # the loss over so many points, against the height
    scale: float  # a length that is plainly large
    landing_gap: float
    arrival_gap: float
    is_perfect: bool  # every point agrees on the minimum
    farthest: Callable[[], float]  # half the curvature that the farthest point has alone
    steepest: float = 0.0  # a curvature of the height elsewhere, if the bowl only stands in

    def gaps(self, theta: Array) -> Array:
        return theta @ self.rows.T - self.bottom

    def excess(self, theta: Array) -> Array:
        return np.sum(self.gaps(theta) ** 2, axis=-1)

    def gradient(self, theta: Array) -> Array:
        slopes, (per_theta, at_zero) = self.gaps(theta) @ self.rows, self._rounding
        slopes[np.abs(slopes) < np.abs(theta) @ per_theta + at_zero] = 0  # 0, and not 3e-17
        return slopes * (2 * self.times_height)

    @cached_property
    def _rounding(self) -> tuple[Array, Array]:
        noise = self.term_sizes * ROUNDING / 4
        return np.outer(self.term_sizes, noise), noise * np.linalg.norm(self.bottom)

    @cached_property
    def times_height(self) -> float:
        return self.times(self.n)

    @cached_property
    def term_sizes(self) -> Array:
        """How long a gap each parameter makes when it moves by 1."""
        return np.linalg.norm(self.rows, axis=0)

    @cached_property
    def svd(self) -> tuple[Array, Array, Array]:
        """Of the rows. The last part is the Hessian's eigenvectors, steepest first."""
        # The rounding of long columns swamps short ones, unless the longest come first
        # and a short column's part in a steep direction is taken from that column alone.
        lengths = np.abs(self.rows).max(axis=0)
        order = np.argsort(-lengths)
        turn, triangle = np.linalg.qr(self.rows[:, order])
        left, singular_values, directions = np.linalg.svd(triangle)
        left, directions = turn @ left, directions[:, np.argsort(order)]
        short = lengths < singular_values[:, None]
        np.divide(left.T @ self.rows, singular_values[:, None], out=directions, where=short)
        return left, singular_values, directions

    @cached_property
    def curvatures(self) -> Array:
        """The Hessian's eigenvalues, largest first."""
        return 2 * self.times_height * self.svd[1] ** 2

    @property
    def rate_limit(self) -> float:
        """Batch descent is stable at any rate below this."""
        return 2 / max(float(self.curvatures[0]), self.steepest * self.times_height)

    @cached_property
    def farthest_point(self) -> float:
        return self.farthest()
