"""The window's one timer. It does not run while nothing is due."""

import math
import threading
import time
import tkinter as tk
from collections.abc import Callable

FRAME_SECONDS = 1 / 60


class Clock:
    def __init__(self, root: tk.Misc) -> None:
        self._root = root
        self._due: dict[Callable[[], None], float] = {}
        self._timer: str | None = None
        self._timer_due = math.inf
        self.resting = threading.Event()  # clear while its tasks run
        self.resting.set()
        self.is_stopped = False

    @property
    def is_idle(self) -> bool:
        return not self._due

    def after(self, seconds: float, task: Callable[[], None]) -> None:
        """Asking again before it has run changes nothing, unless that is for sooner."""
        due = time.perf_counter() + seconds
        self._due[task] = min(due, self._due.get(task, due))
        self._wind()

    def cancel(self, task: Callable[[], None]) -> None:
        self._due.pop(task, None)

    def stop(self) -> None:
        self.is_stopped = True
        self._due.clear()
        if self._timer:
            self._root.after_cancel(self._timer)

    def _wind(self) -> None:
        soonest = min(self._due.values(), default=math.inf)
        if soonest < self._timer_due and not self.is_stopped:
            if self._timer:
                self._root.after_cancel(self._timer)
            wait = math.ceil(1000 * (soonest - time.perf_counter()))
            self._timer_due = soonest
            if wait > 0:
                self._timer = self._root.after(wait, self._ring)
            else:  # Tk paints first; and a 1 ms timer can take 16 on Windows
                self._timer = self._root.after_idle(self._ring_next)

    def _ring_next(self) -> None:
        self._timer = self._root.after(0, self._ring)

    def _ring(self) -> None:
        now = max(time.perf_counter(), self._timer_due)
        self._timer, self._timer_due = None, math.inf
        self.resting.clear()
        try:
            for task in [task for task, due in self._due.items() if due <= now]:
                if self._due.pop(task, None) is not None:
                    task()
        finally:
            self.resting.set()
            self._wind()
