"""On the gallery of columns: a click makes one the x."""

from engine.maths.dataset import Array
from engine.state.table_edits import choose_x
from gui.plots.columns_plot import ColumnsPlot
from gui.pointers.pointer import Pointer


class ColumnsPointer(Pointer):
    plot: ColumnsPlot

    def _choose(self, column: int | None) -> None:
        if column is not None:
            self.workspace.show(gallery=False)
            self.workspace.choose(choose_x(self.workspace.experiment, column))

    def _point(self, column: int | None) -> None:
        if column != self.plot.pointed:
            self.plot.pointed = column
            self.workspace.on_change()

    def click(self, at: Array) -> None:
        if way := self.plot.turn_at(at):
            self.select_next(way)
        else:
            self._choose(self.plot.column_at(at))

    def hover(self, at: Array) -> str:
        self._point(self.plot.column_at(at))
        return "hand2" if self.plot.pointed is not None or self.plot.turn_at(at) else ""

    def leave(self) -> None:
        self._point(None)

    def wheel(self, notches: float, at: Array) -> None:
        self.select_next(-round(notches))

    def select_next(self, way: int) -> None:
        self.plot.page = min(max(self.plot.page + way, 0), self.plot.pages - 1)

    def nudge(self, way: Array) -> None:
        columns, pointed = [*self.plot.boxes], self.plot.pointed
        step = int(way[0] - way[1] * self.plot.across)
        if columns:
            place = columns.index(pointed) + step if pointed in columns else 0
            self._point(columns[place % len(columns)])

    def enter(self) -> None:
        self._choose(self.plot.pointed if self.plot.pointed in self.plot.boxes else None)
