"""A table that has been read, from which columns can be chosen again and again."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Self
from unicodedata import normalize

import numpy as np
import pyarrow as pa

from engine.files.read_options import AUTOMATIC, ReadOptions
from engine.files.tables.arrays import to_arrow
from engine.files.tables.choosing import complete
from engine.files.tables.extraction import Extract, Extractor
from engine.files.tables.fields import Field
from engine.files.tables.grid import Page, rows_of
from engine.files.tables.layout import Layout
from engine.files.tables.spelling import Kind
from engine.maths.dataset import Column, Dataset
from engine.messages import Refusal
from engine.progress import Progress, unwatched

NAMES_LISTED = 20


def _loosely(name: str) -> str:
    return "".join(normalize("NFKC", name).casefold().split())


def locate(wanted: str, names: Sequence[str], refusal: str) -> int:
    """By exact name, else by position from 1, else by name whatever its case and spacing."""
    if wanted in names:
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    alike = [at for at, name in enumerate(names) if _loosely(name) == _loosely(wanted)]
    if len(alike) != 1:
        listed = [*names[:NAMES_LISTED], *["…"] * (len(names) > NAMES_LISTED)]
        raise Refusal(refusal, name=wanted, names=listed)
    return alike[0]


@dataclass(frozen=True, eq=False)
class Table:
    """Positions count from 0, except in the strings given to `find` and `choose`."""

    layout: Layout
    options: ReadOptions = AUTOMATIC
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None

    @classmethod
    def of(cls, data: Dataset) -> Self:
        """All the columns of `data`, which keep their Column objects."""
        if not data.n:
            raise Refusal("table.no_rows")
        pages, line = [], 1
        for block in data.blocks:
            count, width = block.rows.shape
            stored = np.append(block.rows, np.nan)
            cells = to_arrow(stored).cast(pa.string())
            pages.append(Page.of(cells, np.full(count, width), line + np.arange(count), stored))
            line += count
        rows = list(islice(rows_of(pages), 20))
        fields = [
            Field(column, at, "number", [row[at] for row in rows])
            for at, column in enumerate(data.columns)
        ]
        return cls(Layout(fields, pages, True, "", []), ReadOptions(decimal="."))

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(field.column for field in self.layout.fields)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(column.name for column in self.columns)

    @property
    def kinds(self) -> tuple[Kind, ...]:
        return tuple(field.kind for field in self.layout.fields)

    @property
    def n_rows(self) -> int:
        return sum(map(len, self.layout.pages))

    @property
    def has_header(self) -> bool:
        return self.layout.has_header

    @property
    def is_clear(self) -> bool:
        """Whether there is nothing to choose: two usable columns, and no other sheet."""
        return len(self.kinds) == 2 and "text" not in self.kinds and len(self.sheets) < 2

    def preview(self, rows: int) -> list[list[str]]:
        first = islice(rows_of(self.layout.pages), rows)
        return [[row[field.position] for field in self.layout.fields] for row in first]

    def find(self, name_or_position: str) -> int:
        return locate(name_or_position, self.names, "table.no_such_column")

    def default_columns(self) -> tuple[tuple[int, ...], int]:
        return self.choose((), None)

    def choose(self, x: Sequence[str], y: str | None) -> tuple[tuple[int, ...], int]:
        """The positions of the named columns, with the default for whichever is not given."""
        given_y = None if y is None else self.find(y)
        return complete(self.layout.fields, [self.find(name) for name in x], given_y)

    def extract(self, x: Sequence[int], y: int, progress: Progress = unwatched) -> Extract:
        fields = [self.layout.fields[at] for at in (*x, y)]
        return Extractor(self.layout, self.options, progress).extract(fields)
