"""Telling a click from a drag, and picking points, on any plot."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.maths.dataset import Array
from engine.rounding import round_to_about
from engine.state import table_edits
from engine.state.workspace import Workspace

Drag = Callable[[Array], None]
NUDGES = 50  # for the keyboard's cross to go across a plot
_SLIP, _REACH = 4, 8  # points: how far a click may slip, and how near a point it must be


class Pointer:
    def __init__(self, workspace: Workspace, plot: Any) -> None:
        self.workspace, self.plot = workspace, plot
        self._pressed_at: Array | None = None
        self._drag: Drag | None = None
        self._dragging = False

    # For each kind of plot to say

    def grab(self, at: Array) -> Drag | None:
        """What a drag that starts here would do."""
        return None

    def click(self, at: Array) -> None:
        row = self.row_at(at)
        self.workspace.selection.select_rows([] if row is None else [row])

    def hover(self, at: Array) -> str:
        """Returns the name of the cursor to show."""
        self.workspace.selection.hover(row := self.row_at(at))
        return "" if row is None else "hand2"

    def leave(self) -> None:
        self.workspace.selection.hover(None)

    def blur(self) -> None: ...

    def wheel(self, notches: float, at: Array) -> None: ...

    def nudge(self, way: Array) -> None:
        """Shift and an arrow key."""

    def enter(self) -> None: ...

    # The same everywhere

    @property
    def reach(self) -> float:
        return _REACH * self.plot.figure.dpi / 72

    def is_inside(self, at: Array) -> bool:
        return bool(self.plot.axes.bbox.contains(*at))

    def value_at(self, at: Array) -> Array:
        """Kept inside the plot, and with no more digits than a pixel can tell."""
        box, plot = self.plot.axes.bbox, self.plot
        exact = plot.from_pixels(np.clip(at, box.p0, box.p1))
        pixel = (plot.high - plot.low) / box.size
        return np.array([*map(round_to_about, exact.tolist(), pixel.tolist())])

    def point_at(self, at: Array) -> int | None:
        if not (self.is_inside(at) and self.plot.data is self.workspace.experiment.data):
            return None
        return self.plot.nearest(at, self.reach)

    def row_at(self, at: Array) -> int | None:
        """That of a point, or else of a cross."""
        if (index := self.point_at(at)) is not None:
            return int(self.workspace.experiment.design.rows_of([index])[0])
        is_current = self.is_inside(at) and self.plot.data is self.workspace.experiment.data
        return self.plot.nearest_cross(at, self.reach) if is_current else None

    def press(self, at: Array) -> None:
        self.let_go()
        if self.is_inside(at):
            self.workspace.history.grab()
            self._pressed_at, self._subject = at, self._what_is_shown()  # for `grab` may refuse
            self._drag = self.grab(at)
            self._subject = self._what_is_shown()

    def _what_is_shown(self) -> tuple[object, ...]:
        """A shortcut can change this in mid-drag, and the drag is then over."""
        experiment = self.workspace.experiment
        points = experiment.table.lineage, experiment.spec, experiment.data.n
        return *points, experiment.method, experiment.model

    def drag(self, at: Array) -> None:
        if self._pressed_at is None:
            return
        if self._subject != self._what_is_shown():
            self.let_go()
            return
        self._dragging |= bool(np.hypot(*(at - self._pressed_at)) > self.reach * _SLIP / _REACH)
        if self._dragging and self._drag:
            self._drag(at)

    def release(self, at: Array) -> None:
        clicked_at = None if self._dragging else self._pressed_at
        self.let_go()
        if clicked_at is not None and self._subject == self._what_is_shown():
            self.click(clicked_at)

    def let_go(self) -> None:
        if self._pressed_at is not None:
            self.workspace.history.release()
        self._pressed_at, self._drag, self._dragging = None, None, False

    def secondary(self, at: Array) -> None:
        """Behind the lock no row is removed: it is left out, or taken back."""
        workspace, row = self.workspace, self.row_at(at)
        if row is None:
            return
        if self.point_at(at) is None:
            workspace.edit(table_edits.take_back(workspace.experiment, [row]))
        elif workspace.display.locked:
            workspace.edit(table_edits.leave_out(workspace.experiment, [row]))
        else:
            workspace.edit(table_edits.remove_rows(workspace.experiment, [row]))

    def select_next(self, way: int) -> None:
        selection, n = self.workspace.selection, self.workspace.experiment.data.n
        if n:
            points = selection.indices
            selection.select([(points[0] + way if len(points) else min(way, 0)) % n])
            selection.hover(int(selection.rows[0]))


class TurningPointer(Pointer):
    """Turns a 3D view."""

    def _turn(self, start: tuple[float, float], by: Array) -> None:
        azimuth = (start[0] - by[0] + 180) % 360 - 180
        self.workspace.show(camera=(float(azimuth), float(np.clip(start[1] - by[1], 0, 85))))

    def grab(self, at: Array) -> Drag:
        start, degrees_a_pixel = self.workspace.display.camera, 45 / self.plot.figure.dpi
        return lambda to: self._turn(start, (to - at) * degrees_a_pixel)

    def hover(self, at: Array) -> str:
        return super().hover(at) or "fleur"

    def nudge(self, way: Array) -> None:
        self._turn(self.workspace.display.camera, 6 * way)
