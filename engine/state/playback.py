"""The playhead. It is told how much time has passed, and never looks at a clock."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from engine.maths.dataset import Array
from engine.state.analysis import Analysis
from engine.state.notice import Notice

_SLOW_STEPS, _SLOW_SPEED = 10, 2.5  # Auto shows the first steps one at a time
_FIRST_DRAWS, _DRAWING_SPEED = 5, 1.0  # and a draw's points take longer to see than a hop
_REST_SECONDS = 16
_GLIDING_SPEED = 12  # steps a second: any faster, and the steps themselves look like motion
_TIMELINE_KNEE = 3  # steps: the timeline is even below this and logarithmic above


class Playhead:
    """It keeps no copy of the run's length. `is_current` is false while the analysis lags.

    `admit` may refuse to let the learner move it.
    """

    def __init__(
        self,
        analysis: Callable[[], Analysis],
        is_current: Callable[[], bool],
        notice: Notice,
        admit: Callable[[], None] = lambda: None,
    ) -> None:
        self._analysis, self._is_current, self._notice = analysis, is_current, notice
        self._admit = admit
        self.position = 0.0  # in steps; it may lie past the end of a run that has since shortened
        self.playing = self.looks_ahead = False
        self._speed = 0.0
        self._pace = 0  # steps to an epoch in the run that `position` counts in, if known
        self._waiting = 0.0  # the position on the other timeline: of descent, or of draws

    @property
    def step(self) -> int:
        """It trails `position` for as long as the run is not computed that far."""
        return min(int(self.position), self._analysis().computed_step)

    @property
    def glide(self) -> float:
        """The share of the way to the next step, eased so that each hop starts and lands."""
        if not self.playing or self._speed > _GLIDING_SPEED or self.step < int(self.position):
            return 0.0
        share = self.position % 1
        return share * share * (3 - 2 * share)

    def look_ahead(self, wanted: bool) -> None:
        self.looks_ahead = wanted

    def seek(self, step: int) -> None:
        self._admit()
        last = self._analysis().last_step if self._is_current() else step
        self.position, self.playing = max(min(step, last), 0), False
        self._notice.clear()

    def play(self) -> None:
        """From the start again if the run is over."""
        over = self._is_current() and self.step >= self._analysis().last_step
        self.seek(0 if over else self.step)
        self.playing = True

    def pause(self) -> None:
        self.seek(self.step)

    def put(self, step: int, *, playing: bool = False) -> None:
        """At a step of the present experiment's run, which may not be computed yet."""
        self.position, self.playing, self._waiting = step, playing, 0.0
        self._pace = self._analysis().steps_per_epoch if self._is_current() else 0

    def change_timeline(self) -> None:
        """Between descent and draws, each of which keeps its own place."""
        self.position, self._waiting, self.playing = self._waiting, self.position, False

    def follow(self) -> None:
        """Stays at its epoch when the analysis has changed."""
        analysis = self._analysis()
        if analysis.runs:
            pace = analysis.steps_per_epoch
            if self._pace not in (0, pace):
                self.position = self.position * pace / self._pace
            self._pace = pace
        elif self._is_current() and not analysis.draws:
            self.playing = False

    def tick(self, seconds: float, speed: float | None = None) -> None:
        """`speed` is in steps a second, or None for Auto."""
        if not (self.playing and self._is_current()):
            return
        last = self._analysis().last_step
        if speed is None:
            growth = math.log(max(last / _SLOW_STEPS, 1)) / _REST_SECONDS
            quick = self.position >= _SLOW_STEPS
            speed = max(_SLOW_SPEED, growth * self.position) if quick else _SLOW_SPEED
            if self._analysis().draws and self.position < _FIRST_DRAWS:
                speed = _DRAWING_SPEED
        self._speed = speed
        if self.position < (computed := self._analysis().computed_step):
            self.position = min(self.position + seconds * speed, computed)
        self.playing = self.position < last
        if not (self.playing or self._notice.is_refusal):
            self._notice.clear()  # how the run ended matters more than "Saved."


def timeline_share(step: ArrayLike, last: int) -> Array:
    """Where a step lies on the timeline, from 0 to 1. Early steps get the most room."""
    return np.log1p(np.divide(step, _TIMELINE_KNEE)) / math.log1p(max(last, 1) / _TIMELINE_KNEE)


def timeline_step(share: float, last: int) -> int:
    share = min(max(share, 0), 1)
    return min(round(_TIMELINE_KNEE * math.expm1(share * math.log1p(last / _TIMELINE_KNEE))), last)
