"""The loss against one coefficient alone, with the tangent whose slope is the gradient."""

import numpy as np

from engine.maths.loss_surface import lowest_along, profile, sketched_value
from engine.state.scene import Scene
from engine.teaching.naming import term_name
from engine.teaching.numbers import show
from gui.plots import loss_space
from gui.plots.flat import FlatPlot
from gui.plots.look import Look
from gui.plots.plot import Paper
from gui.plots.ticks import Axis

_ROW_FOR_SLOPE = [(" ", {"linestyle": "none"})]  # as a legend, it keeps the top row free


class LossSlice(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        palette, self._view = self.palette, loss_space.SteadyBox()
        self._parabola = self.add_line(self.moving, color=palette.muted, linewidth=1.6)
        self._tangent = self.add_line(
            self.moving, color=palette.text, linewidth=1.2, linestyle="--"
        )
        self._dot = self.add_line(self.moving, marker="o", markersize=8)
        self._slope = self.add_live_text(
            self.moving, 9, transform=self.figure.transSubfigure, clip_on=False, ha="center"
        )
        self._planned: tuple[object, ...] = ()

    def update(self, scene: Scene) -> None:
        where = scene.analysis.objective
        assert where is not None
        term = loss_space.chosen_pair(scene, where)[0]
        position = term - where.model.free_terms.start
        plan = scene.analysis, term, scene.held, self.size, self.figure.dpi
        if not self.moving.changed(*plan, *scene.moment):
            return
        if plan != self._planned:
            self._planned, self._home = plan, self._around_start(scene, position)
        if not scene.held or scene.looks_ahead or not self.framing:
            self._frame(scene, position)
        here = loss_space.position(scene, where)
        values = np.linspace(self.x.low, self.x.high, 80 if where.model.is_convex else 200)
        reach = np.array([-0.2, 0.2]) * (self.x.high - self.x.low)
        with np.errstate(all="ignore"):
            loss = float(profile(where, here, position, here[[position]])[0])
            slope = float(where.steepest(here)[position])
            curve = np.column_stack([values, profile(where, here, position, values)])
            tangent = np.column_stack([here[position] + reach, loss + slope * reach])
        self.place(self._parabola, curve)
        self.place(self._tangent, tangent)
        self.place(self._dot, [here[position], loss])
        self._dot.set_color(self.look.line(scene.experiment.method)["color"])
        name = term_name(scene.data.columns, where.model.basis.degree, term)
        key = "plot.slope_here" if "symbols" in scene.hidden else "plot.tangent"
        words = self.say(key, name=name, slope=show(slope))
        self.write(self._slope, words, (0.5, 1 - 9 / self.size[1]))

    def _around_start(self, scene: Scene, position: int) -> loss_space.Box:
        found, where = scene.analysis, scene.analysis.objective
        assert where is not None
        low, high = (edge[position] for edge in loss_space.region(found, where))
        start = found.run.start if found.run else where.model.theta_of(found.guesses[0].line)
        with np.errstate(all="ignore"):
            lowest = lowest_along(where, start, position)
        lowest = lowest if where.is_bowl else float(where.minimum[position])
        beyond = lowest + 0.4 * (lowest - start[position])  # so that the curve turns in view
        low, high = np.fmin(low, beyond), np.fmax(high, beyond)
        rim = profile(where, where.minimum, position, np.linspace(low, high, 30)).max()
        top = min(
            1.25 * max(float(profile(where, start, position, start[[position]])[0]), rim, 1e-280),
            1e300,
        )
        corners = np.array([low, -0.04 * top]), np.array([high, top])
        subject = loss_space.subject_of(where, position, where.loss)
        return self._view.around(*corners, subject, held=scene.held)

    def _frame(self, scene: Scene, position: int) -> None:
        where, (low, high) = scene.analysis.objective, self._home
        assert where is not None
        thetas = loss_space.in_sight(scene, where)
        (left,), (right,) = loss_space.zoomed_out(
            (low[:1], high[:1]), where.minimum[[position]], thetas[:, [position]]
        )
        with np.errstate(all="ignore"):
            losses = np.nan_to_num(sketched_value(where, thetas)).clip(max=1e290)[:, None]
        _, (top,) = loss_space.zoomed_out((low[1:], high[1:]), np.zeros(1), losses)
        name = loss_space.axis_name(self.say, where, position)
        if len(where.minimum) > 1:
            name = self.say("plot.others_as_now", name=name)
        loss = Axis(-0.04 * top, top, self.say("plot.loss"))
        self.set_frame(Axis(left, right, name), loss, _ROW_FOR_SLOPE, held=scene.held)
