"""From a grid of cells to a Table. Each line becomes a row, names a column, or is in a note."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from engine.files.reader import rows
from engine.files.reader.aligned import align, column_spans
from engine.files.reader.cells import Integers, Mask
from engine.files.reader.codes import declared, suspects
from engine.files.reader.columns import ColumnReader, headings, missing_numbers, missing_words
from engine.files.reader.grid import MARGIN_ROWS, Grid, Row
from engine.files.reader.header import Top, find_top, titles_of
from engine.files.reader.totals import find_totals
from engine.files.reader.transposing import runs_across, transposed
from engine.maths.dataset import Array
from engine.messages import Message, Refusal
from engine.progress import Progress
from engine.table import Field, Question, Reading, ReadOptions, Reason, Table
from engine.table.account import lines_note
from engine.table.reading import NO_CODE

CELLS_SHOWN = 100  # of a line above the data


@dataclass(frozen=True)
class Layout:
    top: Top
    titles: list[str]
    body: Grid
    outside: Integers  # the lines that are neither
    above: list[Row]


def _to_judge(row: Row, missing: set[str]) -> Row:
    """A yearbook's (1) (2) (3) under the names is a rule, and not three negative numbers."""
    if len(row.filled) > 2 and row.filled == [f"({at + 1})" for at in range(len(row.filled))]:
        return replace(row, cells=["-"] * len(row.cells))
    return replace(row, cells=["NA" if cell.casefold() in missing else cell for cell in row.cells])


def _lay_out(grid: Grid, options: ReadOptions, progress: Progress) -> Layout:
    is_comment, missing = rows.comments(grid), missing_words(options)
    plain = ~is_comment & (grid.lines > (options.header_line or 0))
    spans = column_spans(grid[plain])
    grid = align(grid, spans, ~is_comment, progress)
    named = grid[grid.lines == options.header_line].sample() if options.header_line else []
    if options.header_line and not named:
        raise Refusal("table.no_such_line", line=str(options.header_line))
    sample = grid[np.flatnonzero(plain)[:MARGIN_ROWS]].sample()
    sample = [_to_judge(row, missing) for row in sample]
    if not (sample := named + sample):
        raise Refusal("table.empty")
    last_comments = grid[is_comment & (grid.lines < sample[-1].line)][-MARGIN_ROWS:]
    top = find_top(sample, list(last_comments), options, grid.separator, spans)

    in_body = plain & (grid.lines >= top.first_line)
    body = grid[int(in_body.argmax()) :] if in_body[in_body.argmax() :].all() else grid[in_body]
    if not (start := body.sample()):
        raise Refusal("table.no_rows")
    used = [row.line for row in (top.header, top.units) if row]
    outside = [row.line for row in grid[~in_body][:MARGIN_ROWS] if not row.filled] + used
    above = grid[: min(int(in_body.argmax()), MARGIN_ROWS)]
    titles = titles_of(top.header, start, grid.separator)
    return Layout(top, titles, body, np.setdiff1d(grid.lines[~in_body], outside), list(above))


def _choice(*answers: str, about: str) -> tuple[tuple[str, Message], ...]:
    return tuple((answer, Message(f"table.answer.{about}_{answer}")) for answer in answers)


def _about_rows(key: str, body: Grid, asked: Mask, *answers: str, width: int = 0) -> list[Question]:
    found = np.flatnonzero(asked).tolist()
    if not found:
        return []
    line, count = str(body.lines[found[0]]), int(body.widths[found[0]])
    message = Message(key, line=line, **({"found": count, "width": width} if width else {}))
    return [Question(message, "keep_all_rows", _choice(*answers, about="keep"), None, tuple(found))]


def _about_codes(
    fields: Sequence[Field],
    cells: Sequence[Array],
    used: Mask,
    body: Grid,
    named: set[float],
    options: ReadOptions,
) -> list[Question]:
    questions, real = [], missing_numbers(options.real)
    for at, (held, values) in enumerate(zip(fields, cells, strict=True)):
        asked = held.kind == "number" and NO_CODE not in options.missing
        for value in suspects(values if used.all() else values[used], named) if asked else ():
            found = np.flatnonzero((values == value) & used).tolist()
            facts = {"value": held.text(value), "line": str(body.lines[found[0]])}
            message = Message("table.ask_missing", column=held.column.name, **facts)
            answers = (
                (NO_CODE, Message("table.answer.real", value=facts["value"])),
                (facts["value"], Message("table.answer.missing", value=facts["value"])),
            )
            if value not in real:
                questions.append(Question(message, "missing", answers, at, tuple(found)))
    return questions


