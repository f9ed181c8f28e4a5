"""On the data plot: click adds, drag moves, and dragging empty space pans. Locked, it selects."""

from dataclasses import replace

import numpy as np

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.state import edits
from engine.state.probing import move_probe
from gui.plots.boundary_plot import BoundaryPlot
from gui.plots.data_plot import DataPlot
from gui.pointers.pointer import NUDGES, Drag, Pointer

_ZOOM_A_NOTCH = 1.15


class DataPointer(Pointer):
    plot: DataPlot | BoundaryPlot

    @property
    def _may_edit(self) -> bool:
        return not self.workspace.display.locked and self.workspace.experiment.is_flat

    @property
    def _invites_edits(self) -> bool:
        """Under a lesson's lock an edit is still tried, so that the learner is told why not."""
        return self._may_edit and self.workspace.lesson.rules.points != "locked"

    def _handle_at(self, at: Array) -> int | None:
        distances = np.hypot(*(self.plot.to_pixels(self.plot.handles) - at).T)
        return (
            int(distances.argmin()) if distances.min(initial=np.inf) <= 1.3 * self.reach else None
        )

    def _is_on_probe(self, at: Array) -> bool:
        guess = self.workspace.scene.prediction
        if guess is None:
            return False
        x, y = self.plot.to_pixels(guess.place)
        top = max(y, self.plot.axes.bbox.y0)
        return bool(abs(at[0] - x) <= self.reach and at[1] <= top + self.reach)

    def grab(self, at: Array) -> Drag:
        workspace = self.workspace
        if (handle := self._handle_at(at)) is not None:
            return self._swing(self.plot.handles[1 - handle], side=2 * handle - 1)
        if self._may_edit and (index := self.point_at(at)) is not None:
            workspace.selection.select([index])
            offset = self.plot.to_pixels(workspace.experiment.data.take([index])[0, :2]) - at
            return lambda to: self._move(index, self.value_at(to + offset))
        if self._is_on_probe(at):
            features = workspace.experiment.data.d
            return lambda to: move_probe(workspace, *self.value_at(to)[:features].tolist())
        start, scale = (
            workspace.display.viewport,
            (self.plot.high - self.plot.low) / self.plot.axes.bbox.size,
        )
        return lambda to: workspace.look_at(start.shifted(*((at - to) * scale).tolist()))

    def _move(self, index: int, place: Array) -> None:
        experiment = self.workspace.experiment
        row = *place, *experiment.data.take([index])[0, 2:]
        self.workspace.edit(edits.move_point(experiment, index, row))

    def _add(self, place: Array) -> None:
        self.workspace.edit(edits.add_points(self.workspace.experiment, place))

    def _swing(self, pivot: Array, side: int) -> Drag:
        """One handle follows the pointer, and the line turns about the other."""
        nearest = self.plot.to_pixels(pivot)[0] + side * 2 * self.reach
        pivot = pivot if self.workspace.experiment.model.intercept else np.zeros(2)

        def drag(to: Array) -> None:
            x = max(to[0], nearest) if side > 0 else min(to[0], nearest)
            point = self.value_at(np.array([x, to[1]]))
            if point[0] != pivot[0]:
                line = Line.through(pivot.tolist(), point.tolist())
                self.workspace.edit(replace(self.workspace.experiment, guess=line))

        return drag

    def click(self, at: Array) -> None:
        if self._handle_at(at) is not None:
            return
        if self._may_edit and self.row_at(at) is None:
            self._add(self.value_at(at))
        else:
            super().click(at)

    def hover(self, at: Array) -> str:
        on_row = super().hover(at)
        movable = on_row and self._invites_edits and self.workspace.scene.hovered is not None
        if movable or self._handle_at(at) is not None:
            return "fleur"
        if not on_row and self._is_on_probe(at):
            return "sb_h_double_arrow"
        return on_row or "crosshair" * (self._invites_edits and self.is_inside(at))

    def wheel(self, notches: float, at: Array) -> None:
        if self.is_inside(at) and not self.workspace.history.held:
            x, y = self.plot.from_pixels(at).tolist()
            factor = _ZOOM_A_NOTCH ** min(max(notches, -5), 5)
            self.workspace.look_at(self.workspace.display.viewport.zoomed(factor, (x, y)))

    # The keyboard moves the selected point, or else a cross at which Enter adds one.

    def _cross(self) -> Array:
        box, cursor = self.plot.axes.bbox, self.plot.cursor
        return (box.p0 + box.p1) / 2 if cursor is None else self.plot.to_pixels(cursor)

    def nudge(self, way: Array) -> None:
        workspace, stride = self.workspace, way * self.plot.axes.bbox.size / NUDGES
        if not self._may_edit:
            return
        if len(workspace.selection.indices) == 1:
            index = int(workspace.selection.indices[0])
            row = workspace.experiment.data.take([index])[0, :2]
            moved = np.where(way != 0, self.value_at(self.plot.to_pixels(row) + stride), row)
            self._move(index, moved)
            workspace.selection.hover(int(workspace.selection.rows[0]))
        else:
            x, y = self.value_at(self._cross() + stride).tolist()
            self.plot.cursor = x, y

    def enter(self) -> None:
        if self._may_edit:
            x, y = self.value_at(self._cross()).tolist()
            self.plot.cursor = x, y
            self._add(np.array([x, y]))

    def select_next(self, way: int) -> None:
        super().select_next(way)
        self.plot.cursor = None

    def blur(self) -> None:
        self.plot.cursor = None


class BoundaryPointer(DataPointer):
    """A click gives the chosen class: to a new point, or to one of the other class."""

    def _add(self, place: Array) -> None:
        super()._add(np.append(place, self.workspace.display.clicked_class))

    def _is_on_probe(self, at: Array) -> bool:
        guess = self.workspace.scene.prediction
        return bool(guess and np.hypot(*(self.plot.to_pixels(guess.place) - at)) <= self.reach)

    def _reclass(self, index: int | None) -> bool:
        workspace, before = self.workspace, self.workspace.experiment
        if self._may_edit and index is not None:
            row = *before.data.take([index])[0, :2], workspace.display.clicked_class
            workspace.edit(edits.move_point(before, index, row))
        return workspace.experiment is not before

    def click(self, at: Array) -> None:
        if not self._reclass(self.point_at(at)):
            super().click(at)

    def enter(self) -> None:
        selected = self.workspace.selection.indices
        if not self._reclass(int(selected[0]) if len(selected) == 1 else None):
            super().enter()
