"""Keeping some points back, to test a fit on what it has not seen."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.limits import MAX_DEGREE
from engine.maths.dataset import Array, Dataset, Indices
from engine.maths.least_squares import solve
from engine.maths.reduction import reduce
from engine.progress import Progress, unwatched

# Data is often made from the same small seed, and would then have its lowest x all held out.
LOTS_STREAM = 7919


@dataclass(frozen=True, eq=False)
class Split:
    train: Dataset
    test: Dataset
    train_indices: Indices
    test_indices: Indices


@lru_cache(maxsize=2)
def split(data: Dataset, share: float, seed: int) -> Split | None:
    """Holds out the rows that draw the lowest lots, so that a new point moves few of the others.

    At least two rows stay for training; None if that leaves none to test on.
    """
    count = min(max(round(share * data.n), 1), data.n - 2)
    if not share or count < 1:
        return None
    held = np.zeros(data.n, dtype=bool)
    lots = np.random.default_rng([LOTS_STREAM, seed]).random(data.n)
    held[np.argpartition(lots, count)[:count]] = True
    train, test = np.flatnonzero(~held), np.flatnonzero(held)
    return Split(data.without(test), data.without(train), train, test)


def errors_by_degree(parts: Split, *, intercept: bool, progress: Progress = unwatched) -> Array:
    """Training and test MSE of the least-squares curve of each degree from 1, shape (10, 2)."""
    train, test = (reduce(data, MAX_DEGREE, progress) for data in (parts.train, parts.test))
    fits = {k: solve(train.up_to(k), intercept=intercept) for k in range(1, MAX_DEGREE + 1)}
    return np.array([[fit.mse(fit.line), test.up_to(k).mse(fit.line)] for k, fit in fits.items()])
