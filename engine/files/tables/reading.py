"""From a file or from pasted text to a Table."""

import io
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from engine.files.read_options import AUTOMATIC, ReadOptions
from engine.files.tables.decoding import PIECE, decode, guess_encoding
from engine.files.tables.delimited import split
from engine.files.tables.grid import gather
from engine.files.tables.layout import Layout, lay_out
from engine.files.tables.separators import guess_separator
from engine.files.tables.table import Table
from engine.limits import MAX_FILE_BYTES
from engine.messages import Refusal
from engine.progress import Progress, unwatched

WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    path: str | Path, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> Table:
    """The format is told by the content, since a file's extension is often wrong."""
    path = Path(path)
    try:
        _check_size(path.stat().st_size)
        if not path.is_file():
            raise Refusal("table.not_a_file", path=str(path))
        with path.open("rb") as file:
            is_workbook = file.read(4) in WORKBOOK_SIGNATURES
            file.seek(0)
            if is_workbook:
                from engine.files.tables.workbook import read_workbook

                return read_workbook(file, options, progress)
            encoding = options.encoding or guess_encoding(file)
            layout = _from_text(decode(file, encoding, progress), options, pasted=False)
            return Table(layout, options, encoding)
    except FileNotFoundError:
        raise Refusal("table.no_file", path=str(path)) from None
    except OSError as error:
        raise Refusal("table.unreadable", path=str(path), why=error.strerror or "?") from None
    except MemoryError:
        raise Refusal("table.out_of_memory") from None


def parse_text(
    text: str, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> Table:
    _check_size(len(text))

    def pieces() -> Iterator[str]:
        line_ends = io.IncrementalNewlineDecoder(None, translate=True)
        for at in range(0, len(text), PIECE):
            progress(at / len(text))
            yield line_ends.decode(text[at : at + PIECE], final=at + PIECE >= len(text))

    return Table(_from_text(pieces(), options, pasted=True), options)


def _check_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise Refusal("table.too_big", most=MAX_FILE_BYTES // 10**6)


def _from_text(pieces: Iterator[str], options: ReadOptions, *, pasted: bool) -> Layout:
    start = next(pieces, "").removeprefix("\ufeff")
    if re.match(r"(?i)\s*<(?:!doctype|html|\?xml|table|meta|head)", start):
        raise Refusal("table.web_page")
    separator = options.separator or guess_separator(start, pasted=pasted)
    start = re.sub(r'\A"?sep=."?\n', "\n", start)
    pages = gather(split(chain([start], pieces), separator))
    return lay_out(pages, separator, options.header)
