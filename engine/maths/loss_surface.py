"""The loss over two chosen coefficients, with any others held at their OLS values."""

from dataclasses import dataclass

import numpy as np

from engine.maths.dataset import Array
from engine.maths.quadratic import Quadratic
from engine.rounding import round_to_about

_HEIGHTS = np.array([0.82, 0.62, 0.44, 0.29, 0.17, 0.085, 0.035])  # of the way to the far corner
_TURN = np.linspace(0, 2 * np.pi, 361)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_LONGEST = 12  # views: a contour longer than this crosses the view as two straight lines


@dataclass(frozen=True)
class Surface:
    objective: Quadratic
    pair: tuple[int, int]  # positions in the objective's θ: across, then up

    @property
    def minimum(self) -> Array:
        return self.project(self.objective.minimum)

    def project(self, theta: Array) -> Array:
        return theta[..., list(self.pair)]

    def placed(self, point: Array, theta: Array) -> Array:
        """`theta` with the pair moved to `point`."""
        moved = theta.copy()
        moved[list(self.pair)] = point
        return moved

    def excess(self, points: Array) -> Array:
        """How far the MSE is above its minimum, at points of shape (…, 2)."""
        return np.sum(
            ((points - self.minimum) @ self.project(self.objective.reduced_terms).T) ** 2, axis=-1
        )

    def mse(self, points: Array) -> Array:
        return self.objective.fit.mse_with(self.excess(points))

    def contours(self, low: Array, high: Array) -> tuple[list[float], Array]:
        """Round MSEs, highest first, and their exact ellipses. No grid can draw a needle."""
        span, least = high - low, self.objective.fit.min_mse
        _, steepness, directions = np.linalg.svd(self.project(self.objective.reduced_terms) * span)
        corners = np.array([low, high, [low[0], high[1]], [high[0], low[1]]])
        excesses = (self.excess(corners).max() * _HEIGHTS**2).tolist()
        levels = [round_to_about(least + excess, excess / 3) for excess in excesses]
        heights = np.sqrt(np.maximum(np.subtract(levels, least), 0))
        radii = heights[:, None] / np.maximum(steepness, heights[:, None] / _LONGEST + 1e-300)
        return levels, self.minimum + (_CIRCLE * radii[:, None]) @ directions * span


def profile(objective: Quadratic, theta: Array, position: int, values: Array) -> Array:
    """The loss as one coefficient takes `values` and the others stay as in `theta`."""
    varied = np.tile(theta, (len(values), 1))
    varied[:, position] = values
    return objective.value(varied)


def lowest_along(objective: Quadratic, theta: Array, position: int) -> float:
    """Where that profile is lowest."""
    curvature = 2 * objective.times_mse * objective.term_sizes[position] ** 2
    return float(theta[position] - objective.gradient(theta)[position] / (curvature or np.inf))
