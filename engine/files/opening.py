"""Any file that the program opens, as the Work that it holds."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from engine.files import saved_work
from engine.messages import Message
from engine.progress import Progress, unwatched
from engine.state.experiment import Experiment, Source
from engine.state.workspace import Work

if TYPE_CHECKING:
    from engine.files.tables import ReadOptions, Table


@dataclass(frozen=True)
class Opened:
    work: Work
    skipped: int = 0
    notes: tuple[Message, ...] = ()


def is_saved_work(path: Path) -> bool:
    return path.suffix.lower() == saved_work.SUFFIX


def from_table(
    table: "Table", x: Sequence[int], y: int, source: Source, progress: Progress = unwatched
) -> Opened:
    found = table.extract(x, y, progress)
    experiment = Experiment(data=found.data, source=source, table=table)
    return Opened(Work.of(experiment), found.skipped, tuple(found.notes))


def open_file(path: Path, options: "ReadOptions", x: Sequence[str], y: str | None) -> Opened:
    """With no questions: columns that are not named take their defaults."""
    from engine.files.tables import Table, read_table

    if not is_saved_work(path):
        table = read_table(path, options)
        return from_table(table, *table.choose(x, y), Source("file", path.name))
    work = saved_work.load(path)
    if not x and y is None:
        return Opened(work)
    table = Table.of(work.experiment.data)
    return from_table(table, *table.choose(x, y), work.experiment.source)
