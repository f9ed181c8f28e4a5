"""The loss as descent meets it: one bowl over the coefficients that are free to move."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.maths.dataset import Array
from engine.maths.descent import Descent, Loss, gradient, loss_weight
from engine.maths.least_squares import Fit
from engine.maths.line import Basis, Line, conversion
from engine.messages import Refusal


@dataclass(frozen=True, eq=False)
class Landscape:
    """`coefs` here are b (if there is one) and W, in the units that descent moves in."""

    fit: Fit
    loss: Loss
    standardized: bool

    @cached_property
    def basis(self) -> Basis:
        reduction = self.fit.reduction
        raw = reduction.basis.raw
        if not self.standardized:
            return raw
        centre = tuple(reduction.means[:-1].tolist()) if self.fit.has_intercept else raw.centre
        scale = tuple(spread or 1.0 for spread in reduction.deviations[:-1].tolist())
        return Basis(centre, scale, raw.degree)

    @property
    def first_free(self) -> int:
        return 0 if self.fit.has_intercept else 1

    @cached_property
    def root(self) -> Array:
        root = self.fit.reduction.root(self.basis)[:, self.first_free :]
        if not 0 < np.sum(root**2) * self.weight < math.inf:
            raise Refusal("descent.overflow")
        return root

    @property
    def weight(self) -> float:
        return loss_weight(self.loss, self.fit.data.n)

    @cached_property
    def axes(self) -> tuple[Array, Array, Array]:
        """The SVD of `root`: the bowl's own directions, steepest first."""
        # The rounding of long columns swamps short ones, unless the longest come first
        # and a short column's part in a steep direction is taken from that column alone.
        lengths = np.abs(self.root).max(axis=0)
        order = np.argsort(-lengths)
        turn, triangle = np.linalg.qr(self.root[:, order])
        left, strengths, directions = np.linalg.svd(triangle)
        left, directions = turn @ left, directions[:, np.argsort(order)]
        short = lengths < strengths[:, None]
        np.divide(left.T @ self.root, strengths[:, None], out=directions, where=short)
        return left, strengths, directions

    @cached_property
    def curvatures(self) -> Array:
        """The eigenvalues of the loss's Hessian, largest first."""
        return self.weight * self.axes[1] ** 2

    @property
    def limit(self) -> float:
        """Batch descent is stable at any rate below this."""
        return 2 / float(self.curvatures[0])

    @cached_property
    def minimum(self) -> Array:
        return self.coefs_of(self.fit.line)

    def terms(self, x: Array) -> Array:
        return self.basis.terms(x)[:, self.first_free :]

    def coefs_of(self, line: Line) -> Array:
        return line.coefs_in(self.basis)[self.first_free :]

    def adopt(self, other: "Landscape", coefs: Array) -> Array:
        """A stack of `other`'s coefs, in these units."""
        free = slice(self.first_free, None)
        return coefs @ conversion(other.basis, self.basis)[free, free].T

    def line_of(self, coefs: Array) -> Line:
        return Line(self.basis, (*[0.0] * self.first_free, *coefs.tolist()))

    def gaps(self, coefs: Array) -> Array:
        """ŷ less the OLS ŷ on the reduced rows, for one set of coefs or a stack of them."""
        return coefs @ self.root.T - self.fit.fitted

    def mse(self, coefs: Array) -> Array:
        return self.fit.mse_above_floor(np.sum(self.gaps(coefs) ** 2, axis=-1))

    def loss_at(self, coefs: Array) -> Array:
        return self.mse(coefs) * self.weight / 2

    def gradient(self, coefs: Array) -> Array:
        """The gradient over all points, taken on the reduced rows. Their sum is the data's mean."""
        return gradient(self.root, self.fit.fitted, coefs, self.weight * len(self.root))

    def gap_sizes(self, coefs: Array) -> Array:
        """How large the terms of `gaps` are, which decides how much of it is rounding."""
        return np.abs(self.root) @ np.abs(coefs) + np.abs(self.fit.fitted)

    def start(self, descent: Descent) -> Array:
        line = descent.start_line
        if descent.start == "chosen" and line and line.basis.raw == self.basis.raw:
            return self.coefs_of(line)
        if descent.start == "random":  # any line that crosses the cloud, whatever its units
            standard = landscape(self.fit, self.loss, True)
            spread = self.fit.y_scale / standard.basis.degree**2
            coefs = np.random.default_rng(descent.seed).uniform(-2, 2, len(self.minimum)) * spread
            coefs[0] += self.fit.reduction.means[-1] if self.fit.has_intercept else 0
            return self.coefs_of(standard.line_of(coefs))
        return np.zeros(len(self.minimum))


landscape = lru_cache(maxsize=8)(Landscape)
