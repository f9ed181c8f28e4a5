"""Text to cells. Unlike a CSV library, this keeps ragged rows and each row's line number."""

import numpy as np

from engine.files.reader.cells import SPARE, Cells, Integers, Letters, Mask
from engine.files.reader.decoding import PIECE
from engine.files.reader.grid import SPACES, Grid, check_extent
from engine.messages import Refusal
from engine.progress import Progress, unwatched

LONGEST_ROW = 2_000_000
NEWLINE, QUOTE, SPACE, TAB = b'\n" \t'


def _quoted(text: Letters, is_break: Mask, places: Integers, *, by_line: bool) -> Mask:
    """Which of `places` lie inside quotes."""
    quotes = np.flatnonzero(text == QUOTE)
    firsts = np.flatnonzero(np.diff(quotes, prepend=-2) > 1)
    runs = quotes[firsts[np.diff(firsts, append=len(quotes)) % 2 == 1]]  # "" changes nothing
    if by_line:
        runs = np.union1d(runs, np.flatnonzero(text == NEWLINE))
    # A quote that starts a cell flips the state. Any other closes a quote, or is an inch mark.
    before = np.maximum(runs - 1, 0)
    flips = (runs == 0) | is_break[before] | (text[before] == SPACE) & is_break[before - 1]
    if by_line:
        is_quote = text[runs] == QUOTE
        flips &= is_quote & np.roll(is_quote, -1) & ~is_break.take(runs + 1, mode="clip")
    count = np.cumsum(flips)
    inside = (count - np.maximum.accumulate(np.where(flips, 0, count))) % 2 == 1
    return np.concatenate([[False], inside])[np.searchsorted(runs, places)]


def _split(utf8: bytes, separator: str, progress: Progress, *, by_line: bool) -> Grid | None:
    """None if a quote never closes. `by_line` counts only the quotes that pair up on one line."""
    pieces, start, size, line, cell_count, row_count = [], 0, PIECE, 1, 0, 0
    while start < len(utf8):
        progress(start / len(utf8))
        text = np.frombuffer(utf8, np.uint8)[start : start + size]
        is_break = (text == NEWLINE) | (text == ord(separator))
        if separator == SPACES:
            is_break |= text == TAB
        ends = np.flatnonzero(is_break)
        lasts = np.flatnonzero(text.take(ends) == NEWLINE)  # each row's last cell
        lines, continued = np.arange(len(lasts) + 1), lasts[:0]
        if utf8.find(b'"', start, start + size) >= 0:
            newlines, ends = ends[lasts], ends[~_quoted(text, is_break, ends, by_line=by_line)]
            lasts = np.flatnonzero(text.take(ends) == NEWLINE)
            lines = np.append(0, np.searchsorted(newlines, ends[lasts], side="right"))
            continued = line + np.setdiff1d(np.arange(lines[-1]), lines, assume_unique=True)
        if not len(lasts):
            if size < LONGEST_ROW:
                size *= 2
                continue
            if NEWLINE in text and not by_line:
                return None
            raise Refusal("table.long_line", line=str(line))
        ends = ends[: lasts[-1] + 1] + start
        starts = np.append(start, ends[:-1] + 1)
        start, widths = int(ends[-1]) + 1, np.diff(lasts, prepend=-1)
        inked = np.diff(ends.take(lasts), prepend=starts[0] - 1) > widths
        if separator == SPACES:
            real = ends > starts
            starts, ends, lasts = starts[real], ends[real], np.cumsum(real)[lasts] - 1
            widths = np.diff(lasts, prepend=-1)
        rows = cell_count + lasts + 1 - widths, widths, line + lines[:-1]
        parts = starts, ends, continued, *(part[inked] for part in rows)
        pieces.append([part.astype(np.int32) for part in parts])
        line, cell_count = line + int(lines[-1]), cell_count + len(ends)
        row_count += int(np.count_nonzero(inked))
        check_extent(row_count, int(widths.max()))
    empty = np.zeros(1, np.int32)
    pieces.append([empty, empty, *[empty[:0]] * 4])
    starts, ends, continued, firsts, widths, lines = map(np.concatenate, zip(*pieces, strict=True))
    return Grid(
        Cells(utf8 + SPARE, starts, ends), firsts, widths, lines, separator, continued.tolist()
    )


def _uneven(grid: Grid) -> int:
    return len(grid) - int(np.bincount(grid.widths).max(initial=0))


def split(utf8: bytes, separator: str, progress: Progress = unwatched) -> Grid:
    """Quotes are read as CSV has them, unless that joins full rows, as ditto marks would."""
    usual = _split(utf8, separator, progress, by_line=separator == SPACES)
    if usual is not None and (QUOTE not in utf8 or not (len(usual.continued) or _uneven(usual))):
        return usual
    plain = _split(utf8, separator, progress, by_line=True)
    assert plain is not None
    if usual is None or (not len(usual.continued) and _uneven(plain) < _uneven(usual)):
        return plain
    full = plain[plain.widths == max(np.bincount(grid.widths).argmax() for grid in (plain, usual))]
    owners = np.searchsorted(usual.lines, full.lines, side="right")
    joined = full[np.bincount(owners)[owners] > 1].sample()
    owners = np.searchsorted(usual.lines, [r.line for r in joined if r.has_values], side="right")
    return plain if (np.diff(owners) == 0).any() else usual
