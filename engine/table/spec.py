"""What is asked of a table: which column is y, which give the terms, and which the colour."""

from typing import Annotated, Literal, Self

import numpy as np
from msgspec import Meta, Struct, structs

from engine.limits import MAX_FEATURES
from engine.table.fields import EARLIEST, LATEST, show_date
from engine.table.table import Mask, Page, Reason, Table

Position = Annotated[int, Meta(ge=0)]
SECONDS = {"d": 86_400, "h": 3_600, "s": 1}


class Clock(Struct, frozen=True, forbid_unknown_fields=True):
    """How a column of dates is counted. It is set once, so that no edit moves the axis."""

    column: Position
    origin: Annotated[float, Meta(ge=EARLIEST, le=LATEST)] = 0.0  # seconds since 1970
    unit: Literal["d", "h", "s"] = "d"

    @property
    def label(self) -> str:
        return f"{self.unit}, 0 = {show_date(self.origin)}"


class Spec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Columns are given by their positions in the table."""

    x: Annotated[tuple[Position, ...], Meta(min_length=1, max_length=MAX_FEATURES)] = (0,)
    y: Position = 1
    logged: tuple[Position, ...] = ()
    categories: tuple[Position, ...] = ()  # an x of text is one without being listed
    colour: Position | None = None
    clocks: tuple[Clock, ...] = ()

    @property
    def used(self) -> tuple[int, ...]:
        """A row needs a value in each of these. The colour is not among them."""
        return *self.x, self.y

    def is_category(self, table: Table, column: int) -> bool:
        is_text = table.fields[column].kind == "text"
        return column in self.categories or (is_text and column != self.y)

    def clock(self, column: int) -> Clock:
        return next((clock for clock in self.clocks if clock.column == column), Clock(column))

    def complete_rows(self, page: Page) -> Mask:
        complete = page.left_out == Reason.USED.value
        for column in self.used:
            complete &= ~np.isnan(page.cells[column])
        return complete

    def settled(self, table: Table) -> Self:
        """With a clock for each column of dates in use, and no log or clock for any other."""
        known = {clock.column: clock for clock in self.clocks}
        used = [at for at in sorted(set(self.used)) if not self.is_category(table, at)]
        dates = [at for at in used if table.fields[at].kind == "date"]
        return structs.replace(
            self,
            logged=tuple(at for at in used if at in self.logged),
            categories=tuple(sorted(set(self.categories))),
            clocks=tuple(known.get(at) or self._new_clock(table, at) for at in dates),
        )

    def _new_clock(self, table: Table, column: int) -> Clock:
        """From the earliest row in use, in the largest unit that the span holds twice."""
        pieces = [page.cells[column][self.complete_rows(page)] for page in table.pages]
        seconds = np.concatenate([np.empty(0), *pieces])
        if not len(seconds):
            return Clock(column)
        origin, day = float(seconds.min() // 1), SECONDS["d"]
        span = seconds.max() - origin
        if span >= 2 * day or not (seconds % day).any():
            return Clock(column, origin // day * day)
        return Clock(column, origin, "h" if span >= 2 * SECONDS["h"] else "s")
