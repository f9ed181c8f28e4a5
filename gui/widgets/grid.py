"""A table of any length that holds only the rows in view."""

import math
import tkinter as tk
from collections.abc import Callable
from tkinter import font

import numpy as np
import ttkbootstrap as ttk

from engine.maths.dataset import Indices
from engine.state.scene import NO_POINTS
from engine.teaching.working import Listing
from gui.commands import IS_MAC
from gui.kit import Kit
from gui.plots.look import Palette
from gui.widgets.scrollbar import AutoScrollbar
from gui.widgets.wheel import bind_wheel

_SHIFT, CONTROL_OR_COMMAND = 0x1, 0x4 | (0x8 if IS_MAC else 0)
_MOST_DIGITS = 24  # across a column: room for any number
_NOTHING = Listing((), 0, lambda _: [])


class Grid(ttk.Frame):
    """`listing` is asked again whenever `version` changes. `picked` is sorted row numbers."""

    def __init__(
        self,
        kit: Kit,
        parent: tk.Misc,
        version: Callable[[], object],
        listing: Callable[[], Listing],
        picked: Callable[[], Indices] = lambda: NO_POINTS,
        pick: Callable[[Indices], object] = lambda _: None,
        *,
        rows: int = 3,
    ) -> None:
        super().__init__(parent)
        self._kit, self._picked, self._pick = kit, picked, pick
        self.listing, self.top, self.cursor = _NOTHING, 0, 0
        self.on_scroll: Callable[[], object] = lambda: None
        self._room, self._anchor = rows, 0
        self._headers: list[str] = []
        self._cells: list[tuple[list[str], bool]] = []
        self._widths: list[int] = []
        self.tree = tree = ttk.Treeview(self, show="headings", selectmode="none", height=rows)
        self._down = AutoScrollbar(self, self._dragged)
        across = AutoScrollbar(self, tree.xview, across=True)
        tree.configure(xscrollcommand=across.set)
        tree.grid(row=0, column=0, sticky="nsew")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self.grid_propagate(False)  # wide columns scroll; they do not widen the panel
        self._gutter = across.winfo_reqheight()
        kit.options(self, height=lambda: self.height_for(rows))
        self._version, self._listing = version, listing
        kit.follow(self, lambda: kit.palette, self._paint)
        kit.follow(
            self, lambda: self.winfo_viewable() and (version(), kit.look, kit.scale), self._load
        )
        kit.follow(self, lambda: _ends(picked()), self._follow_pick)
        kit.sizing.follow(tree, self._fill)
        kit.follow_size(tree)
        tree.bind("<Button-1>", self._clicked)
        tree.bind("<B1-Motion>", lambda event: self._clicked(event, extend=True))
        tree.bind("<Up>", lambda event: self._keyed(event, -1))
        tree.bind("<Down>", lambda event: self._keyed(event, 1))
        tree.bind("<Prior>", lambda event: self._keyed(event, -self._room))
        tree.bind("<Next>", lambda event: self._keyed(event, self._room))
        self._part_row = 0.0
        bind_wheel(tree, self._turned)

    def height_for(self, rows: int) -> int:
        return (rows + 1) * self._row_height() + self._kit.px(14) + self._gutter

    def _paint(self, palette: Palette) -> None:
        self.tree.tag_configure("faint", foreground=palette.muted, background=palette.panel)

    def reload(self) -> None:
        """Without waiting for the next refresh."""
        self._load((self._version(),))

    def _turned(self, notches: float, _: tk.Event) -> str:
        """A touchpad reports much less than a row at a time."""
        self._part_row, rows = math.modf(self._part_row + 3 * notches)
        return self.scroll_to(self.top - int(rows))

    def _row_height(self) -> int:
        return font.nametofont("TkDefaultFont", self).metrics("linespace") + self._kit.gap(5)

    def _load(self, version: object) -> None:
        if version:
            self.listing = self._listing()
            style, height = self._kit.root.style, self._row_height()
            if str(style.lookup("Treeview", "rowheight")) != str(height):
                style.configure("Treeview", rowheight=height)
            self._fill()

    def _fill(self) -> None:
        tree, length = self.tree, self.listing.length
        self._room = max((tree.winfo_height() - self._kit.px(12)) // self._row_height() - 1, 1)
        self.top = max(min(self.top, length - self._room), 0)
        wanted = range(self.top, min(self.top + self._room, length))
        cells = self.listing.rows(wanted) if wanted else []
        self._set_columns(
            [self._kit.look.say.text(header) for header in self.listing.headers], cells
        )
        rows = list(zip(cells, self.listing.faint(wanted) if wanted else [], strict=True))
        for place, (row, is_faint) in enumerate(rows):
            if place >= len(self._cells):
                tree.insert("", "end", str(place))
            if place >= len(self._cells) or rows[place] != self._cells[place]:
                tree.tk.call(
                    tree, "item", place, "-values", tuple(row), "-tags", "faint" * is_faint
                )
        tree.delete(*map(str, range(len(cells), len(self._cells))))
        self._cells = rows
        picked = self._picked()
        first, last = np.searchsorted(picked, [wanted.start, wanted.stop])
        tree.selection_set([str(row - self.top) for row in picked[first:last]])
        self._down.set(*((self.top / length, wanted.stop / length) if length else (0, 1)))

    def _set_columns(self, headers: list[str], cells: list[list[str]]) -> None:
        tree, kit = self.tree, self._kit
        if headers != self._headers:
            self._headers, self._widths = headers, [0] * len(headers)
            tree.configure(columns=tuple(range(len(headers))))
            for column, header in enumerate(headers):
                tree.tk.call(tree, "heading", column, "-text", header, "-anchor", "e")
        digit = kit.measure("0")
        needed = [
            min(max(_span(text) for text in (header, *column)), _MOST_DIGITS) * digit + kit.gap(12)
            for header, *column in zip(headers, *cells, strict=True)
        ]
        spare = (tree.winfo_width() - kit.gap(4) - sum(needed)) // max(len(needed), 1)
        for column, width in enumerate(needed):
            width += max(spare, 0)
            if width != self._widths[column]:
                self._widths[column] = width
                tree.column(column, width=width, minwidth=width, anchor="e", stretch=False)

    def scroll_to(self, top: int) -> str:
        if top != self.top:
            self.on_scroll()
        self.top = top
        self._fill()
        return "break"

    def _dragged(self, how: str, amount: str, unit: str = "") -> None:
        if how == "moveto":
            self.scroll_to(round(float(amount) * self.listing.length))
        else:
            self.scroll_to(self.top + round(float(amount)) * (self._room if unit == "pages" else 1))

    def reveal(self, row: int, column: int | None = None) -> None:
        self.scroll_to(min(max(self.top, row - self._room + 1), row))
        if column is not None:
            whole, left = max(sum(self._widths), 1), sum(self._widths[:column])
            least = sum(self._widths[: column + 1]) - self.tree.winfo_width() + self._kit.gap(4)
            self.tree.update_idletasks()  # Tk learns the columns' widths only then
            start = min(max(self.tree.xview()[0] * whole, least), left)
            self.tree.xview_moveto(start / whole)

    def _follow_pick(self, ends: tuple[int, ...]) -> None:
        if ends and ends[0] == 1:
            self.cursor = self._anchor = ends[1]
        if self.winfo_viewable():
            self.reveal(self.cursor if ends else self.top)

    def row_at(self, y: int) -> int | None:
        place = self.tree.identify_row(y)
        return self.top + int(place) if place else None

    def _clicked(self, event: tk.Event, *, extend: bool = False) -> str:
        self.tree.focus_set()
        row = self.row_at(event.y)
        if row is not None:
            self._move_to(row, int(event.state) | (_SHIFT if extend else 0))
        return "break"

    def _keyed(self, event: tk.Event, stride: int) -> str:
        if self.listing.length:
            row = self.cursor + stride if len(self._picked()) else self.top
            self._move_to(min(max(row, 0), self.listing.length - 1), int(event.state) & _SHIFT)
        return "break"

    def _move_to(self, row: int, held: int) -> None:
        self.cursor, self._anchor = row, min(self._anchor, self.listing.length - 1)
        if held & _SHIFT:
            self._pick(np.arange(min(row, self._anchor), max(row, self._anchor) + 1))
        else:
            self._anchor = row
            toggled = np.setxor1d(self._picked(), [row]) if held & CONTROL_OR_COMMAND else [row]
            self._pick(np.asarray(toggled, dtype=np.intp))
        self.reveal(row)


def _ends(rows: Indices) -> tuple[int, ...]:
    return (len(rows), int(rows[0]), int(rows[-1])) if len(rows) else ()


def _span(text: str) -> int:
    """In digit widths."""
    return len(text) + sum(ord(character) >= 0xAC00 for character in text) * 2 // 3
