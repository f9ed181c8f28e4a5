"""The numbers that follow from a table and a Spec. They are derived, and never saved."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise
from weakref import WeakKeyDictionary, WeakValueDictionary

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from engine.limits import MAX_LEVELS
from engine.maths.dataset import Block, Dataset, Indices
from engine.messages import Message, Refusal
from engine.table.spec import Spec
from engine.table.table import Mask, Page, Reason, Rows, Table
from engine.table.terms import Term


@dataclass(eq=False)
class Part:
    """What one page gives to a design. It is kept, so an edit redoes only the page it changed."""

    used: tuple[int, ...]
    kept: Mask
    count: int
    levels: dict[int, list[float]] = field(default_factory=dict)
    block: tuple[tuple[Term, ...], Block] | None = None


_parts: WeakKeyDictionary[Page, Part] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Design:
    table: Table
    spec: Spec
    data: Dataset  # a column for each term, then y
    terms: tuple[Term, ...]  # likewise
    parts: tuple[Part, ...]  # one for each page
    levels: dict[int, list[float]] = field(default_factory=dict)  # of each category, sorted
    problem: Message | None = None  # why the Spec gives no points

    @cached_property
    def _starts(self) -> Indices:
        return np.cumsum([0, *(part.count for part in self.parts)])

    @cached_property
    def places(self) -> tuple[slice, ...]:
        """For each column in use, where its terms are."""
        sizes = (max(len(self.levels.get(column, ())) - 1, 1) for column in self.spec.used)
        return tuple(slice(*ends) for ends in pairwise(np.cumsum([0, *sizes]).tolist()))

    def rows_of(self, points: Rows) -> Indices:
        wanted = np.asarray(points, dtype=np.intp)
        owners = np.searchsorted(self._starts, wanted, side="right") - 1
        rows = np.empty(len(wanted), np.intp)
        for owner in np.flatnonzero(np.bincount(owners)).tolist():
            mine, ids = owners == owner, self.table.pages[owner].ids[self.parts[owner].kept]
            rows[mine] = ids[wanted[mine] - self._starts[owner]]
        return rows

    def points_of(self, rows: Rows) -> Indices:
        """-1 for a row that is left out, or gone."""
        points = np.full(len(rows), -1, np.intp)
        for owner, asked, places in () if self.problem else self.table.find(rows):
            kept = self.parts[owner].kept
            before = np.cumsum(kept)[places] - 1
            points[asked] = np.where(kept[places], self._starts[owner] + before, -1)
        return points

    def reasons(self, rows: Rows) -> list[Reason]:
        found = np.zeros(len(rows), np.uint8)
        for owner, asked, places in self.table.find(rows):
            found[asked] = self._reasons_on(owner)[places]
        return list(map(Reason, found.tolist()))

    def left_out(self, *reasons: Reason) -> Indices:
        """The rows that are left out for one of these reasons."""
        found = (
            page.ids[np.isin(self._reasons_on(at), reasons)]
            for at, page in enumerate(self.table.pages)
            if self.parts[at].count < len(page)
        )
        return np.concatenate([np.empty(0, np.intp), *found])

    @property
    def skipped(self) -> int:
        return len(self.left_out(Reason.MISSING))

    def _reasons_on(self, owner: int) -> NDArray[np.uint8]:
        """A cell that could not be read matters only in a row that lacks no other value."""
        page = self.table.pages[owner]
        missing = np.zeros(len(page), bool)
        for column in self.spec.used:
            missing |= np.isnan(page.cells[column]) & ~np.isin(page.ids, self._unread[column])
        lacking = np.where(missing, Reason.MISSING, Reason.UNREAD).astype(np.uint8)
        return np.where(self.parts[owner].kept | (page.left_out > 0), page.left_out, lacking)

    @cached_property
    def _unread(self) -> dict[int, Indices]:
        return {at: np.fromiter(self.table.fields[at].unread, np.intp) for at in self.spec.used}


_in_use: WeakValueDictionary[tuple[Table, Spec], Design] = WeakValueDictionary()


@lru_cache(maxsize=6)  # not on the Experiment, where undo history would keep every one
def design(table: Table, spec: Spec) -> Design:
    """The same object for as long as anyone holds it, whatever the colour."""
    key = table, structs.replace(spec, colour=None)
    return _in_use.get(key) or _in_use.setdefault(key, _design(*key))


def _design(table: Table, spec: Spec) -> Design:
    parts = tuple(_part(page, spec) for page in table.pages)
    try:
        categories = [at for at in spec.used if spec.is_category(table, at)]
        levels = {at: levels_of(table, parts, at) for at in categories if at != spec.y}
        levels |= {spec.y: _classes(table, parts, spec.y)} if spec.y in categories else {}
        terms = _terms(table, spec, levels)
        pairs = zip(table.pages, parts, strict=True)
        blocks = tuple(_block(table, page, part, terms) for page, part in pairs if part.count)
        return Design(table, spec, _dataset(table, terms, blocks), terms, parts, levels)
    except Refusal as refusal:
        terms = Term(spec.x[0]), Term(spec.y)
        return Design(table, spec, _dataset(table, terms, ()), terms, parts, {}, refusal.message)


def _dataset(table: Table, terms: tuple[Term, ...], blocks: tuple[Block, ...]) -> Dataset:
    columns = tuple(term.named(table.fields[term.column]) for term in terms)
    return Dataset(columns, blocks)


def _part(page: Page, spec: Spec) -> Part:
    part = _parts.get(page)
    if part is None or part.used != spec.used:
        kept = spec.complete_rows(page)
        part = _parts[page] = Part(spec.used, kept, int(np.count_nonzero(kept)))
    return part


def levels_of(table: Table, parts: Iterable[Part], column: int) -> list[float]:
    """The values that a column takes in the rows in use, sorted."""
    found: set[float] = set()
    for page, part in zip(table.pages, parts, strict=True):
        if column not in part.levels:
            distinct = np.unique(page.cells[column][part.kept])
            part.levels[column] = distinct[~np.isnan(distinct)][: MAX_LEVELS + 1].tolist()
        found.update(part.levels[column])
        if len(found) > MAX_LEVELS:
            title = table.fields[column].column.title
            raise Refusal("terms.too_many_levels", column=title, most=MAX_LEVELS)
    return table.fields[column].sorted(found)


def _classes(table: Table, parts: Iterable[Part], y: int) -> list[float]:
    """Two names are the two classes even while one has no points, so that it can be given some."""
    held = table.fields[y]
    if len(held.levels) == 2 and all(held.levels):
        return held.sorted({0.0, 1.0})
    with suppress(Refusal):
        if len(found := levels_of(table, parts, y)) <= 2:
            return found
    raise Refusal("terms.y_levels", column=held.column.title)


def _plain_term(table: Table, spec: Spec, column: int) -> Term:
    is_date = table.fields[column].kind == "date"
    return Term(column, column in spec.logged, spec.clock(column) if is_date else None)


def _terms(table: Table, spec: Spec, levels: dict[int, list[float]]) -> tuple[Term, ...]:
    y = table.fields[spec.y]
    if y.levels and spec.y not in levels:
        raise Refusal("table.text_column", column=y.column.title, value=y.levels[0][:60])
    terms = []
    for column in spec.used:
        if found := levels.get(column):  # a lone level stays, as a constant for the fit to name
            terms += [Term(column, level=level) for level in found[1:] or found]
        else:
            terms.append(_plain_term(table, spec, column))
    return tuple(terms)


def _block(table: Table, page: Page, part: Part, terms: tuple[Term, ...]) -> Block:
    known = part.block
    if known is None or known[0] != terms:
        kept = slice(None) if part.count == len(page) else part.kept
        rows = np.empty((part.count, len(terms)), order="F")
        for at, term in enumerate(terms):
            cells = page.cells[term.column][kept]
            for row in page.ids[kept][term.counted(cells) <= 0][:1].tolist() if term.log else ():
                raise Refusal("terms.log_of", **place(table, row, term.column))
            rows[:, at] = term.of(cells)
        known = part.block = terms, Block(rows)
    return known[1]


def place(table: Table, row: int, column: int) -> dict[str, object]:
    """The facts with which a message points at a cell."""
    value = " ".join(table.text(row, column).split())[:60]
    title = table.fields[column].column.title
    return {"column": title, "line": str(table.line_of(row)), "value": value}
