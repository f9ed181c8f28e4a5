"""Between a point of the design and the cells, or the words, that it stands for."""

import math
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from engine.maths.dataset import Array, Column, Indices
from engine.messages import Refusal
from engine.table.design import Design
from engine.table.table import Reason
from engine.table.terms import Term

Value = float | str  # in the data's own units, or a category's level


def _own(term: Term, value: float) -> float:
    """No more digits than the log was given with: a click at 3.084 is 21.85."""
    if not term.log:
        return value
    decimals = len(np.format_float_positional(value).partition(".")[2])
    return float(f"{term.unlogged(value):.{min(max(decimals, 3), 13)}e}")


def _nearest_level(made: Design, column: int, values: Array) -> Array:
    """The first level has no term, and is where none of the others is over a half."""
    levels = np.array(made.levels[column])
    scores = np.column_stack([np.full(len(values), 0.5), values])
    return levels[scores.argmax(axis=1).clip(max=len(levels) - 1)]


def cells_of(made: Design, points: ArrayLike) -> dict[int, Array]:
    """For each column in use, the cells that give these rows of the design."""
    if made.problem:
        raise Refusal(made.problem.key, **made.problem.facts)
    rows, cells = np.asarray(points, dtype=float).reshape(-1, len(made.terms)), {}
    for column, places in zip(made.spec.used, made.places, strict=True):
        term, values = made.terms[places.start], rows[:, places.start]
        if term.level is not None:
            cells[column] = _nearest_level(made, column, rows[:, places])
        elif made.table.fields[column].kind == "text":
            raise Refusal("terms.no_levels", column=made.table.columns[column].title)
        else:
            own = np.array([_own(term, value) for value in values.tolist()]) if term.log else values
            cells[column] = term.cells(own)
    return cells


def own_columns(made: Design) -> tuple[Column, ...]:
    """Each x and then y, in the data's own units."""
    terms = (made.terms[places.start] for places in made.places)
    return tuple(term.source(made.table.fields[term.column]) for term in terms)


def values_at(made: Design, x: Sequence[float]) -> tuple[Value, ...]:
    """One value for each x column, from one for each term."""

    def value(column: int, places: slice) -> Value:
        if (term := made.terms[places.start]).level is None:
            return _own(term, float(x[places.start]))
        level = _nearest_level(made, column, np.array([x[places]]))[0]
        return made.table.fields[column].text(level)

    return tuple(map(value, made.spec.x, made.places))


def terms_at(made: Design, values: Sequence[Value]) -> tuple[float, ...]:
    """Undoes `values_at`. Refuses a level that is not there, and a value with no log."""
    x: list[float] = []
    for column, places, value in zip(made.spec.x, made.places[:-1], values, strict=True):
        terms = made.terms[places]
        if terms[0].level is not None:
            level = _level_called(made, column, str(value))
            x += [float(term.level == level) for term in terms]
        elif terms[0].log and float(value) <= 0:
            raise Refusal("terms.no_log", column=made.table.columns[column].title, value=value)
        else:
            x.append(math.log(float(value)) if terms[0].log else float(value))
    return tuple(x)


def _level_called(made: Design, column: int, name: str) -> float:
    held = made.table.fields[column]
    levels = {held.text(level): level for level in made.levels[column]}
    if held.kind == "number":
        with suppress(ValueError):
            name = held.text(float(name))
    if name not in levels:
        names = list(map(held.text, made.levels[column]))
        raise Refusal("terms.no_such_level", column=held.column.title, value=name, levels=names)
    return levels[name]


@lru_cache(maxsize=1)
def left_out_points(made: Design) -> tuple[Indices, Array]:
    """The rows that are left out but have a place on the plot, and those places."""
    rows = made.left_out(*(reason for reason in Reason if Reason.USED < reason < Reason.MISSING))
    places = np.empty((len(rows), len(made.terms)))
    for at, term in enumerate(made.terms):
        cells = made.table.take(rows, term.column)
        known = np.isin(cells, made.levels[term.column]) if term.level is not None else True
        with np.errstate(all="ignore"):
            places[:, at] = np.where(known, term.of(cells), np.nan)
    drawn = np.isfinite(places).all(axis=1) & (made.problem is None)
    return rows[drawn], places[drawn]
