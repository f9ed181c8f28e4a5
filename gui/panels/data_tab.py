"""The Data tab: the whole table, with how it was read above it and its commands below."""

import tkinter as tk
from typing import Any

import ttkbootstrap as ttk

from gui.actions.columns import Columns
from gui.actions.corrections import Corrections
from gui.kit import Kit
from gui.panels.cell_editor import CellEditor
from gui.panels.reading_card import FOLD, QuestionCard, ReadingCard
from gui.panels.sheet_view import COLUMNS_AT_ONCE, SheetView
from gui.widgets.fields import choice
from gui.widgets.flow import Flow


class DataTab(ttk.Frame):
    def __init__(
        self, kit: Kit, parent: tk.Misc, columns: Columns, corrections: Corrections
    ) -> None:
        super().__init__(parent, padding=kit.gap(8))
        self._kit, self._workspace = kit, kit.workspace
        self._columns, self._corrections = columns, corrections
        self.columnconfigure(0, weight=1)
        self.rowconfigure(3, weight=1)
        self.table = SheetView(kit, self, columns, corrections)
        self.table.grid(row=3, column=0, sticky="nsew")
        kit.tip(self.table.tree, "tip.table")
        self.editor = CellEditor(kit, self.table)
        self._add_buttons()
        kit.once(self, self._has_top_row, self._add_top_row)
        kit.once(self, self._shows_reading, self._add_reading)
        kit.once(self, lambda: corrections.asked, self._add_question)

    def _add_buttons(self) -> None:
        kit, row = self._kit, ttk.Frame(self)
        row.grid(row=4, column=0, sticky="ew")
        row.columnconfigure((0, 1, 2), weight=1, uniform="buttons")
        self.add_button = kit.button(row, "button.add_row", self.editor.add_row)
        names = "delete", "leave_out", "copy", "paste", "rename", "take_back"
        buttons = {name: kit.command_button(row, name) for name in names}
        for place, button in enumerate(
            (kit.tip(self.add_button, "tip.add_row"), *buttons.values())
        ):
            button.configure(width=1, padding=kit.gap(4))
            down, across = divmod(2 if button is buttons["take_back"] else place, 3)
            button.grid(row=down, column=across, sticky="ew", padx=kit.gap(1), pady=(kit.gap(3), 0))

        def takes_back() -> bool:
            return self._columns.has_left_out_selected() and not kit.commands["leave_out"].enabled()

        kit.controls["take_back"] = kit.shown_if(buttons["take_back"], takes_back)
        kit.controls["leave_out"] = kit.shown_if(buttons["leave_out"], lambda: not takes_back())
        kit.shown_if(row, lambda: not (self._shows_reading() or self._corrections.asked))

    def _left_out(self) -> int:
        experiment = self._workspace.experiment
        return 0 if experiment.design.problem else experiment.table.n - experiment.data.n

    def _was_read(self) -> bool:
        return self._workspace.experiment.source.kind in ("file", "pasted")

    def _has_top_row(self) -> bool:
        return self._columns.is_table or self._kit.screen.table_wide

    def _shows_reading(self) -> bool:
        return self._was_read() and FOLD in self._kit.screen.unfolded

    def _add_top_row(self) -> None:
        kit, view, unfolded = self._kit, self.table, self._kit.screen.unfolded
        row = Flow(kit, self)
        small: dict[str, Any] = {"padding": (kit.gap(6), kit.gap(1)), "width": 0}
        row.grid(row=0, column=0, sticky="ew", pady=(0, kit.gap(2)))
        kit.shown_if(row, self._has_top_row).lower()
        fold = kit.button(
            row,
            lambda: ("▾ " if FOLD in unfolded else "▸ ") + kit.say("reading.title"),
            lambda: unfolded.symmetric_difference_update({FOLD}),
            "link",
            padding=(0, kit.gap(1)),
        )
        kit.controls[FOLD] = row.add(kit.tip(fold, "tip.reading"), self._was_read)
        wide = kit.command_button(
            row,
            "wide_table",
            words=lambda: kit.say("button.narrow" if kit.screen.table_wide else "button.widen"),
            **small,
        )
        kit.controls["wide_table"] = row.add(wide, far=True)
        only = kit.check(
            row,
            lambda: kit.say("sheet.only_left_out", count=self._left_out()),
            lambda: view.only_left_out,
            lambda on: setattr(view, "only_left_out", on),
        )
        kit.controls["only_left_out"] = row.add(kit.tip(only, "tip.only_left_out"), self._left_out)

        def count() -> int:
            return len(self._workspace.experiment.table.fields)

        pages = choice(
            kit,
            row,
            lambda: range(0, count(), COLUMNS_AT_ONCE),
            lambda at: kit.say(
                "sheet.columns", first=at + 1, last=min(at + COLUMNS_AT_ONCE, count())
            ),
            lambda: view.sheet.columns[0],
            view.show_column,
            **small,
        )
        kit.controls["column_pages"] = kit.tip(pages, "tip.column_pages")
        row.add(pages, lambda: count() > COLUMNS_AT_ONCE)

    def _add_reading(self) -> None:
        view = self.table
        card = ReadingCard(self._kit, self, self._corrections, view.pointed_line, view.pointed_cell)
        card.grid(row=1, column=0, sticky="ew")
        self._kit.shown_if(card, self._shows_reading).lower(view)

    def _add_question(self) -> None:
        card = QuestionCard(self._kit, self, self._corrections)
        card.grid(row=2, column=0, sticky="ew", pady=(0, self._kit.gap(3)))
        self._kit.shown_if(card, lambda: self._corrections.asked).lower(self.table)
