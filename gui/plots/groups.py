"""Each colour group's own least-squares line, named at its end."""

import numpy as np

from engine.maths.dataset import Array
from engine.state.analysis import Group
from engine.state.display import Viewport
from engine.state.scene import Scene
from gui.plots.label import Label
from gui.plots.plot import NOWHERE, Plot, shortened
from gui.plots.stroke import Stroke
from gui.plots.traces import trace

_MOST_SLOPES = 6  # with more groups, there is room only for their names
_NAME_ROOM, _LINE_HEIGHT = 90, 14  # points


def shows_group_lines(scene: Scene) -> bool:
    """They are best fits, so they wait with the overall one."""
    beside = scene.target and (scene.display.ols_line or scene.analysis.guesses)
    return scene.experiment.method == "ols" or bool(beside)


class GroupLines:
    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.lines: list[Stroke] = []
        self._rims: list[Stroke] = []  # or a line would be lost among points of its own colour
        self.names: list[Label] = []

    def show(self, scene: Scene) -> None:
        plot, groups = self._plot, scene.analysis.groups if shows_group_lines(scene) else ()
        plate = {"facecolor": plot.palette.background, "edgecolor": "none", "alpha": 0.9, "pad": 1}
        for code in range(len(self.lines), len(groups)):
            ink = plot.look.group_colour(code)
            self._rims.append(plot.add_line(plot.still, color=plot.palette.background, linewidth=4))
            self.lines.append(plot.add_line(plot.still, color=ink, linewidth=2))
            self.names.append(plot.add_text(plot.still, 9, color=ink, plate=plate, va="center"))
        for artist in *self._rims, *self.lines, *self.names:
            artist.set_visible(False)
        taken: list[Array] = []
        for group, rim, line, name in zip(groups, self._rims, self.lines, self.names, strict=False):
            places = self._trace(group)
            plot.place(rim, places)
            plot.place(line, places)
            if len(places):
                self._name(name, self._words(group, len(groups)), places[-1], taken)

    def _trace(self, group: Group) -> Array:
        """Only across the group's own points."""
        plot = self._plot
        if group.best is None:
            return NOWHERE
        left, right = max(group.data.low[0], plot.x.low), min(group.data.high[0], plot.x.high)
        view = Viewport(float(left), float(right), plot.y.low, plot.y.high)
        return trace(group.best.line, view, 2) if view.is_usable else NOWHERE

    def _words(self, group: Group, count: int) -> str:
        name, best = shortened(group.name, _NAME_ROOM), group.best
        if best is None or count > _MOST_SLOPES or len(best.weights) > 1:
            return name
        return self._plot.say("plot.group_slope", name=name, slope=best.weights[0])

    def _name(self, label: Label, words: str, end: Array, taken: list[Array]) -> None:
        """Inside the axes, and clear of the names that are `taken`: left, right and height."""
        plot = self._plot
        box, point = plot.axes.bbox, plot.figure.dpi / 72
        label.set_text(words)
        width, height = label.width(plot.figure.dpi) * point, _LINE_HEIGHT * point
        x, y = plot.to_pixels(end)
        x = max(min(x + 5 * point, box.x1 - width - point), box.x0)
        near = [other[2] for other in taken if other[0] < x + width and x < other[1]]
        steps = height * np.array(sorted(range(-20, 21), key=abs))
        for at in np.clip(y, box.y0 + height, box.y1 - height) + steps:
            if box.y0 < at < box.y1 and all(abs(at - other) > 0.99 * height for other in near):
                taken.append(np.array([x, x + width, at]))
                plot.write(label, words, plot.from_pixels([x, at]).tolist())
                return
