"""What is laid over the data plot: the errors, and where a prediction extrapolates."""

from typing import Any

import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.sampling import spread_evenly
from engine.state.scene import Scene
from gui.plots.plot import NOWHERE, Layer, Plot, segments

_ALL_RESIDUALS, _SAMPLE = 100, 30
_STROKE = {"linewidth": 1.1, "alpha": 0.6}
_HAIRLINE = {"linewidth": 0.75, "alpha": 0.85}  # one whole pixel, so less to blend, for many
_BOX = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY]


def _add_shape(plot: Plot, layer: Layer, **style: Any) -> PathPatch:
    return plot.add(layer, PathPatch(Path(NOWHERE), visible=False, snap=True, **style))


def _boxes(corners: Array, opposite: Array) -> Path:
    """Rectangles that all wind one way, so that overlaps are filled once."""
    (left, bottom), (right, top) = np.fmin(corners, opposite).T, np.fmax(corners, opposite).T
    outline = np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])
    return Path(outline.transpose(2, 0, 1).reshape(-1, 2), _BOX * len(left))


class Errors:
    """Residuals and their squares, for every point or for a sample of many."""

    def __init__(self, plot: Plot) -> None:
        self._plot, self._points = plot, NOWHERE
        grey = plot.palette.muted
        self.mean_squares = _add_shape(
            plot, plot.moving, facecolor=(grey, 0.16), edgecolor=(grey, 0.7), linewidth=0.8
        )
        self.squares = _add_shape(plot, plot.moving, linewidth=0.8)
        self.residuals = plot.add_line(plot.moving, solid_capstyle="butt")
        self.selected = plot.add_line(plot.moving, color=plot.palette.text, linewidth=2)

    def plan(self, scene: Scene, color: str) -> str:
        """Returns the note that a sample needs."""
        self.residuals.set_color(color)
        self.squares.set(facecolor=(color, 0.14), edgecolor=(color, 0.6))
        fit, display = scene.analysis.fit, scene.display
        if fit is None or scene.experiment.classes or not (display.residuals or display.squares):
            self._points = NOWHERE
            return ""
        data = fit.data if display.squares else scene.data  # the squares are the training MSE's
        most = _SAMPLE if display.squares or data.n > _ALL_RESIDUALS else _ALL_RESIDUALS
        self._points = spread_evenly(data, most)
        self.residuals.set(**(_HAIRLINE if len(self._points) >= _SAMPLE else _STROKE))
        notes = [self._plot.say("plot.two_squares")] * (display.squares and display.mean_line)
        notes += [self._plot.say("plot.some_residuals", count=most)] * (data.n > most)
        return "\n".join(notes)

    def _feet(self, points: Array, line: Line | None) -> Array:
        feet, reach = points.copy(), 50 * (self._plot.y.high - self._plot.y.low)
        if line and len(points):
            feet[:, 1] = line.predict(points[:, :1]).clip(
                points[:, 1] - reach, points[:, 1] + reach
            )
        return feet

    def show(self, scene: Scene, line: Line | None) -> None:
        plot, points = self._plot, self._points if line else NOWHERE
        feet = self._feet(points, line)
        self.selected.set_visible(False)
        if len(points) and scene.display.residuals and len(scene.selection):
            chosen = scene.data.take(scene.selection[:_SAMPLE])
            plot.place(self.selected, segments(chosen, self._feet(chosen, line)))
        plot.place(self.residuals, segments(points, feet) if scene.display.residuals else None)
        # R² is the share of the mean line's squares that the line's own do away with.
        against = {
            self.squares: line,
            self.mean_squares: scene.display.mean_line and scene.mean_line,
        }
        for shape, other in against.items():
            shape.set_visible(bool(scene.display.squares and len(points) and other))
            if other and shape.get_visible():
                shape.set_path(self._squares(points, self._feet(points, other)))

    def _squares(self, points: Array, feet: Array) -> Path:
        """Square on screen, and lying toward the middle."""
        plot = self._plot
        span = plot.high - plot.low
        x_per_pixel, y_per_pixel = span / plot.axes.bbox.size
        sides = np.abs(feet[:, 1] - points[:, 1]) / y_per_pixel * x_per_pixel
        feet[:, 0] += np.where(points[:, 0] > plot.low[0] + span[0] / 2, -sides, sides)
        return _boxes(plot.within_reach(points), plot.within_reach(feet))


class Beyond:
    """Shades where a prediction would be an extrapolation."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.shade = _add_shape(plot, plot.still, facecolor=plot.palette.muted, alpha=0.12, lw=0)

    def plan(self, scene: Scene) -> str:
        """Returns the note that says so."""
        fit, x, y = scene.analysis.fit, self._plot.x, self._plot.y
        self.shade.set_visible(bool(fit and scene.display.probe))
        if fit is None or not scene.display.probe:
            return ""
        first, last = np.clip([fit.data.low[0], fit.data.high[0]], x.low, x.high)
        inner, outer = [[first, y.low], [last, y.low]], [[x.low, y.high], [x.high, y.high]]
        self.shade.set_path(_boxes(np.array(inner), np.array(outer)))
        return self._plot.say("plot.beyond")
