"""The coefficient table under the plots. Each row has its sentence, and each number its tooltip."""

import tkinter as tk
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from engine.maths.inference import Coefficient
from engine.state.analysis import Analysis
from engine.teaching import coefficients
from engine.teaching.coefficients import COLUMNS
from gui.kit import Kit
from gui.widgets.scrolling import Scrolling

_MOST_OF_HEIGHT = 0.4
_HEADINGS, _ROW = 66, 46  # pixels at the usual text size
_TIPS = {"value": "estimate", "error": "standard_error", "interval": "confidence_interval"}


def shows_table(kit: Kit) -> bool:
    workspace = kit.workspace
    applies = workspace.experiment.may_ask_how_sure and workspace.analysis.fit is not None
    return workspace.display.coefficients and applies


class CoefficientTable(ttk.Frame):
    """Its height follows the number of terms alone, so that no plot moves during a drag."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent, padding=(kit.gap(12), 0, kit.gap(4), 0))
        self._kit, self._workspace = kit, kit.workspace
        self._written: tuple[Analysis | None, object, list[list[str]]] = None, None, []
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
        self._rows = ttk.Frame(self.page.body)
        self.cells: list[list[ttk.Label]] = []  # for each row, its COLUMNS and then its sentence
        kit.follow(self, lambda: len(self._texts()), self._build)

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

    def _texts(self) -> list[list[str]]:
        kit, scene = self._kit, self._workspace.scene
        if self._written[:2] != (key := (scene.analysis, (kit.look, kit.scale, shows_table(kit)))):
            rows = [
                [
                    *map(
                        kit.look.say.text,
                        (*coefficients.cells(scene, row), coefficients.sentence(scene, row)),
                    )
                ]
                for row in self._coefficients()
            ]
            for row in rows:
                row[0] = kit.fitted(row[0], kit.px(170), "Strong")
            self._written = *key, rows
        return self._written[2]

    def _text(self, row: int, column: int) -> str:
        return self._texts()[row][column] if row < len(self._texts()) else ""

    def _meaning(self, row: int, column: str) -> str:
        meanings = (coefficients.meaning_of(column, each) for each in self._coefficients()[row:])
        return self._kit.look.say.text(next(meanings, ""))

    def _why_not(self) -> str:
        return self._kit.look.say.text(self._workspace.analysis.no_interval or "")

    def _build(self, count: int) -> None:
        kit = self._kit
        kit.forget(self._rows)
        self._rows, self.cells = (grid := ttk.Frame(self.page.body)), []
        grid.grid(sticky="ew", padx=(0, kit.gap(6)))
        grid.columnconfigure(tuple(range(len(COLUMNS))), weight=1)
        whole = {"column": 0, "columnspan": len(COLUMNS), "sticky": "ew"}
        if not count:
            kit.paragraph(grid, self._why_not).grid(row=0, **whole)
            return
        for column, name in enumerate(COLUMNS):
            heading = kit.label(grid, f"sure.column.{name}", "muted", font="Small")
            heading.grid(row=0, column=column, sticky="e" if column else "w")
            if column:
                kit.tip(heading, f"tip.{_TIPS.get(name, 'p_value')}")
        for row in range(count):
            cells = []
            for column, name in enumerate(COLUMNS):
                text = partial(self._text, row, column)
                cells.append(kit.label(grid, text, "ols" if column == 1 else "text", font="Strong"))
                cells[-1].grid(row=2 * row + 1, column=column, sticky="e" if column else "w")
                if column:
                    kit.tip(cells[-1], partial(self._meaning, row, name))
            sentence = kit.paragraph(grid, partial(self._text, row, -1), font="Small")
            sentence.grid(row=2 * row + 2, pady=(0, kit.gap(3)), **whole)
            self.cells.append([*cells, sentence])
