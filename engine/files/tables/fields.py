"""The columns of a table: their names and what they hold."""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from unicodedata import normalize

import pyarrow.compute as pc

from engine.files.tables.dates import numbers_are_dates
from engine.files.tables.grid import SAMPLE_ROWS, Page, Row
from engine.files.tables.header import Top
from engine.files.tables.spelling import Kind, is_value, kind_of, kind_of_most
from engine.maths.dataset import Column


@dataclass(frozen=True)
class Field:
    column: Column
    position: int  # in the pages
    kind: Kind
    sample: list[str]  # its first cells that are not missing
    named: bool = True


def titles_of(header: Row | None, rows: list[Row], separator: str) -> list[str]:
    """One for each cell of a full row, empty where there is no name."""
    if header is None:
        widths = Counter(len(row.cells) for row in rows)
        return [""] * max(widths, key=lambda width: (widths[width], width))
    titles = [normalize("NFC", " ".join(cell.replace('""', '"').split())) for cell in header.cells]
    if all(len(row.cells) == len(titles) + 1 and row.cells[-1] for row in rows):
        labels = [row[0] for row in rows]  # R writes no title over its row names
        counted = separator != "," and labels == [str(at + 1) for at in range(len(rows))]
        if counted or (kind_of_most(labels) == "text" and is_value(rows[0].cells[-1])):
            return ["", *titles]
    return titles


def describe(titles: list[str], top: Top, rows: list[Row], pages: list[Page]) -> list[Field]:
    """Every column that has a name or a value. `rows` are the first rows of `pages`."""
    filled_in = cache(lambda at: pages[at].filled_positions())

    def later_sample(position: int) -> list[str]:
        for page in (page for at, page in enumerate(pages) if position in filled_in(at)):
            distinct = pc.unique(page.column(position))[:SAMPLE_ROWS].to_pylist()
            if sample := list(filter(kind_of, distinct)):
                return sample
        return []

    fields: list[Field] = []
    taken: Counter[str] = Counter()
    for at, title in enumerate(titles):
        sample = [row[at] for row in rows if kind_of(row[at])] or later_sample(at)
        if not (title or sample or any(row[at] for row in rows)):
            continue
        name = base = title or f"#{len(fields) + 1}"
        while taken[name]:
            taken[base] += 1
            name = f"{base} ({taken[base]})"
        taken[name] += 1
        kind = kind_of_most(sample) or "text"
        kind = "date" if kind == "number" and numbers_are_dates(title, sample) else kind
        unit = top.units[at].strip("()[]:-") if top.units else ""
        fields.append(Field(Column(name, unit), at, kind, sample, named=bool(title)))
    return fields
