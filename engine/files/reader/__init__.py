"""The one table reader: text files, workbooks and the clipboard.

>>> read_text("hours;score\\n2;40,5\\n4;55").values(1).tolist()
[40.5, 55.0]
"""

from engine.files.reader.sources import read_again, read_file, read_text

__all__ = ["read_again", "read_file", "read_text"]
