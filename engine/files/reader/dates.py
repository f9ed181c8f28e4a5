"""Cells to seconds since 1970."""

import re

import numpy as np

from engine.files.reader.cells import Cells, Shape
from engine.files.reader.spelling import DATE, MONTHS, TIME
from engine.maths.dataset import Array

ORDERS = ("dmy", "mdy", "ymd")
HOUR, DAY = 3_600, 86_400
_YEAR, _MONTH, _DAY = r"(19\d\d|20\d\d)", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_SERIAL = r"[2-5]\d{4}(?:\.\d+)?"  # a spreadsheet's count of days, for 1954 to 2064
_SERIAL_OF_1970 = 25_569
_DATE_NAME = r"(?i)date|day|month|period|time|ymd|날짜|일자|일시|일$|월|시점|기간"
_SPELLINGS = (DATE, f"(?P<first>1111)(?P<second>11)(?P<third>11)?{TIME}")


def numbers_are_dates(name: str, sample: list[str]) -> bool:
    """20240131, 45322, or 2024.01 as Korean statistics write a month, if the name says so."""
    disguise = rf"{_YEAR}(?:{_MONTH}{_DAY}|\.?{_MONTH}|\.1)"
    if re.fullmatch(r"(?i)(?:.*[ _])?(?<!to )date|.*(?:날짜|일자|일시)", name):
        disguise += f"|{_SERIAL}"
    return bool(re.search(_DATE_NAME, name)) and all(re.fullmatch(disguise, c) for c in sample)


def customary_order(sample: list[str]) -> str | None:
    """The order, where the first cells leave no doubt."""
    if all(re.match(r"\d{4}|\d\d년", cell) for cell in sample):
        return "ymd"
    day_first = r"\d\d?\. ?\d\d?\. ?\d{4}|\d\d?[- ][A-Za-z]{3}"
    if all(re.match(day_first, cell) for cell in sample):
        return "dmy"
    possible = [order for order in ORDERS if np.isfinite(read_dates(Cells.of(sample), order)).all()]
    return possible[0] if len(possible) == 1 else None


def _days(shape: Shape, parts: re.Match[str], order: str) -> Array:
    """`order` settles only what a whole year or a month's name does not."""
    names = [name for name in ("first", "second", "third") if parts[name]]
    numbers = {name: shape.whole(*parts.span(name)) for name in names}
    month_name = next((name for name in names if parts[name].isalpha()), None)
    if month_name:
        numbers[month_name] += MONTHS.index(parts[month_name][:3].lower()) + 1
    if shape.text == "1111.1":  # 2024.10, once a spreadsheet has taken it for a number
        numbers["second"][numbers["second"] == 1] = 10
    if len(parts["first"]) == 4 and month_name != "first":
        order = "ymd"
    elif len(names) == 2:
        order = "myd"
        numbers["second"][numbers["second"] <= 31] = np.nan  # Jan 24 may be a day
    elif month_name == "first":
        order = "mdy"
    elif month_name and (order == "mdy" or len(parts["third"]) == 4):
        order = "dmy"
    placed = dict(zip(order, numbers.values(), strict=False))
    year, month, day = placed["y"], placed["m"], placed.get("d", 1)
    year += np.select([year < 69, year < 100], [2000, 1900])
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype(int).astype("datetime64[M]")
    following = months + np.timedelta64(1, "M")
    start, end = (at.astype("datetime64[D]").astype(int) for at in (months, following))
    real = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    return np.where(real, start + day - 1, np.nan)


def _time(shape: Shape, parts: re.Match[str]) -> Array:
    hour, minute, seconds, fraction, zone_hours, zone_minutes = (
        shape.whole(*parts.span(name))
        for name in ("hour", "minute", "seconds", "fraction", "zone_hours", "zone_minutes")
    )
    if half := parts["half"] or parts["korean_half"]:
        hour = hour % 12 + 12 * (half.lower().replace(".", "") in ("pm", "오후"))
    zone = (zone_hours * 60 + zone_minutes) * (-1 if parts["west"] else 1)
    seconds += fraction / 10.0 ** len(parts["fraction"] or "")
    real = (hour <= 24) & (minute < 60) & (seconds < 61)
    return np.where(real, hour * HOUR + (minute - zone) * 60 + seconds, np.nan)


def read_dates(cells: Cells, order: str) -> Array:
    """NaN where a cell is not a date."""
    values = np.full(len(cells), np.nan)
    for shape, some in cells.shapes():
        if serial := re.fullmatch(r"1{5}(?:\.(1*))?", shape.text):
            days = shape.whole(0, serial.end()) / 10.0 ** len(serial[1] or "")
            values[some] = np.where(abs(days - 4e4) < 2e4, (days - _SERIAL_OF_1970) * DAY, np.nan)
        elif parts := next(filter(None, (re.fullmatch(s, shape.text) for s in _SPELLINGS)), None):
            values[some] = _days(shape, parts, order) * DAY + _time(shape, parts)
    return values
