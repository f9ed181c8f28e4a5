"""Bytes to text."""

import io
import re

import chardet

from engine.messages import Refusal
from engine.progress import Progress

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp949", "cp1252")
PIECE = 1 << 19
SAMPLE = 1 << 14


def guess_encoding(content: bytes) -> str:
    # Plain ASCII tells chardet nothing and drowns the rest, so it is shown the other cells.
    starts = range(0, len(content), SAMPLE)
    start = next((at for at in starts if not content[at : at + SAMPLE].isascii()), 0)
    sample = content[:SAMPLE]
    if b"\0" not in sample:
        cells = re.split(rb"[\r\n\t,;]", content[start : start + 8 * SAMPLE])
        sample = b" ".join(cell for cell in cells if not cell.isascii())[:SAMPLE] or sample
    found = chardet.detect(sample, include_encodings=ENCODINGS, compat_names=False)["encoding"]
    if found is None:
        raise Refusal("table.not_a_table")
    return found


def to_utf8(content: bytes, encoding: str, progress: Progress) -> bytes:
    """Every line, the last too, ends in \\n."""
    file, pieces = io.BytesIO(content), list[bytes]()
    try:
        text = io.TextIOWrapper(file, encoding)
        while piece := text.read(PIECE):
            progress(file.tell() / len(content))
            pieces.append((piece if pieces else piece.lstrip("\ufeff")).encode(errors="replace"))
    except UnicodeError:
        raise Refusal("table.wrong_encoding", encoding=encoding) from None
    except LookupError, ValueError:
        raise Refusal("table.unknown_encoding", encoding=encoding) from None
    return b"".join([*pieces, b"\n"])
