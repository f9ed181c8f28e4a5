"""The playhead. It is told how much time has passed, and never looks at a clock."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from engine.maths.dataset import Array

_SLOW_STEPS, _SLOW_SPEED = 10, 2.5  # Auto shows the first steps one at a time
_REST_SECONDS = 16
_TIMELINE_KNEE = 3  # steps: the timeline is even below this and logarithmic above


@dataclass(frozen=True)
class Playback:
    position: float = 0.0  # in steps; it may lie past the end of a run that has since shortened
    playing: bool = False

    def step(self, last: int) -> int:
        return min(int(self.position), last)

    def advanced(self, seconds: float, last: int, speed: float | None) -> "Playback":
        if not self.playing:
            return self
        if speed is None:
            growth = math.log(max(last / _SLOW_STEPS, 1)) / _REST_SECONDS
            quick = self.position >= _SLOW_STEPS
            speed = max(_SLOW_SPEED, growth * self.position) if quick else _SLOW_SPEED
        if self.position >= last:
            return replace(self, playing=False)
        position = min(self.position + seconds * speed, last)
        return Playback(position, playing=position < last)


def timeline_share(step: ArrayLike, last: int) -> Array:
    """Where a step lies on the timeline, from 0 to 1. Early steps get the most room."""
    return np.log1p(np.divide(step, _TIMELINE_KNEE)) / math.log1p(max(last, 1) / _TIMELINE_KNEE)


def timeline_step(share: float, last: int) -> int:
    share = min(max(share, 0), 1)
    return min(round(_TIMELINE_KNEE * math.expm1(share * math.log1p(last / _TIMELINE_KNEE))), last)
