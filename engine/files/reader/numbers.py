"""Cells to numbers, and what a file reveals about its decimal mark and units."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress

import msgspec
import numpy as np

from engine.files.reader.cells import LONGEST, Cells, Shape
from engine.files.reader.spelling import CURRENCY, MARK, MINUSES, NARROW, UNIT, is_number, kind_of
from engine.maths.dataset import Array

_json = msgspec.json.Decoder(list[float]).decode
_AS_JSON = {".": bytes.maketrans(b"\0,\1", b" ?,"), ",": bytes.maketrans(b"\0.,\1", b" ?.,")}
_SIZE = re.compile(r"[.,]?1(?:[^eE(\[]*1)?(?:[.,]?[eE](?P<minus>-)?\+?(?P<power>1+))?")
EXACT_DIGITS = 15


def _plain(cells: Cells, decimal: str) -> Array:
    """The quickest correctly rounded parser at hand is JSON's. It takes all the cells or none."""
    letters = cells.letters()
    letters[:, -1] = 1
    numbers = _json(b"[%b]" % letters.tobytes()[:-1].translate(_AS_JSON[decimal]))
    return np.fromiter(numbers, float, len(numbers))


def _spelled(shape: Shape, decimal: str, unit: str) -> Array | float:
    text = shape.text
    size = _SIZE.search(text) if is_number(text, decimal) else None
    units = re.findall(UNIT, re.sub(f"{MARK}$", "", text))
    if not size or units not in ([], [unit]):
        return np.nan
    start, end = size.start(), size.start("power") if size["power"] else size.end()
    whole, _, fraction = text[start:end].partition(decimal)
    digits, decimals = shape.digits(start, end), fraction.count("1")
    if size["power"] or digits.shape[1] > EXACT_DIGITS:
        powers = shape.whole(end, size.end()) * (-1 if size["minus"] else 1) - decimals
        pairs = zip(digits, powers.tolist(), strict=True)
        values = np.array([float(b"%be%d" % (row.tobytes(), power)) for row, power in pairs])
    else:
        values = shape.whole(start, end) / 10.0**decimals
    if re.search(r"1\W1", whole):  # 0,123 is not in thousands
        values[digits[:, 0] == ord("0")] = np.nan
    if unit and not units and not re.fullmatch(CURRENCY, unit):  # beside 5%, 0.05 could be either
        values[values != 0] = np.nan
    return -values if re.search(f"[{MINUSES}(]", text[:start]) or text[-1] == "-" else values


def read_numbers(cells: Cells, decimal: str, unit: str = "") -> Array:
    """NaN where a cell is not a number. Any unit but a currency must be on all cells but 0."""
    values = np.full(len(cells), np.nan) if cells.stored is None else cells.stored.copy()
    sizes, ends_in_digit = cells.sizes, cells.bytes_at(cells.ends - 1) - ord("0") < 10
    plain = ends_in_digit & (sizes > 0) & (sizes < LONGEST) & np.isnan(values) & (not unit)
    with suppress(ValueError, msgspec.DecodeError):
        if plain.all():
            return _plain(cells, decimal).reshape(len(cells))
        values[plain] = _plain(cells[plain], decimal)
    rest = np.flatnonzero(np.isnan(values) & (sizes > 0))
    for shape, some in cells[rest].shapes():
        values[rest[some]] = _spelled(shape, decimal, unit)
    return values


def unit_of(sample: list[str]) -> str:
    """A currency on any of the cells, or a unit on most of them."""
    numbers = (re.sub(f"{MARK}$", "", cell) for cell in sample if kind_of(cell) == "number")
    units = Counter((re.findall(UNIT, cell.translate(NARROW)) or [""])[0] for cell in numbers)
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
