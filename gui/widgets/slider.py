"""A slider from 0 to 1 whose track can be painted. Themed ones cost 2 ms each time they move."""

import tkinter as tk
from collections.abc import Callable, Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageTk

from gui.kit import Kit
from gui.widgets.typing_in import finish_typing


class Stretch(NamedTuple):
    end: float
    color: str


class Slider(tk.Canvas):
    """A drag is one undo step. `nudge` gets −1 or 1 from the arrow keys.

    `room` is what a subclass needs above and below the track.
    """

    def __init__(
        self,
        kit: Kit,
        parent: tk.Misc,
        share: Callable[[], float],
        move: Callable[[float], object],
        *,
        nudge: Callable[[int], object],
        stretches: Callable[[], Sequence[Stretch]] | None = None,
        hold: Callable[[bool], object] = lambda _: None,
        room: tuple[int, int] = (0, 0),
    ) -> None:
        super().__init__(parent, width=1, highlightthickness=0, takefocus=True, cursor="hand2")
        self._kit, self._room = kit, room
        self._on_move, self._on_nudge, self._on_hold = move, nudge, hold
        self._stretches = stretches or (lambda: [Stretch(1, kit.palette.unfinished)])
        self._width = 1
        self._image: ImageTk.PhotoImage | None = None
        self._thumb = self.create_image(0, 0)
        kit.follow(self, lambda: (kit.scale, kit.palette), lambda _: self._restyle())
        kit.follow(
            self, lambda: (self._stretches(), self._width, kit.scale), lambda _: self._paint()
        )
        kit.follow(
            self,
            lambda: (self.x_of(share()), self._middle),
            lambda at: self.coords(self._thumb, *at),
        )

        self.bind("<Destroy>", self._drop_image)
        kit.sizing.follow(self, self._resized)
        self.bind("<Button-1>", self._pressed)
        self.bind("<B1-Motion>", self._dragged)
        self.bind("<ButtonRelease-1>", self._released)
        self.bind("<Left>", lambda _: self._keyed(-1))
        self.bind("<Right>", lambda _: self._keyed(1))

    @property
    def _margin(self) -> int:
        return self._kit.px(10)

    @property
    def _middle(self) -> int:
        return self._kit.px(11 + self._room[0])

    def x_of(self, share: float) -> int:
        return round(self._margin + min(max(share, 0), 1) * (self._width - 2 * self._margin))

    def _pressed(self, event: tk.Event) -> None:
        finish_typing(self)  # or a half-typed value would come after this one
        self._kit.workspace.history.grab()
        self._on_hold(True)
        self._dragged(event)

    def _released(self, _: tk.Event) -> None:
        self._on_hold(False)
        self._kit.workspace.history.release()

    def _dragged(self, event: tk.Event) -> None:
        at = (event.x - self._margin) / max(self._width - 2 * self._margin, 1)
        self._kit.attempt(lambda: self._on_move(min(max(at, 0), 1)))

    def _keyed(self, way: int) -> str:
        self._kit.attempt(lambda: self._on_nudge(way))
        return "break"

    def _resized(self) -> None:
        self._width = self.winfo_width()
        self._kit.changed()

    def _drop_image(self, _: tk.Event) -> None:
        """Now, since the garbage collector might do it from a thread that must not touch Tk."""
        self._image = None

    def _restyle(self) -> None:
        palette, size = self._kit.palette, self._kit.px(18)
        self.configure(height=self._kit.px(22 + sum(self._room)), background=palette.background)
        large = Image.new("RGBA", (4 * size, 4 * size))  # Tk's own circles are jagged
        box, ring = (0, 0, 4 * size - 1, 4 * size - 1), size * 2 // 3
        ImageDraw.Draw(large).ellipse(box, palette.background, palette.descent, ring)
        self._image = ImageTk.PhotoImage(large.reduce(4), master=self)
        self.itemconfigure(self._thumb, image=self._image)

    def _paint(self) -> None:
        self.delete("track")
        start, half = self.x_of(0), self._kit.px(3.5)
        for stretch in self._stretches():
            end = self.x_of(stretch.end)
            if end <= start:
                continue
            box = start, self._middle - half, end, self._middle + half
            self.create_rectangle(*box, fill=stretch.color, width=0, tags="track")
            start = end
        self.tag_raise(self._thumb)
