"""The whole table in a Grid: sorted, tied to the selection, with a way back for each row."""

import tkinter as tk
from collections.abc import Iterator
from functools import partial

import numpy as np

from engine.maths.dataset import Indices
from engine.messages import Message, Text
from engine.state.scene import NO_POINTS
from engine.table import Reason
from engine.table.order import Order
from engine.teaching.sheet import Sheet
from engine.teaching.working import Listing
from gui.actions.columns import Columns
from gui.actions.corrections import Corrections
from gui.commands import RIGHT_CLICKS
from gui.kit import Kit
from gui.panels.reading_card import FOLD
from gui.widgets.grid import Grid
from gui.widgets.menus import Entry, Item, LiveMenu

COLUMNS_AT_ONCE = 30  # Tk draws every column, in view or not
_SORTED_AT_ONCE = 30_000  # rows; more are sorted by the worker
LEFT_OUT = [reason for reason in Reason if reason]


class SheetView(Grid):
    def __init__(
        self, kit: Kit, parent: tk.Misc, columns: Columns, corrections: Corrections
    ) -> None:
        self._workspace, self._columns, self._corrections = kit.workspace, columns, corrections
        self.first_column, self.only_left_out = 0, False
        self._column = 0  # of the cell that was last pointed at
        self._line_above: int | None = None  # the place of a selected line that is not a row
        self._order, self._ordered_by = Order(NO_POINTS, NO_POINTS), tuple[object, ...]()
        self._places: tuple[object, Indices, Indices] = None, NO_POINTS, NO_POINTS
        self._offered: list[Entry] = []
        super().__init__(kit, parent, self._version, self._listed, self._selected, self._select)
        self.menu = LiveMenu(kit, self, lambda: self._offered)
        self.tree.bind("<Button-1>", self._pressed)
        for sequence in RIGHT_CLICKS:
            self.tree.bind(sequence, self._right_clicked)
        kit.follow(self, lambda: self._workspace.experiment.table.lineage, self._start_over)
        kit.follow(self, lambda: self.winfo_viewable() and corrections.question, self._show_doubt)

    # What is listed

    @property
    def sheet(self) -> Sheet:
        experiment, reading = self._workspace.experiment, self._corrections.reading
        count = len(experiment.table.fields)
        first = self.first_column if self.first_column < count else 0
        shows_above = FOLD in self._kit.screen.unfolded and not self._corrections.is_swapped
        return Sheet(
            experiment,
            self._order,
            range(first, min(first + COLUMNS_AT_ONCE, count)),
            reading.above if shows_above and not self.only_left_out else (),
            not self.only_left_out,
        )

    def _start_over(self, _: object) -> None:
        self.first_column, self.only_left_out, self.top = 0, False, 0
        self._kit.changed()

    def _version(self) -> object:
        self._keep_in_order()
        sheet, display = self.sheet, self._workspace.display
        shown = sheet.experiment.table, sheet.experiment.spec, sheet.order, sheet.columns
        return shown, len(sheet.above), sheet.has_new_row, display.sort_by, display.descending

    def _keep_in_order(self) -> None:
        """A long table keeps its last order until the next is ready, and during a drag."""
        workspace, worker = self._workspace, self._kit.worker
        made, display = workspace.experiment.design, workspace.display
        table, column = made.table, display.sort_by
        self.only_left_out &= made.data.n < table.n
        key = table, column, display.descending, self.only_left_out and made
        if key == self._ordered_by or (workspace.history.held and len(self._order.rows) == table.n):
            return
        rows = made.left_out(*LEFT_OUT) if self.only_left_out else table.ids
        sort = partial(Order.of, table, rows, descending=display.descending)
        self._ordered_by = key
        worker.drop("sort")
        if column is None or len(rows) <= _SORTED_AT_ONCE:
            self._order = sort(column)
            return
        if not np.array_equal(rows, self._order.ascending):
            self._order = sort(None)
        worker.start("sort", lambda _: sort(column), self._sorted, title=Message("busy.sorting"))

    def _sorted(self, order: Order) -> None:
        self._order = order
        self._kit.changed()

    def _listed(self) -> Listing:
        sheet = self.sheet
        return sheet.listing(self._kit.look.say, list(map(self._title, sheet.columns)))

    def _title(self, column: int) -> Text:
        experiment, display = self._workspace.experiment, self._workspace.display
        title = self._kit.look.say.text(experiment.table.fields[column].column.title)
        if self._columns.is_table and column in experiment.spec.used:
            title = f"{'y' if column == experiment.spec.y else 'x'}: {title}"
        arrow = " ▼" if display.descending else " ▲"
        return title + arrow * (column == display.sort_by)

    def _show_doubt(self, question: object) -> None:
        if question and (asked := self._corrections.question):
            self.show_column(asked.column or 0)
            for place in self.sheet.places_of(np.array(asked.rows, np.intp))[:1].tolist():
                self.cursor = place
                self.reveal(place)
                self.scroll_to(max(place - 1, 0))

    def show_column(self, column: int) -> None:
        self.first_column = column - column % COLUMNS_AT_ONCE
        self.reload()
        self.reveal(self.top, column - self.first_column + 1)

    # The selection

    def _selected(self) -> Indices:
        sheet, rows = self.sheet, self._workspace.selection.rows
        if self._line_above is not None and self._line_above < len(sheet.above) and not len(rows):
            return np.array([self._line_above])
        key = sheet.order, len(sheet.above)
        if self._places[0] != key or self._places[1] is not rows:
            self._places = key, rows, sheet.places_of(rows)
        return self._places[2]

    def _select(self, places: Indices) -> None:
        self._line_above = self.cursor if self.cursor < len(self.sheet.above) else None
        self._workspace.selection.select_rows(self.sheet.rows_at(places))

    def column_at(self, x: int) -> int | None:
        """The table's column; None for the rows' numbers."""
        listed, columns = int(self.tree.identify_column(x)[1:] or 0) - 2, self.sheet.columns
        return columns[listed] if 0 <= listed < len(columns) else None

    def pointed_line(self) -> int:
        return self.sheet.line_at(int(places[0])) if len(places := self._selected()) == 1 else 0

    def pointed_cell(self) -> tuple[int, int] | None:
        rows, table = self._workspace.selection.rows, self._workspace.experiment.table
        is_one = len(rows) == 1 and self._column < len(table.fields)
        return (int(rows[0]), self._column) if is_one else None

    # The mouse

    def _pressed(self, event: tk.Event) -> str:
        column, place = self.column_at(event.x), self.row_at(event.y)
        if self.tree.identify_region(event.x, event.y) == "heading":
            self.sort_by(column)
            return "break"
        self._column = self._column if column is None else column
        self._clicked(event)
        row = None if place is None else self.sheet.row_at(place)
        is_mark = self.tree.identify_column(event.x) == "#1"
        if row is not None and is_mark and self._workspace.experiment.design.reasons([row])[0]:
            self._kit.attempt(partial(self._columns.take_back, [row]))
        return "break"

    def sort_by(self, column: int | None) -> None:
        """Upward, then downward, then as in the file."""
        display = self._workspace.display
        again = column is not None and column == display.sort_by
        column = None if again and display.descending else column
        self._workspace.show(sort_by=column, descending=again and not display.descending)
        self.top = 0

    def _right_clicked(self, event: tk.Event) -> str:
        column, place = self.column_at(event.x), self.row_at(event.y)
        if self.tree.identify_region(event.x, event.y) == "heading":
            self._offered = [] if column is None else [*self._columns.heading_entries(column)]
        elif place is not None:
            if place not in self._selected():
                self._clicked(event)
            self._offered = [*self._cell_entries(place, column)]
        else:
            self._offered = []
        if self._offered:
            self.menu.tk_popup(event.x_root, event.y_root)
        return "break"

    def _cell_entries(self, place: int, column: int | None) -> Iterator[Entry]:
        kit, sheet, corrections = self._kit, self.sheet, self._corrections
        row, line = sheet.row_at(place), sheet.line_at(place)
        if row is not None:
            yield from ("leave_out", "take_back", "delete")
        if corrections.can_be_header(line):
            yield Item(kit.say("reading.is_header"), partial(corrections.make_header, line))
        if (
            row is not None
            and column is not None
            and (text := sheet.experiment.table.text(row, column))
        ):
            label = kit.say("reading.value_is_missing", value=kit.fitted(text, kit.px(120)))
            yield Item(label, partial(corrections.make_missing, row, column))
