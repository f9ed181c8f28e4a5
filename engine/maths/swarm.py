"""Many starts that descend side by side, to show where each one rolls."""

import threading
from functools import partial

import numpy as np
from numpy.typing import NDArray

from engine.maths.dataset import Array, Indices
from engine.maths.descent import State, descend
from engine.maths.runs import Run, Status
from engine.maths.starts import random_start
from engine.maths.trajectory import Trajectory

SKETCHED = 1000  # points: the most that a picture of many θ is worked from
_AS_LOW = 0.01  # of y's spread, or its square: a start this near the best measure is in its valley


class Swarm:
    """With the settings of `run`, on the same sample of the points as the loss map."""

    def __init__(self, run: Run, count: int) -> None:
        self.run, self._objective = run, run.objective.sketch(SKETCHED)
        random = np.random.default_rng([run.descent.seed, count])
        self.starts = np.array([random_start(run.objective, random) for _ in range(count)])
        memory = (np.zeros_like(self.starts),) * len(run.optimizer.remembers)
        schedule = run.schedule.on(self._objective.data.n)
        self.steps, self.steps_per_epoch = run.planned_steps, run.steps_per_epoch
        steps_from = partial(descend, self._objective, run.optimizer, schedule)
        self._trajectory = Trajectory(steps_from, State(0, self.starts, memory), self.steps)
        self._stretch = max(100_000 // (count * schedule.batch_size + 1000), 1)
        self.computed, self._turn = 0, threading.Lock()

    @property
    def status(self) -> Status:
        return "running" if self.computed < self.steps else "finished"

    def advance(self) -> None:
        with self._turn:
            if count := min(self._stretch, self.steps - self.computed):
                self._trajectory.extend(count)
                self.computed += count

    def thetas_at(self, steps: Indices) -> Array:
        """(steps, starts, θ)."""
        return np.nan_to_num(self._trajectory.theta_at(steps))

    def in_lowest_valley(self, step: int) -> NDArray[np.bool]:
        landscape = self.run.objective
        thetas = np.vstack([self.thetas_at(np.array([step]))[0], landscape.minimum])
        with np.errstate(all="ignore"):
            *measures, best = self._objective.measure(thetas)
        return np.array(measures) <= best + _AS_LOW * landscape.large_measure
