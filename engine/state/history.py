"""Undo and redo."""

from collections.abc import Callable

from engine.state.experiment import Experiment


class History:
    def __init__(self, present: Experiment, changed: Callable[[], None]) -> None:
        self.present, self._changed = present, changed
        self.past: tuple[Experiment, ...] = ()
        self.future: tuple[Experiment, ...] = ()
        self.held = False  # between `grab` and `release`, all edits are one undo step
        self._drag_recorded = False

    def record(self, experiment: Experiment, *, amending: bool = False) -> None:
        """`amending` changes the last edit, with no undo step of its own."""
        if not (amending or self._drag_recorded):
            self.past += (self.present,)
        self.present, self.future, self._drag_recorded = experiment, (), self.held

    def grab(self) -> None:
        self.held, self._drag_recorded = True, False

    def release(self) -> None:
        self.held = self._drag_recorded = False
        self._changed()

    def undo(self) -> None:
        if self.past:
            self.future += (self.present,)
            self.past, self.present, self._drag_recorded = self.past[:-1], self.past[-1], False

    def redo(self) -> None:
        if self.future:
            self.past += (self.present,)
            self.future, self.present = self.future[:-1], self.future[-1]
