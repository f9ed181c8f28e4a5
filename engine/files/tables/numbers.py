"""Cells to numbers, and what a file reveals about its decimal mark and units."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from unicodedata import normalize

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.files.tables import spelling
from engine.files.tables.arrays import Strings, floats, joined, matches, select, spread
from engine.files.tables.spelling import CURRENCY, GROUP_MARKS, MINUSES, UNIT, is_number
from engine.maths.dataset import Array

FULL_WIDTH = "０".encode()[:2]


def read_numbers(cells: Strings, decimal: str, unit: str) -> Array:
    """NaN where a cell is not a number. Any unit but a currency must be on all cells but 0."""
    text = joined(cells)
    if not unit and b"," not in text and (decimal == "." or b"." not in text):
        with suppress(pa.ArrowInvalid):  # probably nothing to tidy; a cast fails slowly
            return floats(cells)
    if FULL_WIDTH in text:
        cells = pc.utf8_normalize(cells, "NFKC")
        text, unit = joined(cells), normalize("NFKC", unit)
    valid = matches(cells, spelling.number_pattern(decimal, f"(?:{re.escape(unit)})"))
    cells = select(cells, valid)
    digits = pc.utf8_trim(cells, f"{unit}{GROUP_MARKS}{MINUSES}+()")
    for mark in ("," if decimal == "." else ".") + GROUP_MARKS:
        if mark.encode() in text:
            digits = pc.replace_substring(digits, mark, "")
    values = floats(digits if decimal == "." else pc.replace_substring(digits, ",", "."))
    if any(mark.encode() in text for mark in MINUSES + "("):
        values = np.where(matches(cells, rf"\D*[{MINUSES}(].*|.*-"), -values, values)
    if unit and not re.fullmatch(CURRENCY, unit):  # beside 5%, a bare 0.05 could be either
        values = np.where(matches(cells, f".*{re.escape(unit)}.*") | (values == 0), values, np.nan)
    return spread(values, valid)


def unit_of(sample: list[str]) -> str:
    """A currency on any of the cells, or a unit on most of them."""
    numbers = (cell for cell in sample if spelling.kind_of(cell) == "number")
    units = Counter((re.findall(UNIT, cell) or [""])[0] for cell in numbers)
    ranked = [unit for unit, _ in units.most_common()]
    return next((unit for unit in ranked if re.fullmatch(CURRENCY, unit)), (ranked or [""])[0])


def proven_decimal(cells: Iterable[str]) -> str | None:
    """The mark shown by cells that can be read in only one way, such as 1,5 or 1,234.5."""
    marks = ([mark for mark in ".," if is_number(cell, mark)] for cell in cells)
    votes = Counter(possible[0] for possible in marks if len(possible) == 1)
    return max(votes, key=votes.__getitem__, default=None)


def customary_decimal(sample: list[str], others: list[list[str]], separator: str) -> str | None:
    """What the rest of the file suggests for a column of 1,234 or 1.234. None leaves a doubt."""
    own = "".join(sample)
    proven = {proven_decimal(cells) for cells in others} - {None}
    if proven == {","}:
        return None if separator == "," and "." in own else ","
    if proven:
        return "." if proven == {"."} or separator == "," else None
    if re.search(r"[가-힣₩￦\\$£¥]", own + "".join(map("".join, others))):  # the point's countries
        return "."
    if "." not in own:
        return "." if separator == "," and not own.endswith("€") else None
    hundreds = any(re.fullmatch(r"\d{3}", cell) for cell in sample)  # 987 beside 1.234
    return None if hundreds or separator == ";" else "."
