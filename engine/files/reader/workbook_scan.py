"""What calamine does not tell of a workbook: its size before it is opened, and its hidden rows.

calamine sets memory aside for the whole rectangle around a sheet's cells, gigabytes at worst,
so one far-away cell has to be found beforehand.
"""

import io
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from xml.etree import ElementTree
from zipfile import ZipFile, ZipInfo

from engine.limits import MAX_FILE_BYTES
from engine.messages import Refusal
from engine.progress import Progress

MAX_CELLS = 10_000_000
PIECE = 1 << 19
Hidden = dict[int, list[int]]  # the rows, counted from 1, by the worksheet's position

_XLSX_CELL = re.compile(rb"""[<:]c\s(?:[^<>]*?\s)?r\s*=\s*["']([A-Za-z]+)(\d+)[^<>]*(?<!/)>""")
_XLSX_HIDDEN = re.compile(rb"""[<:]row(?=[^<>]*\shidden=["'][1t])[^<>]*?\sr=["'](\d+)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_ODS_REPEAT = re.compile(rb"""-repeated\s*=\s*["'](\d+)""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)
_XLS_SHEET_OR_ROW = re.compile(
    rb"(\x09\x08\x10\x00\0\x06\x10\0)|\x08\x02\x10\x00(..).{10}(.)", re.DOTALL
)


def _check(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise Refusal("table.too_many_cells", rows=rows, columns=columns, most=MAX_CELLS)


def _pieces(archive: ZipFile, part: ZipInfo, progress: Progress) -> Iterator[bytes]:
    """The part's XML, cut between tags."""
    rest = b""
    with archive.open(part) as file:
        while piece := file.read(PIECE):
            progress(0)
            whole, bracket, after = (rest + piece).rpartition(b">")
            rest = after[-PIECE:]
            yield whole + bracket


def _scan_xlsx(archive: ZipFile, progress: Progress) -> Hidden:
    hidden: dict[str, list[int]] = defaultdict(list)
    for part in archive.infolist():
        is_xml = part.filename.lower().endswith(".xml") and "calcChain" not in part.filename
        rows = columns = 0
        for piece in _pieces(archive, part, progress) if is_xml else ():
            cells = _XLSX_CELL.findall(piece)
            rows = max([rows, *map(int, {row for _, row in cells})])
            for letters in {column.upper() for column, _ in cells}:
                columns = max(columns, sum((c - 64) * 26**at for at, c in enumerate(letters[::-1])))
            _check(rows, columns)
            if b"hidden" in piece:
                hidden[part.filename.rpartition("/")[2]] += map(int, _XLSX_HIDDEN.findall(piece))
    if not any(hidden.values()):
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    worksheets = (link for link in links if link.get("Type", "").endswith("/worksheet"))
    files = {link.get("Id"): link.get("Target", "").rpartition("/")[2] for link in worksheets}
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/*")
    ids = (value for sheet in sheets for key, value in sheet.items() if key.endswith("}id"))
    return dict(enumerate(hidden[files[link]] for link in ids if link in files))


def _scan_ods(pieces: Iterator[bytes]) -> Hidden:
    hidden: Hidden = defaultdict(list)
    sheet, row, column, columns, hiding = -1, 0, 0, 0, range(0)
    for tag, attributes in (found for piece in pieces for found in _ODS_TAG.findall(piece)):
        repeat = _ODS_REPEAT.search(attributes)
        count = int(repeat[1]) if repeat else 1
        if tag == b"table":
            sheet, row, columns = sheet + 1, 0, 0
        elif tag == b"table-row":
            is_hidden = bool(re.search(rb"visibility=.(?:collapse|filter)", attributes))
            row, column, hiding = row + count, 0, range(row + 1, row + 1 + count * is_hidden)
        else:
            column += count
            if b"value" in attributes or b"formula" in attributes:
                columns = max(columns, column)
                _check(row, columns)
                hidden[sheet] += hiding
                hiding = range(0)
    return hidden


def _scan_xls(content: bytes) -> Hidden:
    for record in _XLS_DIMENSIONS.findall(content):
        _check(*struct.unpack("<4xI2xH", record))
    hidden: Hidden = defaultdict(list)
    sheet = -1
    for starts_sheet, row, flags in _XLS_SHEET_OR_ROW.findall(content):
        sheet += bool(starts_sheet)
        if row and flags[0] & 0x20:
            hidden[sheet].append(int.from_bytes(row, "little") + 1)
    return hidden


def hidden_rows(content: bytes, progress: Progress) -> Hidden:
    """Refuses a workbook that is too large."""
    if not content.startswith(b"PK"):
        return _scan_xls(content)
    with ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise Refusal("table.too_big_unpacked", most=MAX_FILE_BYTES // 10**6)
        if "content.xml" in archive.namelist():
            return _scan_ods(_pieces(archive, archive.getinfo("content.xml"), progress))
        if "xl/workbook.xml" not in map(str.lower, archive.namelist()):
            raise Refusal("table.not_a_table")
        return _scan_xlsx(archive, progress)
