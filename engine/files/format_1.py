"""Work that version 0.1.0 wrote, brought up to date. Its rows were the features and then y."""

from collections.abc import Iterable
from typing import Annotated, Any

import msgspec
import numpy as np
from msgspec import Meta, Struct

from engine.files.records import Playhead, SavedColumn, Setup, usable_work
from engine.limits import MAX_FEATURES
from engine.maths.dataset import Array
from engine.state.display import Display
from engine.state.workspace import Work
from engine.table import Table

_Settings = dict[str, Any]
_BEFORE_AUTO = {"standardize": False}  # it was a plain switch, and off unless it is written


class _Changed(Struct):
    """The parts of `experiment` that format 2 has otherwise."""

    columns: Annotated[list[SavedColumn], Meta(min_length=2, max_length=MAX_FEATURES + 1)]
    descent: _Settings = {}
    pinned_runs: list[_Settings] = []


class Head(Struct, kw_only=True, forbid_unknown_fields=True):
    """All but the rows."""

    program: str = ""
    format: Annotated[int, Meta(ge=1, le=1)] = 1
    experiment: _Settings
    display: Display = Display()
    playhead: Playhead = 0

    @property
    def _changed(self) -> _Changed:
        return msgspec.convert(self.experiment, _Changed)

    @property
    def width(self) -> int:
        return len(self._changed.columns)

    @property
    def setup(self) -> Setup:
        old, y = self._changed, self.width - 1
        settings = self.experiment | {
            "spec": {"x": list(range(y)), "y": y},
            "descent": _BEFORE_AUTO | old.descent,
            "pinned_runs": [_BEFORE_AUTO | run for run in old.pinned_runs],
        }
        del settings["columns"]
        return msgspec.convert(settings, Setup)

    def work(self, pieces: Iterable[Array]) -> Work:
        """Each piece is (n, width)."""
        rows = np.concatenate([np.empty((0, self.width)), *pieces])
        table = Table.of(rows, [saved.field().column for saved in self._changed.columns])
        return usable_work(self.setup.experiment(table), self.display, self.playhead)
