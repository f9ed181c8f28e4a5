"""An immutable table. An edit copies part of one page of rows and shares the rest."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.limits import MAX_MAGNITUDE, MAX_ROWS
from engine.maths.dataset import BLOCK_ROWS, Array, Column, Dataset, Indices
from engine.messages import Refusal
from engine.table.fields import Field, read_date
from engine.table.reading import Reading

Rows = Sequence[int] | NDArray[np.integer]
Mask = NDArray[np.bool_]


class Reason(IntEnum):
    """Why a row is left out. The numbers are in saved files."""

    USED = 0
    TOTAL = 1
    FOOTNOTE = 2
    LEARNER = 3
    HIDDEN = 4  # in its workbook
    RAGGED = 5  # its cells cannot be matched to the columns
    MISSING = 254  # these two depend on the columns in use, and are never stored
    UNREAD = 255


@dataclass(frozen=True, eq=False)
class Page:
    """Consecutive rows. What follows from them is cached by the page's identity."""

    ids: NDArray[np.int32]  # ascending
    lines: NDArray[np.int32]  # in the file; 0 for a row that was added by hand
    left_out: NDArray[np.uint8]  # a Reason
    cells: tuple[Array, ...]  # one array for each column

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def arrays(self) -> tuple[NDArray, ...]:
        return self.ids, self.lines, self.left_out, *self.cells

    @classmethod
    def of(cls, arrays: Iterable[NDArray]) -> Self:
        ids, lines, left_out, *cells = arrays
        return cls(ids, lines, left_out, tuple(cells))

    def only(self, rows: Mask | slice) -> Self:
        return self.of(array[rows] for array in self.arrays)

    def split(self) -> tuple[Self, ...]:
        starts = range(0, len(self), BLOCK_ROWS)
        return tuple(self.only(slice(at, at + BLOCK_ROWS)) for at in starts)


def _page(
    first_id: int,
    cells: Iterable[ArrayLike],
    lines: ArrayLike | None = None,
    left_out: ArrayLike | None = None,
) -> Page:
    columns = tuple(np.ascontiguousarray(column, dtype=float) for column in cells)
    count = len(columns[0])
    return Page(
        np.arange(first_id, first_id + count, dtype=np.int32),
        np.zeros(count, np.int32) if lines is None else np.asarray(lines, np.int32),
        np.zeros(count, np.uint8) if left_out is None else np.asarray(left_out, np.uint8),
        columns,
    )


def _within_limit(values: ArrayLike) -> None:
    if (np.abs(np.asarray(values)) > MAX_MAGNITUDE).any():
        raise Refusal("data.too_large", most=MAX_MAGNITUDE)


