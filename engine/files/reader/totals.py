"""Rows that sum up others. A label alone may be a name, and arithmetic alone may be chance."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence

import numpy as np

from engine.files.reader.cells import Integers, Mask
from engine.files.reader.columns import fill_down
from engine.maths.dataset import Array
from engine.table import Field

_NEVER_A_NAME = r"sub[- ]?totals?|grand totals?|[합소총] ?계|총합계?|stdev|표준편차"
_SUM = r"totals?|sum|summe|gesamt|계|전체"
_AVERAGE = r"average|avg|mean|median|std|평균"
_EXTREME = r"min(?:imum)?|max(?:imum)?|최[대소고저댓솟]값?"
_mentions = re.compile(rf"(?i)\b(?:({_NEVER_A_NAME}|{_SUM})|({_AVERAGE})|{_EXTREME})\b").search
_WAYS = {1: ["sum"], 2: ["mean", "median", "std"], None: ["min", "max"]}  # by the group matched
RUNS_CHECKED = 20  # for each label
LONGEST_GROUP = 2_000  # rows under a subtotal that no label announces
COLUMNS_CHECKED = 30  # likewise
FEWEST_ROWS = 6  # in fewer, a row is often the sum of the others by chance: 1, 2, 3, 6


def _is(words: str, label: str) -> bool:
    return bool(re.fullmatch(rf"(?i)(?:{words})(?: ?\(.*\))? ?[:.]?", label))


def _labelled(
    fields: Sequence[Field], cells: Sequence[Array], rows: Mask
) -> Iterator[tuple[re.Match[str], Integers]]:
    """Each label that speaks of a total, with its rows."""
    for at, (held, values) in enumerate(zip(fields, cells, strict=True)):
        words = {code: word for code, word in enumerate(map(_mentions, held.levels)) if word}
        if words and at + 1 < len(fields) and fields[at + 1].kind == "text":  # merged downwards
            values = fill_down(values, np.isnan(values) & ~np.isnan(cells[at + 1]))
        found = np.flatnonzero(rows & np.isin(values, list(words))) if words else np.empty(0, int)
        found = found[np.argsort(values[found], kind="stable")]
        for some in np.split(found, np.flatnonzero(np.diff(values[found])) + 1):
            if 0 < 2 * len(some) <= len(rows):  # on most rows, it is an ordinary entry
                yield words[int(values[some[0]])], some


def _follows(run: Integers, parts: Integers, numbers: Sequence[Array], ways: list[str]) -> float:
    """The share of columns in which the rows `run` sum up the rows `parts`, but for rounding."""
    agreed = []
    for column in (column for column in numbers if not np.isnan(column[run]).any()):
        value, others = column[run].sum(), column[parts][~np.isnan(column[parts])]
        slack = max(abs(value) / 500, 0.0501 if value % 1 else 0.501)
        results = (getattr(np, way)(others) for way in ways if len(others) > 1)
        agreed.append(any(abs(result - value) < slack for result in results))
    return sum(agreed) / max(len(agreed), 1)


def _is_sum(row: int, values: Array, rows: Mask, rounding: float = 1e-9) -> bool:
    """Of all the others, and larger than any of them."""
    is_largest = np.count_nonzero((np.abs(values) >= abs(values[row])) & rows) == 1
    return is_largest and np.isclose(2 * values[row], np.nansum(values[rows]), rounding, atol=0)


def _towers(row: int, values: Array, rows: Mask) -> bool:
    return np.count_nonzero((3 * np.abs(values) > abs(values[row])) & rows) == 1


def _subtotals(numbers: Sequence[Array], rows: Integers) -> Integers:
    """Whatever their labels: rows that each add up those since the last, to the table's end.

    Two columns must agree. One row may be left over, for a grand total.
    """
    found, start = list[int](), 0
    while start < len(rows) - 1:
        for reach in 32, LONGEST_GROUP:
            some = np.nan_to_num([column[rows[start : start + reach]] for column in numbers])
            adds_up = (np.abs(2 * some - some.cumsum(axis=1)) <= 1e-9 * np.abs(some)) & (some != 0)
            if len(ends := np.flatnonzero(adds_up[:, 2:].sum(axis=0) > 1)):
                break
        else:
            return rows[:0]
        found.append(start := start + int(ends[0]) + 2)
        start += 1
    return rows[found if len(found) > 1 else []]


def find_totals(fields: Sequence[Field], cells: Sequence[Array], rows: Mask) -> tuple[Mask, Mask]:
    """Among `rows`, those that are totals and those that may be."""
    numbers = [values for held, values in zip(fields, cells, strict=True) if held.kind == "number"]
    sure, doubted, ordinary = np.zeros(len(rows), bool), np.zeros(len(rows), bool), rows.copy()
    for row, label in fields[0].unread.items():  # where a number belongs, it is no name
        sure[row] = rows[row] and _is(f"{_NEVER_A_NAME}|{_SUM}|{_AVERAGE}|{_EXTREME}", label)
    labelled = list(_labelled(fields, cells, rows))
    ordinary[sure] = False
    for _, some in labelled:
        ordinary[some] = False
    plain = np.flatnonzero(ordinary)
    blocks = np.split(plain, np.flatnonzero(np.diff(plain) > 1) + 1) if labelled else []
    starts = [block[0] for block in blocks if len(block)]

    for word, some in labelled if len(plain) else ():
        runs = np.split(some, np.flatnonzero(np.diff(some) > 1) + 1)[:RUNS_CHECKED]
        outside = len(runs) == 1 and not plain[0] < some[0] < plain[-1]
        ways, shares = _WAYS[word.lastindex], []
        for run in runs:  # by the rows above it, the rows below, or all
            at = bisect(starts, run[0])
            near = blocks[max(at - 1, 0) : at + 1] + [plain] * outside
            shares.append(max(_follows(run, parts, numbers, ways) for parts in near))
        share, is_exact = np.mean(shares), _is(f"{_SUM}|{_AVERAGE}", word.string)
        adds_up = share > 0.5 if is_exact != bool(word[1]) else is_exact and share > 0.25
        sure[some] |= adds_up or _is(_NEVER_A_NAME, word.string)
        doubted[some] |= (outside and (is_exact or share > 0.5)) or (bool(word[1]) and share > 0.25)

    rest = rows & ~sure
    order, has_labels = np.flatnonzero(rest), any(held.kind == "text" for held in fields)
    for way in (order, order[::-1]) if has_labels and len(numbers) > 1 else ():
        doubted[_subtotals(numbers[:COLUMNS_CHECKED], way)] = True
    for row in order[[0, -1]].tolist() if len(order) >= FEWEST_ROWS else ():
        filled = [values for values in numbers if not np.isnan(values[row])]
        sums = [_is_sum(row, values, rest) for values in filled]
        # Beside rates and means, which do not add up, or after rounding.
        nearly = (_is_sum(row, v, rest, 0.003) and _towers(row, v, rest) for v in filled)
        doubted[row] |= has_labels and any(nearly)
        if sum(sums) >= min(len(sums), 2) > 0:
            nameless = np.isnan(cells[0][row]) and np.isnan(cells[0][rest]).sum() == 1
            (sure if nameless else doubted)[row] = True
    return sure, doubted & ~sure
