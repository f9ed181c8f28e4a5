"""A design's points, parted by the column that colours them."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.maths.dataset import Block, Dataset
from engine.table.design import Design, levels_of
from engine.table.table import Page

NO_GROUP = -1  # of a point whose colour cell is empty
Codes = NDArray[np.int8]


@dataclass(frozen=True, eq=False)
class _Parted:
    """One block by group. It is kept, so an edit parts only the block that it changed."""

    colour: int
    levels: list[float]
    codes: Codes
    blocks: list[Block | None]


_parted: WeakKeyDictionary[Block, _Parted] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Grouping:
    names: tuple[str, ...]  # sorted
    data: tuple[Dataset, ...]  # one for each name
    by_block: tuple[Codes, ...]  # for each block of the design, each point's place in `names`

    @cached_property
    def codes(self) -> Codes:
        """For each point of the design."""
        return np.concatenate([np.empty(0, np.int8), *self.by_block])


@lru_cache(maxsize=3)
def grouping(made: Design, colour: int) -> Grouping:
    """Refuses a column with too many different values."""
    levels = [] if made.problem else levels_of(made.table, made.parts, colour)
    pages = [(p, part) for p, part in zip(made.table.pages, made.parts, strict=True) if part.count]
    parted = [
        _part(block, page, part.kept, colour, levels)
        for block, (page, part) in zip(made.data.blocks, pages, strict=False)
    ]
    data = (
        Dataset(made.data.columns, tuple(filter(None, (each.blocks[at] for each in parted))))
        for at in range(len(levels))
    )
    names = map(made.table.fields[colour].text, levels)
    return Grouping(tuple(names), tuple(data), tuple(each.codes for each in parted))


def _part(block: Block, page: Page, kept: NDArray, colour: int, levels: list[float]) -> _Parted:
    known = _parted.get(block)
    if known is None or (known.colour, known.levels) != (colour, levels):
        cells, codes = page.cells[colour][kept], np.full(len(block.rows), NO_GROUP, np.int8)
        blocks: list[Block | None] = []
        for code, level in enumerate(levels):
            members = np.flatnonzero(cells == level)
            codes[members] = code
            blocks.append(Block(block.rows[members]) if len(members) else None)
        known = _parted[block] = _Parted(colour, levels, codes, blocks)
    return known
