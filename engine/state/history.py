"""Undo and redo."""

from engine.state.experiment import Experiment


class History:
    def __init__(self, present: Experiment) -> None:
        self.present = present
        self.past: list[Experiment] = []
        self.future: list[Experiment] = []

    def push(self, experiment: Experiment) -> None:
        self.past.append(self.present)
        self.present = experiment
        self.future.clear()

    def undo(self) -> None:
        if self.past:
            self.future.append(self.present)
            self.present = self.past.pop()

    def redo(self) -> None:
        if self.future:
            self.past.append(self.present)
            self.present = self.future.pop()
