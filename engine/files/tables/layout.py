"""The table within a grid: its named columns and its rows of data, without all that surrounds it."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import islice
from unicodedata import normalize

import numpy as np
import pyarrow.compute as pc

from engine.files.tables.arrays import Mask, lengths, matches, select, to_numpy
from engine.files.tables.dates import numbers_are_dates
from engine.files.tables.delimited import SPACES
from engine.files.tables.grid import MARGIN_ROWS, Page, Row, rows_from_end, rows_of
from engine.files.tables.header import COMMENT, Top, find_top, is_comment
from engine.files.tables.margins import find_footer, is_total, lines_note
from engine.files.tables.spelling import ERROR, Kind, is_value, kind_of, kind_of_most
from engine.limits import MAX_ROWS
from engine.maths.dataset import Column
from engine.messages import Message, Refusal
from engine.progress import Progress

SAMPLE_ROWS = 120
SAMPLE_CELLS = 20_000


@dataclass(frozen=True)
class Field:
    column: Column
    position: int  # in the pages
    kind: Kind
    sample: list[str]  # its first cells that are not missing
    named: bool = True


@dataclass(frozen=True)
class Layout:
    fields: list[Field]
    pages: list[Page]
    has_header: bool
    separator: str  # empty for a workbook
    notes: list[Message]


def _sample(rows: Iterable[Row]) -> list[Row]:
    sample, cells = [], 0
    for row in islice(rows, SAMPLE_ROWS):
        sample.append(row)
        cells += len(row.cells)
        if cells > SAMPLE_CELLS and len(sample) > 5:
            break
    return sample


def _comments(page: Page) -> Mask:
    cells = page.column(0)
    found = to_numpy(pc.starts_with(cells, "#")) | to_numpy(pc.starts_with(cells, "//"))
    return matches(cells, COMMENT) & ~matches(cells, ERROR) if found.any() else found


def _without_comments(pages: list[Page], progress: Progress) -> tuple[list[Page], list[Row]]:
    """The other rows, and the first comments. In a column of #1, #2, … there are none."""
    rows = [row for row in _sample(rows_of(pages)) if any(map(is_value, row.cells[1:]))]
    if 2 * sum(is_comment(row) and bool(re.match(r"#\w", row[0])) for row in rows) > len(rows):
        return pages, []
    kept, comments = [], []
    for page in pages:
        progress(1)
        found = _comments(page)
        kept.append(page.only(~found) if found.any() else page)
        comments.append(page.only(found))
    return kept, list(islice(rows_of(comments), MARGIN_ROWS))


def _aligned(header: Row, rows: list[Row], separator: str) -> Row:
    """R writes no header cell over its row names."""
    if rows and all(len(row.cells) == len(header.cells) + 1 and row.cells[-1] for row in rows):
        labels = [row[0] for row in rows]
        counted = separator != "," and labels == [str(at + 1) for at in range(len(rows))]
        if counted or (kind_of_most(labels) == "text" and is_value(rows[0].cells[-1])):
            return Row(header.line, ["", *header.cells])
    return header


def _later_sample(pages: list[Page], position: int) -> list[str]:
    """For a column that starts out empty."""
    for page in pages:
        cells = page.column(position)
        distinct = pc.unique(select(cells, lengths(cells) > 0))[:SAMPLE_ROWS].to_pylist()
        if sample := list(filter(kind_of, distinct)):
            return sample
    return []


def _fields(top: Top, width: int, rows: list[Row], pages: list[Page]) -> list[Field]:
    fields: list[Field] = []
    taken: Counter[str] = Counter()
    for at in range(width):
        title = top.header[at].replace('""', '"') if top.header else ""
        title = normalize("NFC", " ".join(title.split()))
        sample = [row[at] for row in rows if kind_of(row[at])] or _later_sample(pages, at)
        if not title and not sample and not any(row[at] for row in rows):
            continue
        name = base = title or f"#{len(fields) + 1}"
        while taken[name]:
            taken[base] += 1
            name = f"{base} ({taken[base]})"
        taken[name] += 1
        kind = kind_of_most(sample) or "text"
        kind = "date" if kind == "number" and numbers_are_dates(title, sample) else kind
        unit = top.units[at].strip("()[]:-") if top.units else ""
        fields.append(Field(Column(name, unit), at, kind, sample, named=bool(title)))
    return fields


def _check_widths(pages: list[Page], width: int, separator: str, *, ends_in_text: bool) -> None:
    """Refuses a row whose cells may have slid into the wrong columns."""
    for page in pages:
        odd = (page.widths < width) & (separator == SPACES and not ends_in_text)
        wide = page.only(page.widths > width)
        for position in range(width, wide.widths.max(initial=0)):
            is_remark = separator == SPACES or not ends_in_text
            extra = r"\W?\d.*" if is_remark else "(?s:.+)"
            odd[page.widths > width] |= matches(wide.column(position), extra)
        for row in rows_of([page.only(odd)]):
            if any(map(is_value, row.cells)):
                raise Refusal("table.ragged", line=str(row.line), found=len(row.cells), width=width)


def lay_out(pages: list[Page], separator: str, header: bool | None, progress: Progress) -> Layout:
    pages, comments = _without_comments(pages, progress)
    if not (rows := _sample(rows_of(pages))):
        raise Refusal("table.empty")
    top = find_top(rows, comments, header, spaced=separator == SPACES)
    above = [
        row for row in rows if row.line < top.first_line and row not in (top.header, top.units)
    ]
    rows = [row for row in rows if row.line >= top.first_line]

    totals, remarks = find_footer(rows_from_end(pages), rows)
    totals += [row.line for row in rows[:1] if is_total(row, rows, leading=True)]
    outside = {*totals, *remarks}
    rows = [row for row in rows if row.line not in outside]
    for at, page in enumerate(pages):
        keep = (page.lines >= top.first_line) & ~np.isin(page.lines, list(outside))
        pages[at] = page if keep.all() else page.only(keep)
    pages = list(filter(len, pages))
    if not rows:
        raise Refusal("table.no_rows")
    if sum(map(len, pages)) > MAX_ROWS:
        raise Refusal("data.too_many_rows", most=MAX_ROWS)

    if top.header:
        top = replace(top, header=_aligned(top.header, rows, separator))
    widths = Counter(len(row.cells) for row in rows)
    width = len(top.header.cells) if top.header else max(widths, key=lambda w: (widths[w], w))
    fields = _fields(top, width, rows, pages)
    if not fields:
        raise Refusal("table.no_rows")
    _check_widths(pages, width, separator, ends_in_text=fields[-1].kind == "text")

    unread = [row.line for row in above if len(row.filled) > 1 and separator != SPACES]
    notes = lines_note("table.totals", totals) + lines_note("table.outside", unread + remarks)
    return Layout(fields, pages, top.header is not None, separator, notes)
