"""What the data plot shows of how sure its line is: draws, bands, and the line without a point."""

from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from engine.maths.dataset import Array
from engine.maths.draws import FreshSamples
from engine.maths.inference import Intervals
from engine.maths.line import Line
from engine.state import uncertainty
from engine.state.display import Viewport
from engine.state.scene import Scene
from gui.plots.cloud import dot_size
from gui.plots.fan import Fan
from gui.plots.plot import NOWHERE, Plot
from gui.plots.point_marks import MOST_MARKED
from gui.plots.traces import trace

_LINE_POINTS, _CURVE_POINTS = 61, 201
_GAP = np.full((1, 2), np.nan)
_STYLES: dict[str, dict[str, Any]] = {
    "confidence": {"linewidth": 1.1},
    "prediction": {"linewidth": 1.3, "linestyle": (0, (1, 2))},
}


class Band:
    def __init__(self, plot: Plot, name: str) -> None:
        self._plot, ink = plot, plot.palette.ols
        self.style = {"color": ink, **_STYLES[name]}
        self._is_filled = is_filled = name == "confidence"
        self._fill = Polygon(np.zeros((3, 2)), facecolor=(ink, 0.16), lw=0, visible=False)
        plot.add(plot.moving, self._fill)
        self.edges = plot.add_line(plot.moving, **self.style)
        whisker = {"linewidth": 4 if is_filled else 1.4, "solid_capstyle": "butt"}
        caps = {"marker": "_", "markersize": 11, "markeredgewidth": 1.6}
        self.at_probe = plot.add_line(plot.moving, color=ink, **whisker, **caps)

    def show(self, x: Array, ends: Array | None) -> None:
        self._fill.set_visible(ends is not None and self._is_filled)
        if ends is None:
            self.edges.set_visible(False)
            return
        low, high = (self._plot.within_reach(np.column_stack([x, y])) for y in ends)
        self._plot.place(self.edges, np.vstack([low, _GAP, high]))
        self._fill.set_xy(np.vstack([low, high[::-1]]))


class HowSure:
    def __init__(self, plot: Plot) -> None:
        self._plot, look, layer = plot, plot.look, plot.moving
        self.fan = plot.add(layer, Fan(plot))
        self.bands = {name: Band(plot, name) for name in Intervals._fields}
        self.truth = plot.add_line(layer, **look.line("truth"))
        self.drawn = plot.add_line(layer, **look.line("draw"))
        self.fresh = plot.add_line(layer, **self._fresh_style(7))
        self.without = plot.add_line(layer, **look.line("without"))
        self._banded: tuple[object, ...] = ()

    def _fresh_style(self, size: float) -> dict[str, Any]:
        ink = {"color": self._plot.palette.draws, "markeredgewidth": 1.5}
        return {"linestyle": "none", "marker": "+", "markersize": size, **ink}

    def legend(self, scene: Scene) -> list[tuple[str, dict[str, Any]]]:
        """By the switches alone, so that the plot keeps its size when an interval is lost."""
        experiment, look, entries = scene.experiment, self._plot.look, {}
        if not experiment.may_ask_how_sure:
            return []
        if experiment.draws == "resample":
            entries = {"draws": look.line("draw"), "taken": look.rings(look.palette.draws, 10)}
        elif experiment.draws == "fresh" and experiment.truth:
            entries = {"truth": look.line("truth"), "draws": look.line("draw")}
            entries["fresh"] = self._fresh_style(8)
        if scene.display.confidence_band:
            swatch = {"linewidth": 8, "alpha": 0.3, "solid_capstyle": "butt"}
            entries["confidence"] = self.bands["confidence"].style | swatch
        if scene.display.prediction_band:
            entries["prediction"] = self.bands["prediction"].style
        return [(look.say(f"sure.legend.{name}"), style) for name, style in entries.items()]

    def show(self, scene: Scene) -> None:
        plot, draws, draw = self._plot, scene.analysis.draws, scene.draw
        self.fan.show(draws, draw, held=scene.held)
        plot.place(self.truth, self._trace(draws.truth.line if draws and draws.truth else None))
        plot.place(self.drawn, self._trace(draws.line(draw) if draws and draw else None))
        points = draws.points(draw, MOST_MARKED) if isinstance(draws, FreshSamples) else NOWHERE
        plot.place(self.fresh, points if draw else None)
        if len(points) and self.fresh.get_markersize() != (size := dot_size(len(points)) + 1):
            self.fresh.set_markersize(size)
        omission = uncertainty.without_hovered(scene)
        plot.place(self.without, self._trace(omission.line if omission else None))
        if (banded := (scene.analysis, scene.display, plot.framing)) != self._banded:
            self._banded = banded
            self._show_bands(scene)

    def _trace(self, line: Line | None) -> Array:
        x, y = self._plot.x, self._plot.y
        return trace(line, Viewport(x.low, x.high, y.low, y.high))

    def _show_bands(self, scene: Scene) -> None:
        plot, inference = self._plot, uncertainty.asked_inference(scene)
        is_curve = scene.experiment.model.degree > 1
        x = np.linspace(plot.x.low, plot.x.high, _CURVE_POINTS if is_curve else _LINE_POINTS)
        guess = scene.prediction if inference else None
        across = inference.intervals(x[:, None]) if inference else None
        there = inference.intervals([guess.x]) if inference and guess else None
        for name, band in self.bands.items():
            is_on = across and getattr(scene.display, f"{name}_band")
            band.show(x, getattr(across, name) if is_on else None)
            ends = [[guess.x[0], y] for y in getattr(there, name)[:, 0]] if guess else None
            plot.place(band.at_probe, ends)
