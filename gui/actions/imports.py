"""Bringing data in from a file or the clipboard, and choosing its columns."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from msgspec import structs

from engine.files import saved_work, shared_file
from engine.files.opening import (
    DEFAULTS,
    Wanted,
    from_saved,
    from_table,
    is_saved_work,
    read_table,
)
from engine.files.shared_file import Version
from engine.messages import Message, Refusal
from engine.progress import Progress
from engine.state.experiment import Experiment, Source
from engine.state.table_edits import add_rows, with_spec
from engine.state.workspace import Work
from engine.table import (
    AUTOMATIC,
    Question,
    ReadOptions,
    Spec,
    Table,
    check,
    design,
    notes,
    open_questions,
)
from gui.actions.documents import Documents
from gui.commands import Command
from gui.dialogs.columns import ColumnsDialog
from gui.dialogs.files import ask_what_to_open
from gui.dialogs.question import QuestionDialog
from gui.kit import Kit

T = TypeVar("T")
Read = Callable[[ReadOptions, Progress], Table]
_OPENS = f".csv .tsv .txt .dat .xlsx .xlsm .xls .ods {saved_work.SUFFIX}"
_PASTED = Source("pasted")


def _read_text(text: str, options: ReadOptions, progress: Progress) -> Table:
    from engine.files.reader import read_text  # slow to import, so left to the worker

    return read_text(text, options, progress)


def _plotted(table: Table, source: Source, wanted: Wanted) -> Experiment | Refusal:
    """A row that cannot be read is left out with a note, as long as others remain."""
    try:
        experiment = from_table(table, source, wanted)
        if not (experiment.data.n or open_questions(experiment.design)):
            check(experiment.design)
        if problem := experiment.problem:
            raise Refusal(problem.key, **problem.facts)
    except Refusal as refusal:
        if wanted != DEFAULTS:
            raise
        return refusal
    return experiment


class Imports:
    def __init__(self, kit: Kit, documents: Documents) -> None:
        self._kit, self._documents = kit, documents
        self._workspace = kit.workspace
        kit.commands.add(
            Command("open", self._ask_and_open, keys=("Mod-o",), in_text=True),
            Command("paste", self._paste, keys=("Mod-v",)),
            Command("columns", self._choose_columns, lambda: kit.workspace.experiment.table.n),
        )

    def _start(self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        self._kit.worker.start("open", work, done, title=Message("busy.opening"))

    def _ask(
        self, options: ReadOptions, again: Callable[[ReadOptions], None], question: Question
    ) -> None:
        QuestionDialog(self._kit, question, lambda said: again(question.answered(options, said)))

    def _show(self, experiment: Experiment) -> None:
        self._workspace.unpark()  # or the data would vanish with the lesson
        self._workspace.load_data(experiment)
        self._workspace.notice.tell(*notes(experiment.design))

    # Files

    def _ask_and_open(self) -> None:
        if path := ask_what_to_open(self._kit, {"data": _OPENS}):
            self.open(path)

    def open(
        self,
        path: Path,
        options: ReadOptions = AUTOMATIC,
        wanted: Wanted = DEFAULTS,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def finish(version: Version | None = None) -> None:
            self._documents.opened(self._workspace.experiment, path, version)
            self._kit.attempt(then)

        def show_work(loaded: tuple[Work, Version]) -> None:
            work, version = loaded
            self._workspace.unpark()
            self._workspace.open(work)
            finish(version if wanted == DEFAULTS else None)

        def load(progress: Progress) -> tuple[Work, Version]:
            work, version = shared_file.load(path, progress)
            return from_saved(work, wanted), version

        def show_table(experiment: Experiment) -> None:
            self._show(experiment)
            finish()

        if is_saved_work(path):
            self._start(load, show_work)
        else:
            read, source = partial(read_table, path), Source("file", path.name)
            self._import(read, source, show_table, options, wanted)

    # Tables

    def _import(
        self,
        read: Read,
        source: Source,
        show: Callable[[Experiment], None],
        options: ReadOptions = AUTOMATIC,
        wanted: Wanted = DEFAULTS,
    ) -> None:
        """Straight to a plot. A table that gives none gets a preview, which says why."""
        ask = partial(self._ask, options, partial(self._import, read, source, show, wanted=wanted))

        def work(progress: Progress) -> tuple[Table, Experiment | Refusal]:
            table = read(options, progress)
            return table, _plotted(table, source, wanted)

        def done(result: tuple[Table, Experiment | Refusal]) -> None:
            table, found = result
            if isinstance(found, Refusal):
                ColumnsDialog(self._kit, table, source, show, problem=found)
            elif questions := open_questions(found.design):
                ask(questions[0])
            else:
                show(found)

        self._start(work, done)

    def _choose_columns(self) -> None:
        workspace, before = self._workspace, self._workspace.experiment

        def take(chosen: Experiment) -> None:
            if chosen.table is workspace.experiment.table:
                spec = structs.replace(workspace.experiment.spec, x=chosen.spec.x, y=chosen.spec.y)
                workspace.edit(with_spec(workspace.experiment, spec))
                workspace.notice.tell(*notes(workspace.experiment.design))
            else:
                self._show(chosen)

        ColumnsDialog(self._kit, before.table, before.source, take, before.spec)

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
        """Bare rows of numbers pasted into the Data tab are more of the same data."""
        ask = partial(self._ask, options, partial(self._add_or_load, read))

        def done(table: Table) -> None:
            experiment, reading = self._workspace.experiment, table.reading
            kinds = [held.kind for held in table.fields if not held.unread]
            in_use = [experiment.table.fields[at].kind for at in experiment.spec.used]
            are_numbers = kinds == in_use == ["number"] * len(table.fields)
            if not reading or reading.has_header or not are_numbers:
                self._import(read, _PASTED, self._show, options)
            elif reading.questions:
                ask(reading.questions[0])
            else:
                self._kit.attempt(partial(self._add, table))

        self._start(partial(read, options), done)

    def _add(self, pasted: Table) -> None:
        workspace, before = self._workspace, self._workspace.experiment.data.n
        workspace.edit(add_rows(workspace.experiment, pasted))
        data, view = workspace.experiment.data, workspace.display.viewport
        added = data.take(np.arange(before, data.n))
        corners = (added.min(axis=0), added.max(axis=0)) if len(added) else ()
        if not all(view.contains(corner[0], corner[-1]) for corner in corners):
            workspace.fit_view()  # pasted points must not vanish
        whole = Spec(x=tuple(range(len(pasted.fields) - 1)), y=len(pasted.fields) - 1)
        workspace.notice.tell(*notes(design(pasted, whole)))
