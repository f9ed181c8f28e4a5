"""Which character separates the cells: the one that leaves the most numbers and dates whole."""

import re
from collections import Counter
from itertools import islice

from engine.files.reader.delimited import split
from engine.files.reader.grid import ONE_COLUMN, SPACES
from engine.files.reader.spelling import COMMENT, is_value
from engine.messages import Message
from engine.table import Question

SEPARATORS = ("\t", ";", "|", ",", SPACES)  # a tie goes to the earlier
HEADER_WEIGHT = 1.5
SAMPLE_LINES = 100
SAMPLE_LETTERS = 20_000


def _merit(sample: str, separator: str) -> tuple[float, bool]:
    """The digits that end up in whole values, and whether the rows are equally long."""
    grid = split(f"{sample}\n".encode(errors="replace"), separator)
    rows = [row for row in grid if len(row.cells) > 1 or separator == ONE_COLUMN]
    digits: Counter[int] = Counter()  # by the length of the row
    for row in rows:
        digits[len(row.cells)] += sum(map(str.isdigit, "".join(filter(is_value, row.cells))))
    usual, most = (digits.most_common(1) or [(0, 0)])[0]
    even = most == digits.total()
    if separator in (SPACES, ONE_COLUMN):  # these also find the numbers in any sentence
        return most, even
    has_header = any(len(row.cells) == usual and not row.has_values for row in rows[:5])
    return digits.total() * (HEADER_WEIGHT if has_header else 1), even


def _tabs_only_align(sample: str) -> bool:
    """Every line has as many values, with as many tabs between them as it takes to line them up."""
    lines = [line.rstrip().split("\t") for line in sample.split("\n")]
    filled = {len(cells) - cells.count("") for cells in lines}
    return " " not in sample and len(filled) == 1 < min(filled) and len({*map(len, lines)}) > 1


def guess_separator(start: str, *, pasted: bool) -> tuple[str, list[Question]]:
    """Pasted text may be a single column, whose cells can hold commas and spaces."""
    if declared := re.match(r'"?sep=([\t -/:-@|])"?\n', start):
        return declared[1], []
    lines = (found[0] for found in re.finditer(rf"(?m)^(?!(?:{COMMENT})+ ).*\S.*", start))
    sample = "\n".join(islice(lines, SAMPLE_LINES))[:SAMPLE_LETTERS]
    if pasted and re.fullmatch(r"(?:[1-9]\d{0,2}(?:,\d{3})+\n)+", sample + "\n"):
        answers = (",", Message("table.several")), (ONE_COLUMN, Message("table.one_number"))
        asked = Message("table.ask_separator", value=sample.split()[0])
        return ",", [Question(asked, "separator", answers)]
    if _tabs_only_align(sample):
        return SPACES, []
    present = [separator for separator in SEPARATORS if separator in sample]
    if pasted or not present:
        present.append(ONE_COLUMN)
    return max(present, key=lambda mark: len(present) > 1 and _merit(sample, mark)), []
