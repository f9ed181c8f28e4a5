"""A preview of a table, for choosing its sheet and columns and mending how it was read."""

import tkinter as tk
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ttkbootstrap as ttk
from msgspec import structs

from engine.messages import Message, Refusal
from engine.progress import Progress
from engine.state.experiment import Experiment, Source
from engine.table import Question, Reading, ReadOptions, Spec, Table, check, choose, open_questions
from engine.teaching.working import Listing
from gui.kit import Kit
from gui.widgets.dialog import Dialog
from gui.widgets.fields import choice
from gui.widgets.grid import Grid

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 60
_ENCODINGS = ("utf-8", "cp949", "cp1252", "utf-16")
_OPENING = Message("busy.opening")


def _read_again(table: Table, options: ReadOptions, progress: Progress) -> Table:
    from engine.files.reader import read_again  # slow to import, so left to the worker

    return read_again(table, options, progress)


class ColumnsDialog(Dialog):
    """Nothing in the workspace changes until `accept` is called with what was chosen."""

    def __init__(
        self,
        kit: Kit,
        table: Table,
        source: Source,
        accept: Callable[[Experiment], None],
        in_use: Spec | None = None,
        problem: Refusal | None = None,
    ) -> None:
        super().__init__(kit, "columns")
        self._source, self._accept = source, accept
        self.table = table
        self.problem: Refusal | Question | None = None
        body, gap = self.body, kit.gap(8)
        body.rowconfigure(1, weight=1)
        body.columnconfigure(0, minsize=kit.px(600))
        self._reading_options().grid(row=0, column=0, sticky="ew", pady=(0, gap))
        Grid(kit, body, lambda: self.table, self._preview, rows=6).grid(
            row=1, column=0, sticky="nsew"
        )
        pickers = ttk.Frame(body)
        pickers.grid(row=2, column=0, sticky="ew", pady=gap)
        self.x_list = self._picker(pickers, 0, "columns.x", "multiple")
        self.y_list = self._picker(pickers, 1, "columns.y", "browse")
        kit.paragraph(body, self._problem_words, "alarm").grid(row=3, column=0, sticky="ew")
        self.buttons = ttk.Frame(body)
        self.buttons.grid(row=4, column=0, sticky="e", pady=(gap, 0))
        kit.follow(self, lambda: self.problem, lambda _: self._offer())
        self._take(table, [table.names[at] for at in in_use.used] if in_use else [])
        self.problem = problem or self.problem
        self.present(self.x_list)

    @property
    def _reading(self) -> Reading:
        return self.table.reading or Reading()

    def _reading_options(self) -> ttk.Frame:
        kit, row = self.kit, ttk.Frame(self.body)
        kit.label(
            row,
            lambda: kit.say("columns.rows", title=self._source.title, count=self.table.n),
            font="Strong",
        ).pack(side="left")
        if not self._reading.content:
            return row

        def add(key: str, option: str, values: Sequence[str], now: Callable[[], Any]) -> None:
            def label(value: str | None) -> str:
                return kit.say(key, name=value or "")

            picker = choice(kit, row, lambda: values, label, now, partial(self._set, option))
            kit.tip(picker, f"tip.{option}").pack(side="right", padx=(kit.gap(8), 0))

        if len(self._reading.sheets) > 1:
            add("columns.sheet", "sheet", self._reading.sheets, lambda: self._reading.sheet)
        if self._reading.encoding:
            add("columns.encoding", "encoding", _ENCODINGS, lambda: self._reading.encoding)
        header = kit.check(
            row, "columns.header", lambda: self._reading.has_header, partial(self._set, "header")
        )
        kit.tip(header, "tip.header").pack(side="right", padx=kit.gap(8))
        return row

    def _picker(self, parent: tk.Misc, column: int, title: str, mode: str) -> tk.Listbox:
        parent.columnconfigure(2 * column, weight=1, uniform="lists")
        self.kit.label(parent, title, font="Strong").grid(row=0, column=2 * column, sticky="w")
        box = ttk.Listbox(parent, selectmode=mode, exportselection=False, height=6)
        box.grid(row=1, column=2 * column, sticky="ew")
        bar = ttk.Scrollbar(parent, command=box.yview)
        bar.grid(
            row=1, column=2 * column + 1, sticky="ns", padx=(0, self.kit.gap(10) * (1 - column))
        )
        box.configure(yscrollcommand=bar.set)
        self.kit.options(
            box,
            selectbackground=lambda: self.kit.palette.descent,
            selectforeground=lambda: self.kit.palette.background,
        )
        return box

    def _preview(self) -> Listing:
        first = self.table.ids[:_PREVIEW_ROWS]
        shown = range(min(len(self.table.fields), _PREVIEW_COLUMNS))
        rows = [
            list(row) for row in zip(*(self.table.texts(first, at) for at in shown), strict=True)
        ]
        titles = tuple(column.title for column in self.table.columns[:_PREVIEW_COLUMNS])
        return Listing(titles, len(rows), lambda wanted: [rows[k] for k in wanted])

    def _chosen(self) -> tuple[list[int], list[int]]:
        x, y = (list(box.curselection()) for box in (self.x_list, self.y_list))
        return x, y

    def _take(self, table: Table, keep: Sequence[str]) -> None:
        """`keep` names the features and then y, which stay chosen if this table has them all."""
        self.table, self.problem = table, None
        for box in self.x_list, self.y_list:
            box.delete(0, "end")
            box.insert(0, *(self.kit.look.say.text(column.title) for column in table.columns))
        try:
            known = len(keep) > 1 and set(keep) <= set(table.names)
            spec = choose(table, keep[:-1], keep[-1]) if known else choose(table)
        except Refusal as refusal:
            self.problem = refusal
        else:
            for box, positions in (self.x_list, spec.x), (self.y_list, (spec.y,)):
                for at in positions:
                    box.selection_set(at)
                    box.see(at)
        self.kit.changed()

    def _problem_words(self) -> str:
        return self.kit.look.say.text(self.problem.message) if self.problem else ""

    def _offer(self) -> None:
        """Open and Cancel; or, for a question, its answers."""
        kit, problem = self.kit, self.problem
        for old in self.buttons.winfo_children():
            kit.forget(old)
        offers: list[tuple[Any, Callable[[], None]]] = [("columns.open", self.open)]
        if isinstance(problem, Question):
            options = self._reading.options
            offers = [
                (
                    partial(kit.look.say.text, words),
                    partial(self._reread, problem.answered(options, value), self.open),
                )
                for value, words in problem.answers
            ]
        for words, action in offers:
            kit.button(self.buttons, words, action, "primary").pack(side="left", padx=kit.gap(4))
        kit.button(self.buttons, "command.cancel", self.close).pack(
            side="left", padx=(kit.gap(4), 0)
        )

    def _refused(self, refusal: Refusal | Question) -> None:
        self.problem = refusal
        self.kit.changed()

    def _set(self, option: str, value: Any) -> None:
        self._reread(structs.replace(self._reading.options, **{option: value}))

    def _reread(self, options: ReadOptions, then: Callable[[], None] = lambda: None) -> None:
        x, y = self._chosen()
        keep = [self.table.names[at] for at in (*x, *y)]
        read = partial(_read_again, self.table, options)

        def done(table: Table) -> None:
            self._source = structs.replace(self._source, edited=False)
            self._take(table, keep)
            then()

        self.kit.worker.start("columns", read, done, title=_OPENING, refused=self._refused)

    def open(self) -> None:
        x, y = self._chosen()
        if not x or not y or y[0] in x:
            self._refused(Refusal("columns.pick_both"))
            return

        spec = Spec(x=tuple(x), y=y[0]).settled(self.table)
        chosen = Experiment(table=self.table, spec=spec, source=self._source)

        def work(_: Progress) -> list[Question]:
            questions = open_questions(chosen.design)
            if not (questions or chosen.data.n):
                check(chosen.design)
            return questions

        def done(questions: list[Question]) -> None:
            if questions:
                self._refused(questions[0])
            else:
                self.close()
                self.kit.attempt(partial(self._accept, chosen))

        self.kit.worker.start("columns", work, done, title=_OPENING, refused=self._refused)

    def close(self) -> None:
        self.kit.worker.drop("columns")
        super().close()
