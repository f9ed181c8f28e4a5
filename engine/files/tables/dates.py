"""Cells to seconds since 1970, and from there to a scale that a learner can read."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from engine.files.tables.arrays import (
    Strings,
    floats,
    lengths,
    matches,
    select,
    split_at,
    spread,
    strings,
    to_numpy,
)
from engine.files.tables.spelling import CALENDAR_DAY, MONTHS, TIME, TIME_START
from engine.maths.dataset import Array
from engine.messages import Message

ORDERS = ("dmy", "mdy", "ymd")
HOUR, DAY = 3_600, 86_400
_YEAR, _MONTH, _DAY = r"(19\d\d|20\d\d)", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_PACKED = _YEAR + _MONTH + _DAY
_OCTOBER = rf"{_YEAR}\.1"  # 2024.10, once a spreadsheet has taken it for a number
_SPELLED_OUT = {_PACKED: r"\1-\2-\3", _YEAR + _MONTH: r"\1-\2", _OCTOBER: r"\1-10"}
_SERIAL = r"[2-5]\d{4}(?:\.\d+)?"  # a spreadsheet's count of days, for 1954 to 2064
_SERIAL_OF_1970 = 25_569
_DATE_NAME = r"(?i)date|day|month|period|time|ymd|날짜|일자|일시|일$|월|시점|기간"


def numbers_are_dates(name: str, sample: list[str]) -> bool:
    """20240131, 45322, or 2024.01 as Korean statistics write a month, if the name says so."""
    disguise = rf"{_PACKED}|{_YEAR}\.?{_MONTH}|{_OCTOBER}"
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
    possible = [order for order in ORDERS if np.isfinite(read_dates(strings(sample), order)).all()]
    return possible[0] if len(possible) == 1 else None


def _number(part: Strings) -> Array:
    """A month's name as its number, and NaN for a part that is absent."""
    is_name = to_numpy(pc.utf8_is_alpha(part))
    is_digits = (lengths(part) > 0) & ~is_name
    values = spread(floats(select(part, is_digits)), is_digits)
    for month, name in enumerate(MONTHS if is_name.any() else (), start=1):
        values[matches(part, f"(?i:{name}).*")] = month
    return values


def _days(parts: list[Strings], order: str) -> Array:
    """`order` settles only what a whole year or a month's name does not."""
    first, second, third = map(_number, parts)
    first_named, second_named = (to_numpy(pc.utf8_is_alpha(part)) for part in parts[:2])
    monthly, one = np.isnan(third), np.ones(len(first))
    year_first = (first > 31) | (order == "ymd") & ~first_named & ~monthly & (third <= 31)
    month_first = first_named | (order == "mdy") & ~second_named
    year, month, day = np.select(
        [year_first, monthly, month_first],
        [
            np.array([first, second, np.where(monthly, 1, third)]),
            np.array([np.where(second > 31, second, np.nan), first, one]),
            np.array([third, first, second]),
        ],
        np.array([third, second, first]),
    )
    year += np.select([year < 69, year < 100], [2000, 1900])
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype(int).astype("datetime64[M]")
    following = months + np.timedelta64(1, "M")
    start, end = (at.astype("datetime64[D]").astype(int) for at in (months, following))
    real = (year >= 1000) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= end - start)
    if order != "ymd":  # 31/01/2024 and 45/01/02 must count against the orders that they break
        real &= (first <= 31) | (first >= 1000)
    else:
        real &= year_first | monthly | first_named | second_named
    return np.where(real, start + day - 1, np.nan)


def _read_days(cells: Strings, order: str) -> Array:
    for pattern, spelled_out in _SPELLED_OUT.items():
        cells = pc.replace_substring_regex(cells, f"^{pattern}$", spelled_out)
    is_spelled, is_serial = matches(cells, CALENDAR_DAY), matches(cells, _SERIAL)
    parts = pc.extract_regex(select(cells, is_spelled), f"^{CALENDAR_DAY}$")
    days = spread(_days([parts.field(n) for n in ("first", "second", "third")], order), is_spelled)
    days[is_serial] = floats(select(cells, is_serial)) - _SERIAL_OF_1970
    return days


def _read_times(cells: Strings) -> Array:
    valid = matches(cells, TIME)
    parts = pc.extract_regex(select(cells, valid), f"^{TIME}$")
    hour, minute, seconds, zone_hours, zone_minutes = (
        np.nan_to_num(_number(parts.field(name)))
        for name in ("hour", "minute", "seconds", "zone_hours", "zone_minutes")
    )
    for half in (parts.field("half"), parts.field("korean_half")):
        hour = np.where(lengths(half) > 0, hour % 12 + 12 * matches(half, "(?i:pm)|오후"), hour)
    zone = zone_hours * 60 + np.copysign(zone_minutes, zone_hours)
    real = (hour <= 24) & (minute < 60) & (seconds < 61)
    return spread(np.where(real, hour * HOUR + (minute - zone) * 60 + seconds, np.nan), valid)


def _once_each(read: Callable[[Strings], Array], cells: Strings) -> Array:
    """Days and times repeat, and taking one apart is slow."""
    coded = pc.dictionary_encode(cells)
    return read(coded.dictionary)[to_numpy(coded.indices)]


def read_dates(cells: Strings, order: str) -> Array:
    """NaN where a cell is not a date."""
    with suppress(pa.ArrowInvalid):  # nothing to tidy
        return to_numpy(cells.cast(pa.timestamp("us")).cast(pa.int64())) / 1e6
    days, times = split_at(cells, TIME_START)
    return _once_each(partial(_read_days, order=order), days) * DAY + _once_each(_read_times, times)


def show_date(seconds: float) -> str:
    return str(np.datetime64(int(seconds // 1), "s")).replace("T", " ").removesuffix(" 00:00:00")


def since_earliest(seconds: Array, name: str) -> tuple[Array, str, Message]:
    """The time since the earliest date, with its unit and a note that explains it."""
    origin = seconds.min() // 1
    span = seconds.max() - origin
    if span >= 2 * DAY or not (seconds % DAY).any():
        origin, symbol, size = origin // DAY * DAY, "d", DAY
    else:
        symbol, size = ("h", HOUR) if span >= 2 * HOUR else ("s", 1)
    note = Message(f"table.since.{symbol}", column=name, date=show_date(origin))
    return (seconds - origin) / size, f"{symbol}, 0 = {show_date(origin)}", note