def assemble(grid: Grid, reading: Reading, progress: Progress, hidden: Sequence[int] = ()) -> Table:
    """`reading` says where the grid came from, and `hidden` which lines its workbook hides."""
    options, keep = reading.options, reading.options.keep_all_rows
    layout = _lay_out(grid, options, progress)
    top, titles, body, outside = layout.top, layout.titles, layout.body, layout.outside
    if not (found := headings(body, titles, top.units, missing_words(options))):
        raise Refusal("table.no_rows")
    notes, questions = [], list(reading.questions)
    if top.header and not options.header_line and top.header.has_values:
        notes.append(Message("table.numbers_as_names", line=str(top.header.line)))
    slid = rows.ragged(body, len(titles), ends_in_text=found[-1].kind == "text")
    if options.transpose:
        variables = rows.with_values(body, found) & (keep or ~np.isin(body.lines, hidden))
        for question in _about_rows("table.ragged", body, slid & variables, width=len(titles)):
            raise Refusal(question.message.key, **question.message.facts)
        if not variables.any():
            raise Refusal("table.no_rows")
        outside = np.union1d(outside, body.lines[~variables])
        swapped = transposed(body[variables], found, titles)
        titles, body, hidden = swapped.row(0).cells, swapped[1:], ()
        found, slid = (
            headings(body, titles, None, missing_words(options)),
            np.zeros(len(body), bool),
        )
        notes = [Message("table.transposed")]
    elif options.transpose is None and runs_across(found, top.header, len(body)):
        answers = _choice("no", "yes", about="transpose")
        questions.append(Question(Message("table.ask_transpose"), "transpose", answers))

    reader = ColumnReader(body, found, options, progress)
    fields, cells = zip(*map(reader.read, range(len(found))), strict=True)
    valued = np.zeros(len(body), bool)
    for held, values in zip(fields, cells, strict=True):
        valued |= ~np.isnan(values) & (held.kind != "text")

    left_out = np.where(slid, Reason.RAGGED, Reason.USED).astype(np.uint8)
    is_remark = rows.remarks(body, found, [] if options.transpose else layout.above[-5:], valued)
    left_out[(is_remark & ~valued if keep else is_remark) | slid & ~valued] = Reason.FOOTNOTE
    if keep is not False:
        asked = left_out == Reason.RAGGED
        questions += _about_rows("table.ragged", body, asked, "no", width=len(titles))
    if not keep:
        totals, doubted = find_totals(fields, cells, valued & (left_out == Reason.USED))
        run_on = rows.under_no_name(body, titles, valued & ~totals & (left_out == Reason.USED))
        short = rows.slid_left(
            body, len(titles), cells, valued & ~totals & (left_out == Reason.USED)
        )
        if keep is None:
            questions += _about_rows("table.ragged", body, short, "yes", "no", width=len(titles))
            questions += _about_rows("table.ask_total", body, doubted, "yes", "no")
            questions += _about_rows("table.ask_slid", body, run_on, "yes", "no")
        else:
            left_out[run_on | short], left_out[doubted] = Reason.RAGGED, Reason.TOTAL
        left_out[totals] = Reason.TOTAL
        left_out[np.isin(body.lines, hidden) if hidden else []] = Reason.HIDDEN
    around = [*layout.above, *body[left_out == Reason.FOOTNOTE][:MARGIN_ROWS]]
    named = declared(
        " ".join(row.cells) for row in around if row.line != (top.header and top.header.line)
    )
    questions += _about_codes(fields, cells, left_out == Reason.USED, body, named, options)

    notes += lines_note("table.outside", outside.tolist())
    notes += lines_note("table.continued", grid.continued)
    reading = structs.replace(
        reading,
        has_header=top.header is not None,
        header_line=top.header.line if top.header else None,
        above=tuple((row.line, tuple(row.cells[:CELLS_SHOWN])) for row in layout.above),
        notes=(*notes, *reader.notes),
        questions=(*questions, *reader.questions),
    )
    return Table.build(fields, cells, lines=body.lines, left_out=left_out, reading=reading)
