"""A few points to stand for many in a picture. No readout comes from these."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.maths.dataset import Array, Dataset, Indices
from engine.maths.line import Line


def evenly(n: int, most: int) -> Indices:
    return np.arange(n) if n <= most else np.linspace(0, n - 1, most).astype(np.intp)


def spread_evenly(data: Dataset, most: int) -> Array:
    return data.take(evenly(data.n, most))


@lru_cache(maxsize=4)
def sampled(data: Dataset, most: int) -> Dataset:
    """At random, since an even sample of a wave could catch it always at one phase."""
    chosen = np.random.default_rng(0).choice(data.n, min(most, data.n), replace=False)
    return Dataset.of(data.take(np.sort(chosen)), data.columns)


@lru_cache(maxsize=2)
def with_outliers(data: Dataset, line: Line | None, most: int) -> Indices:
    """An even sample, with the rows that `line` misses by most and each column's extremes."""
    if data.n <= most or line is None:
        return evenly(data.n, most)
    misses = np.concatenate([np.abs(line.errors(block.rows)) for block in data.blocks])
    worst = np.argpartition(misses, -(most // 10))[-(most // 10) :]
    extremes = [data.rows.argmin(axis=0), data.rows.argmax(axis=0)]
    return np.unique(np.concatenate([evenly(data.n, most * 9 // 10), worst, *extremes]))


def from_each(codes: NDArray[np.integer], most: int) -> Indices:
    """As many from each group, so that a small one still shows."""
    present = np.flatnonzero(np.bincount(codes - codes.min())) + codes.min()
    groups = (np.flatnonzero(codes == code) for code in present.tolist())
    return np.concatenate([some[evenly(len(some), most // len(present))] for some in groups])
