"""How far each step goes, and which points it learns from."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from engine.maths.dataset import Array, Indices


@dataclass(frozen=True)
class Schedule:
    rate: float | Array  # a column of rates descends at all of them side by side
    n: int = 1
    batch_size: int = 1
    seed: int = 1
    decay: float = 0.0

    @property
    def steps_per_epoch(self) -> int:
        return -(-self.n // self.batch_size)

    def rate_at(self, step: int) -> float | Array:
        if not self.decay:
            return self.rate
        return self.rate / (1 + self.decay * (step // self.steps_per_epoch))

    def steps_worth(self, steps: float) -> float:
        """How many steps go as far as so many at the full rate."""
        if not self.decay:
            return steps
        per_step = self.decay / self.steps_per_epoch
        return math.expm1(min(per_step * steps, 700)) / per_step

    def on(self, n: int) -> Schedule:
        """The same steps, on a sample of the points."""
        size = n if self.batch_size >= self.n else min(self.batch_size, n)
        moved = replace(self, n=n, batch_size=size)
        return replace(moved, decay=self.decay * moved.steps_per_epoch / self.steps_per_epoch)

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
