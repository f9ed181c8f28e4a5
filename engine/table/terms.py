"""A column of the design: how it follows from a column of the table, and what it is called."""

from typing import Any

import numpy as np
from msgspec import Struct

from engine.maths.dataset import Array, Column
from engine.messages import Message, Text
from engine.table.fields import Field
from engine.table.spec import SECONDS, Clock


class Derived(Column, frozen=True, kw_only=True):
    """`log(mpg)` or `origin=2`."""

    source: Column
    level: str | None = None  # None for a log

    @property
    def title(self) -> Text:
        if self.level is None:
            return Message("term.log", name=self.source.title)
        return Message("term.level", name=self.source.title, level=self.level)


class Term(Struct, frozen=True):
    column: int
    log: bool = False
    clock: Clock | None = None
    level: float | None = None  # the term is 1 where the cell is this, and 0 elsewhere

    def of(self, cells: Any) -> Array:
        if self.level is not None:
            return np.equal(cells, self.level).astype(float)
        return np.log(self.counted(cells)) if self.log else self.counted(cells)

    def counted(self, cells: Any) -> Array:
        """In the data's own units, in which a date is the time since its clock's origin."""
        return (cells - self.clock.origin) / SECONDS[self.clock.unit] if self.clock else cells

    def unlogged(self, values: Any) -> Array:
        """From the term back to the data's own units."""
        with np.errstate(over="ignore"):
            return np.exp(values) if self.log else values

    def cells(self, own: Any) -> Array:
        """Undoes `counted`."""
        return self.clock.origin + own * SECONDS[self.clock.unit] if self.clock else own

    def source(self, held: Field) -> Column:
        """The column in the data's own units."""
        column = held.column
        return Column(column.name, self.clock.label) if self.clock else column

    def named(self, held: Field) -> Column:
        source = self.source(held)
        if self.level is not None:
            level = held.text(self.level)
            return Derived(f"{source.name}={level}", source=source, level=level)
        return Derived(f"log({source.name})", source=source) if self.log else source
