"""The loss over two coefficients as a bowl that can be turned."""

import numpy as np
from matplotlib.collections import PolyCollection

from engine.maths.dataset import Array
from engine.maths.loss_surface import Surface
from engine.state.scene import Scene
from gui.plots import loss_space
from gui.plots.look import Look
from gui.plots.loss_map import shades
from gui.plots.plot import Paper
from gui.plots.space import SpacePlot
from gui.plots.ticks import Axis
from gui.plots.ways import Ways

_CELLS = 14


class LossBowl(SpacePlot):
    _surface: Surface

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._steady = loss_space.SteadyBox()
        self._mesh = self.add(
            self.still, PolyCollection([], edgecolors=self.palette.border, lw=0.3)
        )
        self._ways = Ways(self)
        self._star = self.add_line(self.moving, **look.star())
        self._note = self.add_text(self.still, 8.5, transform=self.axes.transAxes, va="top")
        self._planned: tuple[object, ...] = ()
        self._sides: tuple[Axis, ...] = ()

    def update(self, scene: Scene) -> None:
        where = scene.analysis.objective
        assert where is not None
        if (plan := (scene.analysis, scene.display.pair, scene.held)) != self._planned:
            self._planned, self._surface = plan, loss_space.surface_of(scene, where)
            self._home = self._around_minimum(scene)
        surface = self._surface
        if not scene.held or scene.looks_ahead or not self._sides:
            points = surface.project(loss_space.in_sight(scene, where))
            self._sides = self._measure(*loss_space.zoomed_out(self._home, surface.minimum, points))
        self.set_box(self._sides, scene.display.camera)
        if self.still.changed(self.framing, scene.analysis, surface):
            self._lay_mesh()
            self.place(self._star, self._lifted(surface.minimum) if scene.target else None)
            held = self.say("plot.others_at_ols") if len(where.minimum) > 2 else ""
            self.write(self._note, held, (0.02, 0.99))
        if self.moving.changed(self.framing, scene.analysis, surface, *scene.moment):
            self._ways.show(scene, where, lambda theta: self._lifted(surface.project(theta)))

    def _around_minimum(self, scene: Scene) -> loss_space.Box:
        surface, where = self._surface, self._surface.objective
        low, high = map(surface.project, loss_space.region(scene.analysis, where))
        if where.overview:
            return self._steady.around(low, high, loss_space.subject_of(where), held=scene.held)
        half = np.maximum(surface.minimum - low, high - surface.minimum)
        half = np.full(2, half.max()) if where.standardized else half
        corners = surface.minimum - half, surface.minimum + half
        subject = loss_space.subject_of(where, surface.pair)
        return self._steady.around(*corners, subject, held=scene.held)

    def _measure(self, low: Array, high: Array) -> tuple[Axis, ...]:
        surface = self._surface
        names = [loss_space.axis_name(self.say, surface.objective, at) for at in surface.pair]
        with np.errstate(all="ignore"):
            rim = surface.measure(np.array([low, high, [low[0], high[1]], [high[0], low[1]]])).max()
        measure = self.say(f"measure.{surface.objective.loss.measure}")
        top = float(min(max(rim, 1e-280), 1e300))
        return *map(Axis, low.tolist(), high.tolist(), names), Axis(0, top, measure)

    def _raised(self, points: Array) -> Array:
        with np.errstate(all="ignore"):
            return np.concatenate([points, self._surface.measure(points)[..., None]], axis=-1)

    def _lifted(self, points: Array) -> Array:
        return self.project(self._raised(points))

    def _lay_mesh(self) -> None:
        cells = _CELLS * (1 if self._surface.objective.model.is_convex else 2)
        sides = [np.linspace(axis.low, axis.high, cells + 1) for axis in self.box[:2]]
        shares = self.shares(self._raised(np.stack(np.meshgrid(*sides), axis=-1))).clip(0, 3)
        corners = [shares[:-1, :-1], shares[1:, :-1], shares[1:, 1:], shares[:-1, 1:]]
        tiles = np.stack(corners, axis=2).reshape(-1, 4, 3)
        tiles = tiles[np.argsort(self.flatten(tiles.mean(axis=1))[:, 2])]  # far ones first
        self._mesh.set_verts(self.flatten(tiles)[..., :2])  # type: ignore[arg-type]
        depths = 1 - np.sqrt(tiles[..., 2].mean(axis=1).clip(0, 1))
        self._mesh.set_facecolor(shades(self.palette, depths))  # type: ignore[arg-type]
