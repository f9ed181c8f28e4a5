"""The bottom of a valley by Newton's method: jump to the bottom of the bowl that fits here."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from engine.maths.dataset import Array
from engine.maths.objective import Objective
from engine.progress import Progress

_MOST_JUMPS, _MOST_HALVINGS = 80, 40
_DAMPING = 1e-13  # so that columns which repeat each other still give a full triangle


class Expansion(NamedTuple):
    """Near a θ, the measure is `measure` + `gradient`·move + |`rows`·move|²."""

    measure: float
    gradient: Array
    rows: Array  # an upper triangle


def expand(objective: Objective, theta: Array, progress: Progress) -> Expansion:
    model, loss, n = objective.model, objective.loss, objective.data.n
    measure, gradient, hessian = 0.0, np.zeros(len(theta)), np.zeros((len(theta),) * 2)
    for terms, y in objective.pieces:
        progress(0)
        z = terms @ theta
        measure += loss.each(model, z, y).sum()
        gradient += loss.slopes(model, z, y) @ terms
        hessian += (terms.T * loss.curvatures(model, z, y)) @ terms
    sizes = np.sqrt(hessian.diagonal().clip(min=1e-200))
    even = hessian / sizes / sizes[:, None]
    np.fill_diagonal(even, 1 + _DAMPING * len(theta))
    return Expansion(measure / n, gradient / n, np.linalg.cholesky(even).T * sizes / np.sqrt(2 * n))


def bottom_of(objective: Objective, rows: Array, targets: Array, near: Array) -> Array:
    """The θ with the least |rows·θ − targets|² plus the penalty. `rows` is an upper triangle."""
    theta, at = np.zeros(len(near)), objective.weights
    theta[at] = objective.penalty.solve(rows[at, at], targets[at], near[at])
    if objective.model.has_intercept:  # b is in the first row alone, and is free to meet it
        theta[0] = (targets[0] - rows[0] @ theta) / rows[0, 0]
    return theta


def newton(objective: Objective, theta: Array, enough: float, progress: Progress) -> Array | None:
    """Stops when a jump would gain less than `enough`. None if the valley falls away for ever."""
    data, here = objective.data, expand(objective, theta, progress)
    reach = np.abs(objective.model.terms(np.array([data.low, data.high])[:, :-1])).max(axis=0)
    may_be_endless = objective.model.classifies and not objective.penalty.strength
    for _ in range(_MOST_JUMPS):
        targets = here.rows @ theta - np.linalg.solve(here.rows.T, here.gradient / 2)
        move = bottom_of(objective, here.rows, targets, theta) - theta
        gain = float(np.sum((here.rows @ move) ** 2))
        if may_be_endless and gain < 1e-11 and np.abs(move) @ reach > 0.5:
            return None  # z still strides on, for nothing
        if not gain > enough:
            return theta + np.nan_to_num(move)
        height = here.measure + objective.cost(theta)
        for _ in range(_MOST_HALVINGS):
            there = expand(objective, theta + move, progress)
            if there.measure + objective.cost(theta + move) < height:
                break
            move /= 2
        else:
            break
        theta, here = theta + move, there
    return theta


def lowest(objective: Objective, theta: Array, scale: float, progress: Progress) -> Array | None:
    """Downhill from `theta`. `scale` is a size of the measure that is plainly large."""
    if not objective.loss.has_corners:
        return newton(objective, theta, 1e-14 * scale, progress)
    for width in scale * 0.2 ** np.arange(1, 13):
        rounded = replace(objective, loss=objective.loss.softened(width))
        found = newton(rounded, theta, 1e-3 * width * min(1, 300 * width / scale), progress)
        theta = theta if found is None else found
    return theta
