"""A preview of a table, for choosing its sheet and columns and mending how it was read."""

import tkinter as tk
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import ttkbootstrap as ttk

from engine.files.opening import Opened, from_table
from engine.files.read_options import Ambiguous, ReadOptions
from engine.maths.dataset import Column
from engine.messages import Message, Refusal
from engine.progress import Progress
from engine.state.experiment import Source
from engine.teaching.working import Listing
from gui.kit import Kit
from gui.widgets.dialog import Dialog
from gui.widgets.fields import choice
from gui.widgets.grid import Grid

if TYPE_CHECKING:
    from engine.files.tables import Table

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 50, 60
_ENCODINGS = ("utf-8", "cp949", "cp1252", "utf-16")
_OPENING = Message("busy.opening")


class ColumnsDialog(Dialog):
    """Nothing in the workspace changes until `accept` is called with what was chosen."""

    def __init__(
        self,
        kit: Kit,
        table: "Table",
        source: Source,
        read: "Callable[[ReadOptions, Progress], Table] | None",
        accept: Callable[[Opened], None],
        in_use: Sequence[Column] = (),
        problem: Refusal | None = None,
    ) -> None:
        super().__init__(kit, "columns")
        self._source, self._read, self._accept = source, read, accept
        self.table = table
        self.problem: Refusal | None = None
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
        self._take(table, [column.name for column in in_use])
        self.problem = problem or self.problem
        self.present(self.x_list)

    def _reading_options(self) -> ttk.Frame:
        kit, row = self.kit, ttk.Frame(self.body)
        kit.label(
            row,
            lambda: kit.say("columns.rows", title=self._source.title, count=self.table.n_rows),
            font="Strong",
        ).pack(side="left")
        if self._read is None:
            return row

        def add(key: str, option: str, values: Sequence[str], now: Callable[[], Any]) -> None:
            def label(value: str | None) -> str:
                return kit.say(key, name=value or "")

            picker = choice(kit, row, lambda: values, label, now, partial(self.reread, option))
            kit.tip(picker, f"tip.{option}").pack(side="right", padx=(kit.gap(8), 0))

        if len(self.table.sheets) > 1:
            add("columns.sheet", "sheet", self.table.sheets, lambda: self.table.sheet)
        if self.table.encoding:
            add("columns.encoding", "encoding", _ENCODINGS, lambda: self.table.encoding)
        header = kit.check(
            row, "columns.header", lambda: self.table.has_header, partial(self.reread, "header")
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
        rows = [row[:_PREVIEW_COLUMNS] for row in self.table.preview(_PREVIEW_ROWS)]
        titles = tuple(column.title for column in self.table.columns[:_PREVIEW_COLUMNS])
        return Listing(titles, len(rows), lambda wanted: [rows[k] for k in wanted])

    def _chosen(self) -> tuple[list[int], list[int]]:
        x, y = ([self._usable[k] for k in box.curselection()] for box in (self.x_list, self.y_list))
        return x, y

    def _take(self, table: "Table", keep: Sequence[str]) -> None:
        """`keep` names the features and then y, which stay chosen if this table has them all."""
        self.table, self.problem = table, None
        self._usable = [at for at, kind in enumerate(table.kinds) if kind != "text"]
        names = [table.names[at] for at in self._usable]
        for box in self.x_list, self.y_list:
            box.delete(0, "end")
            box.insert(0, *(self.kit.look.say.text(table.columns[at].title) for at in self._usable))
        try:
            known = len(keep) > 1 and set(keep) <= set(names)
            x, y = table.choose(keep[:-1], keep[-1]) if known else table.default_columns()
        except Refusal as refusal:
            self.problem = refusal
        else:
            for box, positions in (self.x_list, x), (self.y_list, [y]):
                for at in set(positions) & set(self._usable):
                    box.selection_set(self._usable.index(at))
                    box.see(self._usable.index(at))
        self.kit.changed()

    def _problem_words(self) -> str:
        return self.kit.look.say.text(self.problem.message) if self.problem else ""

    def _offer(self) -> None:
        """Open and Cancel; or, for a question, its answers."""
        kit, problem = self.kit, self.problem
        for old in self.buttons.winfo_children():
            kit.forget(old)
        offers: list[tuple[Any, Callable[[], None]]] = [("columns.open", self.open)]
        if isinstance(problem, Ambiguous) and self._read:
            offers = [
                (
                    partial(kit.look.say.text, words),
                    partial(self.reread, problem.option, value, self.open),
                )
                for value, words in problem.answers
            ]
        for words, action in offers:
            kit.button(self.buttons, words, action, "primary").pack(side="left", padx=kit.gap(4))
        kit.button(self.buttons, "command.cancel", self.close).pack(
            side="left", padx=(kit.gap(4), 0)
        )

    def _refused(self, refusal: Refusal) -> None:
        self.problem = refusal
        self.kit.changed()

    def reread(self, option: str, value: Any, then: Callable[[], None] = lambda: None) -> None:
        assert self._read is not None
        x, y = self._chosen()
        keep = [self.table.names[at] for at in (*x, *y)]
        read = partial(self._read, replace(self.table.options, **{option: value}))

        def done(table: "Table") -> None:
            self._take(table, keep)
            then()

        self.kit.worker.start("columns", read, done, title=_OPENING, refused=self._refused)

    def open(self) -> None:
        x, y = self._chosen()
        if not x or not y or y[0] in x:
            self._refused(Refusal("columns.pick_both"))
            return

        def done(opened: Opened) -> None:
            self.close()
            self._accept(opened)

        work = partial(from_table, self.table, x, y[0], self._source)
        self.kit.worker.start("columns", work, done, title=_OPENING, refused=self._refused)

    def close(self) -> None:
        self.kit.worker.drop("columns")
        super().close()
