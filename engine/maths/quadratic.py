"""What a least-squares objective offers besides its value and gradient: it is an exact bowl."""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from engine.maths.dataset import Array, Indices
from engine.maths.least_squares import Fit
from engine.maths.line import ROUNDING, Basis
from engine.maths.losses import SquaredError
from engine.maths.models import Linear
from engine.maths.objective import Objective
from engine.messages import Refusal


@dataclass(frozen=True, eq=False, kw_only=True)
class Quadratic(Objective):
    """It works on the few reduced rows, so nothing here costs more with more points."""

    fit: Fit
    standardized: bool

    @cached_property
    def reduced_terms(self) -> Array:
        terms = self.fit.reduction.terms(self.model.basis)[:, self.model.free_terms.start :]
        if not 0 < np.sum(terms**2) * 2 * self.times_mse < math.inf:
            raise Refusal("descent.overflow")
        return terms

    @cached_property
    def term_sizes(self) -> Array:
        """The root mean square of each term: how far ŷ moves when its parameter moves by 1."""
        return np.linalg.norm(self.reduced_terms, axis=0)

    @cached_property
    def times_mse(self) -> float:
        return self.loss.times_mse(self.data.n)

    @cached_property
    def minimum(self) -> Array:
        return self.model.theta_of(self.fit.line)

    def gaps(self, theta: Array) -> Array:
        """ŷ less the best fit's ŷ, on the reduced rows. Their length is the gap on the data."""
        return theta @ self.reduced_terms.T - self.fit.predictions

    def excess(self, theta: Array) -> Array:
        """How far the MSE is above its minimum."""
        return np.sum(self.gaps(theta) ** 2, axis=-1)

    def mse(self, theta: Array) -> Array:
        return self.fit.mse_with(self.excess(theta))

    def value(self, theta: Array) -> Array:
        return self.mse(theta) * self.times_mse

    def gradient(self, theta: Array, rows: Indices | None = None) -> Array:
        if rows is not None:
            return super().gradient(theta, rows)
        slopes, (per_theta, at_zero) = self.gaps(theta) @ self.reduced_terms, self._rounding
        slopes[np.abs(slopes) < np.abs(theta) @ per_theta + at_zero] = 0  # 0, and not 3e-17
        return slopes * (2 * self.times_mse)

    @cached_property
    def _rounding(self) -> tuple[Array, Array]:
        noise = self.term_sizes * ROUNDING / 4
        return np.outer(self.term_sizes, noise), noise * np.linalg.norm(self.fit.predictions)

    @cached_property
    def svd(self) -> tuple[Array, Array, Array]:
        """Of the reduced terms. The last part is the Hessian's eigenvectors, steepest first."""
        # The rounding of long columns swamps short ones, unless the longest come first
        # and a short column's part in a steep direction is taken from that column alone.
        terms = self.reduced_terms
        lengths = np.abs(terms).max(axis=0)
        order = np.argsort(-lengths)
        turn, triangle = np.linalg.qr(terms[:, order])
        left, singular_values, directions = np.linalg.svd(triangle)
        left, directions = turn @ left, directions[:, np.argsort(order)]
        short = lengths < singular_values[:, None]
        np.divide(left.T @ terms, singular_values[:, None], out=directions, where=short)
        return left, singular_values, directions

    @cached_property
    def curvatures(self) -> Array:
        """The Hessian's eigenvalues, largest first."""
        return 2 * self.times_mse * self.svd[1] ** 2

    @property
    def rate_limit(self) -> float:
        """Batch descent is stable at any rate below this."""
        return 2 / float(self.curvatures[0])

    @cached_property
    def farthest_point(self) -> float:
        """The largest squared length of one point's terms."""
        blocks = (self.model.terms(block.rows[:, :-1]) for block in self.data.blocks)
        return max(float(np.einsum("ij,ij->i", terms, terms).max()) for terms in blocks)


@lru_cache(maxsize=8)
def quadratic(fit: Fit, loss: SquaredError, standardized: bool) -> Quadratic:
    reduction, basis = fit.reduction, fit.line.basis.raw
    if standardized:
        centre = tuple(reduction.means[:-1].tolist()) if fit.has_intercept else basis.centre
        scale = tuple(spread or 1.0 for spread in reduction.deviations[:-1].tolist())
        basis = Basis(centre, scale, basis.degree)
    model = Linear(basis, fit.has_intercept)
    return Quadratic(fit.data, model, loss, fit=fit, standardized=standardized)
