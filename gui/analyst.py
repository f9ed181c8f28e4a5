"""Keeps the workspace's results up with its experiment, without ever freezing the window."""

import time
from contextlib import suppress
from dataclasses import replace

from engine.messages import Message
from engine.progress import Cancelled, Progress
from engine.state.analysis import Analysis, begin_analysis
from engine.state.workspace import Workspace
from gui.clock import Clock
from gui.worker import Worker

_AT_ONCE_SECONDS = 0.035  # work that outlasts this starts again in the worker
_WORTH_FINISHING_SECONDS = 0.25  # so that a long drag still shows results on the way
_FIRST_STEPS_SECONDS = 0.008  # spent on a run before it is shown; the worker takes the rest
_NEWS_SECONDS = 0.2  # between showings of a run that is still being computed
_RESTING_SECONDS = 0.06  # with no move, and a dragging hand has come to rest


def _hurry(seconds: float) -> Progress:
    deadline = time.perf_counter() + seconds

    def check(_share: float) -> None:
        if time.perf_counter() > deadline:
            raise Cancelled

    return check


class Analyst:
    def __init__(self, workspace: Workspace, worker: Worker, clock: Clock) -> None:
        self._workspace, self._worker, self._clock = workspace, worker, clock
        workspace.reanalyse = self._request

    def _request(self) -> None:
        workspace, running = self._workspace, self._worker.jobs.get("analysis")
        if running and workspace.history.held and running.seconds < _WORTH_FINISHING_SECONDS:
            return
        self._worker.drop("analysis")
        self._worker.drop("steps")
        experiment, known = workspace.experiment, workspace.analysis
        try:
            self._show(begin_analysis(experiment, known, _hurry(_AT_ONCE_SECONDS)))
        except Cancelled:
            self._worker.start(
                "analysis",
                lambda progress: begin_analysis(experiment, known, progress),
                self._accept,
                title=Message("busy.computing"),
                given_up=self._go_back,
            )

    def _accept(self, analysis: Analysis) -> None:
        if not self._workspace.is_analysed:
            self._show(analysis)
        if not self._workspace.is_analysed:
            self._request()

    def _show(self, analysis: Analysis) -> None:
        with suppress(Cancelled):
            analysis.compute(_hurry(_FIRST_STEPS_SECONDS), self._workspace.playhead.position + 1)
        self._workspace.accept(analysis)
        self._clock.cancel(self._take_steps)
        if (
            self._workspace.history.held
            and analysis.computed_step > self._workspace.playhead.position
        ):
            self._clock.after(_RESTING_SECONDS, self._take_steps)  # the next move would waste them
        else:
            self._take_steps()

    def _take_steps(self) -> None:
        if (analysis := self._workspace.analysis).unfinished and self._workspace.is_analysed:
            self._worker.start("steps", analysis.compute, lambda _: self._show_new_steps())
            self._clock.after(_NEWS_SECONDS, self._show_new_steps)

    def _show_new_steps(self) -> None:
        """Views draw again what follows from the analysis when it is a new object."""
        self._workspace.accept(replace(self._workspace.analysis))
        if "steps" in self._worker.jobs:
            self._clock.after(_NEWS_SECONDS, self._show_new_steps)

    def _go_back(self) -> None:
        """To what is on screen. Undo leads back to what was cancelled."""
        self._workspace.edit(self._workspace.analysis.experiment)
