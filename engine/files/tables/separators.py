"""Which character separates the cells: the one that leaves the most numbers and dates whole."""

import re
from collections import Counter
from itertools import islice, pairwise

from engine.files.tables.delimited import ONE_COLUMN, SPACES, split_rows
from engine.files.tables.grid import rows_of
from engine.files.tables.options import Ambiguous
from engine.files.tables.spelling import is_value
from engine.messages import Message

SEPARATORS = ("\t", ";", "|", ",", SPACES)  # a tie goes to the earlier
SAMPLE_LINES = 100
SAMPLE_LETTERS = 20_000


def _merit(sample: str, separator: str) -> tuple[bool, int, bool]:
    page, _ = split_rows(f"{sample}\n".encode(errors="replace"), separator)
    rows = [row.cells for row in rows_of([page])]
    values = [list(filter(is_value, row)) if row[1:] or separator == "\n" else [] for row in rows]
    digits = [sum(map(str.isdigit, "".join(row))) for row in values]
    widths = Counter(len(row) for row, count in zip(rows, digits, strict=True) if count)
    usual = max(widths, key=widths.__getitem__, default=0)
    under_header = separator not in (SPACES, ONE_COLUMN) and any(
        len(above) == usual and not count and count_below and all(above[1:-1])
        for (above, count), (_, count_below) in pairwise(zip(rows, digits, strict=True))
    )
    return under_header and 2 * widths[usual] >= len(rows) - 1, sum(digits), len(widths) == 1


def guess_separator(start: str, *, pasted: bool) -> str:
    """Pasted text may be a single column, whose cells can hold commas and spaces."""
    if declared := re.match(r'\ufeff?"?sep=([\t -/:-@|])"?\n', start):
        return declared[1]
    every_line = (found[0] for found in re.finditer(r"(?m)^(?!# ).*\S.*", start[:200_000]))
    sample = "\n".join(islice(every_line, SAMPLE_LINES))[:SAMPLE_LETTERS]
    if pasted and re.fullmatch(r"(?:[1-9]\d{0,2}(?:,\d{3})+\n)+", sample + "\n"):
        answers = [(ONE_COLUMN, Message("table.one_number")), (",", Message("table.several"))]
        raise Ambiguous("table.ask_separator", "separator", answers, value=sample.split()[0])
    present = [separator for separator in SEPARATORS if separator in sample]
    if pasted or not present:
        present.append(ONE_COLUMN)
    return max(present, key=lambda separator: _merit(sample, separator))
