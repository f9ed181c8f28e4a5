"""The present experiment, its history and the playhead: all that a view may know or change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from msgspec import structs

from engine.maths.dataset import Indices
from engine.messages import Text
from engine.state.analysis import Analysis, analyse
from engine.state.display import Display, Viewport, fitted_viewport, home_viewport
from engine.state.experiment import Experiment
from engine.state.history import History
from engine.state.playback import Playback
from engine.state.scene import NO_POINTS, Scene
from engine.teaching.controls import ALWAYS_SHOWN


@dataclass(frozen=True)
class Work:
    """What a file keeps."""

    experiment: Experiment = field(default_factory=Experiment)
    display: Display = field(default_factory=Display)
    step: int = 0

    @classmethod
    def of(cls, experiment: Experiment) -> "Work":
        """With its data in view."""
        return cls(experiment, Display(viewport=home_viewport(experiment)))


@dataclass(frozen=True)
class _Parked:
    history: History
    work: Work
    shelf: tuple[Experiment, ...]


class Workspace:
    """
    >>> workspace = Workspace()
    >>> two_points = workspace.experiment.data.adding([[1, 9], [3, -1]])
    >>> workspace.edit(workspace.experiment.with_points(two_points))
    >>> round(workspace.scene.score.intercept, 9)
    14.0
    """

    def __init__(self) -> None:
        self.history = History(Experiment())
        self.display = Display()
        self.playback = Playback()
        self.analysis = analyse(self.experiment)  # lags the experiment while a slow one is made
        self.selection: Indices = NO_POINTS
        self.hovered: int | None = None  # the point under the pointer
        self.shelf: tuple[Experiment, ...] = ()  # own points, set aside when others were loaded
        self.notice: tuple[Text, ...] = ()  # shown in place of the diagnosis until an edit
        self.notice_is_refusal = False
        self.shown_controls: frozenset[str] | None = None  # a lesson shows only these
        self.pointed_control: str | None = None
        self.pointed_code = ""
        self.used: set[str] = set()  # commands that have been run, for a lesson to check
        self.held = False
        self.on_change: Callable[[], None] = lambda: None
        self.reanalyse: Callable[[], None] = self._analyse_now  # a window may defer slow ones
        self._drag_recorded = False
        self._parked: _Parked | None = None
        self._scene = Scene(self.analysis)
        self._scene_key: tuple[object, ...] = ()
        self._pace = 1  # steps to an epoch in the run that the playhead counts in

    @property
    def experiment(self) -> Experiment:
        return self.history.present

    @property
    def step(self) -> int:
        return self.playback.step(self.analysis.last_step)

    @property
    def scene(self) -> Scene:
        """The same object for as long as nothing in it changes."""
        key = self.analysis, self.display, self.step, id(self.selection), self.hovered, self.held
        if key != self._scene_key:
            n = self.analysis.experiment.data.n  # a lagging analysis lacks the newest points
            stale = len(self.selection) and self.selection[-1] >= n
            selection = NO_POINTS if stale else self.selection
            hovered = None if (self.hovered or 0) >= n else self.hovered
            self._scene_key = key
            self._scene = Scene(
                self.analysis, self.display, self.step, selection, hovered, self.held
            )
        return self._scene

    @property
    def work(self) -> Work:
        return Work(self.experiment, self.display, self.step)

    # Editing

    def edit(self, experiment: Experiment) -> None:
        """One undo step; or, between `grab` and `release`, part of one."""
        if experiment == self.experiment:
            return
        if not (self.held and self._drag_recorded):
            self.history.push(self.experiment)
        self._drag_recorded = self.held
        self.amend(experiment)

    def amend(self, experiment: Experiment) -> None:
        """Changes the last edit, with no undo step of its own."""
        before, self.history.present = self.experiment, experiment
        self._follow(before)

    def grab(self) -> None:
        self.held, self._drag_recorded = True, False

    def release(self) -> None:
        self.held = False
        self.on_change()

    def undo(self) -> None:
        self._travel(self.history.undo)

    def redo(self) -> None:
        self._travel(self.history.redo)

    def _travel(self, move: Callable[[], None]) -> None:
        before, self._drag_recorded = self.experiment, False
        move()
        if before.data.lineage is not self.experiment.data.lineage:
            self._shelve(before)
            self._reframe()
        self._follow(before)

    def load(self, experiment: Experiment) -> None:
        """Other data, in view and at the start of its run. Own points go on the shelf."""
        before = self.experiment
        self.history.push(experiment)
        self._shelve(before)
        self._reframe()
        self.playback, self.selection = Playback(), NO_POINTS
        self._follow(before)

    def load_data(self, experiment: Experiment) -> None:
        """As `load`, under the present method where that suits the data."""
        method = self.experiment.method
        suits = method != "mine" or experiment.is_straight
        self.load(replace(experiment, method=method if suits else "ols"))

    def clear(self) -> None:
        """Clicked points are removed. Other data is left for an empty sheet."""
        experiment = self.experiment
        if experiment.source.kind == "drawn" or self.is_parked:
            if experiment.data.n:
                self.edit(experiment.with_points(replace(experiment.data, blocks=())))
            self.seek(0)
        else:
            self.load_data(Experiment())

    def open(self, work: Work) -> None:
        self.load(work.experiment)
        self._resume(work)

    def _resume(self, work: Work) -> None:
        self.display, self.playback = work.display, Playback(work.step)
        self._pace = self.analysis.steps_per_epoch if self.is_analysed else 0
        self.on_change()

    def _shelve(self, leaving: Experiment) -> None:
        others = [old for old in self.shelf if old.data.lineage is not leaving.data.lineage]
        kept = [*others, leaving] if leaving.holds_own_work else others
        present = self.experiment.data.lineage
        self.shelf = tuple(old for old in kept if old.data.lineage is not present)

    def _reframe(self) -> None:
        viewport = home_viewport(self.experiment)
        self.display = structs.replace(self.display, viewport=viewport, probe=None, pair=(1, 0))

    def _follow(self, before: Experiment) -> None:
        if before.data.n != self.experiment.data.n:
            self.selection, self.hovered = NO_POINTS, None
        self.notice = ()
        self.reanalyse()
        self.on_change()

    # Results

    @property
    def is_analysed(self) -> bool:
        return self.analysis.experiment is self.experiment

    def _analyse_now(self) -> None:
        self.accept(analyse(self.experiment, self.analysis))

    def accept(self, analysis: Analysis) -> None:
        """Shows new results, with the playhead staying at its epoch."""
        self.analysis = analysis
        if analysis.runs:
            if self._pace not in (0, analysis.steps_per_epoch):
                position = self.playback.position * analysis.steps_per_epoch / self._pace
                self.playback = replace(self.playback, position=position)
            self._pace = analysis.steps_per_epoch
        elif self.is_analysed:
            self.playback = replace(self.playback, playing=False)
        self.on_change()

    # Looking

    def show(self, **changes: Any) -> None:
        self.display = structs.replace(self.display, **changes)
        self.on_change()

    def look_at(self, viewport: Viewport) -> None:
        if viewport.is_usable:
            self.show(viewport=viewport)

    def fit_view(self) -> None:
        self.look_at(
            fitted_viewport(self.scene.extent if self.is_analysed else self.experiment.data)
        )

    def select(self, indices: Sequence[int] | Indices) -> None:
        self.selection = np.sort(np.asarray(indices, dtype=np.intp))
        self.on_change()

    def select_all(self) -> None:
        self.select(np.arange(self.experiment.data.n))

    @property
    def aimed_at(self) -> Indices:
        """The points that Delete would remove: the selected ones, or else the one pointed at."""
        pointed = self.hovered is not None and not len(self.selection)
        return np.array([self.hovered]) if pointed else self.selection

    def shows(self, control: str) -> bool:
        wanted = self.shown_controls
        return wanted is None or control in wanted or control in ALWAYS_SHOWN

    def tell(self, *notice: Text, refusing: bool = False) -> None:
        self.notice, self.notice_is_refusal = notice, refusing
        self.on_change()

    # Playing

    def seek(self, step: int) -> None:
        last = self.analysis.last_step if self.is_analysed else step
        self._set_playback(Playback(max(min(step, last), 0)))

    def play(self) -> None:
        """From the start again if the run is over."""
        over = self.is_analysed and self.step >= self.analysis.last_step
        self._set_playback(Playback(0 if over else self.step, playing=True))

    def pause(self) -> None:
        self._set_playback(Playback(self.step))

    def tick(self, seconds: float) -> None:
        if self.is_analysed:
            last = self.analysis.last_step
            self.playback = self.playback.advanced(seconds, last, self.display.speed)
            if not (self.playback.playing or self.notice_is_refusal):
                self.notice = ()  # how the run ended matters more than "Saved."

    def _set_playback(self, playback: Playback) -> None:
        self.playback, self.notice = playback, ()
        self.on_change()

    # Lessons borrow the workspace

    @property
    def is_parked(self) -> bool:
        return self._parked is not None

    @property
    def own_work(self) -> tuple[Work, tuple[Experiment, ...]]:
        """The learner's work and shelf, whether or not a lesson has the screen."""
        return (self._parked.work, self._parked.shelf) if self._parked else (self.work, self.shelf)

    def begin_afresh(self, work: Work) -> None:
        """Shows `work` with no history, keeping the learner's own for `unpark`."""
        self._parked = self._parked or _Parked(self.history, self.work, self.shelf)
        self._switch(_Parked(History(work.experiment), work, ()))

    def unpark(self) -> None:
        if self._parked:
            parked, self._parked = self._parked, None
            self.shown_controls, self.pointed_control, self.pointed_code = None, None, ""
            self._switch(parked)

    def _switch(self, to: _Parked) -> None:
        before, self.history, self.shelf = self.experiment, to.history, to.shelf
        self.selection, self.held = NO_POINTS, False
        self._follow(before)
        self._resume(to.work)
