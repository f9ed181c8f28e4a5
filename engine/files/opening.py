"""Any file that the program opens, as the Work that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from engine.files import saved_work
from engine.progress import Progress, unwatched
from engine.state.experiment import Experiment, Source
from engine.state.table_edits import with_spec
from engine.state.workspace import Work
from engine.table import ReadOptions, Spec, Table, choose


@dataclass(frozen=True)
class Wanted:
    """Columns by name, or by position from 1. What is not named takes its default."""

    x: Sequence[str] = ()
    y: str | None = None
    log: Sequence[str] = ()
    category: Sequence[str] = ()
    by: str | None = None
    classes: bool = False  # whether y is two classes

    def spec(self, table: Table, start: Spec | None = None) -> Spec:
        names = self.x, self.y, self.log, self.category, self.by
        return choose(table, *names, start, classes=self.classes)


DEFAULTS = Wanted()


def is_saved_work(path: Path) -> bool:
    return path.suffix.lower() == saved_work.SUFFIX


def read_table(path: Path, options: ReadOptions, progress: Progress = unwatched) -> Table:
    from engine.files.reader import read_file  # its libraries are slow to import

    return read_file(path, options, progress)


def from_table(table: Table, source: Source, wanted: Wanted = DEFAULTS) -> Experiment:
    return Experiment(table=table, spec=wanted.spec(table), source=source)


def from_saved(work: Work, wanted: Wanted) -> Work:
    """With another x or y, only the table is used."""
    saved = work.experiment
    if wanted.x or wanted.y is not None:
        chosen = from_table(saved.table, saved.source, wanted)
    else:
        chosen = with_spec(saved, wanted.spec(saved.table, saved.spec))
    if chosen == saved:
        return work
    return replace(Work.of(chosen), set_aside=work.set_aside)
