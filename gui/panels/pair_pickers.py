"""Which two parameters the loss map shows, when there are more than two."""

import tkinter as tk
from collections.abc import Callable, Iterable
from functools import partial

import ttkbootstrap as ttk

from engine.teaching.naming import term_name
from gui.kit import Kit
from gui.plots.loss_space import chosen_pair, free_terms
from gui.widgets.fields import choice


class PairPickers(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc, needs_both: Callable[[], bool]) -> None:
        super().__init__(parent)
        self._kit, self._workspace = kit, kit.workspace
        for side in 0, 1:
            value, change = partial(self._term_on, side), partial(self._change, side)
            looks = {"width": 0, "padding": (kit.gap(6), kit.gap(1))}
            picker = choice(kit, self, self._terms, self._label, value, change, **looks)
            picker.grid(row=0, column=side, sticky="ew", padx=(0, kit.gap(3)))
            self.columnconfigure(side, weight=1)
            kit.controls[f"pair.{side}"] = kit.tip(picker, "tip.pair")
        kit.shown_if(kit.controls["pair.1"], needs_both)

    def _terms(self) -> Iterable[int]:
        where = self._workspace.scene.analysis.objective
        return free_terms(where) if where else ()

    def _term_on(self, side: int) -> int:
        scene = self._workspace.scene
        where = scene.analysis.objective
        return [*chosen_pair(scene, where), 0][side] if where else 0

    def _label(self, term: int) -> str:
        scene = self._workspace.scene
        name = term_name(scene.data.columns, scene.experiment.model.degree, term)
        return self._kit.look.say.text(name)

    def _change(self, side: int, term: int) -> None:
        """Choosing the other side's term swaps the two."""
        other = self._term_on(1 - side)
        other = self._term_on(side) if other == term else other
        self._workspace.show(pair=(term, other) if side == 0 else (other, term))
