"""Contours of the loss over two coefficients, with the way down."""

from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.path import Path

from engine.maths.dataset import Array
from engine.maths.loss_surface import Surface
from engine.maths.swarm import SKETCHED
from engine.state.scene import Scene
from engine.teaching.numbers import show
from engine.teaching.path_diagnosis import is_trapped
from gui.plots import loss_space
from gui.plots.flat import FlatPlot
from gui.plots.look import Look, Palette
from gui.plots.plot import Paper, text_width
from gui.plots.swarm import Rollers
from gui.plots.ticks import Axis
from gui.plots.ways import Ways

_MOST_VALUES = 6
_ARROW = 24  # points


def shades(palette: Palette, depths: Array) -> Array:
    """From the hill's colour at 0 to the background's at 1."""
    hill, valley = np.array(to_rgb(palette.hill)), np.array(to_rgb(palette.background))
    return hill + depths[:, None] * (valley - hill)


def _shows_best(scene: Scene) -> bool:
    return bool(scene.target or scene.experiment.method == "ols")


class LossMap(FlatPlot):
    surface: Surface

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure, ground=look.palette.hill)
        palette, self._view = self.palette, loss_space.SteadyBox()
        contours = PolyCollection([], edgecolors=palette.muted, linewidths=0.7, closed=False)
        self.contours = self.add(self.still, contours)
        plate = {"facecolor": palette.background, "edgecolor": "none", "alpha": 0.8, "pad": 1}
        centred = {"ha": "center", "va": "center", "plate": plate}
        self.values = [self.add_text(self.still, 8.5, **centred) for _ in range(_MOST_VALUES)]
        self._arrow_style: dict[str, Any] = {"color": palette.text, "linewidth": 1.3}
        self._arrow = self.add_line(self.moving, **self._arrow_style)
        self._fence_style: dict[str, Any] = {"color": palette.guess, "linewidth": 2}
        self.fence = self.add_line(self.still, **self._fence_style)
        self.rollers = Rollers(self)
        self.ways = Ways(self, bowed=True)
        self._star = self.add_line(self.moving, **look.star())
        self._planned: tuple[object, ...] = ()

    def update(self, scene: Scene) -> None:
        where = scene.analysis.objective
        assert where is not None
        plan = scene.analysis, scene.display.pair, scene.held, self.size, self.figure.dpi
        if not self.moving.changed(*plan, *scene.moment):
            return
        if plan != self._planned:
            self._planned, self.surface = plan, loss_space.surface_of(scene, where)
            low, high = map(self.surface.project, loss_space.region(scene.analysis, where))
            subject = loss_space.subject_of(where, self.surface.pair)
            self._home = self._view.around(low, high, subject, held=scene.held)
        surface = self.surface
        if not scene.held or scene.looks_ahead or not self.framing:  # still under the pointer
            points = surface.project(loss_space.in_sight(scene, where))
            self._box = loss_space.zoomed_out(self._home, surface.minimum, points)
        drawn = where, surface.pair, scene.target is None, *plan[2:]
        if self.still.changed(*drawn, bool(scene.analysis.runs), np.array(self._box).tolist()):
            self._frame(scene, *self._box)
            self._draw_contours(scene)
        self.rollers.show(scene, surface)
        self.ways.show(scene, where, surface.project)
        self.place(self._arrow, self._downhill(scene, loss_space.position(scene, where)))

    def _frame(self, scene: Scene, low: Array, high: Array) -> None:
        surface, where = self.surface, self.surface.objective
        names = [loss_space.axis_name(self.say, where, position) for position in surface.pair]
        measure = self.say(f"measure.{where.loss.measure}")
        if surface.is_sketched:
            measure = self.say("plot.sketched", measure=measure, count=SKETCHED)
        legend = [(measure, {"color": self.palette.muted, "linewidth": 0.7})]
        legend += [(self.say("plot.fence"), self._fence_style)] * bool(where.penalty.strength)
        if len(where.minimum) > 2:
            legend += [(self.say("plot.others_at_ols"), {"linestyle": "none"})]
        else:
            arrow = self._arrow_style | {"marker": "4", "markersize": 10}
            legend += [(self.say("plot.minimum"), self.look.star())] * _shows_best(scene)
            legend += [(self.say("plot.downhill"), arrow)] * (scene.experiment.method != "ols")
        is_even = where.standardized and where.model.is_convex
        for _ in range(2 if is_even else 1):  # the margins settle on the first pass
            middle, half = (low + high) / 2, (high - low) / 2
            if is_even:  # equal scales, or the round bowl would look oval
                half = (half / (size := np.array(self.axes.bbox.size))).max() * size
            x, y = map(Axis, (middle - half).tolist(), (middle + half).tolist(), names)
            self.set_frame(x, y, legend, held=scene.held)

    def _draw_contours(self, scene: Scene) -> None:
        surface, where = self.surface, self.surface.objective
        in_haste = scene.held and not scene.looks_ahead
        levels, edges = surface.contours(self.low, self.high, in_haste=in_haste)
        paths = [Path.make_compound_path(*map(Path, rings)) for rings in edges]
        self.contours.set_verts_and_codes([p.vertices for p in paths], [p.codes for p in paths])  # type: ignore[misc]
        depths = np.arange(1, len(paths) + 1) / len(paths)
        self.contours.set_facecolor(shades(self.palette, depths))  # type: ignore[arg-type]
        stars = surface.project(where.model.repeats(where.minimum))
        self.place(self._star, stars if _shows_best(scene) else None)
        self.place(self.fence, surface.fence(self.low, self.high))
        for label in self.values:
            label.set_visible(False)
        if not scene.held:  # new words at each frame of a drag would cost more than all the rest
            self._write_values(scene, levels, [np.asarray(path.vertices) for path in paths])

    def _write_values(self, scene: Scene, levels: list[float], rings: list[Array]) -> None:
        """Each on its contour, as far as can be from the others and from where the run begins."""
        where, point, box = self.surface.objective, self.figure.dpi / 72, self.axes.bbox
        start = scene.analysis.run.start if scene.analysis.run else where.minimum
        way_down = np.linspace(self.surface.project(start), self.surface.minimum, 5)
        taken, free = self.to_pixels(way_down), iter(self.values)
        for level, ring in zip(levels[::-1], rings[::-1], strict=True):
            words, spots = (
                show(level, 12 if where.is_least_squares else 3, trim=True),
                self.to_pixels(ring),
            )
            half = np.array([text_width(words) / 2 + 3, 7]) * point
            inside = ((box.p0 + half < spots) & (spots < box.p1 - half)).all(axis=1)
            room = np.abs((spots[:, None] - taken) / (half + np.array([14, 7]) * point))
            room = room.max(axis=2).min(axis=1) * inside
            if room.max(initial=0) > 1 and (label := next(free, None)):
                best = np.minimum(room, 2.5).argmax()
                self.write(label, words, ring[best])
                taken = np.vstack([taken, spots[best]])

    def _downhill(self, scene: Scene, theta: Array) -> Array | None:
        """An arrow along the step that plain descent would take. It shrinks near the minimum."""
        where = self.surface.objective
        place = self.surface.project(theta)
        inside = ((self.low <= place) & (place <= self.high)).all()
        if not inside or scene.glide or scene.scores[0].gap <= where.landing_gap:
            return None
        slope = self.surface.project(where.sketch(SKETCHED).steepest(theta))
        on_screen = -slope / (self.high - self.low) * self.axes.bbox.size
        if not 0 < np.abs(on_screen).max() < np.inf:
            return None
        heading = np.exp(1j * np.arctan2(on_screen[1], on_screen[0]))
        outline = np.array([0.25, 1, 0.75 + 0.15j, 1, 0.75 - 0.15j]) * heading
        to_go = np.hypot(*(self.to_pixels(self.surface.minimum) - self.to_pixels(place)))
        length = min(_ARROW * self.figure.dpi / 72, to_go)
        if (run := scene.analysis.run) and (
            is_trapped(run, scene.run_step) or scene.run_step >= run.landing
        ):
            return None
        pixels = np.column_stack([outline.real, outline.imag]) * length
        return self.from_pixels(self.to_pixels(place) + pixels)
