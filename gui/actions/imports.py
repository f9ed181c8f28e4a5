"""Bringing data in from a file or the clipboard, and choosing its columns."""

import tkinter as tk
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar
from weakref import WeakKeyDictionary

from engine.files import saved_work, shared_file
from engine.files.opening import Opened, from_table, is_saved_work
from engine.files.read_options import AUTOMATIC, Ambiguous, ReadOptions
from engine.files.shared_file import Version
from engine.messages import Message, Refusal
from engine.progress import Progress
from engine.state import edits
from engine.state.experiment import Experiment, Source
from engine.state.workspace import Work
from engine.teaching import samples
from gui.actions.documents import Documents
from gui.commands import Command
from gui.dialogs.columns import ColumnsDialog
from gui.dialogs.files import ask_what_to_open
from gui.dialogs.question import QuestionDialog
from gui.kit import Kit

if TYPE_CHECKING:
    from engine.files.tables import Table

T = TypeVar("T")
Read = Callable[[ReadOptions, Progress], "Table"]
Again = Callable[[str, Any], None]
_OPENS = f".csv .tsv .txt .dat .xlsx .xlsm .xls .ods {saved_work.SUFFIX}"
_READING_SHARE = 0.6  # of the progress bar; taking the columns out has the rest
_PASTED = Source("pasted")

# These four run on the worker, which also bears the slow import of the table reader.


def _read_file(path: Path, options: ReadOptions, progress: Progress) -> "Table":
    from engine.files.tables import read_table

    return read_table(path, options, progress)


def _read_text(text: str, options: ReadOptions, progress: Progress) -> "Table":
    from engine.files.tables import parse_text

    return parse_text(text, options, progress)


def _table_behind(experiment: Experiment) -> "Table":
    from engine.files.tables import Table

    source = experiment.source
    if experiment.table and not source.edited:
        return experiment.table
    whole = source.kind == "sample" and not source.edited
    return Table.of(samples.sample_table(source.name) if whole else experiment.data)


class _Unclear(NamedTuple):
    """A table that needs a preview, which says why and can mend it."""

    table: "Table"
    problem: Refusal | None = None


def _extracted(
    table: "Table", source: Source, x: Sequence[str], y: str | None, progress: Progress
) -> Opened | _Unclear:
    if not (table.is_clear or x or y):
        return _Unclear(table)
    try:
        return from_table(table, *table.choose(x, y), source, progress)
    except Refusal as refusal:
        if x or y:
            raise
        return _Unclear(table, refusal)


