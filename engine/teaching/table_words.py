"""A table's cells and rows, as the window writes them."""

import math

from engine.messages import Message
from engine.table import Reason, Table
from engine.table.table import Rows
from engine.teaching.numbers import show_exact


def cell_texts(table: Table, rows: Rows, column: int) -> list[str]:
    """On one line each. A cell that could not be read shows what the file has."""
    held = table.fields[column]
    if held.kind != "number":
        return [" ".join(text.split()) for text in table.texts(rows, column)]
    return [
        held.unread.get(int(row), "") if math.isnan(cell) else str(show_exact(cell))
        for row, cell in zip(rows, table.take(rows, column).tolist(), strict=True)
    ]


def reason_name(reason: Reason) -> Message:
    return Message(f"reason.{reason.name.lower()}")
