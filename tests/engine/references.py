"""Slow, plain ways to the engine's answers, sharing no code with it; and data to try them on."""

import math
from fractions import Fraction

import numpy as np
from hypothesis import strategies as st

from engine.maths.dataset import Column, Dataset
from engine.maths.settings import Descent
from engine.state.analysis import analyse
from engine.state.experiment import Experiment, Model
from engine.state.scene import Scene

LOSSES = ("mse", "half-mse", "half-sse")
seeds = st.integers(0, 10**6)


def dataset(rows):
    rows = np.asarray(rows, dtype=float)
    return Dataset.of(rows, [*(Column(f"x{j}") for j in range(1, rows.shape[1])), Column("y")])


def cloud(seed, n=12, d=1, offset=0.0):
    """Noisy points around a random plane."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(0, 10, (n, d))
    y = x @ rng.uniform(-2, 2, d) + rng.uniform(-8, 8) + rng.normal(0, 1, n)
    return np.column_stack([x + offset, y])


def descending(rows, *, degree=1, intercept=True, **settings):
    model = Model(degree=degree, intercept=intercept)
    return Experiment.of(dataset(rows), method="gd", model=model, descent=Descent(**settings))


def scene_of(experiment, step=None):
    """At the end of its run, unless told otherwise."""
    found = analyse(experiment)
    return Scene(found, step=found.last_step if step is None else step)


def powers(x, degree=1, intercept=True):
    """The columns 1, x₁, x₂, … or 1, x, x², …"""
    return np.column_stack(
        [*[np.ones(len(x), dtype=int)] * intercept, *(x**k for k in range(1, degree + 1))]
    )


def exact_fit(rows, degree=1, intercept=True):
    """b, W and the MSE, from the normal equations in fractions."""
    rows = np.array([[Fraction(value) for value in row] for row in np.asarray(rows, dtype=float)])
    terms, y = powers(rows[:, :-1], degree, intercept) * Fraction(1), rows[:, -1]
    system = np.column_stack([terms.T @ terms, terms.T @ y])
    for k in range(len(system)):
        system[k] = system[k] / system[k, k]
        for other in set(range(len(system))) - {k}:
            system[other] = system[other] - system[other, k] * system[k]
    coefs = [0.0] * (not intercept) + [float(value) for value in system[:, -1]]
    return coefs[0], coefs[1:], float(sum((terms @ system[:, -1] - y) ** 2) / len(y))


def descent_terms(rows, *, degree=1, intercept=True, standardize=False):
    x = rows[:, :-1]
    if standardize:
        x = (x - x.mean(axis=0) * intercept) / x.std(axis=0)
    return powers(x, degree, intercept)


def derivatives(terms, y, coefs, loss):
    total = terms.T @ (terms @ coefs - y)
    return {"mse": 2 * total / len(y), "half-mse": total / len(y), "half-sse": total}[loss]


def plain_loop(terms, y, start, descent, rate, epochs):
    """The coefficients after every step, and whether the threshold stopped it."""
    size = {"stochastic": 1, "mini-batch": descent.batch_size}.get(descent.optimizer, len(y))
    path, velocity, mean, square = [np.array(start, dtype=float)], 0, 0, 0
    for epoch in range(epochs):
        order = np.random.default_rng([descent.seed, epoch]).permutation(len(y))
        for first in range(0, len(y), size):
            coefs, batch = path[-1], order[first : first + size]
            if descent.tol and abs(derivatives(terms, y, coefs, descent.loss)).max() < descent.tol:
                return np.array(path), True
            move = derivatives(terms[batch], y[batch], coefs, descent.loss)
            if descent.optimizer == "momentum":
                move = velocity = descent.momentum * velocity + move
            if descent.optimizer == "adam":
                mean, square = 0.9 * mean + 0.1 * move, 0.999 * square + 0.001 * move**2
                spread = np.sqrt(square / (1 - 0.999 ** len(path)))
                move = mean / (1 - 0.9 ** len(path)) / (spread + 1e-8)
            if descent.optimizer == "rmsprop":
                square = 0.9 * square + 0.1 * move**2
                move = move / (np.sqrt(square) + 1e-8)
            path.append(coefs - rate * move)
    return np.array(path), False


def mse_along(path, terms, y):
    return ((path @ terms.T - y) ** 2).mean(axis=1)


def has_landed(rows, score, slack=1.0):
    """Within a thousandth of y's spread of OLS, and within 1% of its MSE."""
    terms, y = powers(rows[:, :-1]), rows[:, -1]
    least = np.mean((terms @ np.linalg.lstsq(terms, y)[0] - y) ** 2)
    gap = distance_from_ols(rows, score) * y.std()
    return gap <= slack * min(1e-3 * y.std(), 0.1 * math.sqrt(least))


def distance_from_ols(rows, score):
    """Root mean square, as a share of y's standard deviation."""
    terms, y = powers(rows[:, :-1]), rows[:, -1]
    gap = terms @ ([score.intercept, *score.weights] - np.linalg.lstsq(terms, y)[0])
    return math.sqrt(np.mean(gap**2)) / y.std()
