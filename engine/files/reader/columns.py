"""A column's cells as values, and what is in doubt about how they are written."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from engine.files.reader import dates, numbers
from engine.files.reader.cells import Cells, Mask
from engine.files.reader.grid import Grid, Row
from engine.files.reader.spelling import DITTOS, MARK, is_blank, kind_of, kind_of_most
from engine.limits import MAX_MAGNITUDE
from engine.maths.dataset import Array, Column
from engine.messages import Message
from engine.progress import Progress
from engine.table import Field, Kind, Question, ReadOptions
from engine.table.fields import show_date
from engine.table.reading import NO_CODE

BATCH = 1 << 15
_NAMES = {".": "point", ",": "comma"}
Parser = Callable[[Cells, str], Array]


@dataclass(frozen=True)
class Heading:
    """What the first cells say of a column."""

    column: Column
    position: int  # in the grid
    kind: Kind
    sample: list[str]


def headings(body: Grid, titles: list[str], units: Row | None, missing: set[str]) -> list[Heading]:
    """For every column that has a name or a cell."""
    found: list[Heading] = []
    taken: Counter[str] = Counter()
    size = body.sample_size

    def telling(cells: list[str]) -> list[str]:
        return [cell for cell in cells if kind_of(cell) and cell.casefold() not in missing]

    for at, title in enumerate(titles):
        cells = body[:size].column(at).texts()
        if 2 * len(sample := telling(cells)) < len(cells) < len(body):
            column = body.column(at)
            cells = column[column.sizes > 0][: 100 * size].distinct()[0]
            sample = (sample + telling(cells))[:size]
        if not (title or any(cells)):
            continue
        name = base = title or f"#{len(found) + 1}"
        while taken[name]:
            taken[base] += 1
            name = f"{base} ({taken[base]})"
        taken[name] += 1
        kind = kind_of_most([cell for cell in sample if cell not in DITTOS]) or "text"
        sample = [cell for cell in sample if kind_of(cell) == kind]
        kind = "date" if kind == "number" and dates.numbers_are_dates(title, sample) else kind
        unit = units[at].strip("()[]:=-") if units else ""
        unit = unit or (numbers.unit_of(sample).replace("\\", "₩") if kind == "number" else "")
        found.append(Heading(Column(name, unit), at, kind, sample))
    return found


@dataclass
class ColumnReader:
    body: Grid
    headings: list[Heading]
    options: ReadOptions
    progress: Progress
    notes: list[Message] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)

    def read(self, at: int) -> tuple[Field, Array]:
        heading = self.headings[at]
        if heading.kind == "text":
            return self._text(at)
        values, unread = self._dates(at) if heading.kind == "date" else self._numbers(at)
        for row in [row for row, text in unread.items() if text in DITTOS and row]:
            if not np.isnan(values[row - 1]):
                values[row] = values[row - 1]
                del unread[row]
        return Field(heading.column, heading.kind, unread=unread), values

    def _batches(self, at: int) -> Iterator[tuple[slice, Cells]]:
        for start in range(0, len(self.body), BATCH):
            self.progress((at + start / len(self.body)) / len(self.headings))
            rows = slice(start, start + BATCH)
            yield rows, self.body[rows].column(self.headings[at].position)

    def _text(self, at: int) -> tuple[Field, Array]:
        levels: dict[str, int] = {}
        values, dittos = np.empty(len(self.body)), np.empty(len(self.body), bool)
        skipped = missing_words(self.options) | {*DITTOS}
        for rows, cells in self._batches(at):
            texts, codes = cells.distinct()
            coded = [
                np.nan
                if is_blank(text) or text.casefold() in skipped
                else levels.setdefault(text, len(levels))
                for text in texts
            ]
            values[rows] = np.array(coded)[codes]
            dittos[rows] = np.array([text in DITTOS for text in texts])[codes]
        return Field(self.headings[at].column, "text", tuple(levels)), fill_down(values, dittos)

    def _numbers(self, at: int) -> tuple[Array, dict[int, str]]:
        sample, name = self.headings[at].sample, self.headings[at].column.name
        separator = self.body.separator  # a workbook's own numbers say nothing about its text
        for cell in [cell for cell in sample if re.search(f"{MARK}$", cell)][:1]:
            self.notes.append(Message("table.marks", column=name, value=cell))
        parse = partial(numbers.read_numbers, unit=numbers.unit_of(sample))
        if known := self.options.decimal or (separator and numbers.proven_decimal(sample)):
            return self._read(at, parse, known)
        others = [
            [other.column.name, *(other.sample if separator or other.kind == "text" else [])]
            for other in self.headings[:100]
        ]
        customary = numbers.customary_decimal(sample, others, separator)
        if customary and not numbers.customary_decimal(sample, others, ";"):
            for cell in [cell for cell in sample if "," in cell][:1]:  # by custom alone
                self.notes.append(Message("table.thousands", column=name, value=cell))
        return self._settle(at, parse, "decimal", ".,", customary, "{:.15g}".format)

    def _dates(self, at: int) -> tuple[Array, dict[int, str]]:
        if self.options.date_order:
            return self._read(at, dates.read_dates, self.options.date_order)
        customary = dates.customary_order(self.headings[at].sample)
        return self._settle(at, dates.read_dates, "date_order", dates.ORDERS, customary, show_date)

    def _settle(
        self,
        at: int,
        parse: Parser,
        option: str,
        styles: Sequence[str],
        customary: str | None,
        show: Callable[[float], str],
    ) -> tuple[Array, dict[int, str]]:
        """The reading in the style that suits the most cells. Rivals that differ are a question."""
        readings = {}
        for style in sorted(styles, key=lambda style: style != customary):
            readings[style] = self._read(at, parse, style)
            if style == customary and not readings[style][1]:
                break
        fewest = min(len(unread) for _, unread in readings.values())
        rivals = {style: one for style, (one, unread) in readings.items() if len(unread) == fewest}
        best, *others = rivals.values()
        differs = np.zeros(len(best), bool)
        for other in () if customary in rivals else others:
            differs |= ~np.isclose(best, other, rtol=0, atol=0, equal_nan=True)
        for row in (rows := np.flatnonzero(differs).tolist())[:1]:
            answers = tuple(
                (style, Message(f"table.answer.{_NAMES.get(style, style)}", value=show(value)))
                for style, one in rivals.items()
                if np.isfinite(value := one[row])
            )
            heading, line = self.headings[at], self.body.row(row)
            facts = {"column": heading.column.name, "value": line[heading.position]}
            message = Message(f"table.ask_{option}", line=str(line.line), **facts)
            self.questions.append(Question(message, option, answers, at, tuple(rows)))
        return readings[next(iter(rivals))]

    def _read(self, at: int, parse: Parser, style: str) -> tuple[Array, dict[int, str]]:
        """The values, and by row the cells that are neither a value nor a mark for none."""
        values, unread, missing = np.empty(len(self.body)), {}, missing_words(self.options)
        codes = missing_numbers(self.options.missing) if missing else []
        for rows, cells in self._batches(at):
            found = parse(cells, style)
            odd = np.flatnonzero(~(np.abs(found) <= MAX_MAGNITUDE))
            values[rows] = np.where(np.isin(found, codes), np.nan, found) if codes else found
            values[rows][odd] = np.nan
            if not len(odd):
                continue
            texts, which = cells[odd].distinct()
            stray = np.array(
                [bool(kind_of(t)) and t.casefold() not in missing for t in texts], bool
            )
            for row, text in zip(odd[stray[which]].tolist(), which[stray[which]], strict=True):
                unread[rows.start + row] = texts[text]
        return values, unread


def missing_words(options: ReadOptions) -> set[str]:
    return {word.strip().casefold() for word in options.missing if word != NO_CODE}


def missing_numbers(codes: Sequence[str]) -> list[float]:
    point, comma = (numbers.read_numbers(Cells.of(codes), decimal) for decimal in ".,")
    return np.where(np.isnan(point), comma, point).tolist()


def fill_down(values: Array, gaps: Mask) -> Array:
    return values[np.maximum.accumulate(np.where(gaps, 0, np.arange(len(values))))]
