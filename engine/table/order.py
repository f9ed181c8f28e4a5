"""The order in which a table's rows are listed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from engine.maths.dataset import Indices
from engine.table.table import Rows, Table


@dataclass(frozen=True, eq=False)
class Order:
    """
    >>> table = Table.of([[3, 0], [1, 0], [2, 0]])
    >>> order = Order.of(table, table.ids, 0, descending=False)
    >>> order.rows.tolist(), order.places_of([0, 1]).tolist()
    ([1, 2, 0], [0, 2])
    """

    rows: Indices  # as listed
    ascending: Indices  # the same rows, by id
    places: Indices | None = None  # where each of those is listed; None if they are in that order

    @classmethod
    def of(cls, table: Table, rows: Indices, column: int | None, *, descending: bool) -> Self:
        """`rows` ascend. Ties keep their order, and empty cells come last."""
        if column is None:
            return cls(rows, rows)
        cells = table.values(column) if len(rows) == table.n else table.take(rows, column)
        keys = table.fields[column].sort_keys(cells)
        ranked = np.argsort(-keys if descending else keys, kind="stable")
        places = np.empty(len(rows), np.intp)
        places[ranked] = np.arange(len(rows))
        return cls(rows[ranked], rows, places)

    def places_of(self, rows: Rows) -> Indices:
        """Sorted, and only of those that are listed."""
        wanted = np.asarray(rows, dtype=np.intp)[: None if len(self.rows) else 0]
        found = np.searchsorted(self.ascending, wanted).clip(max=len(self.rows) - 1)
        found = found[self.ascending[found] == wanted]
        return np.sort(found if self.places is None else self.places[found])
