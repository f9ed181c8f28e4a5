"""Cells in rows of any length, whatever they came from."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.files.reader.cells import Cells, Integers, Mask
from engine.files.reader.spelling import is_value
from engine.limits import MAX_ROWS
from engine.messages import Refusal

MAX_COLUMNS = 16_384
SAMPLE_ROWS = 120
SAMPLE_CELLS = 20_000
MARGIN_ROWS = 1_000  # room for titles and footnotes around a table that is just within the limit
SPACES = " "  # as a separator: any run of spaces and tabs
ONE_COLUMN = "\n"


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]
    text: str = ""  # as the file has it

    def __getitem__(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def has_values(self) -> bool:
        return any(map(is_value, self.cells))


@dataclass(frozen=True)
class Grid:
    cells: Cells  # row after row, then an empty one that pads short rows
    firsts: Integers  # for each row: the index of its first cell,
    widths: Integers  # its number of cells,
    lines: Integers  # and its number in the file
    separator: str = ""  # none in a workbook
    continued: Sequence[int] = ()  # the lines that start inside a quoted cell

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, rows: Mask | Integers | slice) -> Self:
        firsts, widths, lines = self.firsts[rows], self.widths[rows], self.lines[rows]
        return replace(self, firsts=firsts, widths=widths, lines=lines)

    def __iter__(self) -> Iterator[Row]:
        return map(self.row, range(len(self)))

    def row(self, at: int) -> Row:
        cells = self.cells[self.firsts[at] : self.firsts[at] + self.widths[at]]
        start = cells.text.rfind(b"\n", 0, cells.starts[0]) + 1 if self.separator else None
        text = b"" if start is None else cells.text[start : cells.ends[-1]]
        return Row(int(self.lines[at]), cells.texts(), text.decode(errors="replace"))

    def indices(self, position: int) -> Integers:
        return np.where(position < self.widths, self.firsts + position, len(self.cells) - 1)

    def column(self, position: int) -> Cells:
        return self.cells[self.indices(position).astype(np.intp)]

    @property
    def sample_size(self) -> int:
        """Enough rows to judge a table by, and fewer when they are long."""
        widest = int(self.widths[:SAMPLE_ROWS].max(initial=1))
        return min(max(SAMPLE_CELLS // widest, 6), SAMPLE_ROWS)

    def sample(self) -> list[Row]:
        return [row for row in self[: self.sample_size] if row.filled]

    def replacing(self, rows: Mapping[int, list[str]]) -> Self:
        if not rows:
            return self
        firsts, widths, changed = self.firsts.copy(), self.widths.copy(), list(rows)
        widths[changed] = list(map(len, rows.values()))
        firsts[changed] = len(self.cells) + np.cumsum(widths[changed]) - widths[changed]
        added = Cells.of([*(cell for cells in rows.values() for cell in cells), ""])
        return replace(self, cells=Cells.joined([self.cells, added]), firsts=firsts, widths=widths)


def check_extent(rows: int, columns: int) -> None:
    if rows > MAX_ROWS + MARGIN_ROWS:
        raise Refusal("data.too_many_rows", most=MAX_ROWS)
    if columns > MAX_COLUMNS:
        raise Refusal("table.too_many_columns", most=MAX_COLUMNS)
