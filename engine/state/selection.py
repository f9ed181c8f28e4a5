"""The selected rows, and the one under the pointer. A point and its residual are their row."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.maths.dataset import Indices
from engine.state.scene import NO_POINTS
from engine.table import Design
from engine.table.table import Rows


class Points(NamedTuple):
    """A selection in one design, which has no point for a row that is left out."""

    selected: Indices = NO_POINTS
    hovered: int | None = None


class Selection:
    def __init__(self, changed: Callable[[], None], design: Callable[[], Design]) -> None:
        self._changed, self._design = changed, design
        self.rows = NO_POINTS  # ascending
        self.hovered_row: int | None = None
        self._known: tuple[Design, Indices, Indices] | None = None
        self._hovered: tuple[Design | None, int | None, int] = None, None, -1  # and its point

    def select_rows(self, rows: Rows) -> None:
        self.rows = np.sort(np.asarray(rows, dtype=np.intp))
        self._changed()

    def select(self, points: Rows) -> None:
        self.select_rows(self._design().rows_of(points))

    def hover(self, row: int | None) -> None:
        if row != self.hovered_row:
            self.hovered_row = row
            self._changed()

    def clear(self) -> None:
        self.rows, self.hovered_row = NO_POINTS, None

    @property
    def aimed_at(self) -> Indices:
        """The rows that a command is for: the selected ones, or else the one pointed at."""
        pointed = self.hovered_row is not None and not len(self.rows)
        return np.array([self.hovered_row]) if pointed else self.rows

    @property
    def indices(self) -> Indices:
        """The selected points."""
        return self.within(self._design()).selected

    def within(self, made: Design) -> Points:
        """The same array for as long as neither changes. A lagging design lacks the newest rows."""
        known = self._known
        if known is None or known[0] is not made or known[1] is not self.rows:
            points = made.points_of(self.rows)
            known = self._known = made, self.rows, points[points >= 0]
        if self._hovered[:2] != (made, row := self.hovered_row):
            self._hovered = made, row, -1 if row is None else int(made.points_of([row])[0])
        hovered = self._hovered[2]
        return Points(known[2] if len(known[2]) else NO_POINTS, None if hovered < 0 else hovered)