@dataclass(frozen=True, eq=False)
class Table:
    """Compared and hashed by identity. With no arguments, it is the empty sheet for clicking on."""

    fields: tuple[Field, ...] = tuple(map(Field, Dataset.columns))
    pages: tuple[Page, ...] = ()
    label: int | None = None  # the column that names the rows
    reading: Reading | None = None
    next_id: int = 0
    lineage: object = field(default_factory=object)  # the same for all edits of one table

    def __post_init__(self) -> None:
        if self.n > MAX_ROWS:
            raise Refusal("data.too_many_rows", most=MAX_ROWS)

    @classmethod
    def build(
        cls,
        fields: Iterable[Field],
        cells: Iterable[ArrayLike],
        *,
        lines: ArrayLike | None = None,
        left_out: ArrayLike | None = None,
        label: int | None = None,
        reading: Reading | None = None,
    ) -> Self:
        """From one array for each field. The rows' ids count from 0."""
        fields, whole = tuple(fields), _page(0, cells, lines, left_out)
        if label is None:
            mostly_distinct = (at for at, f in enumerate(fields) if 2 * len(f.levels) > len(whole))
            label = next(mostly_distinct, None)
        return cls(fields, whole.split(), label, reading, len(whole))

    @classmethod
    def of(cls, rows: ArrayLike, columns: Iterable[Column] = Dataset.columns) -> Self:
        """From rows of numbers."""
        fields = [Field(column) for column in columns]
        numbers = np.array(rows, dtype=float).reshape(-1, len(fields))
        _within_limit(numbers)
        return cls.build(fields, numbers.T)

    @cached_property
    def n(self) -> int:
        """Rows, those left out included."""
        return sum(map(len, self.pages))

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(each.column for each in self.fields)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(each.column.name for each in self.fields)

    @property
    def ids(self) -> Indices:
        return np.concatenate([np.empty(0, np.intp), *(page.ids for page in self.pages)])

    def values(self, column: int) -> Array:
        return np.concatenate([np.empty(0), *(page.cells[column] for page in self.pages)])

    def holds_the_same(self, other: Table) -> bool:
        def words(table: Table) -> list[object]:
            return [(f.column, f.kind, tuple(f.levels), dict(f.unread)) for f in table.fields]

        def arrays(table: Table) -> Iterator[NDArray]:
            return map(np.concatenate, zip(*(p.arrays[2:] for p in table.pages), strict=True))

        if self.n != other.n or words(self) != words(other):
            return False
        pairs = zip(arrays(self), arrays(other), strict=True)
        return all(np.array_equal(mine, theirs, equal_nan=True) for mine, theirs in pairs)

    # Looking rows up

    @cached_property
    def _first_ids(self) -> Indices:
        return np.array([page.ids[0] for page in self.pages], dtype=np.intp)

    def find(self, rows: Rows) -> Iterator[tuple[int, Indices, Indices]]:
        """For each page that has some of `rows`: its number, and their places in both."""
        wanted = np.asarray(rows, dtype=np.intp)
        owners = np.searchsorted(self._first_ids, wanted, side="right") - 1
        for owner in np.flatnonzero(np.bincount(owners[owners >= 0])).tolist():
            ids, asked = self.pages[owner].ids, np.flatnonzero(owners == owner)
            places = np.searchsorted(ids, wanted[asked]).clip(max=len(ids) - 1)
            real = ids[places] == wanted[asked]
            if real.any():
                yield owner, asked[real], places[real]

    def take(self, rows: Rows, column: int) -> Array:
        taken = np.full(len(rows), np.nan)
        for owner, asked, places in self.find(rows):
            taken[asked] = self.pages[owner].cells[column][places]
        return taken

    def lines_of(self, rows: Rows) -> Indices:
        lines = np.zeros(len(rows), np.intp)
        for owner, asked, places in self.find(rows):
            lines[asked] = self.pages[owner].lines[places]
        return lines

    def stored_reasons(self, rows: Rows) -> NDArray[np.uint8]:
        reasons = np.zeros(len(rows), np.uint8)
        for owner, asked, places in self.find(rows):
            reasons[asked] = self.pages[owner].left_out[places]
        return reasons

    def positions(self, rows: Rows) -> Indices:
        """How many rows come before each; -1 for one that is gone."""
        positions, starts = np.full(len(rows), -1), np.cumsum([0, *map(len, self.pages)])
        for owner, asked, places in self.find(rows):
            positions[asked] = starts[owner] + places
        return positions

    def existing(self, rows: Rows) -> Indices:
        return np.asarray(rows, dtype=np.intp)[self.positions(rows) >= 0]

    def line_of(self, row: int) -> int:
        """What a message calls the row: its line in the file, or else its id counted from 1."""
        return int(self.lines_of([row])[0]) or row + 1

    def texts(self, rows: Rows, column: int) -> list[str]:
        held, cells = self.fields[column], self.take(rows, column).tolist()
        pairs = zip(np.asarray(rows).tolist(), cells, strict=True)
        return [held.text(cell) or held.unread.get(row, "") for row, cell in pairs]

    def text(self, row: int, column: int) -> str:
        return self.texts([row], column)[0]

    def name_of(self, row: int) -> str:
        return "" if self.label is None else self.text(row, self.label)

    # Edits

    def adding(self, values: Mapping[int, ArrayLike]) -> Self:
        """New rows at the end. Their other cells are empty."""
        given = {at: np.array(cells, dtype=float, ndmin=1) for at, cells in values.items()}
        self._check(given)
        empty = np.full(max(map(len, given.values())), np.nan)
        added = _page(self.next_id, (given.get(at, empty) for at in range(len(self.fields))))
        tail = (page.arrays for page in (*self.pages[-1:], added))
        last = Page.of(map(np.concatenate, zip(*tail, strict=True)))
        return replace(
            self, pages=self.pages[:-1] + last.split(), next_id=self.next_id + len(added)
        )

    def filling(self, rows: Rows, column: int, values: ArrayLike) -> Self:
        """One value for all of `rows`, or one for each."""
        self._check({column: values})
        each, changed, table = np.broadcast_to(values, len(rows)), {}, self
        for owner, asked, places in self.find(rows):
            cells = list(self.pages[owner].cells)
            cells[column] = cells[column].copy()
            cells[column][places] = each[asked]
            changed[owner] = replace(self.pages[owner], cells=tuple(cells))
        held = self.fields[column]
        if held.unread and (read := held.unread.keys() & np.asarray(rows).tolist()):
            others = {row: text for row, text in held.unread.items() if row not in read}
            table = table.with_field(column, replace(held, unread=others))
        return table._with_pages(changed)

    def with_empty_column(self, held: Field) -> Self:
        pages = (replace(p, cells=(*p.cells, np.full(len(p), np.nan))) for p in self.pages)
        return replace(self, fields=(*self.fields, held), pages=tuple(pages))

    def setting(self, row: int, values: Mapping[int, float]) -> Self:
        table = self
        for column, value in values.items():
            table = table.filling([row], column, value)
        return table

    def writing(self, row: int, column: int, value: float | str | None) -> Self:
        """A str is for a column of text, or a date such as 2024-03-31. None empties the cell."""
        held = self.fields[column]
        if value is None or value == "":
            return self.setting(row, {column: math.nan})
        if held.kind != "text":
            is_date = held.kind == "date" and isinstance(value, str)
            return self.setting(row, {column: read_date(str(value)) if is_date else float(value)})
        levels, value = list(held.levels), str(value)
        if value in levels:
            return self.setting(row, {column: levels.index(value)})
        longer = self.with_field(column, replace(held, levels=(*levels, value)))
        return longer.setting(row, {column: len(levels)})

    def _check(self, values: Mapping[int, ArrayLike]) -> None:
        for column, cells in values.items():
            _within_limit(cells)
            if not self.fields[column].can_hold(np.asarray(cells, dtype=float)):
                raise Refusal("terms.cannot_hold", column=self.fields[column].column.title)

    def without(self, rows: Rows) -> Self:
        changed = {}
        for owner, _, places in self.find(rows):
            keep = np.ones(len(self.pages[owner]), dtype=bool)
            keep[places] = False
            changed[owner] = self.pages[owner].only(keep)
        return self._with_pages(changed)

    def leaving_out(self, rows: Rows, reason: Reason = Reason.LEARNER) -> Self:
        changed = {}
        for owner, _, places in self.find(rows):
            left_out = self.pages[owner].left_out.copy()
            if (left_out[places] != reason).any():
                left_out[places] = reason
                changed[owner] = replace(self.pages[owner], left_out=left_out)
        return self._with_pages(changed)

    def taking_back(self, rows: Rows) -> Self:
        return self.leaving_out(rows, Reason.USED)

    def renaming(self, column: int, named: Column) -> Self:
        return self.with_field(column, replace(self.fields[column], column=named))

    def without_traces(self) -> Self:
        """The same table, less the words that only deleted or rewritten cells had."""
        table, ids = self, self.ids
        for column, held in enumerate(self.fields):
            unread = np.fromiter(held.unread, np.intp)
            present = set(unread[np.isin(unread, ids)].tolist())
            used = np.full(len(held.levels), bool(held.column.key))  # built-in words are no one's
            if held.levels:
                codes = self.values(column)
                used[codes[~np.isnan(codes)].astype(np.intp)] = True
            if len(present) < len(unread) or not used.all():
                pairs = zip(held.levels, used.tolist(), strict=True)
                levels = tuple(level if is_used else "" for level, is_used in pairs)
                unread_words = {row: held.unread[row] for row in sorted(present)}
                table = table.with_field(column, replace(held, levels=levels, unread=unread_words))
        return table

    def emptied(self) -> Self:
        return replace(self, pages=(), fields=tuple(replace(f, unread={}) for f in self.fields))

    def with_field(self, column: int, held: Field) -> Self:
        return replace(self, fields=(*self.fields[:column], held, *self.fields[column + 1 :]))

    def _with_pages(self, changed: Mapping[int, Page]) -> Self:
        pages = (changed.get(at, page) for at, page in enumerate(self.pages))
        return replace(self, pages=tuple(filter(len, pages))) if changed else self
