"""Rows that sit with the data but are not points: comments, totals and footnotes."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from engine.files.tables.arrays import Mask, joined, matches
from engine.files.tables.grid import MARGIN_ROWS, Page, Row, first_rows, rows_from_end, rows_of
from engine.files.tables.spelling import ERROR, is_value, kind_of
from engine.maths.dataset import Array
from engine.messages import Message

_SUM = r"(?:grand )?totals?|sum|summe|gesamt|[합총]? ?계|총합계?|전체"
_AVERAGE = r"average|avg|mean|median|std|stdev|평균|표준편차"
_SUBTOTAL = r"(?i:sub[- ]?total|소 ?계)"
_FOOTNOTE = r"※|\* ?[^\W\d]|주\d?\)|[^\W\d]+ ?:(?: |$)"
FOOTER_ROWS = 50
LINES_NAMED = 10


def _comments(page: Page) -> Mask:
    text = joined(page.cells)
    if b"#" not in text and b"/" not in text:
        return np.zeros(len(page), bool)
    cells = page.column(0)
    return matches(cells, "(?s:#.*|//.*)") & ~matches(cells, ERROR)


def split_comments(pages: list[Page]) -> tuple[list[Page], list[Row]]:
    """The other rows, and the first comments. A column of #1, #2, … holds no comments."""
    rows = [row for row in first_rows(pages) if any(map(is_value, row.cells[1:]))]
    if 2 * sum(bool(re.fullmatch(r"#\w+", row[0])) for row in rows) > len(rows):
        return pages, []
    found = [(page, _comments(page)) for page in pages]
    comments = rows_of(page.only(mask) for page, mask in found)
    return [page.only(~mask) for page, mask in found], list(islice(comments, MARGIN_ROWS))


def _is_labelled(row: Row, labels: str, data: list[Row]) -> bool:
    """Whether a label leads the row's values, in a column where that is not a usual entry."""
    for at, cell in enumerate(row.cells):
        if re.fullmatch(rf"(?i)(?:{labels})(?: ?\(.*\))? ?[:.]?", cell):
            return not any(other[at] == cell for other in data if other.line != row.line)
        if is_value(cell):
            break
    return False


def totals_and_remarks(pages: list[Page], data: list[Row]) -> tuple[list[int], list[int]]:
    """Their lines, at either end of the table. `data` is its first rows."""
    totals = [row.line for row in data[:1] if _is_labelled(row, _SUM, data)]
    remarks: list[int] = []
    has_values = any(is_value(cell) for row in data for cell in row.cells)
    for row in islice(rows_from_end(pages), FOOTER_ROWS if has_values else 0):
        if row.line <= data[0].line:
            break
        wordy = kind_of(row.filled[0]) == "text" and not any(map(is_value, row.cells))
        footnote = re.match(_FOOTNOTE, row[0]) and not re.match(_FOOTNOTE, data[0][0])
        alone = len(row.filled) == 1 < len(data[0].filled)
        if _is_labelled(row, f"{_SUM}|{_AVERAGE}", data):
            totals.append(row.line)
        elif footnote or (wordy and (alone or len(row.cells) != len(data[0].cells))):
            remarks.append(row.line)
        else:
            break
    return totals, remarks


def subtotals(pages: list[Page], label_positions: list[int]) -> list[int]:
    found = (p.lines[matches(p.column(at), _SUBTOTAL)] for p in pages for at in label_positions)
    return [line for lines in found for line in lines.tolist()]


def unlabelled_total(rows: Array) -> int | None:
    """The first or last row, if it is the sum of the others in every column."""
    if len(rows) > 5:  # in fewer, that happens by chance: 1, 2, 3, 6
        sums = np.array([column.sum(where=np.isfinite(column)) for column in rows.T])
        for at in (len(rows) - 1, 0):
            is_sum = np.allclose(rows[at], sums / 2, rtol=1e-9, atol=0)
            if is_sum and (np.abs(rows) >= np.abs(rows[at])).sum() == len(sums):  # and the largest
                return at
    return None


def lines_note(key: str, lines: Sequence[int]) -> list[Message]:
    """A note that counts the lines and names the first few, or none if there are none."""
    named = [str(line) for line in sorted(lines)[:LINES_NAMED]] + ["…"] * (len(lines) > LINES_NAMED)
    return [Message(key, count=len(lines), lines=named)] if lines else []
