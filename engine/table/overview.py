"""Which columns are worth offering, and a glimpse of y against each."""

from typing import NamedTuple

import numpy as np

from engine.limits import MAX_LEVELS
from engine.maths.dataset import Array, Indices
from engine.table.choosing import distinct_values
from engine.table.design import Design
from engine.table.table import Table


def has_few_values(table: Table, column: int) -> bool:
    """So that it can be a category or a colour."""
    return 0 < distinct_values(table, column, MAX_LEVELS) <= MAX_LEVELS


def can_be_x(table: Table, column: int) -> bool:
    return table.fields[column].kind != "text" or has_few_values(table, column)


def can_be_y(table: Table, column: int) -> bool:
    return table.fields[column].kind != "text" or distinct_values(table, column, 2) == 2


class Glimpse(NamedTuple):
    points: Indices  # those that have a value in the column
    shares: Array  # for each, how far across and how far up, from 0 to 1


def glimpse(made: Design, column: int, points: Indices) -> Glimpse:
    """Each of the two is logged if it is so in the fit. A text's levels are evenly spaced."""
    held, cells = made.table.fields[column], made.table.take(made.rows_of(points), column)
    known = ~np.isnan(cells)
    x = held.sort_keys(cells[known])
    if held.kind == "text":
        x = np.unique(x, return_inverse=True)[1].astype(float)
    elif column in made.spec.logged:
        x = made.data.take(points)[known, made.places[made.spec.used.index(column)].start]
    y = made.data.take(points)[:, -1]
    return Glimpse(points[known], np.column_stack([_shares(x), _shares(y)[known]]))


def _shares(values: Array) -> Array:
    span = np.ptp(values) if len(values) else 0
    return (values - values.min()) / span if span else np.full(len(values), 0.5)
