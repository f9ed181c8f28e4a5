"""The .reglab file, as docs/saved-work.md describes it.

The JSON library holds the interpreter while it works, so the rows go through it a piece at a time
(as `Raw`), and the window's thread is never kept waiting for long.
"""

import codecs
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Annotated, Any, Self

import numpy as np
from msgspec import Meta, Raw, Struct
from msgspec.json import decode, encode
from numpy.typing import NDArray

from engine.files import format_1
from engine.files.atomic import atomic_write
from engine.files.records import (
    DAMAGE,
    FORMAT,
    Playhead,
    RowId,
    SavedColumn,
    Setup,
    TableNotes,
    as_json,
    usable_work,
)
from engine.maths.dataset import Array
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.state.display import Display
from engine.state.experiment import Experiment
from engine.state.workspace import Work
from engine.table.table import Page, Table

SUFFIX = ".reglab"
PROGRAM = "Regression Lab"
_OLD_ROWS_A_PIECE = 5_000
Counting = RowId | list[RowId]  # one number stands for itself and those that follow it
Tick = Callable[[], None]  # after each page


class _Stamp(Struct):
    program: Any = None
    format: Any = None


class _Page(Struct, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    ids: Counting
    lines: Counting | None = None
    left_out: list[Annotated[int, Meta(ge=0, le=255)]] | None = None
    cells: Annotated[list[Raw], Meta(min_length=1)]

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(
            ids=_shortened(page.ids),
            lines=_shortened(page.lines) if page.lines.any() else None,
            left_out=page.left_out.tolist() if page.left_out.any() else None,
            cells=[Raw(encode(cells.tolist())) for cells in page.cells],  # NaN becomes null
        )

    def page(self) -> Page:
        cells = [np.array(decode(raw, type=list[float | None]), float) for raw in self.cells]
        size = len(cells[0])
        left_out = np.zeros(size) if self.left_out is None else np.array(self.left_out)
        ids, lines = _in_full(self.ids, size), _in_full(self.lines, size)
        return Page(ids, lines, left_out.astype(np.uint8), tuple(cells))


def _shortened(numbers: NDArray[np.int32]) -> Counting:
    return int(numbers[0]) if (np.diff(numbers) == 1).all() else numbers.tolist()


def _in_full(numbers: Counting | None, size: int) -> NDArray[np.int32]:
    if isinstance(numbers, int):
        return np.arange(numbers, numbers + size, dtype=np.int32)
    return np.zeros(size, np.int32) if numbers is None else np.array(numbers, np.int32)


class _Sheet(Struct, kw_only=True, forbid_unknown_fields=True):
    """An Experiment."""

    experiment: Raw  # a Setup
    table: Raw = Raw(b"{}")  # TableNotes
    columns: list[Raw]  # each a SavedColumn
    pages: list[Raw] = []  # each a _Page

    @staticmethod
    def parts(experiment: Experiment, tick: Tick) -> dict[str, Any]:
        table, pages = experiment.table.without_traces(), []
        for page in table.pages:
            tick()
            pages.append(Raw(encode(_Page.of(page))))
        return {
            "experiment": Raw(as_json(Setup.of(experiment))),
            "table": Raw(as_json(TableNotes.of(table))),
            "columns": [Raw(as_json(SavedColumn.of(held))) for held in table.fields],
            "pages": pages,
        }

    def read(self, tick: Tick) -> Experiment:
        def pages() -> Iterator[Page]:
            for raw in self.pages:
                tick()
                yield decode(raw, type=_Page).page()

        fields = [decode(raw, type=SavedColumn).field() for raw in self.columns]
        table = decode(self.table, type=TableNotes).table(fields, pages())
        return decode(self.experiment, type=Setup).experiment(table)


class _File(_Sheet, kw_only=True, forbid_unknown_fields=True):
    program: str
    format: Annotated[int, Meta(ge=FORMAT)]
    display: Display = Display()
    playhead: Playhead = 0
    set_aside: list[_Sheet] = []


class _OldFile(format_1.Head, kw_only=True, forbid_unknown_fields=True):
    rows: list[Raw]

    def pieces(self, progress: Progress) -> Iterator[Array]:
        for at in range(0, len(self.rows), _OLD_ROWS_A_PIECE):
            progress(at / len(self.rows))
            piece = self.rows[at : at + _OLD_ROWS_A_PIECE]
            yield np.array(decode(encode(piece), type=list[list[float]]))


def packed(table: Table) -> Raw:
    """A table alone, for another kind of file to hold."""
    return Raw(encode(_Sheet.parts(Experiment(table=table), lambda: None)))


def unpacked(raw: Raw) -> Table:
    return decode(raw, type=_Sheet).read(lambda: None).table


def _ticking(progress: Progress, total: int) -> Tick:
    done = count()
    return lambda: progress(next(done) / total)


def save(path: Path | str, work: Work, progress: Progress = unwatched) -> None:
    experiments = work.experiment, *work.set_aside
    tick = _ticking(progress, sum(len(each.table.pages) for each in experiments))
    with atomic_write(path) as file:
        view = {"display": Raw(as_json(work.display)), "playhead": int(work.step)}
        present, *aside = (_Sheet.parts(each, tick) for each in experiments)
        # The stamp comes first, where version 0.1.0 looks for it to say that the file is newer.
        stamp = {"program": PROGRAM, "format": FORMAT}
        file.writelines([encode(stamp | view | present | {"set_aside": aside}), b"\n"])


def load(path: Path | str, progress: Progress = unwatched) -> Work:
    path = Path(path)
    try:
        text = path.read_bytes().removeprefix(codecs.BOM_UTF8)
        return _read(text, _format_of(text, path.name), progress)
    except FileNotFoundError as error:
        raise Refusal("file.missing", name=path.name) from error
    except (OSError, MemoryError) as error:
        raise Refusal("file.not_read", name=path.name) from error
    except DAMAGE as error:
        raise Refusal("file.damaged", name=path.name) from error


def _format_of(text: bytes, name: str) -> object:
    try:
        stamp = decode(text, type=_Stamp)
    except DAMAGE:
        if encode(PROGRAM) in text:
            raise
        stamp = _Stamp()
    if stamp.program != PROGRAM:
        raise Refusal("file.foreign", name=name)
    if isinstance(stamp.format, int) and stamp.format > FORMAT:
        raise Refusal("file.newer", name=name)
    return stamp.format


def _read(text: bytes, version: object, progress: Progress) -> Work:
    if version == 1:
        old = decode(text, type=_OldFile)
        return old.work(old.pieces(progress))
    saved = decode(text, type=_File)
    tick = _ticking(progress, sum(len(sheet.pages) for sheet in (saved, *saved.set_aside)))
    work = usable_work(saved.read(tick), saved.display, saved.playhead)
    return replace(work, set_aside=tuple(sheet.read(tick) for sheet in saved.set_aside))
