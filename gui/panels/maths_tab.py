"""The Maths tab: the arithmetic of this step or this solution, and the table behind it."""

import tkinter as tk

import numpy as np
import ttkbootstrap as ttk

from engine.maths.dataset import Indices
from engine.teaching.working import Heading, Listing, epoch_listing, point_listing, working
from gui.kit import Kit
from gui.widgets.fields import Segments
from gui.widgets.grid import Grid
from gui.widgets.reader import Passage, Reader

_LEAST_ROWS = 3


class MathsTab(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent, padding=kit.gap(6))
        self._kit, self._workspace = kit, workspace = kit, kit.workspace
        self._wanted = "points"
        self.columnconfigure(0, weight=1)
        self.reader = Reader(kit, self, self._version, self._passages)
        self.reader.grid(row=0, column=0, sticky="nsew")
        self.tables = Segments(
            kit,
            self,
            ("points", "epochs"),
            "maths.",
            self._table,
            self._choose,
            small=True,
            tips="tip.maths.",
        )
        self.tables.grid(row=1, column=0, sticky="w", pady=kit.gap(3))
        kit.shown_if(self.tables, lambda: workspace.analysis.run and self._has_table())
        self.table = Grid(kit, self, self._version, self._listing, self._picked, self._pick, rows=1)
        self.table.grid(row=2, column=0, sticky="nsew")

        kit.control("working", self.reader)
        kit.control("error_table", self.table)
        self.rowconfigure(2, weight=1)
        kit.follow_size(self)
        kit.follow(self, self._working_height, lambda height: self.rowconfigure(0, minsize=height))

    def _has_table(self) -> bool:
        return self._workspace.lesson.shows("error_table")

    def _working_height(self) -> int:
        """Room for the working first, but never that of the table's first few rows."""
        if self._workspace.lesson.hides("working"):
            return 0
        kit, run = self._kit, self._workspace.analysis.run
        wanted = kit.px(21) * (len(self.reader.passages) + 2)  # two lines may wrap
        for_table = self.table.height_for(_LEAST_ROWS)
        for_table += self.tables.winfo_reqheight() + kit.gap(6) if run else 0
        if not self._has_table():
            wanted, for_table = self.winfo_height(), 0
        return max(min(wanted, self.winfo_height() - kit.gap(12) - for_table), 0)

    def _version(self) -> object:
        return self._workspace.analysis, self._workspace.playhead.step, self._table()

    def _table(self) -> str:
        return self._wanted if self._workspace.analysis.run else "points"

    def _choose(self, table: str) -> None:
        self._wanted = table

    def _passages(self) -> list[Passage]:
        say = self._kit.look.say.text
        return [
            (say(line.text), "heading") if isinstance(line, Heading) else (say(line), "")
            for line in working(self._workspace.scene)
        ]

    def _listing(self) -> Listing:
        run = self._workspace.analysis.run
        return (
            epoch_listing(run)
            if run and self._wanted == "epochs"
            else point_listing(self._workspace.scene)
        )

    def _picked(self) -> Indices:
        scene = self._workspace.scene
        return np.array([scene.run_step]) if self._table() == "epochs" else scene.selection

    def _pick(self, rows: Indices) -> None:
        if self._table() == "epochs":
            self._workspace.playhead.seek(self.table.cursor)
        else:
            self._workspace.selection.select(rows[rows < self._workspace.experiment.data.n])
