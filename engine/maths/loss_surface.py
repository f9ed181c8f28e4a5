"""The measure over two chosen coefficients, with any others held at their best values."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from engine.maths.dataset import Array
from engine.maths.landscape import Landscape
from engine.maths.swarm import SKETCHED
from engine.rounding import round_to_about

_HEIGHTS = np.array([0.82, 0.62, 0.44, 0.29, 0.17, 0.085, 0.035])  # of the way to the far corner
_TURN = np.linspace(0, 2 * np.pi, 361)
_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])
_LONGEST = 12  # views: a contour longer than this crosses the view as two straight lines
_AT_ONCE = 30_000  # numbers, which then stay in the processor's cache
_CELLS, _MOST_WORK = (36, 110), 3_000_000  # a side, fewest and most; cells times points


class Contours(NamedTuple):
    levels: list[float]  # highest first
    rings: list[list[Array]]  # for each, the edges of where the measure is lower


def sketched_measure(objective: Landscape, thetas: Array) -> Array:
    """For a picture: from a sample of many points, and to six digits where that is quicker."""
    if objective.is_quick:
        return objective.measure(thetas)
    near = objective.sketch(SKETCHED)
    ((terms, y),), flat = near.pieces, thetas.reshape(-1, thetas.shape[-1])
    is_mild = np.abs(flat).max(axis=0) @ np.abs(terms).max(axis=0) < 1e3 * objective.scale < 1e15
    kind: Any = (
        np.float32 if is_mild and np.abs(y).max() < 1e3 * objective.fit.y_scale else np.float64
    )
    terms, y, flat = (np.asarray(each, dtype=kind) for each in (terms.T, y, flat))
    parts = np.array_split(flat, len(flat) * len(y) // _AT_ONCE + 1)
    found = [near.loss.each(near.model, part @ terms, y).mean(axis=1) for part in parts]
    return np.concatenate(found).astype(float).reshape(thetas.shape[:-1])


def sketched_value(objective: Landscape, thetas: Array) -> Array:
    return objective.times() * (sketched_measure(objective, thetas) + objective.cost(thetas))


@dataclass(frozen=True)
class Surface:
    objective: Landscape
    pair: tuple[int, int]  # positions in the objective's θ: across, then up

    @property
    def minimum(self) -> Array:
        return self.project(self.objective.minimum)

    @property
    def is_sketched(self) -> bool:
        return self.objective.sketch(SKETCHED) is not self.objective

    def project(self, theta: Array) -> Array:
        return theta[..., list(self.pair)]

    def placed(self, points: Array, theta: Array) -> Array:
        """`theta` with the pair moved to each of `points`, of shape (…, 2)."""
        moved = np.tile(theta, (*points.shape[:-1], 1))
        moved[..., list(self.pair)] = points
        return moved

    def excess(self, points: Array) -> Array:
        """How far least squares' MSE is above its minimum."""
        moves = points - self.minimum
        return np.sum((moves @ self.project(self.objective.reduced_terms).T) ** 2, axis=-1)

    def measure(self, points: Array) -> Array:
        if self.objective.is_least_squares:
            return self.objective.fit.mse_with(self.excess(points))
        return sketched_measure(self.objective, self.placed(points, self.objective.minimum))

    def fence(self, low: Array, high: Array) -> Array:
        """Around the weights that the penalty charges no more than the best fit's."""
        objective, best = self.objective, self.minimum
        if not objective.penalty.strength:
            return np.empty((0, 2))
        if min(self.pair) >= objective.weights.start:
            return objective.penalty.outline(best)
        is_free = np.array(self.pair) < objective.weights.start  # b, so the fence is a strip
        corner = np.where(is_free, 2 * np.maximum(np.abs(low), np.abs(high)), best)
        return corner * np.array([[1, 1], [1, -1], [-1, -1], [-1, 1], [1, 1]])

    def contours(self, low: Array, high: Array, *, in_haste: bool = False) -> Contours:
        if self.objective.is_least_squares:
            return self._ellipses(low, high)
        return self._traced(low, high, in_haste)

    def _ellipses(self, low: Array, high: Array) -> Contours:
        """Exact, since no grid can draw a needle."""
        span, least = high - low, self.objective.fit.min_mse
        _, steepness, directions = np.linalg.svd(self.project(self.objective.reduced_terms) * span)
        corners = np.array([low, high, [low[0], high[1]], [high[0], low[1]]])
        levels = _round_levels(least, self.excess(corners).max() * _HEIGHTS**2)
        heights = np.sqrt(np.maximum(np.subtract(levels, least), 0))
        radii = heights[:, None] / np.maximum(steepness, heights[:, None] / _LONGEST + 1e-300)
        rings = self.minimum + (_CIRCLE * radii[:, None]) @ directions * span
        return Contours(levels, [[ring] for ring in rings])

    def _traced(self, low: Array, high: Array, in_haste: bool) -> Contours:
        from contourpy import contour_generator

        objective = self.objective
        points = 60 if objective.is_quick else min(objective.data.n, SKETCHED)
        cells = int(np.clip(np.sqrt(_MOST_WORK / points / (3 if in_haste else 0.5)), *_CELLS))
        # A cell beyond each edge, so that the contours close out of sight.
        sides = [np.linspace(a, b, cells) for a, b in zip(*(low, high), strict=True)]
        across, up = (side + (side - side.mean()) * 3 / cells for side in sides)
        with np.errstate(all="ignore"):
            heights = self.measure(np.stack(np.meshgrid(across, up), axis=-1))
        heights = np.nan_to_num(heights, nan=1e300).clip(max=1e300)
        least, most = float(heights.min()), float(heights.max())
        if objective.model.is_convex:
            levels = _round_levels(least, (most - least) * _HEIGHTS**objective.loss.growth)
        else:  # most of the map is a rolling plain, and its shallow valleys are the point
            marks = np.quantile(heights, [0.9, 0.72, 0.54, 0.38, 0.24, 0.13, 0.06, 0.02, 0.004])
            levels = [round_to_about(each, (most - least) / 25) for each in marks.tolist()]
        if objective.penalty.strength:  # the contour that the fence touches
            touched = float(self.measure(self.minimum))
            levels[int(np.abs(np.subtract(levels, touched)).argmin())] = touched
        levels = sorted(set(levels), reverse=True)
        tracer = contour_generator(across, up, heights, fill_type="ChunkCombinedOffset")
        rings = []
        for level in levels:
            (edge,), (starts,) = tracer.filled(min(least, level) - abs(level) - 1, level)  # type: ignore[misc]
            rings.append([] if edge is None else np.split(edge, starts[1:-1]))  # type: ignore[index]
        return Contours(levels, rings)


def _round_levels(least: float, excesses: Array) -> list[float]:
    return [round_to_about(least + excess, excess / 3) for excess in excesses.tolist()]


def profile(objective: Landscape, theta: Array, position: int, values: Array) -> Array:
    """The loss as one coefficient takes `values` and the others stay as in `theta`."""
    varied = np.tile(theta, (len(values), 1))
    varied[:, position] = values
    return sketched_value(objective, varied)


def lowest_along(objective: Landscape, theta: Array, position: int) -> float:
    """Where that profile is lowest, in the objective's bowl."""
    bowl = objective.bowl
    curvature = 2 * bowl.times_height * bowl.term_sizes[position] ** 2
    return float(theta[position] - bowl.gradient(theta)[position] / (curvature or np.inf))
