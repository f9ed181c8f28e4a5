"""Text to cells. Unlike a CSV library, this keeps ragged rows and each row's line number."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from engine.files.tables.arrays import Integers, Mask, cut, select
from engine.files.tables.grid import Page
from engine.messages import Refusal

SPACES = " "  # as a separator: any run of spaces and tabs
ONE_COLUMN = "\n"
PADDING = ' \t\n"\0\x1a\xa0\u200b\u202f\u3000\ufeff'
LONGEST_ROW = 2_000_000
NEWLINE, QUOTE, SPACE, TAB = b'\n" \t'


def _quoted(text: NDArray[np.uint8], is_break: Mask, places: Integers) -> Mask:
    """Which of `places` lie inside quotes."""
    quotes = np.flatnonzero(text == QUOTE)
    firsts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    runs = quotes[firsts[np.diff(firsts, append=len(quotes)) % 2 == 1]]  # "" changes nothing
    if not len(runs):
        return np.zeros(len(places), bool)
    # A quote that starts a cell flips the state. Any other closes a quote, or is an inch mark.
    before = np.maximum(runs - 1, 0)
    flips = (runs == 0) | is_break[before] | (text[before] == SPACE) & is_break[before - 1]
    count = np.cumsum(flips)
    inside = (count - np.maximum.accumulate(np.where(flips, 0, count))) % 2 == 1
    return np.concatenate([[False], inside])[np.searchsorted(runs, places)]


def split_rows(utf8: bytes, separator: str, line: int = 1) -> tuple[Page, int]:
    """The complete rows of `utf8`, which starts on `line`, and how many bytes they take."""
    text = np.frombuffer(utf8, np.uint8).copy()
    is_break = (text == NEWLINE) | (text == ord(separator))
    if separator == SPACES:
        is_break |= text == TAB
    breaks = np.flatnonzero(is_break)
    newlines = breaks[text[breaks] == NEWLINE]
    if QUOTE in utf8:
        breaks = breaks[~_quoted(text, is_break, breaks)]
    row_ends: Integers = np.flatnonzero(text[breaks] == NEWLINE) + 1  # counted in cells
    breaks = breaks[: row_ends.max(initial=0)]
    used = int(breaks.max(initial=-1)) + 1
    lines: Integers = np.arange(len(row_ends))
    if len(newlines) > len(row_ends) > 0:
        lines[1:] = np.searchsorted(newlines, breaks[row_ends[:-1] - 1], side="right")

    text[breaks] = SPACE  # each cell takes its separator along, as padding
    cells = cut(text, np.append(breaks + 1, used))
    if separator == SPACES:
        real = np.diff(breaks, prepend=-1) > 1
        cells = select(cells, np.append(real, True))
        row_ends = np.cumsum(real, dtype=np.intp)[row_ends - 1]
    trim = pc.ascii_trim if utf8.isascii() else pc.utf8_trim
    page = Page.of(trim(cells, PADDING), np.diff(row_ends, prepend=0), line + lines)
    return page, used


def split(pieces: Iterable[str], separator: str) -> Iterator[Page]:
    rest, line = b"", 1
    for piece in chain(pieces, "\n"):
        utf8 = rest + piece.encode(errors="replace")
        page, used = split_rows(utf8, separator, line)
        yield page
        rest = utf8[used:]
        line += int(np.count_nonzero(np.frombuffer(utf8, np.uint8, used) == NEWLINE))
        if len(rest) > LONGEST_ROW:
            break
    if rest:
        raise Refusal("table.open_quote" if NEWLINE in rest else "table.long_line", line=str(line))
