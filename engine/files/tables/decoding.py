"""Bytes to text."""

import io
from collections.abc import Iterator
from typing import BinaryIO

import chardet

from engine.messages import Refusal
from engine.progress import Progress

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")
PIECE = 1 << 19
SAMPLE = 1 << 14


def guess_encoding(file: BinaryIO) -> str:
    # chardet looks only at the start of what it is given, so start where plain ASCII ends.
    blocks = iter(lambda: file.read(SAMPLE), b"")
    telling = next((block for block in blocks if not block.isascii() or b"\0" in block), b"")
    sample = telling + file.read(SAMPLE)
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise Refusal("table.not_a_table")
    return found


def decode(file: BinaryIO, encoding: str, progress: Progress) -> Iterator[str]:
    """The text in pieces, with every kind of line end as \\n."""
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    try:
        text = io.TextIOWrapper(file, encoding)
    except (LookupError, ValueError):
        raise Refusal("table.unknown_encoding", encoding=encoding) from None
    with text:
        try:
            while piece := text.read(PIECE):
                progress(file.tell() / size)
                yield piece
        except UnicodeError:
            raise Refusal("table.wrong_encoding", encoding=encoding) from None
