"""Over the table: the open question, and how the file was read."""

import tkinter as tk
from collections.abc import Callable
from functools import lru_cache, partial
from typing import Any

import ttkbootstrap as ttk

from engine.messages import Message, Text
from engine.table import Design, notes
from gui.actions.corrections import Corrections
from gui.kit import Kit
from gui.widgets.fields import choice
from gui.widgets.flow import Flow
from gui.widgets.menus import menu_button
from gui.widgets.reader import Passage, Reader

_MOST_ANSWERS = 3
FOLD = "reading"


class QuestionCard(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc, corrections: Corrections) -> None:
        super().__init__(parent, padding=kit.gap(6), borderwidth=1, relief="solid")
        self._kit, self._corrections = kit, corrections
        self.columnconfigure(0, weight=1)
        kit.controls["question"] = kit.paragraph(self, self._sentence, font="Strong")
        kit.controls["question"].grid(sticky="ew", pady=(0, kit.gap(4)))
        answers = Flow(kit, self)
        answers.grid(sticky="ew")
        for at in range(_MOST_ANSWERS):
            words = partial(self._words, at)
            button = kit.button(answers, words, partial(self._answer, at), "primary", width=0)
            kit.controls[f"answer.{at}"] = answers.add(kit.tip(button, "tip.answer"), words)

    def _sentence(self) -> str:
        asked = self._corrections.asked
        return " ".join(map(self._kit.look.say.text, asked.sentences)) if asked else ""

    def _answers(self) -> tuple[tuple[Text, Callable[[], None]], ...]:
        return asked.answers if (asked := self._corrections.asked) else ()

    def _words(self, at: int) -> str:
        kit, answers = self._kit, self._answers()
        return kit.fitted(kit.look.say.text(answers[at][0]), kit.px(230)) if answers[at:] else ""

    def _answer(self, at: int) -> None:
        for _, act in self._answers()[at : at + 1]:
            act()


@lru_cache(maxsize=1)
def _account(made: Design) -> list[Message]:
    table, reading = made.table, made.table.reading
    found = [Message("reading.size", count=table.n, columns=len(table.fields))]
    if reading and reading.header_line:
        found.append(Message("reading.header_line", line=str(reading.header_line)))
    found += notes(made)
    found += [note for note in (reading.notes if reading else ()) if note not in found]
    return found if reading and reading.content else [*found, Message("reading.file_gone")]


class ReadingCard(ttk.Frame):
    """`line` and `cell` give what was last pointed at in the table."""

    def __init__(
        self,
        kit: Kit,
        parent: tk.Misc,
        corrections: Corrections,
        line: Callable[[], int],
        cell: Callable[[], tuple[int, int] | None],
    ) -> None:
        super().__init__(parent)
        self._kit, self._corrections, self._line, self._cell = kit, corrections, line, cell
        self.columnconfigure(0, weight=1)
        self.account = Reader(kit, self, self._design, self._passages, size=(1, 3))
        self.account.grid(sticky="ew")
        row = Flow(kit, self)
        small: dict[str, Any] = {"padding": (kit.gap(7), kit.gap(2)), "width": 0}
        row.grid(sticky="ew", pady=kit.gap(3))

        def add(name: str, widget: tk.Widget, applies: Callable[[], object]) -> tk.Widget:
            kit.controls[f"read.{name}"] = row.add(kit.tip(widget, f"tip.read_{name}"), applies)
            return widget

        def has_file() -> bool:
            return corrections.has_file

        def enable(button: tk.Widget, applies: Callable[[], object]) -> None:
            kit.options(button, state=lambda: "normal" if applies() else "disabled")

        header = kit.button(row, "reading.is_header", self._make_header, **small)
        enable(add("header", header, has_file), lambda: corrections.can_be_header(line()))
        missing = kit.button(row, self._missing_words, self._make_missing, **small)
        enable(add("missing", missing, lambda: True), self._value)
        swap = kit.check(row, "reading.swap", lambda: corrections.is_swapped, corrections.swap)
        add("swap", swap, has_file)
        sheet = choice(
            kit,
            row,
            lambda: corrections.reading.sheets,
            lambda name: kit.fitted(kit.say("reading.sheet", name=name or ""), kit.px(200)),
            lambda: corrections.reading.sheet,
            lambda name: corrections.read_with(sheet=name, header_line=None, transpose=None),
            **small,
        )
        add("sheet", sheet, lambda: len(corrections.reading.sheets) > 1)
        more = menu_button(kit, row, kit.words("reading.more"), corrections.entries, **small)
        add("more", more, has_file)

    def _design(self) -> Design:
        return self._kit.workspace.experiment.design

    def _passages(self) -> list[Passage]:
        return [(" ".join(map(self._kit.look.say.text, _account(self._design()))), "")]

    def _value(self) -> str:
        cell = self._cell()
        return self._kit.workspace.experiment.table.text(*cell) if cell else ""

    def _missing_words(self) -> str:
        kit, value = self._kit, self._value()
        if not value:
            return kit.say("reading.is_missing")
        return kit.say("reading.value_is_missing", value=kit.fitted(value, kit.px(70)))

    def _make_header(self) -> None:
        self._corrections.make_header(self._line())

    def _make_missing(self) -> None:
        if cell := self._cell():
            self._corrections.make_missing(*cell)
