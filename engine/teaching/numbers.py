"""Numbers as a learner reads and types them.

`show` chooses the digits, and gives a Numeral: text that can be typed back. A Catalog then writes
it as its language does, wherever it fills a sentence or is passed to `Catalog.text`.
"""

import math
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from engine.limits import MAX_MAGNITUDE
from engine.messages import Refusal
from engine.rounding import round_down, rounded

DASH = "—"
MINUS = "−"
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GAP_IN_DIGITS = re.compile(r"\d\s+(?!\d{3}(?!\d))\d")  # 1 000 is one number, and 1 5 is two
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_TO_RAISED = str.maketrans("0123456789-", _RAISED)
_TIMES_TEN = re.compile(rf"\s*[×x*]\s*10(?:\^|(?=[{_RAISED}]))(.+)")
_SMALLEST_DECIMAL = -6  # a power of ten; more zeros than this are not counted at a glance
_ROUND_DIGITS = 3  # 1.25 million, but 1,253,000


class Numeral(str):
    """A number's digits, as a field or a program takes them."""

    __slots__ = ()


def show(value: float | None, digits: int = 4, *, trim: bool = False) -> str:
    """`digits` significant digits; `trim` drops the zeros that only pad.

    >>> show(25.1), show(25.1, trim=True), show(-4.05e-5, 3), show(None)
    ('25.10', '25.1', '−0.0000405', '—')
    """
    if value is None or not math.isfinite(value):
        return DASH
    if value == 0:
        return "0" if trim else f"{0:.{digits - 1}f}"
    if 10**digits <= abs(value) < 1e7:
        digits = len(str(int(abs(value))))  # 12345 must not read as 12350
    short = rounded(value, digits, ROUND_HALF_UP)
    power = short.adjusted()
    plain = _SMALLEST_DECIMAL <= power < max(7, digits)
    text = f"{short:.{max(0, digits - 1 - power)}f}" if plain else f"{short:.{digits - 1}e}"
    mantissa, e, exponent = text.partition("e")
    if trim and "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return Numeral((mantissa + e + exponent.lstrip("+")).replace("-", MINUS))


def show_exact(value: float) -> str:
    """A value that someone chose, such as a rate or a cell, with all of its digits."""
    return show(value, 15, trim=True)


def show_limit(value: float) -> str:
    """A boundary, rounded down so that any rate under the shown number is under the true one."""
    return show(round_down(value, 3), 3, trim=True)


def as_people_write(numeral: Numeral, words: Mapping[int, str]) -> str:
    """The same number exactly. `words` holds what follows the digits, by evenly spaced powers.

    >>> [as_people_write(show(v), {4: "만", 8: "억"}) for v in (12345, 3e4, 2.5e9)]
    ['12,345', '3만', '25.00억']
    """
    number = Decimal(numeral.replace(MINUS, "-"))
    power, (first, second, *_) = number.adjusted(), words
    named = power - (power - first) % (second - first)
    is_round = "." not in numeral and len(number.normalize().as_tuple().digits) <= _ROUND_DIGITS
    if named in words and ("e" in numeral or is_round):
        counted = (number.normalize() if is_round else number).scaleb(-named)
        text = f"{counted:f}{words[named]}"
    elif "e" in numeral:
        lead, ten = numeral.partition("e")[0], f"10{str(power).translate(_TO_RAISED)}"
        text = lead[:-1] + ten if lead.lstrip(MINUS) == "1" else f"{lead} × {ten}"
    else:
        text = f"{number:,f}" if power >= 4 else numeral  # a year has no comma
    return text.replace("-", MINUS).replace(" ", "\N{NO-BREAK SPACE}")


def read_number(text: str, *, whole: bool = False) -> float:
    """A typed number: `1e-5`, `4 × 10⁻⁹`, `0,01`, `−3` and full-width digits all count."""
    text = _TIMES_TEN.sub(lambda found: "e" + unicodedata.normalize("NFKC", found[1]), text)
    # Normalising would turn 10² into 102.
    if _GAP_IN_DIGITS.search(text) or any(unicodedata.category(c) == "No" for c in text):
        raise Refusal("number.wanted")
    typed = "".join(unicodedata.normalize("NFKC", text).replace(MINUS, "-").split())
    grouped = _GROUPED.fullmatch(typed)
    if grouped and not whole and typed.count(",") == 1 and "." not in typed:
        readings = {"grouped": typed.replace(",", ""), "decimal": typed.replace(",", ".")}
        raise Refusal("number.ambiguous", text=text, **readings)
    try:
        value = float(typed.replace(",", "" if grouped else "."))
    except ValueError:
        value = math.nan
    if math.isnan(value):
        raise Refusal("number.wanted")
    if value < -MAX_MAGNITUDE:
        raise Refusal("number.at_least", low=_to_type(-MAX_MAGNITUDE))
    if value > MAX_MAGNITUDE:
        raise Refusal("number.too_large", most=_to_type(MAX_MAGNITUDE))
    if whole and not value.is_integer():
        raise Refusal("number.whole_wanted")
    return value + 0.0  # no negative zero


def _to_type(bound: float) -> str:
    """No longer a Numeral, so that no Catalog puts it into words."""
    return str(show_exact(bound))


@dataclass(frozen=True)
class Range:
    """What a typed field or an option takes."""

    low: float = -MAX_MAGNITUDE
    high: float = MAX_MAGNITUDE
    whole: bool = False
    above: bool = False  # `low` itself is not allowed

    def read(self, text: str) -> float:
        value = read_number(text, whole=self.whole)
        if self.above and value <= self.low:
            raise Refusal("number.above", low=_to_type(self.low))
        if value < self.low:
            raise Refusal("number.at_least", low=_to_type(self.low))
        if value > self.high:
            most = int(self.high) if self.whole else _to_type(self.high)
            raise Refusal("number.too_large", most=most)
        return int(value) if self.whole else value
