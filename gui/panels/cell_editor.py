"""Typing in the table's cells. The last row is empty, and typing in it adds a row."""

import tkinter as tk
from typing import NamedTuple

import numpy as np
import ttkbootstrap as ttk

from engine.messages import Refusal
from engine.state import table_edits
from engine.table import Table
from engine.teaching.numbers import MINUS, Range
from engine.teaching.table_words import cell_texts
from gui.kit import Kit
from gui.panels.sheet_view import SheetView
from gui.systems import take_held_syllable
from gui.widgets.grid import CONTROL_OR_COMMAND
from gui.widgets.typing_in import FINISH

Spot = tuple[int | None, int]  # a row, or None for the new one, and a column


class _Open(NamedTuple):
    table: Table
    spot: Spot
    text: str  # as it was


class CellEditor(ttk.Entry):
    def __init__(self, kit: Kit, view: SheetView) -> None:
        super().__init__(view.tree, justify="right")
        self._kit, self._workspace, self._view = kit, kit.workspace, view
        self._cell: _Open | None = None
        self._begun: tuple[Table, int] | None = None  # a row that is being typed in one go
        view.tree.bind("<Double-Button-1>", self._double_clicked)
        for sequence in "<Return>", "<F2>":
            view.tree.bind(sequence, lambda _: self._open_place(view.cursor))
        view.tree.bind("<ButtonRelease-1>", self._clicked)
        view.tree.bind("<Key>", self._typed)
        view.on_scroll = lambda: self._finish(0)
        for sequence in "<Return>", "<KP_Enter>", "<Tab>":
            self.bind(sequence, lambda _: self._finish(1))
        for sequence in "<Shift-Tab>", "<<PrevWindow>>":  # X11 has its own name for that key
            self.bind(sequence, lambda _: self._finish(-1))
        self.bind(FINISH, lambda _: self._finish(0))
        self.bind("<Escape>", lambda _: self._close())
        self.bind("<FocusOut>", lambda _: self._finish(0, refocus=False))

    def add_row(self) -> None:
        self._view.only_left_out = False
        self._open(None, self._view.sheet.columns[0])

    def _clicked(self, event: tk.Event) -> None:
        """The empty row is there to be typed in."""
        if self._cell is None and self._view.row_at(event.y) == self._view.sheet.new_place:
            self._double_clicked(event)

    def _typed(self, event: tk.Event) -> None:
        """As in a spreadsheet, the start of a number opens the cell and replaces its value."""
        is_plain = event.char and not int(event.state) & CONTROL_OR_COMMAND
        if is_plain and event.char in "0123456789-.":
            is_on_row = len(self._workspace.selection.rows)
            self._open_place(self._view.cursor if is_on_row else self._view.sheet.new_place)
            self.delete(0, "end")
            self.insert(0, event.char)

    def _double_clicked(self, event: tk.Event) -> str:
        view = self._view
        if view.tree.identify_region(event.x, event.y) == "heading":
            view.sort_by(view.column_at(event.x))
        elif (place := view.row_at(event.y)) is not None:
            self._open_place(place, view.column_at(event.x))
        return "break"

    def _open_place(self, place: int, column: int | None = None) -> str:
        sheet = self._view.sheet
        if place >= len(sheet.above):
            self._open(sheet.row_at(place), sheet.columns[0] if column is None else column)
        return "break"

    def _open(self, row: int | None, column: int) -> str:
        view, table = self._view, self._workspace.experiment.table
        self._kit.refresh()
        view.show_column(column)
        sheet = view.sheet
        places = [sheet.new_place] if row is None else sheet.places_of(np.array([row])).tolist()
        if not places or "open" in self._kit.worker.jobs:  # the data would go from under the cell
            return self._close()
        view.reveal(places[0])
        view.update_idletasks()
        item, listed = str(places[0] - view.top), column - sheet.columns[0] + 1
        if not (view.tree.exists(item) and (box := view.tree.bbox(item, listed))):
            return self._close()
        text = "" if row is None else cell_texts(table, [row], column)[0]
        text = text.replace(MINUS, "-") if table.fields[column].kind == "number" else text
        self._cell, (x, y, width, height) = _Open(table, (row, column), text), box
        self.delete(0, "end")
        self.insert(0, text)
        self.selection_range(0, "end")
        self.place(x=x, y=y + height // 2, width=width, anchor="w")
        self.focus_set()
        return "break"

    def _close(self, *, refocus: bool = True) -> str:
        if refocus:
            self._view.tree.focus_set()
        self._cell = self._begun = None
        self.place_forget()
        return "break"

    def _finish(self, way: int, *, refocus: bool = True) -> str:
        """Takes the value, then opens the next cell, the previous one, or none."""
        cell, self._cell = self._cell, None
        if cell is None:
            return "break"
        take_held_syllable(self)
        following = self._take(cell, way)
        self._kit.changed()
        # It is not hidden on the way to the next cell, or it would lose the focus.
        return self._open(*following) if way and following else self._close(refocus=refocus)

    def _take(self, cell: _Open, way: int) -> Spot | None:
        """Returns the cell to go on to: the same one, if what was typed is refused."""
        (row, column), text, sheet = cell.spot, self.get().strip(), self._view.sheet
        if cell.table is not self._workspace.experiment.table:
            return None
        places = [] if row is None else sheet.places_of(np.array([row])).tolist()
        try:
            if text != cell.text:
                row = self._store(row, column, text)
        except Refusal as refusal:
            self._kit.refuse(refusal)
            return cell.spot
        rows_on, column = divmod(column + way, len(cell.table.fields))
        if not rows_on:
            return row, column
        is_new = row is None or (self._begun and self._begun[1] == row)
        place = places[0] if places else sheet.new_place
        if is_new and way > 0:
            return None if row is None else (None, column)
        return (sheet.row_at(place + way), column) if place + way >= len(sheet.above) else None

    def _store(self, row: int | None, column: int, text: str) -> int:
        """Returns the row, which is made if it is new. One typed in one go is one undo step."""
        workspace = self._workspace
        experiment = workspace.experiment
        is_number = text and experiment.table.fields[column].kind == "number"
        value = Range().read(text) if is_number else text
        goes_on = self._begun == (experiment.table, row)
        if is_new := row is None:
            row, experiment = experiment.table.next_id, table_edits.add_empty_row(experiment)
        assert row is not None
        workspace.edit(table_edits.set_cell(experiment, row, column, value), amending=goes_on)
        self._begun = (workspace.experiment.table, row) if is_new or goes_on else None
        workspace.bring_into_view([row])
        return row
