"""The coefficient table under the plots. Each row has its sentence, and each number its tooltip."""

import tkinter as tk
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from engine.maths.inference import Coefficient
from engine.teaching import coefficients
from engine.teaching.coefficients import COLUMNS
from gui.clock import FRAME_SECONDS
from gui.kit import Kit
from gui.widgets.scrolling import Scrolling

_MOST_OF_HEIGHT = 0.4
_HEADINGS, _ROW = 66, 46  # pixels at the usual text size
_ROWS_A_FRAME = 6  # built; fifty at once would stall the window
_TIPS = {
    "value": "estimate",
    "error": "standard_error",
    "interval": "confidence_interval",
    "p": "p_value",
}


def shows_table(kit: Kit) -> bool:
    workspace = kit.workspace
    applies = workspace.experiment.may_ask_how_sure and workspace.analysis.fit is not None
    return workspace.display.coefficients and applies


class CoefficientTable(ttk.Frame):
    """Its height follows the number of terms alone, so that no plot moves during a drag."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent, padding=(kit.gap(12), 0, kit.gap(4), 0))
        self._kit, self._workspace = kit, kit.workspace
        self._texts: list[list[str]] = []
        self.grid_propagate(False)
        self.columnconfigure(0, weight=1)
        self.rowconfigure(2, weight=1)
        kit.follow_size(parent)
        kit.options(self, height=lambda: self._height(parent.winfo_height()))
        ttk.Separator(self).grid(row=0, column=0, columnspan=4, sticky="ew", pady=kit.gap(3))
        self.summary: ttk.Label = kit.label(self, self._summary, "muted", font="Small", width=1)
        kit.follow_size(self.summary)
        kit.tip(self.summary, "tip.fit_summary").grid(row=1, column=0, sticky="ew")
        small: dict[str, Any] = {"padding": (kit.gap(7), kit.gap(1)), "width": 0}
        for column, name in enumerate(("copy_coefficients", "export_coefficients"), 1):
            kit.controls[name] = kit.command_button(self, name, **small)
            kit.controls[name].grid(row=1, column=column, padx=(kit.gap(4), 0))
        close = kit.button(self, lambda: "✕", partial(kit.commands.run, "coefficients"), **small)
        kit.tip(close, "tip.close_coefficients").grid(row=1, column=3, padx=kit.gap(4))
        kit.shown_if(close, lambda: kit.workspace.lesson.shows("coefficients"))
        self.page = Scrolling(kit, self)
        self.page.grid(row=2, column=0, columnspan=4, sticky="nsew")
        self._grid = grid = ttk.Frame(self.page.body)
        grid.grid(row=0, sticky="ew", padx=(0, kit.gap(6)))
        grid.columnconfigure(tuple(range(len(COLUMNS))), weight=1)
        for column, name in enumerate(COLUMNS):
            heading = kit.label(grid, f"sure.column.{name}", "muted", font="Small")
            heading.grid(row=0, column=column, sticky="e" if column else "w")
            if column:
                kit.tip(heading, f"tip.{_TIPS[name]}")
        why_not = kit.paragraph(self.page.body, self._why_not)
        why_not.grid(row=1, sticky="ew")
        self.cells: list[list[ttk.Label]] = []  # for each row, its COLUMNS and then its sentence
        kit.follow(self, self._subject, self._write)  # before the cells that read it
        self._built = [*map(self._row, range(_ROWS_A_FRAME))]
        kit.follow(self, lambda: (len(self._texts), len(self._built)), self._match_rows)
        kit.shown_if(grid, lambda: self._texts)
        kit.shown_if(why_not, lambda: not self._texts)

    def _height(self, whole: int) -> int:
        fit = self._workspace.analysis.fit
        rows = fit.free_directions.shape[1] if fit else 1
        return min(self._kit.px(_HEADINGS + _ROW * rows), round(_MOST_OF_HEIGHT * whole))

    def _summary(self) -> str:
        kit, inference = self._kit, self._workspace.analysis.inference
        if not (inference and shows_table(kit)):
            return ""
        words = kit.look.say.text(coefficients.summary(inference))
        return kit.fitted(words, self.summary.winfo_width(), "Small")

    def _coefficients(self) -> tuple[Coefficient, ...]:
        inference = self._workspace.analysis.inference
        return inference.coefficients if inference and shows_table(self._kit) else ()

    def _subject(self) -> object:
        kit, found = self._kit, self._workspace.analysis
        return shows_table(kit) and (found.fit, found.no_interval, kit.look, kit.scale)

    def _write(self, is_shown: object) -> None:
        if not is_shown:
            return
        kit, scene, self._texts = self._kit, self._workspace.scene, []
        for row in self._coefficients():
            cells = *coefficients.cells(scene, row), coefficients.sentence(scene, row)
            name, *others = map(kit.look.say.text, cells)
            self._texts.append([kit.fitted(name, kit.px(170), "Strong"), *others])

    def _text(self, row: int, column: int) -> str:
        return self._texts[row][column] if row < len(self._texts) else ""

    def _meaning(self, row: int, column: str) -> str:
        meanings = (coefficients.meaning_of(column, each) for each in self._coefficients()[row:])
        return self._kit.look.say.text(next(meanings, ""))

    def _why_not(self) -> str:
        return self._kit.look.say.text(self._workspace.analysis.no_interval or "")

    def _match_rows(self, counts: tuple[int, int]) -> None:
        wanted, built = counts
        self.cells = self._built[:wanted]
        for row, cells in enumerate(self._built):
            for cell in cells:
                (cell.grid if row < wanted else cell.grid_remove)()
        if built < wanted:
            self._kit.clock.after(FRAME_SECONDS, self._grow)

    def _grow(self) -> None:
        rows = range(len(self._built), len(self._texts))[:_ROWS_A_FRAME]
        self._built += map(self._row, rows)
        self._kit.changed()

    def _row(self, row: int) -> list[ttk.Label]:
        kit, cells = self._kit, []
        for column, name in enumerate(COLUMNS):
            text, ink = partial(self._text, row, column), "ols" if name == "value" else "text"
            cells.append(cell := kit.label(self._grid, text, ink, font="Strong"))
            cell.grid(row=2 * row + 1, column=column, sticky="e" if column else "w")
            if column:
                kit.tip(cell, partial(self._meaning, row, name))
        sentence = kit.paragraph(self._grid, partial(self._text, row, -1), font="Small")
        sentence.grid(row=2 * row + 2, columnspan=len(COLUMNS), sticky="ew", pady=(0, kit.gap(3)))
        return [*cells, sentence]
