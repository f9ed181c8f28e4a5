"""Bringing data in from a file or the clipboard: straight to a plot."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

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
from engine.lessons.library import HAND_IN_SUFFIX, LESSON_SUFFIX
from engine.limits import MAX_FEATURES
from engine.messages import Message, Refusal
from engine.progress import Progress
from engine.state.experiment import Experiment, Source
from engine.state.table_edits import add_rows, columns_for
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
)
from gui.actions.corrections import Asked, Corrections
from gui.actions.documents import Documents
from gui.commands import Command
from gui.dialogs.files import ask_what_to_open
from gui.kit import Kit

Read = Callable[[ReadOptions, Progress], Table]
_OPENS = f".csv .tsv .txt .dat .xlsx .xlsm .xls .ods {saved_work.SUFFIX}"
_PASTED = Source("pasted")


def _read_text(text: str, options: ReadOptions, progress: Progress) -> Table:
    from engine.files.reader import read_text  # slow to import, so left to the worker

    return read_text(text, options, progress)


def _plotted(table: Table, source: Source, wanted: Wanted) -> tuple[Experiment, Refusal | None]:
    """A table that gives no plot opens all the same, with the reason: it may have been misread."""
    experiment = from_table(table, source, wanted)
    try:
        if not experiment.question and (experiment.problem or not experiment.data.n):
            check(experiment.design)
            if problem := experiment.problem:
                raise Refusal(problem.key, **problem.facts)
    except Refusal as refusal:
        if wanted != DEFAULTS:
            raise
        return experiment, refusal
    return experiment, None


class Imports:
    def __init__(
        self,
        kit: Kit,
        documents: Documents,
        corrections: Corrections,
        open_lesson: Callable[[Path], None],
    ) -> None:
        self._kit, self._documents, self._corrections = kit, documents, corrections
        self._workspace, self._open_lesson = kit.workspace, open_lesson
        kit.commands.add(
            Command("open", self._ask_and_open, keys=("Mod-o",), in_text=True),
            Command("paste", self._paste, keys=("Mod-v",)),
        )

    def _start[T](self, work: Callable[[Progress], T], done: Callable[[T], None]) -> None:
        self._kit.worker.start("open", work, done, title=Message("busy.opening"))

    # Files

    def _ask_and_open(self) -> None:
        if path := ask_what_to_open(self._kit, {"data": f"{_OPENS} {LESSON_SUFFIX}"}):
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

        if path.suffix.lower() == LESSON_SUFFIX:
            self._open_lesson(path)
        elif path.suffix.lower() == HAND_IN_SUFFIX:
            self._kit.refuse(Refusal("hand_in.is_marked", name=path.name))
        elif is_saved_work(path):
            self._start(load, show_work)
        else:
            read, source = partial(read_table, path), Source("file", path.name)
            self._import(read, source, options, wanted, finish)

    # Tables

    def _import(
        self,
        read: Read,
        source: Source,
        options: ReadOptions = AUTOMATIC,
        wanted: Wanted = DEFAULTS,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def done(found: tuple[Experiment, Refusal | None]) -> None:
            (experiment, refusal), workspace = found, self._workspace
            workspace.unpark()  # or the data would vanish with the lesson
            workspace.load_data(experiment)
            if refusal:
                workspace.show(tab="data")
                self._kit.refuse(refusal)
            elif not experiment.question:
                workspace.notice.tell(*notes(experiment.design))
            then()

        self._start(lambda progress: _plotted(read(options, progress), source, wanted), done)

    # The clipboard

    def _paste(self) -> None:
        try:
            read = partial(_read_text, self._kit.root.clipboard_get())
        except tk.TclError:
            raise Refusal("window.nothing_to_paste") from None
        if self._workspace.display.tab == "data" and self._workspace.experiment.data.n:
            self._add_or_load(read, AUTOMATIC)
        else:
            self._import(read, _PASTED)

    def _add_or_load(self, read: Read, options: ReadOptions) -> None:
        """Bare rows of numbers pasted into the Data tab are more of the same data."""

        def done(table: Table) -> None:
            reading, columns = table.reading, columns_for(self._workspace.experiment, table)
            if not reading or reading.has_header or not columns:
                self._import(read, _PASTED, options)
            elif reading.questions:
                self._ask(reading.questions[0], read, options)
            else:
                self._kit.attempt(partial(self._add, table))

        self._corrections.ask_aside(None)
        self._start(partial(read, options), done)

    def _ask(self, question: Question, read: Read, options: ReadOptions) -> None:
        answers = [
            (words, partial(self._add_or_load, read, question.answered(options, answer)))
            for answer, words in question.answers
        ]
        sentences = Message("reading.pasted"), question.message
        self._corrections.ask_aside(Asked(sentences, tuple(answers)))

    def _add(self, pasted: Table) -> None:
        workspace, first = self._workspace, self._workspace.experiment.table.next_id
        workspace.edit(add_rows(workspace.experiment, pasted))
        workspace.bring_into_view(np.arange(first, workspace.experiment.table.next_id))
        whole = Spec(
            x=tuple(range(len(pasted.fields) - 1))[:MAX_FEATURES], y=len(pasted.fields) - 1
        )
        workspace.notice.tell(*notes(design(pasted, whole)))
