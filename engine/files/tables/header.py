"""Where the table starts, below any titles and comments, and which row names its columns."""

import re
from dataclasses import dataclass

from engine.files.tables.grid import Row
from engine.files.tables.spelling import ERROR, UNIT, any_of, is_value, kind_of, kind_of_most

COMMENT = r"(?s:#|//).*"
_UNITS = "s ms sec min h hr hrs hours days yr years unit units in ft lb lbs ml l mg n v k pa hz w"
_is_unit = re.compile(
    rf"(?i)[(\[].*[)\]]|:?-+:?|{UNIT}|{any_of(_UNITS)}|\w{{1,3}}/\w\S?|단위"
).fullmatch
_is_year = re.compile(r"(?:19|20)\d\d년?").fullmatch


@dataclass(frozen=True)
class Top:
    first_line: int  # of the data
    header: Row | None = None
    units: Row | None = None


def is_comment(row: Row) -> bool:
    return bool(re.fullmatch(COMMENT, row[0]) and not re.fullmatch(ERROR, row[0]))


def value_positions(rows: list[Row]) -> list[int]:
    """The columns of numbers or dates, judged on rows that have any, and mostly on later ones."""
    rows = [row for row in rows if any(map(is_value, row.cells))]
    rows = rows[len(rows) // 3 :]
    columns = range(max((len(row.cells) for row in rows), default=0))
    return [at for at in columns if kind_of_most([row[at] for row in rows]) in ("number", "date")]


def _numbers_are_names(row: Row, below: list[Row], positions: list[int]) -> bool:
    """Years over columns of something else, or the ,0,1 of an unnamed data frame."""
    if len(row.cells) > 2 and row.cells == ["", *map(str, range(len(row.cells) - 1))]:
        return True
    years = [row[at] for at in positions]
    labelled = len(row.cells) > len(years) == len(set(years)) > 1
    others = (other[at] for other in below[:5] for at in positions)
    return labelled and bool(below) and all(map(_is_year, years)) and not all(map(_is_year, others))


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
    positions = value_positions(rows)
    if not positions:
        return Top(rows[0].line) if wanted is False else Top(rows[0].line + 1, rows[0])

    def values(row: Row) -> int:
        return sum(is_value(row[at]) for at in positions)

    def words(row: Row) -> int:
        return sum(kind_of(row[at]) == "text" for at in positions)

    def is_data(row: Row) -> bool:
        return not words(row) and 2 * values(row) > len(positions)

    def is_names(row: Row) -> bool:
        named = sum(bool(row[at]) for at in positions)
        wide = len(row.filled) > 1 or len(rows[-1].cells) == 1 or not row[0]
        fits = not spaced or len(row.cells) - len(rows[start].cells) in (0, -1)
        return (
            bool(words(row)) and not values(row) and 2 * named >= len(positions) and wide and fits
        )

    some_value = next(at for at, row in enumerate(rows) if values(row))
    start = next((at for at, row in enumerate(rows) if is_data(row)), some_value)
    names = [row for row in rows[:start] if is_names(row)]
    if not any(words(row) == len(positions) for row in names):  # "Range,1,5" may precede them
        for at in range(start + 1, min(start + 4, len(rows) - 2)):
            if is_names(rows[at]) and words(rows[at]) == len(positions) and is_data(rows[at + 1]):
                names, start = [rows[at]], at + 1
                break

    if names and wanted is not False:
        below = names[-1]
        has_units = len(names) > 1 and all(map(_is_unit, below.filled))
        header = max(reversed(names[: -1 if has_units else None]), key=lambda r: len(set(r.filled)))
        return Top(below.line + 1, header, below if has_units else None)

    def is_partial_data(row: Row) -> bool:
        return not words(row) or (
            bool(values(row))
            and all(re.match(r"\W?\d", row[at]) for at in positions if kind_of(row[at]) == "text")
        )

    while start and is_partial_data(rows[start - 1]) and len(rows[start - 1].cells) > 1:
        start -= 1
    first = rows[start]
    above = rows[start - 1] if start else None
    if above and values(above) and len(above.filled) >= len(first.filled):  # "year,2024"
        return Top(above.line) if wanted is False else Top(above.line + 1, above)
    if wanted is False:
        return Top(first.line)
    if _numbers_are_names(first, rows[start + 1 :], positions):
        return Top(first.line + 1, first)
    commented = _from_comment(comments, first)
    return Top(first.line + 1, first) if wanted and not commented else Top(first.line, commented)
