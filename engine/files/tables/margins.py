"""Rows that sit with the data but are not points: totals and footnotes."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from engine.files.tables.grid import Row
from engine.files.tables.spelling import is_value, kind_of
from engine.messages import Message

_SUM = r"(?:grand |sub-?)?totals?|sum|summe|gesamt|[합총소]? ?계|총합계?|전체"
_AVERAGE = r"average|avg|mean|median|std|stdev|평균|표준편차"
FOOTER_ROWS = 50
LINES_NAMED = 10


def is_total(row: Row, data: list[Row], *, leading: bool = False) -> bool:
    """Whether the row is labelled as a summary, in a column where that is not a usual entry."""
    label = re.compile(rf"(?i)(?:{_SUM}{'' if leading else '|' + _AVERAGE})(?: ?\(.*\))? ?[:.]?")
    for at, cell in enumerate(row.cells):
        if label.fullmatch(cell):
            return not any(other[at] == cell for other in data if other.line != row.line)
    return False


def find_footer(from_end: Iterator[Row], data: list[Row]) -> tuple[list[int], list[int]]:
    """The lines of the totals and of the remarks that follow the last row of data."""
    totals: list[int] = []
    remarks: list[int] = []
    several_columns = any(len(row.filled) > 1 for row in data)
    has_values = any(is_value(cell) for row in data for cell in row.cells)
    for row in islice(from_end, FOOTER_ROWS if has_values else 0):
        if row.line <= data[0].line:
            break
        wordy = kind_of(row.filled[0]) == "text" and not any(map(is_value, row.cells))
        misfit = len(row.filled) == 1 or len(row.cells) != len(data[0].cells)
        if is_total(row, data):
            totals.append(row.line)
        elif wordy and misfit and several_columns:
            remarks.append(row.line)
        else:
            break
    return totals, remarks


def lines_note(key: str, lines: Sequence[int]) -> list[Message]:
    """A note that counts the lines and names the first few, or none if there are none."""
    named = [str(line) for line in sorted(lines)[:LINES_NAMED]] + ["…"] * (len(lines) > LINES_NAMED)
    return [Message(key, count=len(lines), lines=named)] if lines else []
