"""How far each step goes, and which points it learns from."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.maths.dataset import Array, Indices


@dataclass(frozen=True)
class Schedule:
    rate: float | Array  # a column of rates descends at all of them side by side
    n: int = 1
    batch_size: int = 1
    seed: int = 1

    @property
    def steps_per_epoch(self) -> int:
        return -(-self.n // self.batch_size)

    def rows(self, step: int) -> Indices | None:
        """None for all of them. Each epoch takes the points in a new order."""
        if self.batch_size >= self.n:
            return None
        epoch, place = divmod(step, self.steps_per_epoch)
        first = place * self.batch_size
        return _shuffled(self.n, self.seed, epoch)[first : first + self.batch_size]


@lru_cache(maxsize=3)  # the playhead's epoch, the one being computed, and the next
def _shuffled(n: int, seed: int, epoch: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(n)
