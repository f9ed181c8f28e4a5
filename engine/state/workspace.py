"""All that a view may know or change. Each part has one owner, and this keeps them in step."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from engine.state.analysis import Analysis, analyse
from engine.state.display import (
    Display,
    Viewport,
    fitted_viewport,
    home_pair,
    home_viewport,
    starts_locked,
)
from engine.state.experiment import Experiment
from engine.state.history import History
from engine.state.lesson_view import LessonView
from engine.state.notice import Notice
from engine.state.playback import Playhead
from engine.state.scene import Scene
from engine.state.selection import Selection
from engine.state.shelf import Shelf
from engine.table import notes
from engine.table.table import Rows


@dataclass(frozen=True)
class Work:
    """What a file keeps."""

    experiment: Experiment = field(default_factory=Experiment)
    display: Display = field(default_factory=Display)
    step: int = 0
    set_aside: tuple[Experiment, ...] = ()

    @classmethod
    def of(cls, experiment: Experiment) -> Work:
        """With its data in view."""
        view = Display(viewport=home_viewport(experiment), locked=starts_locked(experiment))
        return cls(experiment, structs.replace(view, pair=home_pair(experiment)))


class Workspace:
    """
    >>> workspace = Workspace()
    >>> two_points = workspace.experiment.table.adding({0: [1, 3], 1: [9, -1]})
    >>> workspace.edit(workspace.experiment.with_table(two_points))
    >>> round(workspace.scene.score.intercept, 9)
    14.0
    """

    def __init__(self) -> None:
        self.on_change: Callable[[], None] = lambda: None
        self.history = History(Experiment(), self._changed)
        self.selection = Selection(self._changed, lambda: self.experiment.design)
        self.notice = Notice(self._changed)
        self.shelf, self.lesson, self.display = Shelf(), LessonView(), Display()
        self.analysis = analyse(self.experiment)  # lags, if a window defers `reanalyse`
        self.reanalyse = lambda: self.accept(analyse(self.experiment, self.analysis))
        self.playhead = Playhead(
            lambda: self.analysis, lambda: self.is_analysed, self.notice, self.lesson.admit_trial
        )
        self._parked: tuple[Work, Shelf, History] | None = None
        self._scene = Scene(self.analysis)
        self._scene_key: tuple[object, ...] = ()

    def _changed(self) -> None:
        self.on_change()

    @property
    def experiment(self) -> Experiment:
        return self.history.present

    @property
    def is_analysed(self) -> bool:
        return self.analysis.experiment is self.experiment

    @property
    def scene(self) -> Scene:
        """The same object for as long as nothing in it changes."""
        selected, hovered = self.selection.within(self.analysis.design)
        rows = self.selection.rows, self.selection.hovered_row
        step, held = self.playhead.step, self.history.held
        motion = self.playhead.glide, self.playhead.looks_ahead and held
        hidden = self.lesson.hidden_controls
        key = self.analysis, self.display, step, id(rows[0]), rows[1], held, motion, hidden
        if key != self._scene_key:
            self._scene_key = key
            self._scene = Scene(
                self.analysis, self.display, step, selected, hovered, held, *motion, *rows, hidden
            )
        return self._scene

    @property
    def work(self) -> Work:
        return Work(self.experiment, self.display, self.playhead.step, self.shelf.own_points)

    def accept(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.playhead.follow()
        self.on_change()

    # Editing

    def edit(self, experiment: Experiment, *, amending: bool = False) -> None:
        if experiment != self.experiment:
            self.lesson.admit_edit(self.experiment, experiment)
            self._move(lambda: self.history.record(experiment, amending=amending))

    def choose(self, experiment: Experiment) -> None:
        """An edit of what is fitted. Other columns may leave other rows out, which is said."""
        before = self.experiment
        self.edit(experiment)
        if experiment.spec.used != before.spec.used and not experiment.question:
            self.notice.tell(*notes(experiment.design))

    def undo(self) -> None:
        self._move(self.history.undo)

    def redo(self) -> None:
        self._move(self.history.redo)

    def load(self, experiment: Experiment) -> None:
        """Other data, at the start of its run."""
        self.lesson.admit_trial()
        self.history.release()
        self.playhead.put(0)
        self._move(lambda: self.history.record(experiment))

    def load_data(self, experiment: Experiment) -> None:
        """As `load`, under the present method where that suits the data."""
        self.load(replace(experiment, method=self.experiment.method))

    def clear(self) -> None:
        """Clicked points are removed. Other data is left for an empty sheet."""
        experiment = self.experiment
        if experiment.source.kind == "drawn" or self.is_parked:
            if not experiment.is_blank:
                self.edit(experiment.with_table(experiment.table.emptied()))
            self.playhead.seek(0)
        else:
            self.load_data(Experiment())

    def open(self, work: Work) -> None:
        self.load(work.experiment)
        self.shelf.add_saved(*work.set_aside)
        self.resume(work.display, work.step)

    def resume(self, display: Display, step: int, *, playing: bool = False) -> None:
        self.display = display
        self.playhead.put(step, playing=playing)
        self.on_change()

    def _move(self, move: Callable[[], None]) -> None:
        """However other data arrives, it comes into view and what it replaces is set aside."""
        before = self.experiment
        move()
        after = self.experiment
        is_other_data = before.table.lineage is not after.table.lineage
        is_reread = before.table.reading is not after.table.reading
        if is_other_data:
            self.shelf.swap(before, after)
            self.show(locked=starts_locked(after), sort_by=None, descending=False, gallery=False)
        axes_before, axes_after = ((k.design.terms, bool(k.classes)) for k in (before, after))
        if is_other_data or is_reread or axes_before != axes_after:
            self.show(viewport=home_viewport(after), probe=None, pair=home_pair(after))
        elif home_pair(before) != home_pair(after):
            self.show(pair=home_pair(after))
        if is_other_data or is_reread or before.table.n != after.table.n:
            self.selection.clear()
        if before.is_drawing != after.is_drawing:
            self.playhead.change_timeline()
        self.notice.clear()
        self.reanalyse()

    # Looking

    def show(self, **changes: Any) -> None:
        self.lesson.admit_look(changes)
        self.display = structs.replace(self.display, **changes)
        self.on_change()

    def look_at(self, viewport: Viewport) -> None:
        if viewport.is_usable:
            self.show(viewport=viewport)

    def fit_view(self) -> None:
        extent = self.scene.extent if self.is_analysed else None
        self.look_at(fitted_viewport(self.experiment, extent))

    def bring_into_view(self, rows: Rows) -> None:
        """A point that was typed, pasted or taken back must not vanish."""
        made, view = self.experiment.design, self.display.viewport
        points = made.points_of(rows)
        places = made.data.take(points[points >= 0])
        corners = (places.min(axis=0), places.max(axis=0)) if len(places) else ()
        up = 1 if self.experiment.is_flat else -1
        if not all(view.contains(corner[0], corner[up]) for corner in corners):
            self.fit_view()

    # Lessons borrow the workspace

    @property
    def is_parked(self) -> bool:
        return self._parked is not None

    @property
    def own_work(self) -> tuple[Work, Shelf]:
        """The learner's work and shelf, whether or not a lesson has the screen."""
        return self._parked[:2] if self._parked else (self.work, self.shelf)

    def begin_afresh(self, work: Work) -> None:
        """Shows `work` with no history, keeping the learner's own for `unpark`."""
        self._parked = self._parked or (self.work, self.shelf, self.history)
        self._switch(work, Shelf(), History(work.experiment, self._changed))

    def unpark(self) -> None:
        if self._parked:
            parked, self._parked = self._parked, None
            self.lesson.begin_step()
            self._switch(*parked)

    def _switch(self, work: Work, shelf: Shelf, history: History) -> None:
        self.history.release()
        self.shelf, self.history = shelf, history
        self.selection.clear()
        self.notice.clear()
        self.reanalyse()
        self.resume(work.display, work.step)
