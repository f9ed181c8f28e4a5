"""Where the data starts, and which of the rows above it names the columns."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from unicodedata import normalize

from engine.files.reader.aligned import Span, place
from engine.files.reader.grid import SPACES, Row
from engine.files.reader.spelling import (
    COMMENT,
    CURRENCIES,
    MEASURES,
    is_period,
    is_value,
    kind_of,
    kind_of_most,
)
from engine.table import ReadOptions

_MORE_UNITS = (
    "s ms min hr hrs days yr yrs years unit units in ft lb lbs ml l mg n v pa hz degc degf"
)
_UNITS = {*f"{CURRENCIES} {MEASURES} {_MORE_UNITS}".lower().split()}


@dataclass(frozen=True)
class Top:
    first_line: int  # of the data
    header: Row | None = None
    units: Row | None = None


def _is_unit(cell: str) -> bool:
    return cell.lower() in _UNITS or bool(re.fullmatch(r"[(\[].*[)\]]|:?-+:?|\w{1,3}/\w\S?", cell))


class _Judge:
    """Tells rows apart by what they hold in the columns of numbers or dates."""

    def __init__(self, rows: list[Row]) -> None:
        rows = [row for row in rows if row.has_values]
        rows = rows[len(rows) // 3 :]  # the first may be a preamble
        columns = range(max((len(row.cells) for row in rows), default=0))
        kinds = (kind_of_most([row[at] for row in rows]) for at in columns)
        self.positions = [at for at, kind in enumerate(kinds) if kind in ("number", "date")]
        # A column that is mostly empty has no say in what a full row is.
        usual = [at for at in self.positions if 2 * sum(bool(r[at]) for r in rows) > len(rows)]
        self.positions = usual or self.positions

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

    def is_names(self, row: Row) -> bool:
        return 2 * len(self.words(row)) >= len(self.positions) and not self.values(row)

    def tells_apart(self, row: Row) -> bool:
        """Whether it has another name for each column. The first may go without."""
        names = [row[at] for at in self.positions if at or row[at]]
        return all(names) and len(set(names)) == len(names)

    def is_rule_or_units(self, row: Row) -> bool:
        """With no word, N/A or m,-,- is data with gaps."""
        if self.words(row) and not self.values(row):
            return 2 * sum(map(_is_unit, row.filled)) > len(row.filled)
        return all(re.fullmatch("[-:=]+", cell) for cell in row.filled)

    def numbers_are_names(self, row: Row, below: list[Row]) -> bool:
        """Years over columns of something else, or the ,0,1 of an unnamed data frame."""
        if len(row.cells) > 2 and row.cells == ["", *map(str, range(len(row.cells) - 1))]:
            return True
        years = [row[at] for at in self.positions if row[at]]
        others = [other[at] for other in below[:5] for at in self.positions]
        across = len(years) > 2 or len(row.cells) > len(years) > 1
        return (
            across and all(map(is_period, years)) and 2 * sum(map(is_period, others)) < len(others)
        )


def _is_row_name(cell: str, header: Row) -> bool:
    """R writes a label or a row's number, and names that have no spaces or punctuation."""
    is_numbered = cell.isdecimal() and all(re.fullmatch(r"[\w.]+", name) for name in header.cells)
    return cell == "1" or kind_of(cell) == "text" or (is_numbered and len(cell) < 4)


def _is_title(row: Row, data: Row, separator: str) -> bool:
    """A sentence splits into cells too, but seldom into as many as the data."""
    if row[0] and len(row.filled) == 1 < len(data.cells):
        return True
    shortfall = len(data.cells) - len(row.cells)
    if shortfall == 1 and _is_row_name(data[0], row):  # over row names
        return False
    set_apart = data.line > row.line + 1 and len(data.filled) > len(row.cells)
    return shortfall != 0 if separator == SPACES else set_apart


def _is_detail(row: Row, below: Row) -> bool:
    """Such as “Unit:,kg” or “Sales, by region”, or whatever a blank line parts from the names."""
    prose = (
        ", " in row.text and row.text.count(", ") == len(row.cells) - 1 and ", " not in below.text
    )
    aside = row[0].endswith(":") or row[0] in (";", "!") or [":" in c for c in row.filled] == [True]
    return aside or prose or below.line > row.line + 1 + row.text.count("\n")


def _under(groups: Row, row: Row) -> Row:
    """A name that is empty or repeated takes its group's too."""
    count, names, group = Counter(row.cells), [], ""
    for at, cell in enumerate(row.cells):
        group = groups[at] or group
        names.append(f"{group} {cell}" if cell and count[cell] > 1 else cell or groups[at])
    return replace(row, cells=names)


