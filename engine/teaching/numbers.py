"""Numbers as a learner reads and types them."""

import math
import re
import unicodedata
from dataclasses import dataclass
from decimal import ROUND_HALF_UP

from engine.limits import MAX_MAGNITUDE
from engine.messages import Refusal
from engine.rounding import round_down, rounded

DASH = "—"
MINUS = "−"
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GAP_IN_DIGITS = re.compile(r"\d\s+(?!\d{3}(?!\d))\d")  # 1 000 is one number, and 1 5 is two


def show(value: float | None, digits: int = 4, *, trim: bool = False) -> str:
    """`digits` significant digits; `trim` drops the zeros that only pad.

    >>> show(25.1), show(25.1, trim=True), show(-4.05e-5, 3), show(None)
    ('25.10', '25.1', '−4.05e−5', '—')
    """
    if value is None or not math.isfinite(value):
        return DASH
    if value == 0:
        return "0" if trim else f"{0:.{digits - 1}f}"
    if 10**digits <= abs(value) < 1e7:
        digits = len(str(int(abs(value))))  # 12345 must not read as 12350
    short = rounded(value, digits, ROUND_HALF_UP)
    power = short.adjusted()
    plain = -4 <= power < max(7, digits)
    text = f"{short:.{max(0, digits - 1 - power)}f}" if plain else f"{short:.{digits - 1}e}"
    mantissa, e, exponent = text.partition("e")
    if trim and "." in mantissa:
        mantissa = mantissa.rstrip("0").rstrip(".")
    return (mantissa + e + exponent.lstrip("+")).replace("-", MINUS)


def show_exact(value: float) -> str:
    """A value that someone chose, such as a rate or a cell, with all of its digits."""
    return show(value, 15, trim=True)


def show_limit(value: float) -> str:
    """A boundary, rounded down so that any rate under the shown number is under the true one."""
    return show(round_down(value, 3), 3, trim=True)


def read_number(text: str, *, whole: bool = False) -> float:
    """A typed number: `1e-5`, `0,01`, `−3` and full-width digits all count."""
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
        raise Refusal("number.at_least", low=show_exact(-MAX_MAGNITUDE))
    if value > MAX_MAGNITUDE:
        raise Refusal("number.too_large", most=MAX_MAGNITUDE)
    if whole and not value.is_integer():
        raise Refusal("number.whole_wanted")
    return value + 0.0  # no negative zero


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
            raise Refusal("number.above", low=show_exact(self.low))
        if value < self.low:
            raise Refusal("number.at_least", low=show_exact(self.low))
        if value > self.high:
            raise Refusal("number.too_large", most=int(self.high) if self.whole else self.high)
        return int(value) if self.whole else value
