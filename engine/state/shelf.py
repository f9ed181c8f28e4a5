"""What counts as unsaved, and the work that was set aside when other data arrived."""

from dataclasses import replace

from engine.state.experiment import Experiment


class Shelf:
    def __init__(self) -> None:
        self.experiments: tuple[Experiment, ...] = ()  # oldest first
        self._safe: dict[object, Experiment] = {}  # by lineage: as it can be had again

    def is_unsaved(self, experiment: Experiment) -> bool:
        """The one rule for the title's mark, for setting aside and for recovery."""
        safe = self._safe.get(experiment.table.lineage, Experiment())
        return not experiment.is_blank and _looked_at(safe, like=experiment) != experiment

    def mark_safe(self, experiment: Experiment) -> None:
        """It is in a file, or built in, just as it is."""
        self._safe[experiment.table.lineage] = experiment

    def mark_lost(self, lineage: object) -> None:
        """No file holds this data any more."""
        self._safe[lineage] = Experiment()

    def add_recovered(self, *experiments: Experiment) -> None:
        self.experiments += experiments
        for experiment in experiments:
            self.mark_lost(experiment.table.lineage)

    @property
    def own_points(self) -> tuple[Experiment, ...]:
        """What a saved file takes along. Another file's table may be private."""
        return tuple(e for e in self.experiments if e.holds_own_points and e.source.kind != "file")

    def add_saved(self, *experiments: Experiment) -> None:
        for experiment in experiments:
            if not any(_is_twin(old, experiment) for old in self.experiments):
                self.experiments += (experiment,)
                self.mark_safe(experiment)

    def swap(self, leaving: Experiment, arriving: Experiment) -> None:
        """Own points are set aside even if saved, to stay at hand. No work is there twice."""
        if arriving.source.kind in ("sample", "file") and not arriving.source.edited:
            self._safe.setdefault(arriving.table.lineage, arriving)
        kept = [old for old in self.experiments if old.table.lineage is not arriving.table.lineage]
        if leaving.holds_own_points or self.is_unsaved(leaving):
            kept = [*(old for old in kept if not _is_twin(old, leaving)), leaving]
        self.experiments = tuple(kept)


def _looked_at(experiment: Experiment, like: Experiment) -> Experiment:
    """Switching the method is only looking, so it is left out of a comparison."""
    return replace(experiment, method=like.method)


def _is_twin(old: Experiment, new: Experiment) -> bool:
    if old.spec != new.spec:  # and so it may name columns that the other table lacks
        return False
    alike = replace(old, table=new.table, method=new.method) == new
    return alike and old.table.holds_the_same(new.table)