def _from_names(rows: list[Row], judge: _Judge, *, groups: bool = True) -> Top:
    """The first row that tells the columns apart names them. Units and descriptions may follow."""
    header, *rest = rows
    below = list(takewhile(lambda row: judge.is_names(row) or judge.is_rule_or_units(row), rest))
    end = [header, *below][-1].line + 1
    while groups and below and not (judge.tells_apart(header) or judge.is_rule_or_units(below[0])):
        header = _under(header, below.pop(0))
    return Top(end, header, next(filter(judge.is_rule_or_units, below), None))


def _uncommented(row: Row, separator: str, spans: list[Span]) -> Row:
    first = re.sub(f"^(?:{COMMENT})+ *", "", row[0])
    if separator != SPACES:
        return replace(row, cells=[first or row[0], *row.cells[1:]])
    text = re.sub(rf"^\s*(?:{COMMENT})+", lambda mark: " " * len(mark[0]), row.text)
    placed = place(text, spans) if "  " in text.strip() else None
    return replace(row, cells=placed or [first] * bool(first) + row.cells[1:])


def _from_comment(comments: list[Row], first: Row, separator: str, spans: list[Span]) -> Row | None:
    """Names in the last comment above the data, as numpy writes them."""
    above = (_uncommented(row, separator, spans) for row in comments[::-1] if row.line < first.line)
    for names in islice((row for row in above if not all(map(_is_unit, row.filled))), 1):
        if len(names.cells) == len(first.cells) > 1 and not names.has_values:
            return names if len(names.filled) > 1 else None
    return None


def find_top(
    rows: list[Row], comments: list[Row], options: ReadOptions, separator: str, spans: list[Span]
) -> Top:
    """`rows` are the first that are not comments, from the header's line on if that is given."""
    judge, wanted = _Judge(rows), options.header
    if options.header_line:
        below = rows[1:] if judge.positions else []
        return _from_names([_uncommented(rows[0], separator, spans), *below], judge, groups=False)
    if not judge.positions:
        return Top(rows[0].line) if wanted is False else Top(rows[0].line + 1, rows[0])
    with_values = [at for at, row in enumerate(rows) if judge.values(row)]
    start = next((at for at in with_values if judge.is_data(rows[at])), with_values[0])

    if wanted is not False:
        if judge.numbers_are_names(rows[start], rows[start + 1 :]):
            return _from_names(rows[start:], judge)
        full = [at for at, row in enumerate(rows) if judge.is_names(row) and judge.tells_apart(row)]
        if full and start < full[0] < min(start + 4, len(rows) - 2):  # below "Range,1,5", say
            start = next((at for at in with_values if at > full[0]), start)
        names = [
            at
            for at, row in enumerate(rows[:start])
            if judge.is_names(row) and not _is_title(row, rows[start], separator)
        ]
        if names:
            at = next(
                (at for at in reversed(names) if not judge.is_rule_or_units(rows[at])), names[0]
            )
            while at - 1 in names and not _is_detail(rows[at - 1], rows[at]):
                at -= 1
            return _from_names(rows[at:], judge)

    while start and judge.is_flawed_data(rows[start - 1]):
        start -= 1
    first, above = rows[start], rows[start - 1]
    if start and judge.values(above) and len(above.filled) >= len(first.filled):  # "year,2024"
        return Top(above.line) if wanted is False else Top(above.line + 1, above)
    commented = None if wanted is False else _from_comment(comments, first, separator, spans)
    return Top(first.line + 1, first) if wanted and not commented else Top(first.line, commented)


def titles_of(header: Row | None, rows: list[Row], separator: str) -> list[str]:
    """One for each cell of a full row, empty where there is no name."""
    rows = [row for row in rows if row.has_values] or rows
    if header is None:
        widths = Counter(len(row.cells) for row in rows)
        return [""] * max(widths, key=lambda width: (widths[width], width))
    titles = [normalize("NFC", " ".join(cell.split())) for cell in header.cells]
    if all(len(row.cells) == len(titles) + 1 and row.cells[-1] for row in rows):
        labels = [row[0] for row in rows]  # R writes no title over its row names
        distinct = len(set(labels)) == len(labels) > 2
        counted = labels == [str(at + 1) for at in range(len(rows))]
        counted |= distinct and all(map(str.isdecimal, labels)) and any("." in r.text for r in rows)
        # 1,2,5 may be 1 and 2.5.
        whole = separator == "," and all(cell.isdecimal() for row in rows for cell in row.cells)
        quoted = all(row.text.startswith('"') for row in rows)
        named = kind_of_most(labels) == "text" or quoted
        if (counted and not whole) or (named and (distinct or is_value(rows[0].cells[-1]))):
            return ["", *titles]
    return titles
