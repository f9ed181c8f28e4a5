"""Marking in the window: a row for each learner, and any step opened as it was left."""

import tkinter as tk
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import ttkbootstrap as ttk

from engine import lessons
from engine.lessons import Lesson, mark_sheet
from engine.lessons.library import LESSON_SUFFIX
from engine.lessons.marking import Marks, Paper, mark
from engine.maths.dataset import Indices
from engine.messages import Message, Refusal, Text
from engine.teaching.working import Listing
from gui.dialogs.files import ask_for_folder, ask_what_to_open, ask_where_to_save
from gui.dialogs.homework import read_then
from gui.kit import Kit
from gui.widgets.dialog import Dialog
from gui.widgets.grid import Grid
from gui.widgets.menus import Entry, Item, menu_button
from gui.widgets.reader import Passage, Reader

_BEFORE_STEPS = 2  # columns: the name, and how many were solved
_SIGNS = {"": "", "solved": "✓", "corrected": "↻", "answered": "✎", "shown": "◐", "wrong": "✕"}
_NAME_ROOM = 250


class MarkingDialog(Dialog):
    def __init__(
        self, kit: Kit, lesson: Lesson | None, review: Callable[[Lesson, Paper, int], None]
    ) -> None:
        super().__init__(kit, "mark")
        self._lesson, self._review = lesson, review
        self._folder: Path | None = None
        self.marks: Marks | None = None
        self._cell: tuple[int, int] | None = None  # a paper and a step
        self._said: Message | None = None
        self.is_waiting = False
        kit.follow(self, lambda: kit.workspace.is_parked, self._follow_lesson)
        self._add_pickers()

        self.table = Grid(
            kit, self.body, self._version, self._listing, self._picked, self._pick, rows=8
        )
        self.table.grid(row=1, sticky="nsew", pady=(kit.gap(8), 0))
        tree = self.table.tree
        tree.bind("<ButtonRelease-1>", self._clicked)
        for sequence in "<Double-Button-1>", "<Return>":
            tree.bind(sequence, lambda _: kit.attempt(self._open))
        tree.bind("<Left>", lambda _: self._move(-1))
        tree.bind("<Right>", lambda _: self._move(1))
        kit.paragraph(self.body, self._key, "muted", font="Small").grid(row=2, sticky="ew")
        self.reader = Reader(kit, self.body, self._version, self._passages, size=(70, 6))
        self.reader.grid(row=3, sticky="nsew", pady=kit.gap(6))
        self.body.rowconfigure(1, weight=3)
        self.body.rowconfigure(3, weight=1)

        row = ttk.Frame(self.body)
        row.grid(row=4, sticky="e")
        self.open = kit.button(row, "mark.open_step", self._open)
        self.save = kit.button(row, "mark.save", self._save, "primary")
        for button in self.open, self.save:
            button.pack(side="left", padx=(kit.gap(6), 0))
        kit.options(self.open, state=lambda: "normal" if self._cell else "disabled")
        kit.options(self.save, state=lambda: "normal" if self._papers else "disabled")
        self.present(self.folder if lesson else self.lesson)

    def _add_pickers(self) -> None:
        kit, row = self.kit, ttk.Frame(self.body)
        row.grid(row=0, sticky="ew")

        def named(name: str | None) -> str:
            return kit.fitted(name, kit.px(_NAME_ROOM)) if name else kit.say("mark.choose")

        self.lesson = menu_button(
            kit, row, lambda: named(self._lesson.title if self._lesson else None), self._lessons
        )
        self.folder = kit.button(
            row, lambda: named(self._folder.name if self._folder else None), self._choose_folder
        )
        for key, picker in ("mark.lesson", self.lesson), ("mark.folder", self.folder):
            kit.label(row, key).pack(side="left")
            picker.pack(side="left", padx=(kit.gap(6), kit.gap(14)))

    def close(self) -> None:
        self.kit.worker.drop("mark")
        super().close()

    # What is marked

    def _lessons(self) -> Iterator[Entry]:
        yield from (Item(self.kit.say("mark.own_lesson"), self._choose_file), None)
        for number, lesson in enumerate(lessons.course(self.kit.look.say.language), 1):
            yield Item(f"{number}. {lesson.title}", partial(self._use, lesson))

    def _choose_file(self) -> None:
        if path := ask_what_to_open(self.kit, {"lesson": LESSON_SUFFIX}):
            read_then(self.kit, path, self._use)

    def _use(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._start()

    def _choose_folder(self) -> None:
        if folder := ask_for_folder(self.kit):
            self._folder = folder
            self._start()

    def _start(self) -> None:
        def show(marks: Marks | None, said: Message | None = None) -> None:
            self.marks, self._cell, self._said = marks, None, said
            self.kit.changed()

        is_ready = self._lesson and self._folder and self.winfo_exists()
        show(None, Message("mark.busy") if is_ready else None)
        if is_ready and self._lesson and self._folder:
            self.kit.worker.start(
                "mark",
                partial(mark, self._lesson, self._folder),
                show,
                title=Message("mark.busy"),
                refused=lambda refusal: show(None, refusal.message),
                given_up=partial(show, None),
            )

    # The table

    @property
    def _papers(self) -> list[Paper]:
        return self.marks.papers if self.marks else []

    def _version(self) -> object:
        return id(self.marks), self._cell, self._said

    def _listing(self) -> Listing:
        papers, cell = self._papers, self._cell
        steps = range(self.marks.lesson.step_count if self.marks else 0)

        def row(at: int) -> list[str]:
            signs = [_SIGNS[record.outcome] for record in papers[at].attempt.records]
            if cell and cell[0] == at:
                signs[cell[1]] = f"[{signs[cell[1]] or ' '}]"
            name = " ".join(papers[at].learner.split()) + " *" * bool(papers[at].notes)
            return [name, str(mark_sheet.solved_count(papers[at])), *signs]

        headers: tuple[Text, ...] = Message("mark.column.name"), Message("mark.column.solved")
        headers += tuple(f" {index + 1} " for index in steps)
        return Listing(headers, len(papers), lambda wanted: [*map(row, wanted)])

    def _key(self) -> str:
        say = self.kit.say
        return "    ".join(f"{sign} {say(f'mark.outcome.{k}')}" for k, sign in _SIGNS.items() if k)

    def _picked(self) -> Indices:
        return np.array(self._cell[:1] if self._cell else (), dtype=np.intp)

    def _pick(self, rows: Indices) -> None:
        self._point(self.table.cursor, self._cell[1] if self._cell else 0)

    def _point(self, paper: int, step: int) -> None:
        if self.marks and paper < len(self._papers):
            self._cell = paper, min(max(step, 0), self.marks.lesson.step_count - 1)
            self._said = None
            self.kit.changed()

    def _clicked(self, event: tk.Event) -> None:
        column = self.table.tree.identify_column(event.x).removeprefix("#")
        if column and (row := self.table.row_at(event.y)) is not None:
            self._point(row, int(column) - 1 - _BEFORE_STEPS)

    def _move(self, way: int) -> str:
        paper, step = self._cell or (0, -way)
        self._point(paper, step + way)
        if self._cell:
            self.table.reveal(paper, self._cell[1] + _BEFORE_STEPS)
        return "break"

    def _passages(self) -> list[Passage]:
        say, marks = self.kit.look.say, self.marks
        if marks is None:
            return [(say.text(self._said or Message("mark.begin")), "")]
        passages = [(say.text(self._said), "heading")] if self._said else []
        if self._cell:
            passages += self._detail(marks, *self._cell)
        elif marks.papers:
            passages += [(say("mark.pick", count=len(marks.papers)), "")]
        else:
            passages += [(say("mark.none", name=self._folder.name if self._folder else ""), "")]
        if marks.problems:
            passages += [(say("mark.problems", count=len(marks.problems)), "heading")]
        return passages + [(say.text(problem), "") for problem in marks.problems]

    def _detail(self, marks: Marks, at: int, index: int) -> list[Passage]:
        say, paper = self.kit.look.say, marks.papers[at]
        record = paper.attempt.records[index]
        outcome = mark_sheet.outcome_words(record, say) or say("mark.untried")
        facts = {"learner": paper.learner, "number": index + 1, "tries": record.tries}
        parts = say("mark.detail", outcome=outcome, **facts), mark_sheet.help_words(record, say)
        answer = mark_sheet.answer_words(marks.lesson, paper, index, say)
        return [(" · ".join(filter(None, parts)), "heading"), (answer, "")]

    # What comes of it

    def _open(self) -> None:
        if self.marks and self._cell:
            self._review(self.marks.lesson, self.marks.papers[self._cell[0]], self._cell[1])
            self.withdraw()  # it would cover the step, so it waits until that is left
            self.is_waiting = True

    def _follow_lesson(self, is_in_lesson: bool) -> None:
        if self.is_waiting and not is_in_lesson:
            self.kit.clock.after(0, self.come_back)

    def come_back(self) -> None:
        self.is_waiting = False
        self.present(self.table.tree)

    def _save(self) -> None:
        kit, marks = self.kit, self.marks
        if marks is None:
            return
        try:
            title = kit.say("mark.file_name", title=marks.lesson.title)
            if path := ask_where_to_save(kit, {"csv": ".csv"}, title=title):
                mark_sheet.write_sheet(path, marks, kit.look.say)
                self._said = Message("mark.written", count=len(marks.papers), name=path.name)
        except Refusal as refusal:
            self._said = refusal.message
