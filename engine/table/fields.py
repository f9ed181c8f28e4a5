"""What a column holds. Every cell is a float, which its Field turns into words and back."""

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal

import numpy as np

from engine.maths.dataset import Array, Column
from engine.messages import Refusal

Kind = Literal["number", "date", "text"]
EARLIEST, LATEST = -62_135_596_800, 253_402_300_799  # the years 1 to 9999


@dataclass(frozen=True, eq=False)
class Field:
    """A cell is a number, seconds since 1970, or an index into `levels`. NaN is no value."""

    column: Column
    kind: Kind = "number"
    levels: Sequence[str] = ()
    unread: Mapping[int, str] = field(default_factory=dict)  # by row: a word among numbers, say

    def text(self, cell: float) -> str:
        """With every digit, and as a file would hold it."""
        if math.isnan(cell):
            return ""
        if self.kind == "text":
            return self.levels[int(cell)]
        return show_date(cell) if self.kind == "date" else repr(float(cell) + 0).removesuffix(".0")

    def cell(self, text: str) -> float:
        """Undoes `text`. NaN if no cell of this column could read so."""
        with suppress(ValueError, Refusal):
            if self.kind == "text":
                return list(self.levels).index(text)
            return read_date(text) if self.kind == "date" else float(text)
        return math.nan

    def can_hold(self, cells: Array) -> bool:
        if self.kind == "date":
            return not ((cells < EARLIEST) | (cells > LATEST)).any()
        if self.kind == "text":
            return not ((cells < 0) | (cells >= len(self.levels)) | (cells % 1 > 0)).any()
        return True

    def sorted(self, cells: Iterable[float]) -> list[float]:
        return sorted(cells, key=self.text if self.kind == "text" else None)

    def sort_keys(self, cells: Array) -> Array:
        """Numbers that sort as the cells' values do."""
        if self.kind != "text":
            return cells
        return self._ranks[np.nan_to_num(cells, nan=-1).astype(np.intp)]

    @cached_property
    def _ranks(self) -> Array:
        """Each level's place in sorted order, and last a NaN for no value."""
        levels = list(self.levels)
        ranks = np.full(len(levels) + 1, np.nan)
        ranks[sorted(range(len(levels)), key=levels.__getitem__)] = np.arange(len(levels))
        return ranks


def text_field(column: Column, cells: Iterable[str | None]) -> tuple[Field, Array]:
    codes: dict[str, int] = {}
    coded = [codes.setdefault(cell, len(codes)) if cell else math.nan for cell in cells]
    return Field(column, "text", tuple(codes)), np.array(coded, dtype=float)


def read_date(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError:
        raise Refusal("terms.date_wanted") from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def show_date(seconds: float) -> str:
    """
    >>> show_date(86_400), show_date(90.25)
    ('1970-01-02', '1970-01-01 00:01:30.25')
    """
    written = str(np.datetime64(round(seconds * 1e6), "us")).replace("T", " ")
    return written.rstrip("0").removesuffix(".").removesuffix(" 00:00:00")
