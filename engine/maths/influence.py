"""How much each point decides the least-squares line."""

import math
from functools import lru_cache

import numpy as np

from engine.maths.dataset import Array, Indices
from engine.maths.inference import Inference
from engine.maths.least_squares import Fit, least_squares
from engine.maths.line import Line
from engine.messages import Refusal

_LEAST_SLACK = 1e-6  # of 1 − leverage, below which its rounding would show


@lru_cache(maxsize=2)
def line_without(fit: Fit, point: int) -> Line | None:
    """None if the other points do not settle one."""
    degree, intercept = fit.line.basis.degree, fit.has_intercept
    try:
        others = least_squares(fit.data.without([point]), degree=degree, intercept=intercept)
    except Refusal:
        return None
    return None if others.tied_terms else others.line


def _distances(inference: Inference, rows: Array, first: int) -> Array:
    """Of consecutive points. Infinite for one without which there is no line."""
    fit, q = inference.fit, inference.orthonormal(rows[:, :-1])
    leverage, size = np.einsum("ij,ij->i", q, q), q.shape[1]
    scaled = (rows[:, -1] - fit.line.basis.terms(rows[:, :-1]) @ fit.line.coefs) / (
        inference.residual_sd * np.maximum(1 - leverage, _LEAST_SLACK)
    )
    distances = scaled**2 * leverage / size
    for at in np.flatnonzero(leverage > 1 - _LEAST_SLACK).tolist():
        line = line_without(fit, first + at)
        shift = fit.data.n * fit.excess(line) if line else math.inf
        distances[at] = shift / (size * inference.residual_sd**2)
    return distances


def cooks_distance(inference: Inference, point: int) -> float:
    """Σ(ŷ − ŷ without the point)² / (terms × s²)."""
    with np.errstate(all="ignore"):
        return float(_distances(inference, inference.fit.data.take([point]), point)[0])


@lru_cache(maxsize=2)
def most_influential(inference: Inference, most: int) -> tuple[Indices, Array]:
    """Points and their Cook's distances, the largest first."""
    points, distances, first = np.empty(0, np.intp), np.empty(0), 0
    for block in inference.fit.data.blocks:
        with np.errstate(all="ignore"):
            new = _distances(inference, block.rows, first)
        rivals = np.flatnonzero(new > (distances[-1] if len(points) == most else -1))
        points, distances = np.append(points, first + rivals), np.append(distances, new[rivals])
        order = np.argsort(-distances)[:most]
        points, distances, first = points[order], distances[order], first + len(new)
    return points, distances
