"""A whole descent run: every step's line, and why it stopped."""

import math
from abc import ABC, abstractmethod
from bisect import bisect_left
from functools import cached_property, lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from engine.limits import MAX_MAGNITUDE, MAX_STEPS
from engine.maths.dataset import Array, Indices
from engine.maths.descent import Descent, gradient, loss_weight, step
from engine.maths.landscape import landscape
from engine.maths.least_squares import Fit
from engine.maths.metrics import Score
from engine.maths.modes import AT_LIMIT, Modes, steps_to_shrink
from engine.maths.optimizers import Batch, optimizer_for
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.rounding import round_down, round_up

Status = Literal["converged", "finished", "diverged"]
BLOWN_UP = 1e12  # times the starting MSE
_LARGEST_MSE = 1e300
_FEWEST_AUTO_STEPS = 20
_CHUNK = 128


class Run(ABC):
    """Step 0 is the start and step `steps` the end. Any step can be read in constant time."""

    steps: int
    status: Status

    def __init__(self, optimizer: Batch) -> None:
        self.optimizer, self.landscape = optimizer, optimizer.landscape
        self.descent, self.steps_per_epoch = optimizer.descent, optimizer.steps_per_epoch
        self.auto_rate = round_down(optimizer.auto_rate(), 2)
        if not 0 < self.auto_rate <= MAX_MAGNITUDE / 10:  # no useful rate could be typed or saved
            raise Refusal("descent.overflow")
        first = Score.of(self.landscape.fit, self.landscape.line_of(optimizer.start))
        if not first.is_finite or first.mse > _LARGEST_MSE / BLOWN_UP:
            raise Refusal("fit.overflow")
        self.rate = self.descent.rate or self.auto_rate
        self.epochs = self.descent.epochs or self._auto_epochs()
        self.planned_steps = self.epochs * self.steps_per_epoch
        if self.planned_steps > MAX_STEPS:
            raise Refusal("descent.too_many_steps", steps=self.planned_steps, most=MAX_STEPS)

    def _auto_epochs(self) -> int:
        steps = min(max(self.optimizer.auto_steps(self.auto_rate), _FEWEST_AUTO_STEPS), MAX_STEPS)
        return int(round_up(math.ceil(steps / self.steps_per_epoch), 2))

    @abstractmethod
    def coefs_at(self, steps: Indices) -> Array: ...

    @abstractmethod
    def mse_at(self, steps: Indices) -> Array: ...

    @abstractmethod
    def gradient_at(self, at: int) -> Array:
        """The gradient that the step from `at` to `at + 1` uses."""

    def score_at(self, at: int) -> Score:
        steps = np.array([at])
        line = self.landscape.line_of(self.coefs_at(steps)[0])
        return Score(self.landscape.fit, line, float(self.mse_at(steps)[0]))

    def batch_at(self, at: int) -> Indices | None:
        """The fitted points that the step from `at` uses; None for all of them."""
        if self.steps_per_epoch == 1:
            return None
        epoch, place = divmod(at, self.steps_per_epoch)
        size = self.optimizer.batch_size
        order = _shuffle(self.landscape.fit.data.n, self.descent.seed, epoch)
        return order[place * size : (place + 1) * size]

    @property
    def is_unstable(self) -> bool:
        limit = self.optimizer.limit
        return limit is not None and self.rate > limit * (1 + AT_LIMIT)

    @cached_property
    def landmarks(self) -> Indices:
        """Steps enough to draw the path: all early ones, then ever sparser pairs, for zigzags."""
        if self.steps <= 300:
            return np.arange(self.steps + 1)
        sparse = np.geomspace(100, self.steps - 1, 100).astype(np.intp)
        return np.unique(np.concatenate([np.arange(100), sparse, sparse + 1, [self.steps]]))

    @cached_property
    def _highest_mse(self) -> float:
        start, usual = float(self.mse_at(np.array([0]))[0]), self.landscape.fit.y_scale**2
        if start and self.optimizer.may_diverge(self.rate):
            return BLOWN_UP * start
        return BLOWN_UP * max(start, usual)  # Adam leaves a near-perfect start, and comes back

    def _blown_up(self, mse: Array) -> NDArray[np.bool]:
        return ~(mse <= self._highest_mse)

    @property
    def _grows(self) -> bool:
        """Whether the error would grow without bound, given epochs enough."""
        return self.is_unstable and bool(self.landscape.gradient(self.optimizer.start).any())

    def _stop(self, steps: int, status: Status) -> None:
        self.status = "diverged" if status == "finished" and self._grows else status
        self.steps = steps
        while self.steps and not self.score_at(self.steps).is_finite:
            self.steps, self.status = self.steps - 1, "diverged"


