"""From a file or from pasted text to a Table."""

import re
from pathlib import Path

from engine.files.reader.assembly import assemble
from engine.files.reader.decoding import guess_encoding, to_utf8
from engine.files.reader.delimited import split
from engine.files.reader.separators import guess_separator
from engine.limits import MAX_FILE_BYTES
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.table import AUTOMATIC, Reading, ReadOptions, Table

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
START = 200_000  # bytes, by which the separator is told


def read_file(
    path: str | Path, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> Table:
    """The format is told by the content, since a file's extension is often wrong."""
    path = Path(path)
    try:
        _check_size(path.stat().st_size)
        if not path.is_file():
            raise Refusal("table.not_a_file", path=str(path))
        content = path.read_bytes()
    except FileNotFoundError:
        raise Refusal("table.no_file", path=str(path)) from None
    except OSError as error:
        raise Refusal("table.unreadable", path=str(path), why=error.strerror or "?") from None
    return _read(content, options, progress, pasted=False)


def read_text(text: str, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched) -> Table:
    _check_size(len(text))
    return _read(text.encode(errors="replace"), options, progress, pasted=True)


def read_again(table: Table, options: ReadOptions, progress: Progress = unwatched) -> Table:
    """From the file as it was when `table` was read."""
    reading = table.reading or Reading()
    pasted = not (reading.encoding or reading.sheets)
    return _read(reading.content, options, progress, pasted=pasted)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal("table.too_big", most=MAX_FILE_BYTES // 10**6)


def _read(content: bytes, options: ReadOptions, progress: Progress, *, pasted: bool) -> Table:
    try:
        if content.startswith(WORKBOOK_SIGNATURES) and not pasted:
            from engine.files.reader.workbook import read_workbook

            return read_workbook(content, options, progress)
        return _from_text(content, options, progress, pasted=pasted)
    except MemoryError:
        raise Refusal("table.out_of_memory") from None


def _from_text(content: bytes, options: ReadOptions, progress: Progress, *, pasted: bool) -> Table:
    encoding = None if pasted else options.encoding or guess_encoding(content)
    utf8 = to_utf8(content, encoding or "utf-8", lambda share: progress(share / 10))
    start = utf8[:START].decode(errors="ignore")
    if re.match(r"(?i)\s*<(?:!doctype|html|\?xml|table|meta|head)", start):
        raise Refusal("table.web_page")
    separator, asked = (
        (options.separator, []) if options.separator else guess_separator(start, pasted=pasted)
    )
    grid = split(utf8, separator, lambda share: progress(0.1 + share / 5))
    del utf8
    reading = Reading(options, encoding, questions=tuple(asked), content=content)
    return assemble(grid, reading, lambda share: progress(0.3 + 0.7 * share))
