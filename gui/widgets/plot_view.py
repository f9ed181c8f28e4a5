"""A matplotlib plot on a Tk canvas: pixels out, and the pointer's events in."""

import tkinter as tk
from collections.abc import Callable

import numpy as np
from matplotlib.figure import Figure

from engine.maths.dataset import Array
from engine.state.lesson_view import Place
from engine.state.scene import Scene
from gui.commands import RIGHT_CLICKS
from gui.kit import Kit
from gui.plots.compositor import Compositor
from gui.plots.flat import FlatPlot
from gui.plots.gallery import PLOTS
from gui.plots.plot import Plot
from gui.pointers import POINTERS
from gui.pointers.aiming import AimingPointer, pixel_of
from gui.pointers.pointer import Pointer
from gui.widgets.surface import surface_for
from gui.widgets.wheel import bind_wheel

_SMALLEST = 40
_ARROWS = {"Left": (-1, 0), "Right": (1, 0), "Up": (0, 1), "Down": (0, -1)}


class PlotView(tk.Canvas):
    plot: Plot
    pointer: Pointer | None = None

    def __init__(self, kit: Kit, parent: tk.Misc, name: Callable[[], str | None]) -> None:
        super().__init__(parent, width=1, height=1, highlightthickness=0, takefocus=True)
        self._kit, self.name = kit, name
        self.surface = surface_for(self, kit.clock)
        self.frames = 0
        self.has_pickers: Callable[[], bool] = lambda: False
        self._made: tuple[object, ...] = ()
        self._marks: tuple[object, ...] = ()
        self._size = self._drawn_size = (1, 1)
        kit.options(self, background=lambda: kit.palette.background)
        kit.sizing.follow(self, self._resized)
        self.bind("<Button-1>", self._pressed)
        self._on("<B1-Motion>", lambda pointer, at: pointer.drag(at))
        self._on("<ButtonRelease-1>", lambda pointer, at: pointer.release(at))
        self.bind("<Motion>", self._hovered)
        self._on("<Leave>", lambda pointer, _: pointer.leave())
        for sequence in RIGHT_CLICKS:
            self._on(sequence, lambda pointer, at: pointer.secondary(at))
        bind_wheel(
            self, lambda n, event: self._tell(event, lambda pointer, at: pointer.wheel(n, at))
        )
        for key, way in _ARROWS.items():
            self._on(f"<Shift-{key}>", lambda pointer, _, way=way: pointer.nudge(np.array(way)))  # type: ignore[misc]
        self._on("<Return>", lambda pointer, _: pointer.enter())
        self._on("<Prior>", lambda pointer, _: pointer.select_next(-1))
        self._on("<Next>", lambda pointer, _: pointer.select_next(1))
        self._on("<FocusOut>", lambda pointer, _: pointer.blur())

    def _on(self, sequence: str, action: Callable[[Pointer, Array], object]) -> None:
        self.bind(sequence, lambda event: self._tell(event, action))

    def _at(self, event: tk.Event) -> Array:
        """The middle of the pixel, counted from the bottom left as matplotlib does."""
        x, y = (value if isinstance(value, int) else 0 for value in (event.x, event.y))
        return np.array([x + 0.5, self._drawn_size[1] - y - 0.5]) * self.surface.density

    def _tell(self, event: tk.Event, action: Callable[[Pointer, Array], object]) -> str:
        if pointer := self.pointer:
            self._kit.attempt(lambda: action(pointer, self._at(event)))
        return "break"

    def _pressed(self, event: tk.Event) -> None:
        self.focus_set()
        self._tell(event, lambda pointer, at: pointer.press(at))

    def _hovered(self, event: tk.Event) -> None:
        if self.pointer and (cursor := self.pointer.hover(self._at(event))) != self["cursor"]:
            self.configure(cursor=cursor)

    def _resized(self) -> None:
        self._size = self.winfo_width(), self.winfo_height()
        self._kit.changed()

    @property
    def is_flat(self) -> bool:
        return issubclass(PLOTS.get(self.name() or "", Plot), FlatPlot)

    def render(self, scene: Scene) -> None:
        kit, name, (width, height) = self._kit, self.name(), self._size
        if name is None or min(width, height) < _SMALLEST:
            return
        if (name, kit.look) != self._made:
            self._made, self._drawn_size = (name, kit.look), (0, 0)
            self.figure = Figure(facecolor=kit.palette.background)
            self.plot = PLOTS[name](kit.look, self.figure)
            self.compositor = Compositor(self.figure, [self.plot])
        aim = kit.workspace.lesson.aim
        aim = aim if aim and aim.plot == name else None
        kind = AimingPointer if aim and aim.take else POINTERS.get(name, Pointer)
        if type(self.pointer) is not kind or self.pointer.plot is not self.plot:
            if self.pointer:
                self.pointer.let_go()
            self.pointer = kind(kit.workspace, self.plot)
        density = self.surface.density
        dpi = 96 * kit.scale * density
        if self._size != self._drawn_size or dpi != self.figure.dpi:
            self._drawn_size = self._size
            self.figure.set_dpi(dpi)
            self.figure.set_size_inches(
                (width * density + 1e-6) / dpi, (height * density + 1e-6) / dpi
            )
            self.surface.resize(width, height)
        self.plot.has_pickers = self.has_pickers()
        self.plot.update(scene)
        if self.compositor.draw():
            self.frames += 1
            self.surface.show(self.compositor.pixels)
        self._mark_answer(aim.marked if aim else None)

    def _mark_answer(self, place: Place | None) -> None:
        """Where the learner said, and the keyboard's cross. They are no part of the picture."""
        kit, cross = self._kit, getattr(self.pointer, "cross", None)
        spots = {} if cross is None else {"": cross.tolist()}
        if place is not None:
            spots[kit.say("card.guess")] = pixel_of(self.plot, place).tolist()
        if (marks := (spots, kit.look, self._size)) == self._marks:
            return
        self._marks, size, ink = marks, kit.px(7), kit.palette.guess
        self.delete("answer")
        for words, pixel in spots.items():
            x, up = (side / self.surface.density for side in pixel)
            y, style = self._size[1] - up, {"fill": ink, "tags": "answer"}
            for way in -size, size:
                self.create_line(x - size, y - way, x + size, y + way, width=kit.px(3), **style)  # type: ignore[call-overload]
            half = kit.measure(words, "Small") / 2
            at = min(max(x, half), self._size[0] - half), max(y - 2.4 * size, size)
            self.create_text(*at, text=words, font="Small", **style)  # type: ignore[call-overload]
