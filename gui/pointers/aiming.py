"""On a plot that a lesson asks about: a click is the answer, and changes nothing else."""

import numpy as np

from engine.maths.dataset import Array
from engine.state.lesson_view import Place
from gui.plots.plot import Plot
from gui.plots.steps_plot import StepsPlot
from gui.pointers.pointer import NUDGES, Pointer


def pixel_of(plot: Plot, place: Place) -> Array:
    return plot.to_pixels(plot.spot_of(place[0]) if isinstance(plot, StepsPlot) else place)


class AimingPointer(Pointer):
    """The keyboard moves a cross, and Enter answers there."""

    cross: Array | None = None  # in pixels

    def _place(self, at: Array) -> Place:
        x, y = self.value_at(at).tolist()
        return (self.plot.share_at(x), 0.0) if isinstance(self.plot, StepsPlot) else (x, y)

    def click(self, at: Array) -> None:
        if (aim := self.workspace.lesson.aim) and aim.take:
            aim.take(self._place(at))

    def release(self, at: Array) -> None:
        """A click that slips is still an answer."""
        was_pressed = self._pressed_at is not None
        self.let_go()
        if was_pressed and self.is_inside(at):
            self.click(at)

    def hover(self, at: Array) -> str:
        return "crosshair" if self.is_inside(at) else ""

    def secondary(self, at: Array) -> None: ...

    def nudge(self, way: Array) -> None:
        box = self.plot.axes.bbox
        start = (box.p0 + box.p1) / 2 if self.cross is None else self.cross
        self.cross = np.clip(start + way * box.size / NUDGES, box.p0, box.p1)

    def enter(self) -> None:
        if self.cross is None:
            self.nudge(np.zeros(2))
        else:
            self.click(self.cross)

    def blur(self) -> None:
        self.cross = None
