"""Rows that are not data. One that is as wide as the table, and has numbers, is data."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from engine.files.reader.cells import Mask
from engine.files.reader.columns import Heading
from engine.files.reader.grid import MARGIN_ROWS, SPACES, Grid, Row
from engine.files.reader.spelling import COMMENT, is_blank, is_value, kind_of, kind_of_most
from engine.maths.dataset import Array

_FOOTNOTE = r"※|\* ?[^\W\d]|주\d?\)|\d\) |[^\W\d]+ ?:(?: |$)"
_is_marked = re.compile(f"{COMMENT}|sep=").match


def _where(grid: Grid, position: int, test: Callable[[str], object], among: Mask) -> Mask:
    """The rows, of those `among`, whose cell at `position` passes the test."""
    texts, codes = grid[among].column(position).distinct()
    found = among.copy()
    found[among] = np.array([bool(test(text)) for text in texts], bool)[codes]
    return found


def comments(grid: Grid) -> Mask:
    """A row that starts with a mark is a comment, unless it is a full row that a label starts."""
    starts = grid.cells.starts[grid.firsts]
    leads = np.zeros(256, bool)
    leads[list(b'#%/s" ')] = True
    marked = leads[grid.cells.bytes_at(starts)]
    marked = _where(grid, 0, lambda cell: _is_marked(cell) and not is_blank(cell), marked)
    if not marked.any():
        return marked
    data = [row for row in grid[~marked].sample() if row.has_values]
    rows = data or [row for row in grid[::-1].sample() if any(map(is_value, row.cells[1:]))]
    if not rows or kind_of_most([row[0] for row in rows]) != "text":
        return marked
    [(width, _)] = Counter(len(row.cells) for row in rows).most_common(1)
    full = marked & (grid.widths == width)
    labelled = _where(grid, 0, lambda cell: re.search(r"\w", cell), full)
    valued = _where(grid, width - 1, is_value, full & (grid.separator != SPACES))
    return marked & ~(labelled | valued)


def ragged(body: Grid, width: int, *, ends_in_text: bool) -> Mask:
    """Rows whose cells may have slid into other columns. A remark after a full row has not."""
    spaced = body.separator == SPACES
    slid = (body.widths < width - ends_in_text) & spaced
    spills = (lambda cell: not spaced and cell) if ends_in_text else re.compile(r"\W?\d").match
    for position in range(width, min(int(body.widths.max()), width + 100)):
        slid |= _where(body, position, spills, body.widths > position)
    longer = body.widths > width
    if not spaced and 0 < 2 * longer.sum() < len(body):  # a number was pushed into a last remark
        numbered = _where(body, width - 1, is_value, np.ones(len(body), bool))
        slid |= numbered & longer & (ends_in_text or not (numbered & ~longer).any())
    return slid


def slid_left(body: Grid, width: int, cells: Sequence[Array], rows: Mask) -> Mask:
    """Short rows with a value that is foreign to its own column, and at home in the next."""
    found, short = np.zeros(len(body), bool), rows & (body.widths < width)

    def is_at_home(values: Array, column: Array) -> Mask:
        others = column[rows & ~short & ~np.isnan(column)]
        reach = np.ptp(others) if len(others) > 2 else np.inf
        return np.abs(values - (np.median(others) if len(others) else 0)) <= 2 * reach

    for own, following in pairwise(cells) if short.any() else ():
        found[short] |= ~is_at_home(own[short], own) & is_at_home(own[short], following)
    return found


def under_no_name(body: Grid, titles: Sequence[str], rows: Mask) -> Mask:
    """Rows that run on past the last name, unless what they have there is plainly a column."""
    first = max((at + 1 for at, title in enumerate(titles) if title), default=len(titles))
    if first == len(titles):
        return np.zeros(len(body), bool)
    found = _where(body, first, lambda cell: kind_of(cell) == "number", rows)
    gaps = _where(body, first, lambda cell: not cell, rows)
    torn = body.separator == "," and (_where(body, first, str.isdecimal, rows) == rows).all()
    return found & (gaps.any() or torn)


def remarks(body: Grid, headings: Sequence[Heading], top: Sequence[Row], valued: Mask) -> Mask:
    """Repeated headers, and the notes below the data. `valued` rows have a number or a date."""
    found, width = np.zeros(len(body), bool), max(heading.position for heading in headings) + 1
    for above in top:
        alike = ~valued | (len(above.filled) > 2 and above.has_values)
        for at, cell in enumerate(above.cells[:width]):
            alike = _where(body, at, cell.__eq__, alike) if cell else alike
        found |= alike & (not all(map(is_blank, above.cells)))
    if body.separator == SPACES:
        found |= ~valued & (body.widths != width)
    if not valued.any():
        return found
    for at in range(len(body) - 1, max(int(valued.argmax()), len(body) - MARGIN_ROWS), -1):
        row = body.row(at)
        first, uneven = next(iter(row.filled), ""), len(row.cells) != width
        announced = bool(re.match(_FOOTNOTE, first))
        if not valued[at]:
            wordy = kind_of(first) == "text" and (uneven or len(row.filled) == 1)
            found[at] |= announced or wordy
        elif announced and (uneven or headings[0].kind != "text"):
            found[at] = True
        else:
            break
    return found


def with_values(body: Grid, headings: Sequence[Heading]) -> Mask:
    found = np.zeros(len(body), bool)
    for heading in (heading for heading in headings if heading.kind != "text"):
        found |= _where(body, heading.position, is_value, ~found)
    return found
