"""A sheet of an xlsx, xls or ods workbook, as cells."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any, BinaryIO

import numpy as np
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from engine.files.read_options import ReadOptions
from engine.files.tables.arrays import strings
from engine.files.tables.grid import Page, gather
from engine.files.tables.layout import lay_out
from engine.files.tables.table import Table, locate
from engine.files.tables.workbook_size import check_workbook_size
from engine.messages import Refusal
from engine.progress import Cancelled, Progress

PAGE_CELLS = 20_000


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except PasswordError:
        raise Refusal("table.password") from None
    except (Refusal, Cancelled, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in calamine is not an Exception
        raise Refusal("table.damaged") from error


def _text(cell: Any) -> str:
    return repr(cell).removesuffix(".0") if type(cell) is float else str(cell).strip()


def _pages(book: CalamineWorkbook, name: str, progress: Progress) -> Iterator[Page]:
    with _refusing_damage():
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        if sheet.end is None:
            return
        rows, line = sheet.iter_rows(), 1
        while batch := list(islice(rows, 1 + PAGE_CELLS // (sheet.end[1] + 1))):
            progress(line / (sheet.end[0] + 1))
            cells = [*(cell for row in batch for cell in row), ""]
            stored = np.array([c if type(c) in (int, float) else np.nan for c in cells], float)
            widths, lines = np.array(list(map(len, batch))), line + np.arange(len(batch))
            yield Page.of(strings(list(map(_text, cells))), widths, lines, stored)
            line += len(batch)


def read_workbook(file: BinaryIO, options: ReadOptions, progress: Progress) -> Table:
    """The chosen sheet, or else the first that has two columns to fit."""
    with _refusing_damage():
        check_workbook_size(file, progress)
        file.seek(0)
        book = CalamineWorkbook.from_filelike(file)
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = tuple(sheet.name for sheet in sheets)

    def read(name: str) -> Table:
        layout = lay_out(gather(_pages(book, name, progress)), "", options.header)
        return Table(layout, options, sheets=names, sheet=name)

    if options.sheet is not None:
        return read(names[locate(options.sheet, names, "table.no_such_sheet")])
    fallback: Table | Refusal = Refusal("table.empty")
    for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible):
        try:
            table = read(sheet.name)
        except Refusal as refusal:
            if refusal.message.key not in ("table.empty", "table.no_rows"):
                raise
            fallback = fallback if isinstance(fallback, Table) else refusal
            continue
        if len(table.kinds) - table.kinds.count("text") >= 2:
            return table
        fallback = fallback if isinstance(fallback, Table) else table
    if isinstance(fallback, Refusal):
        raise fallback
    return fallback
