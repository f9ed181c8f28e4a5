"""The table is the document. With a Spec, it gives the Design that the maths fits.

A row is a table row's id, which no edit changes. A point is an index into the design's data.

>>> table = Table.of([[1, 3], [2, float("nan")], [4, 6]])
>>> made = design(table, Spec())
>>> made.data.y.tolist(), made.rows_of([1]).tolist(), made.skipped
([3.0, 6.0], [2], 1)
"""

from engine.table.account import check, notes, open_questions
from engine.table.choosing import choose, locate
from engine.table.design import Design, design
from engine.table.fields import Field, Kind, text_field
from engine.table.reading import AUTOMATIC, Question, Reading, ReadOptions
from engine.table.spec import Spec
from engine.table.table import Reason, Table

__all__ = [
    "AUTOMATIC",
    "Design",
    "Field",
    "Kind",
    "Question",
    "ReadOptions",
    "Reading",
    "Reason",
    "Spec",
    "Table",
    "check",
    "choose",
    "design",
    "locate",
    "notes",
    "open_questions",
    "text_field",
]
