"""From a file or from pasted text to a Table."""

import io
from dataclasses import replace
from pathlib import Path

import numpy as np

from engine.files import read_options, tables
from engine.files.tables import numbers
from engine.files.tables.decoding import decode, guess_encoding
from engine.files.tables.extraction import Extractor
from engine.files.tables.reading import WORKBOOK_SIGNATURES, _from_text
from engine.files.tables.spelling import kind_of
from engine.maths.dataset import Column
from engine.progress import Progress, unwatched
from engine.table import AUTOMATIC, Field, Question, Reading, ReadOptions, Table, text_field


def read_file(
    path: str | Path, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> Table:
    found = tables.read_table(path, _older(options), progress)
    return _table(found, options, Path(path).read_bytes())


def read_text(text: str, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched) -> Table:
    found = tables.parse_text(text, _older(options), progress)
    return _table(found, options, text.encode(errors="replace"))


def read_again(table: Table, options: ReadOptions, progress: Progress = unwatched) -> Table:
    """From the file as it was when `table` was read."""
    assert table.reading
    content, older = table.reading.content, _older(options)
    if content.startswith(WORKBOOK_SIGNATURES):
        from engine.files.tables.workbook import read_workbook

        return _table(read_workbook(io.BytesIO(content), older, progress), options, content)
    if table.reading.encoding is None:
        return read_text(content.decode(), options, progress)
    encoding = options.encoding or guess_encoding(io.BytesIO(content))
    layout = _from_text(decode(io.BytesIO(content), encoding, progress), older, pasted=False)
    return _table(tables.Table(layout, older, encoding), options, content)


def _older(o: ReadOptions) -> read_options.ReadOptions:
    return read_options.ReadOptions(
        o.sheet, o.encoding, o.decimal, o.date_order, o.header, o.separator
    )


def _table(found: tables.Table, options: ReadOptions, content: bytes) -> Table:
    layout, fields, cells, questions = found.layout, [], [], []
    extractor = Extractor(layout, found.options, unwatched)
    extractor._pages_expected = 1
    for at, old in enumerate(layout.fields):
        words = [cell for page in layout.pages for cell in page.column(old.position).to_pylist()]
        if old.kind == "text":
            held, values = text_field(old.column, (word if kind_of(word) else "" for word in words))
        else:
            try:
                read = extractor._column(old)
            except read_options.Ambiguous as asked:
                questions.append(Question(asked.message, asked.option, tuple(asked.answers), at))
                answered = replace(found.options, **{asked.option: asked.answers[0][0]})  # type: ignore[arg-type]
                second = Extractor(layout, answered, unwatched)
                second._pages_expected = 1
                read = second._column(old)
            unit = old.column.unit or numbers.unit_of(old.sample).replace("\\", "₩")
            unread = {row: words[row] for row in np.flatnonzero(read.stray).tolist()}
            held = Field(Column(old.column.name, unit), old.kind, unread=unread)
            values = np.where(read.stray, np.nan, read.values)
        fields.append(held)
        cells.append(values)
    reading = Reading(
        options=options,
        encoding=found.encoding,
        sheets=found.sheets,
        sheet=found.sheet,
        has_header=found.has_header,
        notes=(*layout.notes, *extractor._assumed),
        questions=tuple(questions),
        content=content,
    )
    return Table.build(fields, cells, lines=extractor.lines, reading=reading)
