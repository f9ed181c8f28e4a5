"""Contours of the loss over two coefficients, with the way down."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb

from engine.maths.dataset import Array
from engine.maths.loss_surface import Surface
from engine.state.scene import Scene
from gui.plots import loss_space
from gui.plots.flat import FlatPlot
from gui.plots.look import Look, Palette
from gui.plots.plot import Paper
from gui.plots.ticks import Axis
from gui.plots.trails import Trails

_CONTOURS = 9
_ARROW = 24  # points


def shades(palette: Palette, depths: Array) -> Array:
    """From the hill's colour at 0 to the background's at 1."""
    hill, valley = np.array(to_rgb(palette.hill)), np.array(to_rgb(palette.background))
    return hill + depths[:, None] * (valley - hill)


class LossMap(FlatPlot):
    surface: Surface

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure, ground=look.palette.hill)
        palette, self._view = self.palette, loss_space.SteadyBox()
        colours = shades(palette, np.arange(1, _CONTOURS + 1) / _CONTOURS)
        contours = PolyCollection([], facecolors=colours, edgecolors="none", closed=False)
        self._contours = self.add(self.still, contours)
        self._trails = Trails(self)
        self._star_style: dict[str, Any] = {
            "marker": "*",
            "markersize": 12,
            "color": palette.ols,
            "linestyle": "none",
        }
        self._arrow_style: dict[str, Any] = {"color": palette.text, "linewidth": 1.3}
        self._star = self.add_line(self.still, **self._star_style)
        self._arrow = self.add_line(self.moving, **self._arrow_style)
        self._planned: tuple[object, ...] = ()

    def update(self, scene: Scene) -> None:
        where = scene.analysis.objective
        assert where is not None
        plan = scene.analysis, scene.display.pair, scene.held, self.size
        if plan != self._planned:
            self._planned, self.surface = plan, loss_space.surface_of(scene, where)
            self._frame(scene)
        surface = self.surface
        if self.still.changed(self.framing, scene.analysis, surface):
            self._contours.set_verts(list(surface.contours(self.low, self.high, _CONTOURS)))
            self.place(self._star, surface.minimum if scene.target else None)
            routes = [surface.project(loss_space.route(run, where)) for run in scene.analysis.runs]
            self._trails.plan(scene, routes)
        if self.moving.changed(self.framing, scene.analysis, surface, scene.step):
            places = surface.project(loss_space.positions(scene, where))
            self._trails.advance(scene, places)
            self.place(self._arrow, self._downhill(scene, places[0]))

    def _frame(self, scene: Scene) -> None:
        surface, where = self.surface, self.surface.objective
        low, high = map(surface.project, loss_space.region(scene.analysis, where))
        subject = loss_space.subject_of(where, surface.pair)
        low, high = self._view.around(low, high, subject, held=scene.held)
        names = [loss_space.axis_name(self.say, where, position) for position in surface.pair]
        legend = [(self.say("plot.minimum"), self._star_style)] * (scene.target is not None)
        legend.append(
            (self.say("plot.downhill"), self._arrow_style | {"marker": "4", "markersize": 10})
        )
        if len(where.minimum) > 2:
            legend = [(self.say("plot.others_at_ols"), {"linestyle": "none"})]
        for _ in range(2 if where.standardized else 1):  # the margins settle on the first pass
            middle, half = (low + high) / 2, (high - low) / 2
            if where.standardized:  # equal scales, or the round bowl would look oval
                half = (half / self.axes.bbox.size).max() * self.axes.bbox.size
            x, y = map(Axis, (middle - half).tolist(), (middle + half).tolist(), names)
            self.set_frame(x, y, legend, held=scene.held)

    def _downhill(self, scene: Scene, place: Array) -> Array | None:
        """An arrow along the step that plain descent would take. It shrinks near the minimum."""
        where, score = self.surface.objective, scene.scores[0]
        inside = ((self.low <= place) & (place <= self.high)).all()
        if not inside or score.gap <= score.fit.landing_gap:
            return None
        slope = self.surface.project(where.gradient(where.model.theta_of(score.line)))
        on_screen = -slope / (self.high - self.low) * self.axes.bbox.size
        if not 0 < np.abs(on_screen).max() < np.inf:
            return None
        heading = np.exp(1j * np.arctan2(on_screen[1], on_screen[0]))
        outline = np.array([0.25, 1, 0.75 + 0.15j, 1, 0.75 - 0.15j]) * heading
        to_go = np.hypot(*(self.to_pixels(self.surface.minimum) - self.to_pixels(place)))
        length = min(_ARROW * self.figure.dpi / 72, to_go)
        pixels = np.column_stack([outline.real, outline.imag]) * length
        return self.from_pixels(self.to_pixels(place) + pixels)
