"""The Data tab: the points as a table that can be edited, tied to the plot."""

import tkinter as tk
from dataclasses import replace

import numpy as np
import ttkbootstrap as ttk

from engine.messages import Refusal
from engine.state import edits
from engine.teaching.numbers import MINUS, Range, show_exact
from engine.teaching.working import Listing
from gui.kit import Kit
from gui.widgets.grid import CONTROL_OR_COMMAND, Grid
from gui.widgets.typing_in import FINISH


class DataTab(ttk.Frame):
    """The last row is empty: typing in it adds a point."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent, padding=kit.gap(8))
        self._kit, self._workspace = kit, workspace = kit, kit.workspace
        self._cell: tuple[object, int, int] | None = None  # the data, row and column being edited
        self._was = ""  # in that cell
        self.columnconfigure((0, 1, 2), weight=1, uniform="buttons")
        self.rowconfigure(0, weight=1)
        self.table = table = Grid(
            kit,
            self,
            lambda: (workspace.experiment.data, workspace.experiment.draft),
            self._listing,
            lambda: workspace.selection.indices,
            lambda rows: workspace.selection.select(rows[rows < workspace.experiment.data.n]),
        )
        table.grid(row=0, column=0, columnspan=3, sticky="nsew")
        kit.tip(table.tree, "tip.table")
        self.add_button = kit.tip(kit.button(self, "button.add_row", self._add), "tip.add_row")
        buttons = [
            self.add_button,
            *(
                kit.command_button(self, name)
                for name in ("delete", "rename", "copy", "paste", "columns")
            ),
        ]
        for place, button in enumerate(buttons):
            button.configure(width=1, padding=kit.gap(4))
            button.grid(
                row=1 + place // 3,
                column=place % 3,
                sticky="ew",
                padx=kit.gap(1),
                pady=(kit.gap(3), 0),
            )

        self.editor = editor = ttk.Entry(table.tree, justify="right")
        table.tree.bind("<Double-Button-1>", self._double_clicked)
        table.tree.bind("<Return>", lambda _: self._open(table.cursor, 1))
        table.tree.bind("<F2>", lambda _: self._open(table.cursor, 1))
        table.tree.bind("<ButtonRelease-1>", self._clicked)
        table.tree.bind("<Key>", self._typed)
        table.on_scroll = lambda: self._finish(0)
        for sequence in "<Return>", "<KP_Enter>", "<Tab>":
            editor.bind(sequence, lambda _: self._finish(1))
        for sequence in "<Shift-Tab>", "<<PrevWindow>>":  # X11 has its own name for that key
            editor.bind(sequence, lambda _: self._finish(-1))
        editor.bind(FINISH, lambda _: self._finish(0))
        editor.bind("<Escape>", lambda _: self._close())
        editor.bind("<FocusOut>", lambda _: self._finish(0, refocus=False))

    def _values(self, row: int) -> list[float | None]:
        """Those of a point, or of the new row so far."""
        data, draft = self._workspace.experiment.data, self._workspace.experiment.draft
        if row < data.n:
            return data.take([row])[0].tolist()
        return [draft[k] if k < len(draft) else None for k in range(data.d + 1)]

    def _listing(self) -> Listing:
        data = self._workspace.experiment.data

        def rows(wanted: range) -> list[list[str]]:
            real = range(wanted.start, min(wanted.stop, data.n))
            cells = [
                [f"{k + 1:,}", *map(show_exact, row)]
                for k, row in zip(real, data.take(np.array(real)).tolist(), strict=True)
            ]
            draft = ["" if value is None else show_exact(value) for value in self._values(data.n)]
            return cells + [["+", *draft]] * (wanted.stop > data.n)

        return Listing(("#", *(column.title for column in data.columns)), data.n + 1, rows)

    def _add(self) -> None:
        self._open(self._workspace.experiment.data.n, 1)

    def _clicked(self, event: tk.Event) -> None:
        """The empty row is there to be typed in."""
        if self._cell is None and self.table.row_at(event.y) == self._workspace.experiment.data.n:
            self._double_clicked(event)

    def _typed(self, event: tk.Event) -> None:
        """As in a spreadsheet, the start of a number opens the cell and replaces its value."""
        if (
            event.char
            and event.char in "0123456789-."
            and not int(event.state) & CONTROL_OR_COMMAND
        ):
            self._open(
                self.table.cursor
                if len(self._workspace.selection.indices)
                else self._workspace.experiment.data.n,
                1,
            )
            self.editor.delete(0, "end")
            self.editor.insert(0, event.char)

    def _double_clicked(self, event: tk.Event) -> str:
        row, column = self.table.row_at(event.y), self.table.tree.identify_column(event.x)
        if self.table.tree.identify_region(event.x, event.y) == "heading":
            self._kit.commands.run("rename")
        elif row is not None and column:
            self._open(row, max(int(column[1:]) - 1, 1))
        return "break"

    def _open(self, row: int, column: int) -> str:
        """`column` counts the row number as 0."""
        data, table = self._workspace.experiment.data, self.table
        self._kit.refresh()
        row = min(row, data.n)
        table.reveal(row, column)
        table.update_idletasks()
        is_staying = "open" not in self._kit.worker.jobs  # or the data would go from under the cell
        if is_staying and (box := table.tree.bbox(str(row - table.top), column)):
            value = self._values(row)[column - 1]
            self._was = "" if value is None else show_exact(value).replace(MINUS, "-")
            self._cell, (x, y, width, height) = (data, row, column), box
            self.editor.delete(0, "end")
            self.editor.insert(0, self._was)
            self.editor.selection_range(0, "end")
            self.editor.place(x=x, y=y + height // 2, width=width, anchor="w")
            self.editor.focus_set()
        else:
            self._close()
        return "break"

    def _close(self, *, refocus: bool = True) -> str:
        if refocus:
            self.table.tree.focus_set()
        self._cell = None
        self.editor.place_forget()
        return "break"

    def _finish(self, way: int, *, refocus: bool = True) -> str:
        """Takes the value, then opens the next cell, the previous one, or none."""
        cell, self._cell = self._cell, None
        if cell is None:
            return "break"
        following = self._take(*cell, way)
        self._kit.changed()
        # It is not hidden on the way to the next cell, or it would lose the focus.
        return self._open(*following) if way and following else self._close(refocus=refocus)

    def _take(self, data: object, row: int, column: int, way: int) -> tuple[int, int] | None:
        """Returns the cell to go on to: the same one, if what was typed is refused."""
        present, text = self._workspace.experiment.data, self.editor.get()
        if data is not present or (text == self._was == "" and way >= 0):
            return None
        try:
            if text != self._was:
                is_erased = row == present.n and not text.strip()
                self._store(row, column - 1, None if is_erased else Range().read(text))
        except Refusal as refusal:
            self._kit.refuse(refusal)
            return row, column
        row, column = divmod(row * (present.d + 1) + column - 1 + way, present.d + 1)
        return (row, column + 1) if row >= 0 else None

    def _store(self, row: int, column: int, value: float | None) -> None:
        workspace, values = self._workspace, self._values(row)
        experiment, past = workspace.experiment, workspace.history.past
        values[column] = value
        point = [each for each in values if each is not None]
        is_whole = len(point) == len(values)
        if row < experiment.data.n:
            workspace.edit(edits.move_point(experiment, row, point))
        else:
            typed = replace(experiment, draft=tuple(values) if point and not is_whole else ())
            # A row that is typed in one go is one undo step.
            goes_on = past[-1:] == (replace(experiment, draft=()),)
            workspace.edit(edits.add_points(typed, point) if is_whole else typed, amending=goes_on)
        if is_whole and not workspace.display.viewport.contains(point[0], point[-1]):
            workspace.fit_view()  # a typed point must not vanish
