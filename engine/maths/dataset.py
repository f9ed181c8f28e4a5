"""Points as the maths takes them: numbers in blocks, which an edit of the table mostly shares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Self

import numpy as np
from msgspec import Struct
from numpy.typing import ArrayLike, NDArray

from engine.limits import MAX_FEATURES, MAX_MAGNITUDE, MAX_ROWS
from engine.messages import Message, Refusal, Text

Array = NDArray[np.float64]
Indices = NDArray[np.intp]
BLOCK_ROWS = 16_384


class Column(Struct, frozen=True, omit_defaults=True):
    name: str
    unit: str = ""
    key: str = ""  # built-in columns are named by the catalog, under column.<key>

    @property
    def title(self) -> Text:
        return Message(f"column.{self.key}.name") if self.key else self.name

    @property
    def unit_text(self) -> Text:
        return Message(f"column.{self.key}.unit") if self.key and self.unit else self.unit

    @property
    def label(self) -> Text:
        """The title with its unit, as on an axis."""
        if not self.unit:
            return self.title
        return Message("data.with_unit", name=self.title, unit=self.unit_text)


class Block:
    """Consecutive rows, features first and y last. Results are cached by its identity."""

    def __init__(self, rows: Array) -> None:
        self.rows = np.array(rows, dtype=float, order="F")
        self.rows.flags.writeable = False
        self.low, self.high = self.rows.min(axis=0), self.rows.max(axis=0)
        if not max(-self.low.min(), self.high.max()) <= MAX_MAGNITUDE:
            raise Refusal("data.too_large", most=MAX_MAGNITUDE)


def _blocks(rows: Array) -> tuple[Block, ...]:
    return tuple(Block(rows[at : at + BLOCK_ROWS]) for at in range(0, len(rows), BLOCK_ROWS))


@dataclass(frozen=True, eq=False)
class Dataset:
    """n points with d features and one y. Compared and hashed by identity.

    >>> data = Dataset.of([[0, 3], [1, 3.5], [2, 5.5]])
    >>> data.x.shape, data.y.shape
    ((3, 1), (3,))
    """

    columns: tuple[Column, ...] = (Column("x"), Column("y"))  # the features, then y
    blocks: tuple[Block, ...] = ()

    def __post_init__(self) -> None:
        if self.n > MAX_ROWS:
            raise Refusal("data.too_many_rows", most=MAX_ROWS)
        if self.d > MAX_FEATURES:
            raise Refusal("data.too_many_features", most=MAX_FEATURES)

    @classmethod
    def of(cls, rows: ArrayLike, columns: Iterable[Column] = columns) -> Self:
        """From an (n, d + 1) array whose last column is y."""
        columns = tuple(columns)
        return cls(columns, _blocks(np.asarray(rows, dtype=float).reshape(-1, len(columns))))

    @cached_property
    def _starts(self) -> Indices:
        return np.cumsum([0, *(len(block.rows) for block in self.blocks)])

    @property
    def n(self) -> int:
        return int(self._starts[-1])

    @property
    def d(self) -> int:
        return len(self.columns) - 1

    @cached_property
    def low(self) -> Array:
        return np.min([block.low for block in self.blocks], axis=0)

    @cached_property
    def high(self) -> Array:
        return np.max([block.high for block in self.blocks], axis=0)

    @property
    def rows(self) -> Array:
        """All of it, (n, d + 1). Prefer `take` on a path that runs at every edit."""
        return self.blocks[0].rows if len(self.blocks) == 1 else _joined(self)

    @property
    def x(self) -> Array:
        return self.rows[:, :-1]

    @property
    def y(self) -> Array:
        return self.rows[:, -1]

    def _owners(self, indices: ArrayLike) -> Indices:
        return np.searchsorted(self._starts, indices, side="right") - 1

    def take(self, indices: Sequence[int] | Indices) -> Array:
        wanted = np.asarray(indices, dtype=np.intp)
        owners, taken = self._owners(wanted), np.empty((len(wanted), self.d + 1))
        for owner in set(owners.tolist()):
            mine = owners == owner
            taken[mine] = self.blocks[owner].rows[wanted[mine] - self._starts[owner]]
        return taken

    def within(self, across: tuple[float, float], up: tuple[float, float]) -> Indices:
        """The rows whose first feature and y lie in these ranges."""
        found = [np.empty(0, dtype=np.intp)]
        for block, start in zip(self.blocks, self._starts, strict=False):
            x, y = block.rows[:, 0], block.rows[:, -1]
            inside = (across[0] <= x) & (x <= across[1]) & (up[0] <= y) & (y <= up[1])
            found.append(start + np.flatnonzero(inside))
        return np.concatenate(found)

    def without(self, indices: Sequence[int] | Indices) -> Self:
        keep = np.ones(self.n, dtype=bool)
        keep[np.asarray(indices, dtype=np.intp)] = False
        blocks: list[Block] = []
        for block, start in zip(self.blocks, self._starts, strict=False):
            kept = keep[start : start + len(block.rows)]
            blocks += [block] if kept.all() else _blocks(block.rows[kept])
        return replace(self, blocks=tuple(blocks))


@lru_cache(maxsize=2)  # not on the Dataset, where undo history would keep every copy
def _joined(data: Dataset) -> Array:
    rows = np.concatenate([np.empty((0, data.d + 1)), *(block.rows for block in data.blocks)])
    rows.flags.writeable = False
    return rows
