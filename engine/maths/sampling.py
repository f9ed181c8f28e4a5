"""A few points to stand for many in a picture. No number is ever computed from these."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.maths.dataset import Array, Dataset, Indices
from engine.maths.least_squares import Fit


def evenly(n: int, most: int) -> Indices:
    return np.arange(n) if n <= most else np.linspace(0, n - 1, most).astype(np.intp)


def spread_evenly(data: Dataset, most: int) -> Array:
    return data.take(evenly(data.n, most))


@lru_cache(maxsize=2)
def with_outliers(data: Dataset, fit: Fit | None, most: int) -> Indices:
    """An even sample, with the rows that `fit` misses by most and each column's extremes."""
    if data.n <= most or fit is None:
        return evenly(data.n, most)
    misses = np.concatenate([np.abs(fit.line.errors(block.rows)) for block in data.blocks])
    worst = np.argpartition(misses, -(most // 10))[-(most // 10) :]
    extremes = [data.rows.argmin(axis=0), data.rows.argmax(axis=0)]
    return np.unique(np.concatenate([evenly(data.n, most * 9 // 10), worst, *extremes]))


def from_each(codes: NDArray[np.integer], most: int) -> Indices:
    """As many from each group, so that a small one still shows."""
    present = np.flatnonzero(np.bincount(codes - codes.min())) + codes.min()
    groups = (np.flatnonzero(codes == code) for code in present.tolist())
    return np.concatenate([some[evenly(len(some), most // len(present))] for some in groups])
