"""Rows of labelled controls, each shown only where it applies."""

import tkinter as tk
from collections.abc import Callable
from typing import TypeVar

import ttkbootstrap as ttk

from gui.kit import Kit, Words

W = TypeVar("W", bound=tk.Widget)
Condition = Callable[[], object]


class Form(ttk.Frame):
    """A form inside a form is hidden when all of its own rows are."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        self.kit = kit
        self.columnconfigure(0, weight=1)
        self._rows: list[Condition] = []

    def has_rows(self) -> bool:
        return any(shown() for shown in self._rows)

    def add(self, name: str, widget: W, applies: Condition = lambda: True, *, gap: int = 3) -> W:
        """`name` is the control's; an empty one is no lesson's business."""
        kit = self.kit
        widget.grid(row=len(self._rows), column=0, sticky="ew", pady=kit.gap(gap))
        self._rows.append(lambda: (not name or kit.workspace.lesson.shows(name)) and applies())
        if name:
            kit.controls[name] = widget
        return kit.shown_if(widget, self._rows[-1])

    def row(self, name: str, applies: Condition = lambda: True, words: Words = "") -> ttk.Frame:
        """A label, for controls to go beside in columns 1 and 2, or under in row 1."""
        row = self.add(name, ttk.Frame(self), applies)
        row.columnconfigure(0, weight=1)
        label = self.kit.label(row, words or f"settings.{name}")
        label.grid(row=0, column=0, sticky="w")
        if name:
            self.kit.tip(label, f"tip.{name}")
        return row

    def labelled(
        self,
        name: str,
        make: Callable[[tk.Misc], W],
        applies: Condition = lambda: True,
        words: Words = "",
        tip: str = "",
    ) -> W:
        """`tip` is a key under tip., for a control with no name."""
        widget = make(self.row(name, applies, words))
        widget.grid(row=0, column=2, sticky="e")
        return self.kit.tip(widget, f"tip.{tip or name}")

    def section(self, applies: Condition = lambda: True, *, ruled: bool = True) -> "Form":
        """A group, ruled off from the shown rows above it."""
        above, group = list(self._rows), Form(self.kit, self)

        def shown() -> bool:
            return bool(applies()) and group.has_rows()

        if ruled:
            self.add(
                "", ttk.Separator(self), lambda: shown() and any(row() for row in above), gap=6
            )
        return self.add("", group, shown, gap=0)

    def fold(
        self,
        key: str,
        build: Callable[["Form"], object],
        in_use: Condition,
        applies: Condition = lambda: True,
    ) -> None:
        """Rare controls. They unfold by themselves once they matter, or a lesson asks for them."""
        kit, state = self.kit, {"open": False}

        def in_lesson() -> bool:
            return kit.workspace.lesson.shown_controls is not None

        def is_open() -> bool:
            return bool(applies()) and (state["open"] or in_lesson())

        def title() -> str:
            return ("▾ " if state["open"] else "▸ ") + kit.say(f"settings.{key}")

        toggle = kit.button(
            self,
            title,
            lambda: state.update(open=not state["open"]),
            "link",
            padding=(0, kit.gap(3)),
        )
        kit.controls[key] = self.add("", toggle, lambda: applies() and not in_lesson(), gap=0)
        kit.tip(toggle, f"tip.{key}").grid(sticky="w")
        kit.follow(self, lambda: bool(in_use()), lambda on: on and state.update(open=True))
        kit.once(self, is_open, lambda: build(inside))
        inside = self.section(is_open, ruled=False)