class BatchRun(Run):
    """Plain batch descent, read off its Modes."""

    def __init__(self, optimizer: Batch) -> None:
        super().__init__(optimizer)
        self.modes = Modes(self.landscape, optimizer.start, self.rate)
        end = self.planned_steps + 1
        if self._grows:  # the MSE is convex in the step, so it passes the mark only once
            end = bisect_left(
                range(end), True, key=lambda k: self._blown_up(self.mse_at(np.array([k])))[0]
            )
        flat = self._first_flat(min(end, self.planned_steps))
        if flat is not None:
            self._stop(flat, "converged")
        else:
            self._stop(min(end, self.planned_steps), "finished")

    @property
    def _grows(self) -> bool:
        return self.modes.grows

    def _first_flat(self, before: int) -> int | None:
        tol, modes = self.descent.tol, self.modes
        if tol is None:
            return None
        first: int | None = 0
        if not self._grows:  # no partial can be under tol while the whole is this long
            slopes = modes.amplitudes * self.landscape.axes[1] * self.landscape.weight
            first = steps_to_shrink(slopes, modes.log_factors, tol * math.sqrt(len(slopes)))
        size = _CHUNK
        while first is not None and first < before:
            steps = np.arange(first, min(first + size, before))
            flat = np.abs(modes.gradients(steps)).max(axis=1) < tol
            if flat.any():
                return int(steps[flat.argmax()])
            first, size = first + size, min(2 * size, 16_384)
        return None

    def coefs_at(self, steps: Indices) -> Array:
        return self.modes.coefs(steps)

    def mse_at(self, steps: Indices) -> Array:
        return self.modes.mse(steps)

    def gradient_at(self, at: int) -> Array:
        return self.modes.gradients(np.array([at]))[0]


class SteppedRun(Run):
    """Any optimizer, one step after another."""

    def __init__(self, optimizer: Batch, progress: Progress) -> None:
        super().__init__(optimizer)
        self._path = np.empty((self.planned_steps + 1, len(optimizer.start)))
        self._path[0] = optimizer.start
        steer, path = optimizer.steering(), self._path
        for first in range(0, self.planned_steps, _CHUNK):
            progress(first / self.planned_steps)
            last = min(first + _CHUNK, self.planned_steps)
            for at in range(first, last):
                path[at + 1] = step(path[at], steer(self.gradient_at(at)), self.rate)
            if self._stops_within(first, last):
                return
        self._stop(self.planned_steps, "finished")

    def _stops_within(self, first: int, last: int) -> bool:
        stretch, where = self._path[first : last + 1], self.landscape
        blown = self._blown_up(where.mse(stretch))
        slopes = where.weight * where.gaps(stretch) @ where.root
        flat = np.abs(slopes).max(axis=1) < (self.descent.tol or 0)
        flat[-1] = False  # the threshold is tested before a step
        stops = np.flatnonzero(blown | flat)
        if len(stops):
            self._stop(first + int(stops[0]), "diverged" if blown[stops[0]] else "converged")
        return bool(len(stops))

    def coefs_at(self, steps: Indices) -> Array:
        return self._path[steps]

    def mse_at(self, steps: Indices) -> Array:
        return self.landscape.mse(self._path[steps])

    @cached_property
    def _terms(self) -> Array:
        return np.ascontiguousarray(self.landscape.terms(self.landscape.fit.data.x))

    def gradient_at(self, at: int) -> Array:
        batch = self.batch_at(at)
        if batch is None:
            return self.landscape.gradient(self._path[at])
        weight = loss_weight(self.descent.loss, len(batch))
        y = self.landscape.fit.data.y
        return gradient(self._terms[batch], y[batch], self._path[at], weight)


@lru_cache(maxsize=2)
def _shuffle(n: int, seed: int, epoch: int) -> Indices:
    return np.random.default_rng([seed, epoch]).permutation(n)


def descend(fit: Fit, descent: Descent, progress: Progress = unwatched) -> Run:
    """
    >>> from engine.maths.dataset import Dataset
    >>> from engine.maths.least_squares import least_squares
    >>> fit = least_squares(Dataset.of([[0, 3], [1, 3.5], [2, 5.5]]))
    >>> run = descend(fit, Descent(rate=0.01, epochs=5000, tol=0.001))
    >>> run.status, run.steps, round(run.score_at(1).intercept, 9)
    ('converged', 1165, 0.08)
    """
    with np.errstate(all="ignore"):  # a diverging run overflows on purpose
        where = landscape(fit, descent.loss, descent.standardize)
        optimizer = optimizer_for(where, descent)
        return BatchRun(optimizer) if type(optimizer) is Batch else SteppedRun(optimizer, progress)
