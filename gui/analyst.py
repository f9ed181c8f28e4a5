"""Keeps the workspace's results up with its experiment, without ever freezing the window."""

import time

from engine.messages import Message
from engine.progress import Cancelled
from engine.state.analysis import Analysis, analyse
from engine.state.workspace import Workspace
from gui.worker import Worker

_AT_ONCE_SECONDS = 0.035  # work that outlasts this starts again in the worker
_WORTH_FINISHING_SECONDS = 0.25  # so that a long drag still shows results on the way


class Analyst:
    def __init__(self, workspace: Workspace, worker: Worker) -> None:
        self._workspace, self._worker = workspace, worker
        workspace.reanalyse = self._request

    def _request(self) -> None:
        workspace, running = self._workspace, self._worker.jobs.get("analysis")
        if running and workspace.history.held and running.seconds < _WORTH_FINISHING_SECONDS:
            return
        self._worker.drop("analysis")
        experiment, known = workspace.experiment, workspace.analysis
        deadline = time.perf_counter() + _AT_ONCE_SECONDS

        def hurry(_share: float) -> None:
            if time.perf_counter() > deadline:
                raise Cancelled

        try:
            workspace.accept(analyse(experiment, known, hurry))
        except Cancelled:
            self._worker.start(
                "analysis",
                lambda progress: analyse(experiment, known, progress),
                self._accept,
                title=Message("busy.computing"),
                given_up=self._go_back,
            )

    def _accept(self, analysis: Analysis) -> None:
        if not self._workspace.is_analysed:
            self._workspace.accept(analysis)
        if not self._workspace.is_analysed:
            self._request()

    def _go_back(self) -> None:
        """To what is on screen. Undo leads back to what was cancelled."""
        self._workspace.edit(self._workspace.analysis.experiment)
