"""The table as the Data tab lists it: the file's lines above the data, the rows, then a new row."""

from dataclasses import dataclass

import numpy as np

from engine.maths.dataset import Indices
from engine.messages import Message, Text
from engine.state.experiment import Experiment
from engine.table import Reason
from engine.table.order import Order
from engine.teaching.catalog import Catalog
from engine.teaching.table_words import cell_texts, reason_name
from engine.teaching.working import Listing

Lines = tuple[tuple[int, tuple[str, ...]], ...]


@dataclass(frozen=True)
class Sheet:
    """A place counts all that is listed, from 0."""

    experiment: Experiment
    order: Order
    columns: range  # those that are listed
    above: Lines = ()
    has_new_row: bool = True

    @property
    def new_place(self) -> int:
        return len(self.above) + len(self.order.rows)

    def row_at(self, place: int) -> int | None:
        is_row = len(self.above) <= place < self.new_place
        return int(self.order.rows[place - len(self.above)]) if is_row else None

    def rows_at(self, places: Indices) -> Indices:
        inside = places[(len(self.above) <= places) & (places < self.new_place)]
        return self.order.rows[inside - len(self.above)]

    def places_of(self, rows: Indices) -> Indices:
        return self.order.places_of(rows) + len(self.above)

    def line_at(self, place: int) -> int:
        """In the file; 0 for a row that was added by hand."""
        if place < len(self.above):
            return self.above[place][0]
        row = self.row_at(place)
        return 0 if row is None else int(self.experiment.table.lines_of([row])[0])

    @property
    def _has_lines(self) -> bool:
        pages = self.experiment.table.pages
        return bool(pages and pages[0].lines[0])

    def listing(self, say: Catalog, titles: list[Text]) -> Listing:
        first = Message("sheet.line") if self._has_lines else "#"
        length = self.new_place + self.has_new_row
        return Listing((first, *titles), length, lambda at: self._cells(at, say), self._faint)

    def _faint(self, wanted: range) -> list[bool]:
        rows = self.rows_at(np.array(wanted))
        reasons = self.experiment.design.reasons(rows)
        above = [True] * len(self.above[wanted.start : wanted.stop])
        return [*above, *map(bool, reasons), *[False] * (wanted.stop > self.new_place)]

    def _cells(self, wanted: range, say: Catalog) -> list[list[str]]:
        blank, rows = [""] * len(self.columns), self.rows_at(np.array(wanted))
        above = [
            [self._above_mark(line, say), *[*cells[self.columns.start :], *blank][: len(blank)]]
            for line, cells in self.above[wanted.start : wanted.stop]
        ]
        columns = [cell_texts(self.experiment.table, rows, at) for at in self.columns]
        marks = self._marks(rows, say)
        if question := self.experiment.question:
            at = question.column
            doubted = marks if at not in self.columns else columns[self.columns.index(at or 0)]
            for place in np.flatnonzero(np.isin(rows, question.rows)).tolist():
                doubted[place] = f"? {doubted[place]}"
        listed = [list(cells) for cells in zip(marks, *columns, strict=True)]
        return above + listed + [["+", *blank]] * (wanted.stop > self.new_place)

    def _above_mark(self, line: int, say: Catalog) -> str:
        reading = self.experiment.table.reading
        is_header = reading and line == reading.header_line
        return f"{say('sheet.names')}  {line}" if is_header else str(line)

    def _marks(self, rows: Indices, say: Catalog) -> list[str]:
        """Each row's number, after the reason if it is left out."""
        table = self.experiment.table
        if self._has_lines:
            numbers = [str(line or "+") for line in table.lines_of(rows).tolist()]
        else:
            numbers = [f"{place + 1:,}" for place in table.positions(rows).tolist()]

        def mark(number: str, reason: Reason) -> str:
            way_back = "↩ " if reason < Reason.MISSING else ""
            return f"{way_back}{say.text(reason_name(reason))}  {number}" if reason else number

        return list(map(mark, numbers, self.experiment.design.reasons(rows)))
