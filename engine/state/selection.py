"""The selected points, and the one under the pointer."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.maths.dataset import Indices
from engine.state.scene import NO_POINTS


class Selection:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self.indices = NO_POINTS
        self.hovered: int | None = None

    def select(self, indices: Sequence[int] | Indices) -> None:
        self.indices = np.sort(np.asarray(indices, dtype=np.intp))
        self._changed()

    def hover(self, index: int | None) -> None:
        if index != self.hovered:
            self.hovered = index
            self._changed()

    def clear(self) -> None:
        self.indices, self.hovered = NO_POINTS, None

    @property
    def aimed_at(self) -> Indices:
        """The points that Delete would remove: the selected ones, or else the one pointed at."""
        pointed = self.hovered is not None and not len(self.indices)
        return np.array([self.hovered]) if pointed else self.indices

    def within(self, n: int) -> tuple[Indices, int | None]:
        """As they apply to `n` points: a lagging analysis lacks the newest."""
        stale = len(self.indices) and self.indices[-1] >= n
        hovered = self.hovered if (self.hovered or 0) < n else None
        return NO_POINTS if stale else self.indices, hovered
