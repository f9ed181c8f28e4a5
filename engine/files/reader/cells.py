"""Many cells at once, as spans of one text.

Cells that differ only in their digits have the same shape: 12.5 and 40.2 are both 11.1. A column
has few shapes, so a pattern is matched once for each, and numpy reads the digits.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.files.reader.spelling import NARROW, PADDING
from engine.maths.dataset import Array

Mask = NDArray[np.bool_]
Integers = NDArray[np.integer]
Letters = NDArray[np.uint8]

LONGEST = 96  # bytes in a number or a date
SPARE = b"\0" * LONGEST  # ends a text, so that as many can be taken from any start
_AS_ONES = bytes.maketrans(b"0123456789", b"1" * 10)
_FULL_WIDTH = "０".encode()[:2]


def tidy(raw: bytes) -> str:
    cell = raw.decode(errors="replace").strip(PADDING)
    if len(cell) > 1 and cell[0] == cell[-1] == '"':
        return cell[1:-1].replace('""', '"').strip(PADDING)
    return cell


@dataclass(frozen=True)
class Cells:
    text: bytes
    starts: Integers
    ends: Integers
    stored: Array | None = None  # the numbers that a workbook holds, and NaN for its other cells

    @classmethod
    def of(cls, texts: Sequence[str], stored: Array | None = None) -> Self:
        quoted = ('"' + text.replace('"', '""') + '"' if '"' in text else text for text in texts)
        encoded = [text.encode(errors="replace") for text in quoted]
        edges = np.cumsum([0, *map(len, encoded)]).astype(np.int32)
        return cls(b"".join([*encoded, SPARE]), edges[:-1], edges[1:], stored)

    @classmethod
    def joined(cls, parts: Sequence[Cells]) -> Self:
        offsets = np.cumsum([0, *(len(part.text) for part in parts)]).tolist()
        pairs = list(zip(parts, offsets, strict=False))
        stored = (np.full(len(p), np.nan) if p.stored is None else p.stored for p in parts)
        return cls(
            b"".join(part.text for part in parts),
            np.concatenate([part.starts + offset for part, offset in pairs]),
            np.concatenate([part.ends + offset for part, offset in pairs]),
            None if parts[0].stored is None else np.concatenate(list(stored)),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, some: Mask | Integers | slice) -> Self:
        stored = None if self.stored is None else self.stored[some]
        return type(self)(self.text, self.starts[some], self.ends[some], stored)

    @property
    def sizes(self) -> Integers:
        return self.ends - self.starts

    def bytes_at(self, places: Integers) -> Letters:
        return np.frombuffer(self.text, np.uint8).take(places)

    def raw(self) -> list[bytes]:
        text = self.text
        return [text[a:b] for a, b in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    def texts(self) -> list[str]:
        return list(map(tidy, self.raw()))

    def letters(self) -> Letters:
        """A row of bytes for each cell, padded with zeros. Only a cell too long fills its row."""
        sizes = np.minimum(self.sizes, LONGEST)
        width = min(int(sizes.max(initial=0)) // 8 * 8 + 8, LONGEST)
        windows = np.ndarray(len(self.text) - width + 1, f"S{width}", self.text, strides=(1,))
        masks = (np.tri(width + 1, width, -1, np.uint8) * 255).view(f"S{width}").ravel()
        letters = windows[self.starts].view(np.uint8) & masks.take(sizes).view(np.uint8)
        return letters.reshape(-1, width)

    def distinct(self) -> tuple[list[str], Integers]:
        """The texts, which may repeat, and for each cell the index of its own."""
        order, is_first = _sorted_alike(self.letters())
        codes = np.empty(len(self), np.intp)
        codes[order] = np.cumsum(is_first) - 1
        return self[order[is_first]].texts(), codes

    def shapes(self) -> Iterator[tuple[Shape, Integers]]:
        """Each shape that has digits, and which cells have it."""
        letters = self.letters()
        if _FULL_WIDTH in letters.tobytes():
            letters = Cells.of([text.translate(NARROW) for text in self.texts()]).letters()
        shapes = np.frombuffer(letters.tobytes().translate(_AS_ONES), np.uint8)
        shapes = shapes.reshape(letters.shape)
        order, is_first = _sorted_alike(shapes)
        for some in np.split(order, np.flatnonzero(is_first))[1:]:
            written = shapes[some[0]].tobytes()
            if b"1" in written and not written[-1]:
                yield Shape(tidy(written), written, letters.take(some, axis=0)), some


def _sorted_alike(letters: Letters) -> tuple[Integers, Mask]:
    """An order that puts equal rows together, and where in it each kind starts."""
    words = letters.view(np.uint64).T
    order = np.lexsort(words) if len(words) > 1 else np.argsort(words[0])
    is_first = letters[:, -1].take(order) > 0
    is_first[:1] = True
    for word in words.take(order, axis=1):
        is_first[1:] |= word[1:] != word[:-1]
    return order, is_first


@dataclass(frozen=True)
class Shape:
    text: str
    written: bytes  # with its quotes and padding
    letters: Letters  # of the cells that have it

    def digits(self, start: int, end: int) -> Letters:
        """For each cell, the digits that stand in text[start:end]."""
        places = [at for at, letter in enumerate(self.written) if letter == ord("1")]
        return self.letters[
            :, places[self.text.count("1", 0, start) : self.text.count("1", 0, end)]
        ]

    def whole(self, start: int, end: int) -> Array:
        """Those digits as a number, which is exact for up to 15 of them."""
        number = np.zeros(len(self.letters))
        for digit in self.digits(start, end).T:
            number = number * 10 + (digit - ord("0"))
        return number
