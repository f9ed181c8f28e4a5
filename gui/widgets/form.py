"""Rows of labelled controls, each shown only where it applies."""

import tkinter as tk
from collections.abc import Callable, Iterable
from typing import NamedTuple

import ttkbootstrap as ttk

from gui.kit import Kit, Words

Condition = Callable[[], object]


class Fold(NamedTuple):
    is_unfolded: Callable[[], bool]
    toggle: Callable[[], object]


def _stack_when_crowded(kit: Kit, row: tk.Widget) -> None:
    """The last control goes under the label where a long number leaves too little room for both."""
    parts: list[tk.Widget] = []

    def drop() -> int:
        if (room := row.winfo_width()) == 1:  # not yet laid out
            return 0
        if not parts:
            parts.extend(sorted(row.grid_slaves(row=0), key=lambda w: w.grid_info()["column"]))
        wanted = sum(each.winfo_reqwidth() for each in parts) + kit.gap(8) * (2 * len(parts) - 4)
        return parts[0].winfo_reqheight() + kit.gap(4) if wanted > room and parts[1:] else 0

    def arrange(pixels: int) -> None:
        if parts[1:]:
            *others, last = parts
            span = 3 if pixels else 1
            last.grid_configure(column=3 - span, columnspan=span, sticky="e", pady=(pixels, 0))
            for each in others:
                each.grid_configure(sticky="nw" if pixels else "w")

    kit.follow(row, drop, arrange)
    kit.follow_size(row)


class Form(ttk.Frame):
    """A form inside a form is hidden when all of its own rows are."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        self.kit = kit
        self.columnconfigure(0, weight=1)
        self._rows: list[Condition] = []

    def has_rows(self) -> bool:
        return any(shown() for shown in self._rows)

    def add[W: tk.Widget](
        self, name: str, widget: W, applies: Condition = lambda: True, *, gap: int = 3
    ) -> W:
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
        _stack_when_crowded(self.kit, row)
        return row

    def labelled[W: tk.Widget](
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

    def section(self, applies: Condition = lambda: True, *, ruled: bool = True) -> Form:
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
        build: Callable[[Form], object],
        changes: Callable[[], Iterable[str]],
        state: Fold | None = None,
    ) -> None:
        """Rarer controls, built when first shown. In a lesson, those that it wants lie open.

        `changes` names whatever in it is not at its default, for a line under the closed fold.
        The screen remembers whether it is open, unless its `state` is kept elsewhere.
        """
        kit, unfolded = self.kit, self.kit.screen.unfolded
        is_unfolded, toggle = state or Fold(
            lambda: key in unfolded, lambda: unfolded.symmetric_difference_update({key})
        )

        def in_lesson() -> bool:
            return kit.workspace.lesson.shown_controls is not None

        def is_open() -> bool:
            return is_unfolded() or in_lesson()

        def title() -> str:
            return ("▾ " if is_unfolded() else "▸ ") + kit.say(f"settings.{key}")

        def summary() -> str:
            return "" if is_open() else " · ".join(changes())

        button = kit.button(self, title, toggle, "link", padding=(0, kit.gap(3)))
        kit.controls[key] = self.add("", button, lambda: not in_lesson(), gap=0)
        kit.tip(button, f"tip.{key}").grid(sticky="w")
        note = kit.paragraph(self, lambda: f"● {summary()}", "descent", font="Small")
        kit.controls[f"{key}.changes"] = self.add("", kit.tip(note, "tip.changes"), summary, gap=0)
        note.grid_configure(padx=(kit.gap(12), 0))
        note.bind("<Button-1>", lambda _: kit.attempt(toggle))
        kit.once(self, is_open, lambda: build(inside))
        inside = self.section(is_open, ruled=False)
