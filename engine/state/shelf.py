"""Work that was set aside when other data was loaded."""

from engine.state.experiment import Experiment


class Shelf:
    def __init__(self) -> None:
        self.experiments: tuple[Experiment, ...] = ()  # oldest first

    def add(self, *experiments: Experiment) -> None:
        self.experiments += experiments

    def swap(self, leaving: Experiment, arriving: Experiment) -> None:
        is_own = leaving.holds_own_points or leaving.pinned_runs or leaving.pinned_guesses
        moved = leaving.data.lineage, arriving.data.lineage
        others = tuple(old for old in self.experiments if old.data.lineage not in moved)
        self.experiments = (*others, leaving) if is_own else others
