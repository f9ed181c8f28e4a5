"""What plots of two classes share: their looks, their axis, and the points classed wrongly."""

from typing import Any

import numpy as np

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.metrics import is_right
from engine.state.scene import NO_POINTS, Scene
from gui.plots.plot import Plot, shortened
from gui.plots.ticks import Axis

_NAME_ROOM = 70  # points


def class_axis(scene: Scene, low: float, high: float, label: str) -> Axis:
    """From one class at 0 to the other at 1, with the probabilities between."""
    names = [shortened(name, _NAME_ROOM) for name in scene.experiment.classes]
    ends = [f"{at}" if name == f"{at}" else f"{name}  {at}" for at, name in enumerate(names)]
    ticks = [*enumerate(ends), (0.5, "0.5")]
    return Axis(low, high, label, tuple(tick for tick in ticks if low <= tick[0] <= high))


def class_legend(plot: Plot, scene: Scene) -> list[tuple[str, dict[str, Any]]]:
    names = enumerate(scene.experiment.classes)
    return [(shortened(name, _NAME_ROOM), plot.look.dots(8, group=code)) for code, name in names]


def wrong_legend(plot: Plot, scene: Scene) -> list[tuple[str, dict[str, Any]]]:
    is_marked = bool(scene.experiment.classes and scene.score)
    return [(plot.say("plot.wrong"), plot.look.wrong(10))] * is_marked


class WrongPoints:
    """A box round each point that is on the other class's side."""

    def __init__(self, plot: Plot) -> None:
        self._plot, self._size = plot, 0.0
        self.boxes = plot.add_line(plot.moving)

    def show(self, line: Line | None, rows: Array, places: Array, dot: float) -> None:
        if dot != self._size:
            self._size = dot
            self.boxes.set(**self._plot.look.wrong(1.3 * dot + 3))
        with np.errstate(all="ignore"):
            wrong = np.flatnonzero(~is_right(line, rows)) if line and len(rows) else NO_POINTS
        self._plot.place(self.boxes, places[wrong])
