"""Rounding to significant digits, as on paper."""

import math
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal

_TRUSTED_DIGITS = 12  # so that 0.12345, computed as 0.123449999…, rounds as it does on paper


def rounded(value: float, digits: int, rounding: str) -> Decimal:
    trusted = f"{value:.{max(digits, _TRUSTED_DIGITS)}g}"
    return Context(prec=digits, rounding=rounding).create_decimal(trusted)


def round_down(value: float, digits: int) -> float:
    return float(rounded(value, digits, ROUND_DOWN))


def round_up(value: float, digits: int) -> float:
    return float(rounded(value, digits, ROUND_UP))


def round_to_about(value: float, size: float) -> float:
    """Without the digits that are small against `size`."""
    return round(value, -math.floor(math.log10(size))) + 0.0 if size else value
