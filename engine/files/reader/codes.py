"""Numbers that may stand for a missing value, such as -99.99 or 999."""

import re
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from engine.maths.dataset import Array

FAR = 3  # times the range of the other values
_ENDS = 3  # values looked at, at either end: surveys use several codes, and each hides the others
_looks_like_code = re.compile(
    r"-?(?:9+\.?9+[0-8]?|8{3,}|7{3,}|3276[78]|65535|214748364[78])|-9"  # or an integer's limit
).fullmatch
_speaks_of_missing = re.compile(
    r"(?i)missing|no (?:data|answer|value|response)|not (?:available|measured)|fill.?value"
    r"|nodata|unknown|결측|무응답|없음|누락"
).search


def declared(lines: Iterable[str]) -> set[float]:
    """The numbers on lines that speak of missing values, other than 0."""
    spoken = " ".join(filter(_speaks_of_missing, lines)).replace("−", "-")
    return set(map(float, re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", spoken, re.ASCII))) - {0}


def _is_written_like_a_code(value: float) -> bool:
    return bool(_looks_like_code(f"{value:.10g}"))


def _is_far(value: float, others: Array, *, repeated: bool) -> bool:
    """`others` are distinct and sorted."""
    if len(others) < 2 or not value:
        return False
    gap, reach = max(others[0] - value, value - others[-1]), others[-1] - others[0]
    if _is_written_like_a_code(value) and (repeated or not -9 < value < 777):
        return gap > reach or value < -9 < 0 <= others[0]
    if gap <= reach / 2:
        return False
    positive = others[others > 0]
    with np.errstate(over="ignore"):
        steps = positive[1:] / positive[:-1]
        next_dose = value > others[-1] > 0 and value / others[-1] <= 2 * steps.max(initial=0)
    if abs(value) >= 1e20 and gap > 1e10 * reach:  # a float's limit, or a fill value such as 1e20
        return not next_dose
    lone_negative = value < 0 < others[0] and len(others) > 5 and gap > reach / 2
    return repeated and len(others) > 2 and (lone_negative or (gap > FAR * reach and not next_dose))


def suspects(values: Array, named: Collection[float] = ()) -> Iterator[float]:
    """Those that lie far from all others, and either repeat or are written like codes.

    One that the file has `named` as a code need only be the least or the greatest.
    """
    values = values[~np.isnan(values)]
    ends = (values.min(), values.max()) if len(values) else ()
    odd = (end in named or _is_written_like_a_code(end) or abs(end) >= 1e20 for end in ends)
    if not (any(odd) or any((values == end).sum() > 1 for end in ends)):
        return
    values = np.sort(values)
    distinct = values[np.append(True, values[1:] != values[:-1])]
    outer = list(dict.fromkeys([*distinct[:_ENDS].tolist(), *distinct[-_ENDS:].tolist()]))
    codes = [value for value in outer if _is_written_like_a_code(value)]
    for value in outer:
        others = np.delete(distinct, distinct.searchsorted([value, *codes]))
        is_named = value in named and len(others) > 0 and not others[0] < value < others[-1]
        repeated = values.searchsorted(value, "right") - values.searchsorted(value) > 1
        if is_named or _is_far(value, others, repeated=bool(repeated)):
            yield value
