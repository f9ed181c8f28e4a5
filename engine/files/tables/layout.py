"""The table within a grid: its columns and its rows of data, without what surrounds them."""

from dataclasses import dataclass

import numpy as np

from engine.files.tables.arrays import matches
from engine.files.tables.delimited import SPACES
from engine.files.tables.fields import Field, describe, titles_of
from engine.files.tables.grid import Page, first_rows, rows_of
from engine.files.tables.header import find_top
from engine.files.tables.margins import lines_note, split_comments, subtotals, totals_and_remarks
from engine.files.tables.spelling import is_value
from engine.limits import MAX_ROWS
from engine.messages import Message, Refusal


@dataclass(frozen=True)
class Layout:
    fields: list[Field]
    pages: list[Page]
    has_header: bool
    separator: str  # empty for a workbook
    notes: list[Message]


def _keeping(pages: list[Page], first_line: int, but: list[int]) -> list[Page]:
    kept = (page.only((page.lines >= first_line) & ~np.isin(page.lines, but)) for page in pages)
    if not (pages := list(filter(len, kept))):
        raise Refusal("table.no_rows")
    return pages


def _check_widths(pages: list[Page], width: int, *, spaced: bool, ends_in_text: bool) -> None:
    """Refuses a row whose cells may have slid into the wrong columns. A remark may follow one."""
    overflow = r"(?s:.+)" if ends_in_text and not spaced else r"\W?\d.*"
    for page in pages:
        slid = (page.widths < width) & (spaced and not ends_in_text)
        is_wide = page.widths > width
        wide = page.only(is_wide)
        for position in wide.filled_positions() if len(wide) else ():
            if position >= width:
                slid[is_wide] |= matches(wide.column(position), overflow)
        for row in rows_of([page.only(slid)]):
            if any(map(is_value, row.cells)):
                raise Refusal("table.ragged", line=str(row.line), found=len(row.cells), width=width)


def lay_out(pages: list[Page], separator: str, header: bool | None) -> Layout:
    spaced = separator == SPACES
    pages, comments = split_comments(pages)
    if not (start := first_rows(pages)):
        raise Refusal("table.empty")
    top = find_top(start, comments, header, spaced=spaced)
    pages = _keeping(pages, top.first_line, but=[])
    totals, remarks = totals_and_remarks(pages, first_rows(pages))
    pages = _keeping(pages, top.first_line, but=totals + remarks)

    rows = first_rows(pages)
    titles = titles_of(top.header, rows, separator)
    if not (fields := describe(titles, top, rows, pages)):
        raise Refusal("table.no_rows")
    _check_widths(pages, len(titles), spaced=spaced, ends_in_text=fields[-1].kind == "text")
    totals += subtotals(pages, [field.position for field in fields[:2] if field.kind == "text"])
    pages = _keeping(pages, top.first_line, but=totals)
    if sum(map(len, pages)) > MAX_ROWS:
        raise Refusal("data.too_many_rows", most=MAX_ROWS)

    used = [row.line for row in (top.header, top.units) if row]
    above = [row for row in start if row.line < top.first_line and row.line not in used]
    remarks += [row.line for row in above if len(row.filled) > 1]
    notes = lines_note("table.totals", sorted({*totals})) + lines_note("table.outside", remarks)
    return Layout(fields, pages, top.header is not None, separator, notes)
