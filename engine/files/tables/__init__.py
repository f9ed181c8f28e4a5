"""The one table reader: text files, workbooks and the clipboard.

>>> table = parse_text("hours;score\\n2;40,5\\n4;55")
>>> table.extract(*table.default_columns()).data.y.tolist()
[40.5, 55.0]
"""

from engine.files.read_options import Ambiguous, ReadOptions
from engine.files.tables.extraction import Extract
from engine.files.tables.reading import parse_text, read_table
from engine.files.tables.table import Table

__all__ = ["Ambiguous", "Extract", "ReadOptions", "Table", "parse_text", "read_table"]
