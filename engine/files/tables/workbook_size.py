"""Measures a workbook before it is opened.

calamine sets memory aside for the whole rectangle around a sheet's cells, gigabytes at worst,
so one far-away cell has to be found beforehand.
"""

import re
import struct
from collections.abc import Iterator
from typing import BinaryIO
from zipfile import ZipFile, ZipInfo

from engine.limits import MAX_FILE_BYTES
from engine.messages import Refusal
from engine.progress import Progress

MAX_CELLS = 10_000_000
PIECE = 1 << 19
Extent = tuple[int, int]  # rows and columns

_XLSX_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r\s*=\s*["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated\s*=\s*["'](\d+)""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)


def _pieces(archive: ZipFile, part: ZipInfo, progress: Progress) -> Iterator[bytes]:
    """The part's XML, cut between tags."""
    rest = b""
    with archive.open(part) as file:
        while piece := file.read(PIECE):
            progress(0)
            whole, bracket, after = (rest + piece).rpartition(b">")
            rest = after[-PIECE:]
            yield whole + bracket


def _xlsx_extents(pieces: Iterator[bytes]) -> Iterator[Extent]:
    rows = columns = 0
    for piece in pieces:
        cells = _XLSX_CELL.findall(piece)
        rows = max([rows, *map(int, {row for _, row in cells})])
        for letters in {column.upper() for column, _ in cells}:
            columns = max(columns, sum((c - 64) * 26**at for at, c in enumerate(letters[::-1])))
        yield rows, columns


def _ods_extents(pieces: Iterator[bytes]) -> Iterator[Extent]:
    row = column = columns = 0
    for piece in pieces:
        for tag, attributes in _ODS_TAG.findall(piece):
            repeat = _ODS_REPEAT.search(attributes)
            count = int(repeat[1]) if repeat else 1
            if tag == b"table":
                row = columns = 0
            elif tag == b"table-row":
                row, column = row + count, 0
            else:
                column += count
                if b"value" in attributes or b"formula" in attributes:
                    columns = max(columns, column)
                    yield row, columns


def _extents(file: BinaryIO, progress: Progress) -> Iterator[Extent]:
    if file.read(2) != b"PK":
        for record in _XLS_DIMENSIONS.findall(file.read()):
            yield struct.unpack("<4xI2xH", record)
        return
    with ZipFile(file) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise Refusal("table.too_big_unpacked", most=MAX_FILE_BYTES // 10**6)
        if not {"xl/workbook.xml", "content.xml"} & {name.lower() for name in archive.namelist()}:
            raise Refusal("table.not_a_table")
        for part in archive.infolist():
            if part.filename == "content.xml":
                yield from _ods_extents(_pieces(archive, part, progress))
            elif part.filename.lower().endswith(".xml") and "calcChain" not in part.filename:
                yield from _xlsx_extents(_pieces(archive, part, progress))


def check_workbook_size(file: BinaryIO, progress: Progress) -> None:
    for rows, columns in _extents(file, progress):
        if rows * columns > MAX_CELLS:
            raise Refusal("table.too_many_cells", rows=rows, columns=columns, most=MAX_CELLS)