class Imports:
    def __init__(self, kit: Kit, documents: Documents) -> None:
        self._kit, self._documents = kit, documents
        self._workspace = kit.workspace
        self._readers: WeakKeyDictionary[Table, Read] = WeakKeyDictionary()  # to read one again
        kit.commands.add(
            Command("open", self._ask_and_open, keys=("Mod-o",), in_text=True),
            Command("paste", self._paste, keys=("Mod-v",)),
            Command("columns", self._choose_columns, lambda: kit.workspace.experiment.data.n),
        )

    def _start(
        self, work: Callable[[Progress], T], done: Callable[[T], None], again: Again | None = None
    ) -> None:
        """`again` gets the option and the answer, if the work ends in a question."""

        def refused(refusal: Refusal) -> None:
            if again and isinstance(refusal, Ambiguous):
                QuestionDialog(self._kit, refusal, partial(again, refusal.option))
            else:
                self._kit.refuse(refusal)

        self._kit.worker.start("open", work, done, title=Message("busy.opening"), refused=refused)

    def _show(self, opened: Opened) -> None:
        self._workspace.unpark()  # or the data would vanish with the lesson
        self._workspace.load_data(opened.work.experiment)
        self._workspace.notice.tell(*opened.notes)

    # Files

    def _ask_and_open(self) -> None:
        if path := ask_what_to_open(self._kit, {"data": _OPENS}):
            self.open(path)

    def open(
        self,
        path: Path,
        options: ReadOptions = AUTOMATIC,
        x: Sequence[str] = (),
        y: str | None = None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def finish(version: Version | None = None) -> None:
            self._documents.opened(self._workspace.experiment, path, version)
            self._kit.attempt(then)

        def show_work(loaded: tuple[Work, Version]) -> None:
            work, version = loaded
            self._workspace.unpark()
            self._workspace.open(work)
            finish(version)

        def show_table(opened: Opened) -> None:
            self._show(opened)
            finish()

        if is_saved_work(path):
            self._start(partial(shared_file.load, path), show_work)
        else:
            read, source = partial(_read_file, path), Source("file", path.name)
            self._import(read, source, show_table, options, x, y)

    # Tables

    def _import(
        self,
        reader: Read,
        source: Source,
        show: Callable[[Opened], None],
        options: ReadOptions = AUTOMATIC,
        x: Sequence[str] = (),
        y: str | None = None,
    ) -> None:
        """Opens what is clear at once, and shows a preview of the rest."""
        read = partial(self._read, reader)

        def work(progress: Progress) -> Opened | _Unclear:
            def later(share: float) -> None:
                progress(_READING_SHARE + (1 - _READING_SHARE) * share)

            table = read(options, lambda share: progress(_READING_SHARE * share))
            return _extracted(table, source, x, y, later)

        def done(found: Opened | _Unclear) -> None:
            if isinstance(found, Opened):
                show(found)
            else:
                ColumnsDialog(self._kit, found.table, source, read, show, problem=found.problem)

        def read_again(option: str, answer: Any) -> None:
            self._import(reader, source, show, replace(options, **{option: answer}), x, y)

        self._start(work, done, read_again)

    def _read(self, reader: Read, options: ReadOptions, progress: Progress) -> "Table":
        table = reader(options, progress)
        self._readers[table] = partial(self._read, reader)
        return table

    def _choose_columns(self) -> None:
        experiment = self._workspace.experiment

        def choose(table: "Table") -> None:
            read, in_use = self._readers.get(table), experiment.data.columns
            ColumnsDialog(self._kit, table, experiment.source, read, self._show, in_use)

        self._start(lambda _: _table_behind(experiment), choose)

    # The clipboard

    def _paste(self) -> None:
        try:
            read = partial(_read_text, self._kit.root.clipboard_get())
        except tk.TclError:
            raise Refusal("window.nothing_to_paste") from None
        if self._workspace.display.tab == "data" and self._workspace.experiment.data.n:
            self._add_or_load(read, AUTOMATIC)
        else:
            self._import(read, _PASTED, self._show)

    def _add_or_load(self, read: Read, options: ReadOptions) -> None:
        """Bare rows pasted into the Data tab are more of the same data."""
        d = self._workspace.experiment.data.d

        def work(progress: Progress) -> Opened | None:
            table = read(options, progress)
            are_bare = not table.has_header and table.kinds == ("number",) * (d + 1)
            return from_table(table, range(d), d, _PASTED, progress) if are_bare else None

        def done(rows: Opened | None) -> None:
            if rows:
                self._add(rows)
            else:
                self._import(read, _PASTED, self._show, options)

        def read_again(option: str, answer: Any) -> None:
            self._add_or_load(read, replace(options, **{option: answer}))

        self._start(work, done, read_again)

    def _add(self, opened: Opened) -> None:
        workspace, added = self._workspace, opened.work.experiment.data
        if added.d != workspace.experiment.data.d:
            return
        try:
            workspace.edit(edits.add_points(workspace.experiment, added.rows))
        except Refusal as refusal:
            self._kit.refuse(refusal)
            return
        view = workspace.display.viewport
        if not all(view.contains(corner[0], corner[-1]) for corner in (added.low, added.high)):
            workspace.fit_view()  # pasted points must not vanish
        workspace.notice.tell(*opened.notes)
