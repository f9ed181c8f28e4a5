"""Text lined up with spaces, where a cell belongs to the column that it stands in."""

import re
from collections import defaultdict
from itertools import pairwise

import numpy as np

from engine.files.reader.cells import Mask, tidy
from engine.files.reader.grid import SPACES, Grid
from engine.files.reader.spelling import is_value, kind_of
from engine.progress import Progress

Span = tuple[int, int]
_words = re.compile(r'"[^"]*"(?!\S)|\S+').finditer


def _phrases(line: str) -> dict[Span, str]:
    """Words that one space parts belong together. A value stands alone."""
    line, spans = line.expandtabs(), list[Span]()
    for word in _words(line):
        start, end = word.span()
        follows = spans and start == spans[-1][1] + 1
        if follows and not (is_value(word[0]) or is_value(line[slice(*spans[-1])])):
            start = spans.pop()[0]
        spans.append((start, end))
    return {span: tidy(line[slice(*span)].encode()) for span in spans}


def column_spans(grid: Grid) -> list[Span]:
    """Where the fullest rows have their cells. There are none unless those rows are lined up."""
    if grid.separator != SPACES:
        return []
    widths = np.flatnonzero(np.bincount(grid.widths))[:50]
    lines = [row.text for width in widths for row in grid[grid.widths == width].sample()]
    lines = [line for line in lines if not re.search(r"\d \d{3}\b", line)] or lines  # 1 234
    by_size = defaultdict(list)
    for phrases in map(_phrases, lines if any("  " in line for line in lines) else ()):
        values = sum(kind_of(cell) != "text" for cell in phrases.values())
        if 2 * values >= len(phrases) > 1:
            by_size[values, len(phrases)].append(phrases)
    columns = zip(*by_size[max(by_size, default=(0, 0))], strict=True)
    spans = [(min(a for a, _ in column), max(b for _, b in column)) for column in columns]
    return spans if all(left[1] < right[0] for left, right in pairwise(spans)) else []


def place(line: str, spans: list[Span]) -> list[str] | None:
    """A cell for each column, or None if it is not plain which stands where."""
    cells = [""] * len(spans)
    for (start, end), phrase in _phrases(line).items() if spans else ():
        overlaps = [min(end, b) - max(start, a) for a, b in spans]
        at, under = overlaps.index(max(overlaps)), sum(overlap > 0 for overlap in overlaps)
        if cells[at] or under > 1 or (not under and is_value(phrase)):
            return None
        cells[at] = phrase
    return cells or None


def align(grid: Grid, spans: list[Span], rows: Mask, progress: Progress) -> Grid:
    """Those of `rows` that have too few or too many words get one cell for each column."""
    placed = {}
    for at in np.flatnonzero(rows & (grid.widths != len(spans))).tolist() if spans else ():
        progress(at / len(grid))
        if cells := place(grid.row(at).text, spans):
            placed[at] = cells
    return grid.replacing(placed)
