"""Numbers that may stand for a missing value, such as -99.99 or 999."""

import re
from collections.abc import Iterator

import numpy as np

from engine.maths.dataset import Array

FAR = 3  # times the range of the other values
_looks_like_code = re.compile(r"-?(?:9+\.?9+[0-8]?|8{3,}|7{3,})|-9").fullmatch


def _is_far(value: float, others: Array, *, repeated: bool) -> bool:
    """`others` are distinct and sorted."""
    if len(others) < 2 or not value:
        return False
    gap, reach = max(others[0] - value, value - others[-1]), others[-1] - others[0]
    if _looks_like_code(f"{value:.10g}") and (repeated or value <= -99 or value >= 999):
        return gap > reach or value < -9 < 0 <= others[0]
    positive = others[others > 0]
    steps = positive[1:] / positive[:-1]
    next_dose = value > others[-1] > 0 and value / others[-1] <= 2 * steps.max(initial=0)
    lone_negative = value < 0 < others[0] and len(others) > 9 and gap > reach / 2
    return repeated and len(others) > 2 and (lone_negative or (gap > FAR * reach and not next_dose))


def suspects(values: Array) -> Iterator[float]:
    """Those that lie far from all the others, and either repeat or are written like codes."""
    values = values[~np.isnan(values)]
    ends = (values.min(), values.max()) if len(values) else ()
    if not any(_looks_like_code(f"{end:.10g}") or (values == end).sum() > 1 for end in ends):
        return
    values = np.sort(values)
    distinct = values[np.append(True, values[1:] != values[:-1])]
    outer = list(dict.fromkeys([*distinct[:2].tolist(), *distinct[-2:].tolist()]))
    codes = [value for value in outer if _looks_like_code(f"{value:.10g}")]  # each hides the other
    for value in outer:
        others = distinct[~np.isin(distinct, [value, *codes])]
        if _is_far(value, others, repeated=bool((values == value).sum() > 1)):
            yield value
