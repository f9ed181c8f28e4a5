"""Slow work, off the main thread. Results come back on it, and stale ones are dropped."""

import gc
import sys
import threading
import time
from collections.abc import Callable
from typing import Any

from engine.messages import Message, Refusal
from engine.progress import Cancelled, Progress
from gui.clock import Clock

_POLL_SECONDS = 0.015
_ANNOUNCE_SECONDS = 0.4
_TURN_SECONDS, _YIELD_SECONDS, _LONGEST_PAUSE = 0.003, 0.0001, 0.1


class Job(threading.Thread):
    def __init__(
        self,
        work: Callable[[Progress], Any],
        title: Message | None,
        done: Callable[[Any], None],
        refused: Callable[[Refusal], None],
        given_up: Callable[[], None],
        window_rests: threading.Event,
    ) -> None:
        super().__init__(daemon=True)
        self._work, self.title = work, title
        self.done, self.refused, self.given_up = done, refused, given_up
        self.share, self.cancelled, self.began = 0.0, False, time.perf_counter()
        self._window_rests, self._gave_way = window_rests, self.began
        self.result: Any = None
        self.error: Exception | None = None

    @property
    def seconds(self) -> float:
        return time.perf_counter() - self.began

    def _progress(self, share: float) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share
        if time.perf_counter() - self._gave_way > _TURN_SECONDS:
            # A loop of small numpy calls wins the GIL back so fast that the window would starve.
            time.sleep(_YIELD_SECONDS)
            self._window_rests.wait(_LONGEST_PAUSE)
            self._gave_way = time.perf_counter()

    def run(self) -> None:
        try:
            self.result = self._work(self._progress)
        except Exception as error:  # raised again on the main thread
            self.error = error


class Worker:
    def __init__(
        self, clock: Clock, refused: Callable[[Refusal], None], on_change: Callable[[], None]
    ) -> None:
        self._clock, self._refused, self._on_change = clock, refused, on_change
        self.jobs: dict[str, Job] = {}
        self._collects = False
        self._shown: tuple[Job, int] | None = None

    def start[T](
        self,
        name: str,
        work: Callable[[Progress], T],
        done: Callable[[T], None] = lambda _: None,
        *,
        title: Message | None = None,
        refused: Callable[[Refusal], None] | None = None,
        given_up: Callable[[], None] = lambda: None,
    ) -> None:
        """Replaces any job of this name. One with a title shows progress and can be cancelled."""
        self.drop(name)
        # A collection on the job's thread would stall the window, and free Tk's objects there.
        self._collects |= gc.isenabled()
        gc.disable()
        self.jobs[name] = Job(
            work, title, done, refused or self._refused, given_up, self._clock.resting
        )
        self.jobs[name].start()
        self._clock.after(_POLL_SECONDS / 3, self._poll)

    def drop(self, name: str) -> None:
        if job := self.jobs.pop(name, None):
            job.cancelled = True

    @property
    def announced(self) -> Job | None:
        """The job that has taken long enough to be shown."""
        slow = (job for job in self.jobs.values() if job.title and job.seconds > _ANNOUNCE_SECONDS)
        return next(slow, None)

    def cancel_announced(self) -> None:
        if job := self.announced:
            self.drop(next(name for name, other in self.jobs.items() if other is job))
            job.given_up()
            self._on_change()

    def wait(self, name: str, seconds: float | None = None) -> None:
        """Blocks until jobs of this name are over, or `seconds` have passed."""
        deadline = None if seconds is None else time.perf_counter() + seconds
        while job := self.jobs.get(name):
            job.join(None if deadline is None else max(deadline - time.perf_counter(), 0))
            if job.is_alive():
                return
            self._deliver(name)

    def _poll(self) -> None:
        try:
            for name, job in list(self.jobs.items()):
                if not job.is_alive() and self.jobs.get(name) is job:
                    self._deliver(name)
        finally:
            job_shown = self.announced
            shown = (job_shown, int(job_shown.share * 50)) if job_shown else None
            if shown != self._shown:
                self._shown = shown
                self._on_change()
            if self.jobs:
                self._clock.after(_POLL_SECONDS, self._poll)
            elif self._collects:
                gc.enable()

    def _deliver(self, name: str) -> None:
        job = self.jobs.pop(name)
        if isinstance(job.error, Refusal):
            job.refused(job.error)
        elif job.error:
            raise job.error
        else:
            job.done(job.result)


def favour_the_window() -> None:
    """Call once the window is built."""
    sys.setswitchinterval(0.0005)  # each call into Tk waits this long for a busy worker
    gc.freeze()  # start-up's objects live for good, and need not be searched again
    gc.enable()
