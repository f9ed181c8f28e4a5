"""A row of controls that goes on to further rows when it is too narrow for them."""

import tkinter as tk
from collections.abc import Callable

import ttkbootstrap as ttk

from gui.kit import Kit


class Flow(ttk.Frame):
    """It takes whatever width it is given. `align` is 0 for the left and 0.5 for the middle."""

    def __init__(self, kit: Kit, parent: tk.Misc, align: float = 0) -> None:
        super().__init__(parent, width=1, height=1)
        self._kit, self._align = kit, align
        self._parts: dict[tk.Widget, Callable[[], object]] = {}
        self._far: tk.Widget | None = None
        kit.sizing.follow(self, self._wrap)
        kit.follow(self, self._shown, lambda _: self._wrap())

    def add[W: tk.Widget](
        self, part: W, applies: Callable[[], object] = lambda: True, *, far: bool = False
    ) -> W:
        """A `far` part, and those after it, keep to the right."""
        self._parts[part] = applies
        self._far = part if far else self._far
        self._kit.sizing.follow(part, self._wrap)
        return part

    def _shown(self) -> list[tk.Widget]:
        return [part for part, applies in self._parts.items() if applies()]

    def _wrap(self) -> None:
        shown, room, gap = self._shown(), self.winfo_width(), self._kit.gap(4)
        for part in self._parts.keys() - shown:
            part.place_forget()
        rows: list[dict[tk.Widget, int]] = []
        for part in shown:
            width = part.winfo_reqwidth() + gap
            if not rows or sum(rows[-1].values()) + width - gap > room > 1:
                rows.append({})
            rows[-1][part] = width
        order, y = [*self._parts], 0
        far = order[order.index(self._far) :] if self._far else []
        for row in rows:
            spare, height = max(room + gap - sum(row.values()), 0), max(map(_height, row))
            x = round(spare * self._align)
            for part, width in row.items():
                part.place(x=x + spare * (part in far), y=y + (height - _height(part)) // 2)
                x += width
            y += height + gap // 2
        self.configure(height=max(y, 1))


def _height(part: tk.Widget) -> int:
    return part.winfo_reqheight()
