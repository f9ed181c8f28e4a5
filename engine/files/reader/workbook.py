"""A sheet of an xlsx, xls or ods workbook, as cells."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import time, timedelta
from itertools import islice
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.files.reader.assembly import assemble
from engine.files.reader.cells import Cells
from engine.files.reader.dates import HOUR
from engine.files.reader.grid import Grid, check_extent
from engine.files.reader.workbook_scan import hidden_rows
from engine.messages import Refusal
from engine.progress import Cancelled, Progress
from engine.table import Reading, ReadOptions, Table, locate

BATCH_CELLS = 20_000


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Refusal("table.password") from None
    except Refusal, Cancelled, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit:
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise Refusal("table.damaged") from error


def _plain(cell: Any) -> float | str:
    """TRUE is 1, and a duration or a time of day is in seconds."""
    if isinstance(cell, str) and (long := re.fullmatch(r"PT(\d+)H(\d+)M([\d.]+)S", cell)):  # in ods
        cell = timedelta(hours=int(long[1]), minutes=int(long[2]), seconds=float(long[3]))
    if isinstance(cell, time):
        cell = timedelta(0, cell.hour * HOUR + cell.minute * 60 + cell.second, cell.microsecond)
    if isinstance(cell, timedelta):
        return f"{cell.total_seconds():.3f} sec"
    return float(cell) if isinstance(cell, int | float) else str(cell).strip()


def _grid(book: CalamineWorkbook, name: str, progress: Progress) -> Grid:
    parts, lines, line = [], [], 1
    with _refusing_damage():
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            raise Refusal("table.empty")
        rows, width = sheet.iter_rows(), 0
        while batch := list(islice(rows, 1 + BATCH_CELLS // (sheet.end[1] + 1))):
            progress(line / (sheet.end[0] + 1))
            inked = [at for at, row in enumerate(batch) if row.count("") < len(row)]
            cells = [_plain(cell) for at in inked for cell in batch[at]]
            texts = [c if isinstance(c, str) else repr(c).removesuffix(".0") for c in cells]
            stored = np.array([np.nan if isinstance(c, str) else c for c in cells], float)
            parts.append(Cells.of(texts, stored))
            lines += [line + at for at in inked]
            line, width = line + len(batch), len(batch[inked[0]]) if inked else width
            check_extent(len(lines), width)
    count = len(lines)
    joined = Cells.joined([*parts, Cells.of([""])])
    return Grid(joined, np.arange(count) * width, np.full(count, width), np.array(lines, int))


def read_workbook(content: bytes, options: ReadOptions, progress: Progress) -> Table:
    """The chosen sheet, or else the first that has two columns to fit."""
    with _refusing_damage():
        hidden = hidden_rows(content, progress)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)

    def read(name: str) -> Table:
        reading = Reading(options, sheets=names, sheet=name, content=content)
        grid = _grid(book, name, lambda share: progress(0.8 * share))
        lines = hidden.get(names.index(name), [])
        return assemble(grid, reading, lambda share: progress(0.8 + share / 5), lines)

    if options.sheet is not None:
        return read(names[locate(options.sheet, names, "table.no_such_sheet")])
    fallback: Table | Refusal = Refusal("table.empty")
    for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible):
        try:
            table = read(sheet.name)
        except Refusal as refusal:
            if refusal.message.key not in ("table.empty", "table.no_rows", "table.no_such_line"):
                raise
            fallback = fallback if isinstance(fallback, Table) else refusal
            continue
        if sum(held.kind != "text" for held in table.fields) >= 2:
            return table
        fallback = fallback if isinstance(fallback, Table) else table
    if isinstance(fallback, Refusal):
        raise fallback
    return fallback
