"""Columns by name, and which to fit when the user has not said."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from unicodedata import normalize

import numpy as np

from engine.limits import MAX_FEATURES, MAX_LEVELS
from engine.messages import Refusal
from engine.table.spec import Spec
from engine.table.table import Table

NAMES_LISTED = 20
_ROWS_SAMPLED = 120
_is_id = re.compile(
    r"(?i:id|no\.?|nr\.?|#|index|idx|row|obs|serial.*|unnamed: 0|.*[ _]id|.*번호|순번|연번|학번)"
    r"|.*[a-z]I[Dd]"
).fullmatch


def _loosely(name: str) -> str:
    return "".join(normalize("NFKC", name).casefold().split())


def locate(wanted: str, names: Sequence[str], refusal: str) -> int:
    """By exact name, else by position from 1, else by name whatever its case and spacing."""
    if wanted in names:
        return names.index(wanted)
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(names):
        return int(wanted) - 1
    alike = [at for at, name in enumerate(names) if _loosely(name) == _loosely(wanted)]
    if len(alike) != 1:
        listed = [*names[:NAMES_LISTED], *["…"] * (len(names) > NAMES_LISTED)]
        raise Refusal(refusal, name=wanted, names=listed)
    return alike[0]


class Role(IntEnum):
    """What a column seems to be, from the most promising x to the least."""

    MEASURE = 0
    DATE = 1
    CATEGORY = 2
    ROW_NUMBER = 3
    CONSTANT = 4
    LABEL = 5
    EMPTY = 6


def distinct_values(table: Table, column: int, most: int) -> int:
    """How many values the column takes, counting no further than one past `most`."""
    found: set[float] = set()
    for page in table.pages:
        cells = page.cells[column][page.left_out == 0]
        for some in cells[:_ROWS_SAMPLED], cells:
            found.update(np.unique(some[~np.isnan(some)])[: most + 1].tolist())
            if len(found) > most:
                return most + 1
    return len(found)


def two_valued(table: Table, columns: Iterable[int]) -> int | None:
    """The first of these that can be two classes."""

    def has_two(at: int) -> bool:
        return len(table.fields[at].levels) == 2 or distinct_values(table, at, 2) == 2

    return next(filter(has_two, columns), None)


def role(table: Table, column: int) -> Role:
    held = table.fields[column]
    count = distinct_values(table, column, MAX_LEVELS if held.kind == "text" else 1)
    if not count:
        return Role.EMPTY
    if held.kind == "text":
        repeats = 1 < count <= MAX_LEVELS and column != table.label and 2 * count <= table.n
        return Role.CATEGORY if repeats else Role.LABEL
    if count == 1:
        return Role.CONSTANT
    if _is_id(held.column.name) or (column in (0, table.label) and _counts(table, column)):
        return Role.ROW_NUMBER
    return Role.DATE if held.kind == "date" else Role.MEASURE


def _counts(table: Table, column: int) -> bool:
    page = table.pages[0]
    cells = page.cells[column][page.left_out == 0][:_ROWS_SAMPLED]
    cells = cells[~np.isnan(cells)]
    return any(np.array_equal(cells, start + np.arange(len(cells))) for start in (0, 1))


def _default(table: Table, name: str, free: list[int]) -> int:
    """The one called `name`, or else the first of the most promising."""
    if not free:
        raise Refusal("table.one_column" if len(table.fields) == 1 else "table.no_column_left")
    numeric = [at for at in free if table.fields[at].kind != "text"]
    for at in numeric:
        if table.fields[at].column.name.lower() == name:
            return at
    if len(table.fields) == 2 and numeric:
        return numeric[0]
    if name == "y":
        free = numeric or free
    measures = (at for at in free if role(table, at) is Role.MEASURE)
    first = next(measures, None)
    return min(free, key=lambda at: role(table, at)) if first is None else first


def choose(
    table: Table,
    x: Sequence[str] = (),
    y: str | None = None,
    log: Sequence[str] = (),
    category: Sequence[str] = (),
    by: str | None = None,
    start: Spec | None = None,
    *,
    classes: bool = False,
) -> Spec:
    """Columns go by name, or by position from 1.

    If neither x nor y is named, they are those of `start`. Failing that, y is the last good column
    and x the first. With `classes`, y is a category, and by default the last with two values.
    """

    def find(name: str) -> int:
        return locate(name, table.names, "table.no_such_column")

    if len(x) > MAX_FEATURES:
        raise Refusal("data.too_many_features", most=MAX_FEATURES)
    features, target = tuple(map(find, x)), None if y is None else find(y)
    if start is None or x or y is not None:
        colour = None if by is None else find(by)
        if classes and target is None:
            free = [at for at in range(len(table.fields)) if at not in (*features, colour)]
            target = two_valued(table, free[::-1])
        start = _completed(table, features, target, colour)
    spec = Spec(
        x=start.x,
        y=start.y,
        logged=(*start.logged, *map(find, log)),
        categories=(*start.categories, *map(find, category), *[start.y] * classes),
        colour=start.colour if by is None else find(by),
        clocks=start.clocks,
    )
    for column in map(find, log):
        check_loggable(table, spec, column)
    for column in set(map(find, category)) - {*spec.used, spec.colour}:
        raise Refusal("terms.not_in_use", column=table.fields[column].column.title)
    return spec.settled(table)


def check_loggable(table: Table, spec: Spec, column: int) -> None:
    title = table.fields[column].column.title
    if column not in spec.used:
        raise Refusal("terms.not_in_use", column=title)
    if spec.is_category(table, column) or table.fields[column].kind == "text":
        raise Refusal("terms.log_of_category", column=title)


def _completed(table: Table, x: tuple[int, ...], y: int | None, colour: int | None) -> Spec:
    columns = [at for at in range(len(table.fields)) if at != colour or len(table.fields) < 3]
    if y is None:
        free = [at for at in reversed(columns) if at not in x]
        called_x = [at for at in free[1:] if table.fields[at].column.name.lower() == "x"]
        y = _default(table, "y", [at for at in free if at not in called_x])
    return Spec(x=x or (_default(table, "x", [at for at in columns if at != y]),), y=y)
