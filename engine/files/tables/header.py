"""Where the table starts, below any titles and comments, and which row names its columns."""

import re
from dataclasses import dataclass

from engine.files.tables.grid import Row
from engine.files.tables.spelling import CURRENCIES, MEASURES, is_value, kind_of, kind_of_most

_MORE_UNITS = "s ms sec min h hr hrs days yr yrs years unit units in ft lb lbs ml l mg n v pa hz"
_UNITS = {*f"{CURRENCIES} {MEASURES} {_MORE_UNITS}".lower().split()}


@dataclass(frozen=True)
class Top:
    first_line: int  # of the data
    header: Row | None = None
    units: Row | None = None


@dataclass(frozen=True)
class _Judge:
    """Tells rows apart by what they hold in the columns of numbers or dates."""

    positions: list[int]

    def values(self, row: Row) -> int:
        return sum(is_value(row[at]) for at in self.positions)

    def words(self, row: Row) -> list[str]:
        return [row[at] for at in self.positions if kind_of(row[at]) == "text"]

    def is_data(self, row: Row) -> bool:
        return not self.words(row) and 2 * self.values(row) > len(self.positions)

    def is_flawed_data(self, row: Row) -> bool:
        """With gaps, or with a slip such as 1O0."""
        words = self.words(row)
        slips = self.values(row) > 0 and all(re.match(r"\W?\d", word) for word in words)
        return len(row.cells) > 1 and (slips or not words)

    def names_all(self, row: Row) -> bool:
        return len(self.words(row)) == len(self.positions)

    def is_names(self, row: Row) -> bool:
        return 2 * len(self.words(row)) >= len(self.positions) and not self.values(row)

    def is_rule_or_units(self, row: Row) -> bool:
        """Units may be too few to pass for names. With no word, N/A or m,-,- is data with gaps."""
        if self.words(row) and not self.values(row):
            return all(map(_is_unit, row.filled))
        return all(re.fullmatch("[-:]+", cell) for cell in row.filled)

    def numbers_are_names(self, row: Row, below: list[Row]) -> bool:
        """Years over columns of something else, or the ,0,1 of an unnamed data frame."""
        if len(row.cells) > 2 and row.cells == ["", *map(str, range(len(row.cells) - 1))]:
            return True
        years = [row[at] for at in self.positions]
        others = [other[at] for other in below[:5] for at in self.positions]
        labelled = len(row.cells) > len(years) == len(set(years)) > 1
        return (
            labelled and all(map(_is_year, years)) and 2 * sum(map(_is_year, others)) < len(others)
        )


def _is_year(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:19|20)\d\d년?", cell))


def _is_unit(cell: str) -> bool:
    return cell.lower() in _UNITS or bool(re.fullmatch(r"[(\[].*[)\]]|:?-+:?|\w{1,3}/\w\S?", cell))


def _is_title(row: Row, data: Row, *, spaced: bool) -> bool:
    """A sentence splits into cells too, but seldom into as many as the data."""
    if row[0] and len(row.filled) == 1 < len(data.cells):
        return True
    shortfall = len(data.cells) - len(row.cells)
    if shortfall == 1 and (data[0] == "1" or kind_of(data[0]) == "text"):  # over row names
        return False
    set_apart = data.line > row.line + 1 and len(data.filled) > len(row.cells)
    return shortfall != 0 if spaced else set_apart


def _value_positions(rows: list[Row]) -> list[int]:
    """Judged on the rows that have any values, less the first third, which may be a preamble."""
    rows = [row for row in rows if any(map(is_value, row.cells))]
    rows = rows[len(rows) // 3 :]
    columns = range(max((len(row.cells) for row in rows), default=0))
    return [at for at in columns if kind_of_most([row[at] for row in rows]) in ("number", "date")]


def _from_names(names: list[Row], judge: _Judge) -> Top:
    """The names may have a row of groups above them, or a row of units below."""
    last = names[-1]
    if len(names) == 1 or names[-2].line < last.line - 1:
        return Top(last.line + 1, last)
    upper = names[-2]
    if 2 * sum(map(_is_unit, last.filled)) > len(last.filled):
        return Top(last.line + 1, upper, last)
    if len(judge.words(upper)) > len(judge.words(last)):
        return Top(last.line + 1, upper)
    merged = [cell or upper[at] for at, cell in enumerate(last.cells)]
    return Top(last.line + 1, Row(last.line, merged))


def _from_comment(comments: list[Row], first: Row) -> Row | None:
    """Names in the last comment above the data, as numpy writes them."""
    for row in [row for row in comments if row.line < first.line][-1:]:
        cells = [row[0].lstrip("#/ "), *row.cells[1:]]
        cells = cells[1:] if not cells[0] and len(cells) > len(first.cells) else cells
        if len(cells) == len(first.cells) > 1 and not any(map(is_value, cells)):
            return Row(row.line, cells)
    return None


def find_top(rows: list[Row], comments: list[Row], wanted: bool | None, *, spaced: bool) -> Top:
    """`wanted` says whether there is a header, if the user has said."""
    judge = _Judge(_value_positions(rows))
    if not judge.positions:
        return Top(rows[0].line) if wanted is False else Top(rows[0].line + 1, rows[0])
    with_values = [at for at, row in enumerate(rows) if judge.values(row)]
    start = next((at for at in with_values if judge.is_data(rows[at])), with_values[0])

    if wanted is not False:
        if judge.numbers_are_names(rows[start], rows[start + 1 :]):
            return Top(rows[start].line + 1, rows[start])
        if not any(map(judge.names_all, rows[:start])):  # details such as "Range,1,5" may lead
            soon = range(start + 1, min(start + 4, len(rows) - 2))
            start = next((at + 1 for at in soon if judge.names_all(rows[at])), start)
        leading = (row for row in rows[:start] if not _is_title(row, rows[start], spaced=spaced))
        if names := list(filter(judge.is_names, leading)):
            below = rows[rows.index(names[-1]) + 1]
            if judge.is_rule_or_units(below):
                return Top(below.line + 1, names[-1], below)
            return _from_names(names, judge)

    while start and judge.is_flawed_data(rows[start - 1]):
        start -= 1
    first, above = rows[start], rows[start - 1]
    if start and judge.values(above) and len(above.filled) >= len(first.filled):  # "year,2024"
        return Top(above.line) if wanted is False else Top(above.line + 1, above)
    commented = None if wanted is False else _from_comment(comments, first)
    return Top(first.line + 1, first) if wanted and not commented else Top(first.line, commented)
