"""What counts as unsaved, and the work that was set aside when other data arrived."""

from dataclasses import replace

import numpy as np

from engine.state.experiment import Experiment


class Shelf:
    def __init__(self) -> None:
        self.experiments: tuple[Experiment, ...] = ()  # oldest first
        self._safe: dict[object, Experiment] = {}  # by lineage: as it can be had again

    def is_unsaved(self, experiment: Experiment) -> bool:
        """The one rule for the title's mark, for setting aside and for recovery."""
        safe = self._safe.get(experiment.data.lineage, Experiment())
        return not experiment.is_blank and _looked_at(safe, like=experiment) != experiment

    def mark_safe(self, experiment: Experiment) -> None:
        """It is in a file, or built in, just as it is."""
        self._safe[experiment.data.lineage] = experiment

    def mark_lost(self, lineage: object) -> None:
        """No file holds this data any more."""
        self._safe[lineage] = Experiment()

    def add_recovered(self, *experiments: Experiment) -> None:
        self.experiments += experiments
        for experiment in experiments:
            self.mark_lost(experiment.data.lineage)

    def swap(self, leaving: Experiment, arriving: Experiment) -> None:
        """Own points are set aside even if saved, to stay at hand. No work is there twice."""
        if arriving.source.kind in ("sample", "file") and not arriving.source.edited:
            self._safe.setdefault(arriving.data.lineage, arriving)
        kept = [old for old in self.experiments if old.data.lineage is not arriving.data.lineage]
        if leaving.holds_own_points or self.is_unsaved(leaving):
            kept = [*(old for old in kept if not _is_twin(old, leaving)), leaving]
        self.experiments = tuple(kept)


def _looked_at(experiment: Experiment, like: Experiment) -> Experiment:
    """Switching the method is only looking, so it is left out of a comparison."""
    return replace(experiment, method=like.method, table=like.table)


def _is_twin(old: Experiment, new: Experiment) -> bool:
    alike = replace(_looked_at(old, like=new), data=new.data) == new
    return (
        alike
        and old.data.columns == new.data.columns
        and np.array_equal(old.data.rows, new.data.rows)
    )
