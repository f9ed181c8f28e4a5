"""An outline laid round another widget, to show the focus or what a lesson points at."""

import tkinter as tk
from collections.abc import Callable

from gui.kit import Kit
from gui.widgets.scrolling import Scrolling, reveal

Box = tuple[int, int, int, int]  # left, top, right, bottom


class Ring:
    def __init__(self, kit: Kit, color: str, thickness: int) -> None:
        self._kit, self._thickness = kit, kit.gap(thickness)
        self._sides = [tk.Frame(kit.root) for _ in range(4)]
        for side in self._sides:
            kit.options(side, background=lambda: getattr(kit.palette, color))
        self.target: tk.Misc | None = None
        self._part: Callable[[], Box] | None = None
        kit.root.bind("<Configure>", self._moved, add=True)
        kit.root.bind("<Unmap>", self._moved, add=True)
        kit.root.bind("<Map>", self._moved, add=True)

    def surround(self, widget: tk.Misc | None, part: Callable[[], Box] | None = None) -> None:
        """`part` gives a box inside it, for what is no widget of its own."""
        self.target, self._part = widget, part
        self._kit.clock.after(0.03, self._reveal)  # once the layout has settled

    def leave(self, widget: object) -> None:
        if widget is self.target:
            self.surround(None)

    def _reveal(self) -> None:
        if self.target and self.target.winfo_exists():
            reveal(self.target)
        self._place()

    def _moved(self, event: tk.Event) -> None:
        if self.target and event.widget not in self._sides:
            self._kit.clock.after(0.01, self._place)

    def _parents(self) -> list[tk.Misc]:
        parents, widget = [], self.target if self.target and self.target.winfo_exists() else None
        while widget and (widget := widget.master):
            parents.append(widget)
        return parents

    def _place(self) -> None:
        target, parents, thick = self.target, self._parents(), self._thickness
        left = right = top = bottom = 0
        if target and parents and target.winfo_viewable():
            boxes = [
                _box(target, thick, self._part() if self._part else None),
                *(_box(p, 0) for p in parents if isinstance(p, Scrolling | tk.Tk)),
            ]
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            left, top, right, bottom = max(lefts), max(tops), min(rights), min(bottoms)
        width, height = right - left, bottom - top
        x, y = left - self._kit.root.winfo_rootx(), top - self._kit.root.winfo_rooty()
        places = [
            (x, y, width, thick),
            (x, y + height - thick, width, thick),
            (x, y, thick, height),
            (x + width - thick, y, thick, height),
        ]
        for side, (x, y, across, down) in zip(self._sides, places, strict=True):
            if min(width, height) > 2 * thick:
                side.place(x=x, y=y, width=across, height=down)
                side.lift()
            else:
                side.place_forget()


def _box(widget: tk.Misc, margin: int, part: Box | None = None) -> Box:
    x, y = widget.winfo_rootx(), widget.winfo_rooty()
    left, top, right, bottom = part or (0, 0, widget.winfo_width(), widget.winfo_height())
    return x + left - margin, y + top - margin, x + right + margin, y + bottom + margin
