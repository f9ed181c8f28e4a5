"""Mending how a table was read, where that needs no file: so it works in saved work too."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.messages import Message
from engine.table.reading import Question, Reading
from engine.table.table import Reason, Table


def needs_file(question: Question, answer: str) -> bool:
    """Whether only reading the file again can give this answer's table."""
    is_as_read = answer == question.answers[0][0]
    return not is_as_read and question.option not in ("missing", "keep_all_rows")


def answered(table: Table, question: Question, answer: str) -> Table:
    """For an answer that needs no file. It holds for the question's own column or rows alone."""
    reading = table.reading or Reading()
    others = tuple(each for each in reading.questions if each is not question)
    table = replace(table, reading=structs.replace(reading, questions=others))
    if answer == question.answers[0][0]:
        return table
    if question.column is not None:
        return as_missing(table, question.column, answer)
    is_total = question.message.key == "table.ask_total"
    return table.leaving_out(question.rows, Reason.TOTAL if is_total else Reason.RAGGED)


def as_missing(table: Table, column: int, text: str) -> Table:
    """Empties each cell of the column that reads `text`, and says so in a note."""
    held, cells = table.fields[column], table.values(column)
    unread = {row: word for row, word in held.unread.items() if word != text}
    found = cells == held.cell(text)
    count = int(found.sum()) + len(held.unread) - len(unread)
    if not count:
        return table
    reading = table.reading or Reading()
    note = Message("table.read_as_missing", column=held.column.name, value=text, count=count)
    asked = (q for q in reading.questions if (q.column, q.answers[-1][0]) != (column, text))
    reading = structs.replace(reading, notes=(*reading.notes, note), questions=tuple(asked))
    emptied = table.filling(table.ids[found], column, np.nan)
    return replace(emptied.with_field(column, replace(held, unread=unread)), reading=reading)
