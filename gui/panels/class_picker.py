"""Which class a click on the plane gives."""

import tkinter as tk
from functools import partial

import ttkbootstrap as ttk

from gui.kit import Kit

_GLYPHS = "●▲"  # the classes' markers
_ROOM = 110


class ClassPicker(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        self._kit, self._workspace = kit, kit.workspace
        kit.label(self, kit.words("settings.clicked_class")).grid(row=0, column=0, padx=kit.gap(4))
        for code in range(len(_GLYPHS)):
            button = kit.check(
                self,
                partial(self._words, code),
                partial(self._is_chosen, code),
                partial(self._choose, code),
                bootstyle="primary-outline-toolbutton",
                padding=(kit.gap(9), kit.gap(2)),
            )
            button.grid(row=0, column=1 + code, padx=(kit.gap(2), 0))
            kit.controls[f"clicked_class.{code}"] = kit.tip(button, "tip.clicked_class")

    def _words(self, code: int) -> str:
        name = "".join(self._workspace.experiment.classes[code : code + 1])
        return f"{_GLYPHS[code]} {self._kit.fitted(name, self._kit.px(_ROOM))}"

    def _is_chosen(self, code: int) -> bool:
        return self._workspace.display.clicked_class == code

    def _choose(self, code: int, _on: bool) -> None:
        self._workspace.show(clicked_class=code)
