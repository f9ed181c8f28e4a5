"""The chosen columns as a Dataset, with an account of every row that is left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from msgspec.structs import replace

from engine.files.read_options import Ambiguous, ReadOptions
from engine.files.tables import dates, numbers
from engine.files.tables.arrays import Mask, Strings, matches, select
from engine.files.tables.fields import Field
from engine.files.tables.grid import row_at
from engine.files.tables.layout import Layout
from engine.files.tables.margins import lines_note, unlabelled_total
from engine.files.tables.spelling import MISSING, kind_of
from engine.limits import MAX_FEATURES, MAX_MAGNITUDE
from engine.maths.dataset import Array, Dataset
from engine.messages import Message, Refusal
from engine.progress import Progress

_NAMES = {".": "point", ",": "comma"}


@dataclass(frozen=True)
class Extract:
    data: Dataset
    skipped_lines: list[int]  # of the rows that lack a chosen value, as the file numbers them
    notes: list[Message]

    @property
    def skipped(self) -> int:
        return len(self.skipped_lines)


@dataclass(frozen=True)
class _Reading:
    values: Array
    missing: Mask

    @property
    def stray(self) -> Mask:
        """Neither a usable value nor a mark for a missing one."""
        return ~(self.missing | (self.values >= -MAX_MAGNITUDE) & (self.values <= MAX_MAGNITUDE))


class Extractor:
    def __init__(self, layout: Layout, options: ReadOptions, progress: Progress) -> None:
        self.layout, self.options, self.progress = layout, options, progress
        self.lines = np.concatenate([page.lines for page in layout.pages])
        self._assumed: list[Message] = []
        self._pages_read = self._pages_expected = 0

    def extract(self, fields: Sequence[Field]) -> Extract:
        if len(fields) > MAX_FEATURES + 1:
            raise Refusal("data.too_many_features", most=MAX_FEATURES)
        self._pages_expected = len(fields) * len(self.layout.pages)
        rows = np.empty((len(self.lines), len(fields)), order="F")
        missing = np.zeros(len(rows), bool)
        strays = []
        for at, field in enumerate(fields):
            reading = self._column(field)
            rows[:, at] = reading.values
            missing |= reading.missing
            strays.append(reading.stray)
            del reading  # before the next one takes as much memory
        for at, (field, stray) in enumerate(zip(fields, strays, strict=True)):
            for row in np.flatnonzero(stray & ~missing)[:1]:
                key = f"table.not_a_{field.kind}" if np.isnan(rows[row, at]) else "table.too_large"
                raise Refusal(key, most=MAX_MAGNITUDE, **self._place(field, row))
        if missing.all():
            raise Refusal("table.no_complete_row", columns=[f.column.name for f in fields])

        skipped = self.lines[missing].tolist()
        notes = lines_note("table.skipped", skipped) + self.layout.notes + self._assumed
        if (total := unlabelled_total(rows)) is not None:
            notes += lines_note("table.totals", [int(self.lines[total])])
            missing[total] = True
        count = len(rows) - int(missing.sum())
        for column in rows.T if missing.any() else ():  # in place, to keep the peak of memory down
            column[:count] = column[~missing]
        rows = rows[:count]
        columns = [field.column for field in fields]
        for at, field in enumerate(fields):
            if field.kind == "date":
                rows[:, at], unit, note = dates.since_earliest(rows[:, at], field.column.name)
                notes.append(note)
            else:
                unit = field.column.unit or numbers.unit_of(field.sample).replace("\\", "₩")
            columns[at] = replace(field.column, unit=unit)
        return Extract(Dataset.of(rows, columns), skipped, notes)

    def _place(self, field: Field, row: int) -> dict[str, str]:
        line = int(self.lines[row])
        value = " ".join(row_at(self.layout.pages, line)[field.position].split())
        return {"column": field.column.name, "line": str(line), "value": value[:60]}

    def _column(self, field: Field) -> _Reading:
        if not field.sample:
            raise Refusal("table.empty_column", column=field.column.name)
        if field.kind == "text":
            word = " ".join(next(c for c in field.sample if kind_of(c) == "text").split())
            raise Refusal("table.text_column", column=field.column.name, value=word[:60])
        return self._dates(field) if field.kind == "date" else self._numbers(field)

    def _numbers(self, field: Field) -> _Reading:
        layout = self.layout
        parse = partial(numbers.read_numbers, unit=numbers.unit_of(field.sample))
        written = bool(layout.separator)  # a workbook's own numbers say nothing about its text
        known = self.options.decimal or (numbers.proven_decimal(field.sample) if written else None)
        if known:
            return self._read(field, parse, known)
        others = [
            [other.column.name, *(other.sample if written or other.kind == "text" else [])]
            for other in layout.fields[:100]
        ]
        customary = numbers.customary_decimal(field.sample, others, layout.separator)
        if customary and not numbers.customary_decimal(field.sample, others, ";"):
            for cell in [cell for cell in field.sample if "," in cell][:1]:  # by custom alone
                self._assumed.append(
                    Message("table.thousands", column=field.column.name, value=cell)
                )
        return self._settle(field, parse, "decimal", ".,", customary, "{:.15g}".format)

    def _dates(self, field: Field) -> _Reading:
        if self.options.date_order:
            return self._read(field, dates.read_dates, self.options.date_order)
        customary = dates.customary_order(field.sample)
        return self._settle(
            field, dates.read_dates, "date_order", dates.ORDERS, customary, dates.show_date
        )

    def _settle(
        self,
        field: Field,
        parse: Callable[[Strings, str], Array],
        option: str,
        styles: Sequence[str],
        customary: str | None,
        show: Callable[[float], str],
    ) -> _Reading:
        """The reading in the style that suits the most cells. Rivals that differ are a question."""
        readings: dict[str, _Reading] = {}
        for style in sorted(styles, key=lambda style: style != customary):
            readings[style] = self._read(field, parse, style)
            if style == customary and not readings[style].stray.any():
                break
        fewest = min(reading.stray.sum() for reading in readings.values())
        rivals = {style: one for style, one in readings.items() if one.stray.sum() == fewest}
        best, *others = rivals.values()
        for other in () if customary in rivals else others:
            differs = (best.values != other.values) & ~best.missing & ~(best.stray & other.stray)
            for row in np.flatnonzero(differs)[:1]:
                answers = [
                    (style, Message(f"table.answer.{_NAMES.get(style, style)}", value=show(value)))
                    for style, one in rivals.items()
                    if np.isfinite(value := one.values[row])
                ]
                raise Ambiguous(f"table.ask_{option}", option, answers, **self._place(field, row))
        return best

    def _read(self, field: Field, parse: Callable[[Strings, str], Array], style: str) -> _Reading:
        values, missing = np.full(len(self.lines), np.nan), np.zeros(len(self.lines), bool)
        end = 0
        for page in self.layout.pages:
            self.progress(min(self._pages_read / self._pages_expected, 1))
            self._pages_read += 1
            start, end = end, end + len(page)
            cells, found = page.column(field.position), values[start:end]
            if page.stored is not None and field.kind == "number":
                found[:] = page.stored[page.indices(field.position)]
            if (unread := np.isnan(found)).any():
                found[unread] = parse(select(cells, unread), style)
            if (unread := np.isnan(found)).any():
                missing[start:end][unread] = matches(select(cells, unread), MISSING)
        return _Reading(values, missing)
