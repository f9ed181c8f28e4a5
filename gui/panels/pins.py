"""The present run or guess beside the pinned ones."""

import tkinter as tk
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from engine.limits import MAX_PINS
from engine.state import edits
from engine.teaching.comparison import comparison
from gui.kit import Kit
from gui.plots.look import PIN_GLYPHS

_LEAST_LETTERS = 8  # a column, so that it seldom moves while the numbers change


class PinTable(ttk.Frame):
    """Built on first use. One canvas of text is much cheaper to keep live than thirty labels."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        self._kit, self._width = kit, 1
        self.rows: list[list[str]] = []
        self.canvas = tk.Canvas(self, width=1, highlightthickness=0)
        self.canvas.pack(fill="x")
        kit.options(self.canvas, background=lambda: kit.palette.background)
        self.unpin_buttons: list[ttk.Button] = []
        kit.follow(self, lambda: (self._read(), self._width, kit.scale, kit.palette), self._write)
        kit.sizing.follow(self.canvas, self._resized)

    def _resized(self) -> None:
        self._width = self.canvas.winfo_width()
        self._kit.changed()

    def _read(self) -> list[list[str]]:
        scene, say = self._kit.workspace.scene, self._kit.look.say.text
        return [[*map(say, row)] for row in comparison(scene)] if len(scene.scores) > 1 else []

    def _unpin(self, position: int) -> None:
        self._kit.workspace.edit(edits.unpin(self._kit.workspace.experiment, position))

    def _write(self, state: tuple[list[list[str]], int, float, object]) -> None:
        kit, canvas, self.rows = self._kit, self.canvas, state[0]
        canvas.delete("cell")
        if not self.rows:
            return
        height, room = kit.px(18), self._width - kit.px(26)
        canvas.configure(height=height * len(self.rows) + kit.gap(2))
        present = kit.look.line(kit.workspace.scene.experiment.method)["color"]
        inks, glyphs = [kit.palette.muted, present, *kit.palette.pins], " ●" + PIN_GLYPHS
        columns = zip(*self.rows, strict=True)
        letters = [max(_LEAST_LETTERS, *map(len, column)) + 1 for column in columns]
        letters[0] += 1  # for the glyph
        for line, row in enumerate(self.rows):
            style: dict[str, Any] = {"font": "Small", "fill": inks[line], "tags": "cell"}
            y = height * line + height // 2
            canvas.create_text(0, y, text=f"{glyphs[line]} {row[0]}", anchor="w", **style)
            for column, text in enumerate(row[1:], 2):
                x = room * sum(letters[:column]) / sum(letters)
                canvas.create_text(x, y, text=text, anchor="e", **style)
        while len(self.unpin_buttons) < MAX_PINS:
            unpin = partial(self._unpin, len(self.unpin_buttons))
            button = kit.button(canvas, lambda: "✕", unpin, "link", padding=0)
            self.unpin_buttons.append(kit.tip(button, "tip.unpin"))
        for position, button in enumerate(self.unpin_buttons):
            if position + 2 < len(self.rows):
                button.place(relx=1, anchor="ne", y=height * (position + 2), height=height)
            else:
                button.place_forget()
