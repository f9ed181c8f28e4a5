"""The steps of one descent, kept as they are taken, in bounded memory."""

import math
from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.dataset import Array, Indices
from engine.maths.descent import State

_MOST_KEPT = 2_100_000  # numbers
_SPARSE = np.geomspace(128, MAX_STEPS, 150).astype(np.intp)
# Steps enough to draw any path: all the early ones, then ever sparser pairs, for zigzags.
LANDMARKS = np.sort(np.concatenate([np.arange(128), _SPARSE, _SPARSE + 1]))


class Trajectory:
    """Any step taken so far can be read, also while another thread takes more.

    A long one keeps only every few states and the landmarks, and takes the others again.
    """

    def __init__(self, steps_from: Callable[[State], Iterator[State]], start: State, most: int):
        self._steps_from, self._ahead, self.taken = steps_from, steps_from(start), 0
        first = np.array([start.theta, *start.memory])
        self._stride = math.ceil((most + 1) * first.size / _MOST_KEPT)
        self._kept = np.empty((most // self._stride + 1, *first.shape))
        self._kept[0] = first
        self._landmarks: dict[int, Array] = {}
        self._retaken: dict[int, State] = {}

    def extend(self, count: int) -> Array:
        """Takes `count` more steps, and returns θ after each."""
        with np.errstate(all="ignore"):  # a diverging run overflows on purpose
            states = np.array([(s.theta, *s.memory) for s in islice(self._ahead, count)])
        steps = self.taken + np.arange(1, count + 1)
        kept = steps % self._stride == 0
        self._kept[steps[kept] // self._stride] = states[kept]
        if self._stride > 1:
            for step in LANDMARKS[(steps[0] <= LANDMARKS) & (steps[-1] >= LANDMARKS)].tolist():
                self._landmarks[step] = states[step - steps[0], 0].copy()
        self.taken += count
        return states[:, 0]

    def state_at(self, step: int) -> State:
        if state := self._retaken.get(step):
            return state
        place, past = divmod(step, self._stride)
        theta, *memory = self._kept[place]
        state = State(step - past, theta, tuple(memory))
        if not past:
            return state
        with np.errstate(all="ignore"):
            stretch = {s.step: s for s in islice(self._steps_from(state), self._stride)}
        self._retaken = stretch
        return stretch[step]

    def theta_at(self, steps: Indices) -> Array:
        if self._stride == 1:
            return self._kept[steps, 0]
        marks = self._landmarks
        return np.array(
            [marks[k] if k in marks else self.state_at(k).theta for k in steps.tolist()]
        )
