"""Cells in rows of any length, whatever they came from, held in pages that are quick to process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Self

import numpy as np

from engine.files.tables.arrays import Integers, Mask, Strings, lengths, to_arrow
from engine.limits import MAX_ROWS
from engine.maths.dataset import Array
from engine.messages import Refusal

MAX_COLUMNS = 16_384
SAMPLE_ROWS = 120
SAMPLE_CELLS = 20_000
MARGIN_ROWS = 1_000  # room for titles and footnotes around a table that is just within the limit


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]

    def __getitem__(self, position: int) -> str:
        return self.cells[position] if position < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Page:
    cells: Strings  # trimmed, row after row, then one empty cell that pads short rows
    starts: Integers  # for each row: the index of its first cell,
    widths: Integers  # its number of cells,
    lines: Integers  # and its number in the file
    stored: Array | None = None  # for each cell, the number that a workbook holds, or NaN

    @classmethod
    def of(
        cls, cells: Strings, widths: Integers, lines: Integers, stored: Array | None = None
    ) -> Self:
        """Without the blank rows."""
        ends = np.cumsum(widths)
        letters = np.concatenate([[0], np.cumsum(lengths(cells))])
        starts, widths, lines = (part.astype(np.int32) for part in (ends - widths, widths, lines))
        return cls(cells, starts, widths, lines, stored).only(letters[ends] > letters[starts])

    def __len__(self) -> int:
        return len(self.lines)

    def only(self, rows: Mask | slice) -> Self:
        if not isinstance(rows, slice) and rows.all():
            return self
        starts, widths, lines = self.starts[rows], self.widths[rows], self.lines[rows]
        return replace(self, starts=starts, widths=widths, lines=lines)

    def indices(self, position: int) -> Integers:
        return np.where(position < self.widths, self.starts + position, len(self.cells) - 1)

    def column(self, position: int) -> Strings:
        return self.cells.take(to_arrow(self.indices(position)))

    def filled_positions(self) -> set[int]:
        cells = np.flatnonzero(lengths(self.cells))
        rows = np.searchsorted(self.starts, cells, side="right") - 1
        positions = cells - self.starts[rows]
        kept = (rows >= 0) & (positions < self.widths[rows])
        return set(np.flatnonzero(np.bincount(positions[kept])).tolist())

    def row(self, at: int) -> Row:
        cells = self.cells.slice(int(self.starts[at]), int(self.widths[at]))
        return Row(int(self.lines[at]), cells.to_pylist())


def gather(pages: Iterable[Page]) -> list[Page]:
    """The pages that hold something, stopping as soon as a limit is passed."""
    kept, rows = [], 0
    for page in filter(len, pages):
        kept.append(page)
        rows += len(page)
        if rows > MAX_ROWS + MARGIN_ROWS:
            raise Refusal("data.too_many_rows", most=MAX_ROWS)
        if page.widths.max() > MAX_COLUMNS:
            raise Refusal("table.too_many_columns", most=MAX_COLUMNS)
    return kept


def rows_of(pages: Iterable[Page]) -> Iterator[Row]:
    return (page.row(at) for page in pages for at in range(len(page)))


def first_rows(pages: list[Page]) -> list[Row]:
    """Enough to judge a table by, and fewer when they are long."""
    sample, cells = [], 0
    for row in islice(rows_of(pages), SAMPLE_ROWS):
        sample.append(row)
        cells += len(row.cells)
        if cells > SAMPLE_CELLS and len(sample) > 5:
            break
    return sample


def rows_from_end(pages: list[Page]) -> Iterator[Row]:
    return rows_of(page.only(slice(None, None, -1)) for page in reversed(pages))


def row_at(pages: list[Page], line: int) -> Row:
    return next(rows_of(page.only(page.lines == line) for page in pages))
