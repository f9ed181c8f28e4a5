"""The loss over two chosen coefficients, with any others held at their OLS values."""

from dataclasses import dataclass

import numpy as np

from engine.maths.dataset import Array
from engine.maths.landscape import Landscape

_TURN = np.linspace(0, 2 * np.pi, 97)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_LONGEST = 12  # views: a contour longer than this crosses the view as two straight lines


@dataclass(frozen=True)
class Surface:
    landscape: Landscape
    pair: tuple[int, int]  # positions in the landscape's coefs: across, then up

    @property
    def minimum(self) -> Array:
        return self.project(self.landscape.minimum)

    def project(self, coefs: Array) -> Array:
        return coefs[..., list(self.pair)]

    def placed(self, point: Array, coefs: Array) -> Array:
        """`coefs` with the pair moved to `point`."""
        moved = coefs.copy()
        moved[list(self.pair)] = point
        return moved

    def excess(self, points: Array) -> Array:
        """How far the MSE is above its minimum, at points of shape (…, 2)."""
        return np.sum(((points - self.minimum) @ self.project(self.landscape.root).T) ** 2, axis=-1)

    def mse(self, points: Array) -> Array:
        return self.landscape.fit.mse_above_floor(self.excess(points))

    def contours(self, low: Array, high: Array, count: int) -> Array:
        """Exact ellipses, outermost first, shape (count, points, 2). No grid can draw a needle."""
        span = high - low
        _, steepness, directions = np.linalg.svd(self.project(self.landscape.root) * span)
        corners = np.array([low, high, [low[0], high[1]], [high[0], low[1]]])
        heights = np.sqrt(self.excess(corners).max()) * np.geomspace(0.8, 0.012, count)
        radii = heights[:, None] / np.maximum(steepness, heights[:, None] / _LONGEST + 1e-300)
        return self.minimum + (_CIRCLE * radii[:, None]) @ directions * span


def profile(landscape: Landscape, coefs: Array, position: int, values: Array) -> Array:
    """The loss as one coefficient takes `values` and the others stay as in `coefs`."""
    varied = np.tile(coefs, (len(values), 1))
    varied[:, position] = values
    return landscape.loss_at(varied)


def lowest_along(landscape: Landscape, coefs: Array, position: int) -> float:
    """Where that profile is lowest."""
    curvature = landscape.weight * np.sum(landscape.root[:, position] ** 2)
    return float(coefs[position] - landscape.gradient(coefs)[position] / (curvature or np.inf))
