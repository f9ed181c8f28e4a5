"""The error by epoch. Across, it is spaced like the timeline; up, it is logarithmic."""

import math

import numpy as np
from numpy.typing import ArrayLike

from engine.maths.dataset import Array, Indices
from engine.state.analysis import Analysis
from engine.state.playback import timeline_share, timeline_step
from engine.state.scene import Scene
from engine.teaching.numbers import show
from engine.teaching.shortfall import goal
from gui.plots.flat import FlatPlot
from gui.plots.look import PIN_MARKERS, Look
from gui.plots.loss_space import SteadyBox
from gui.plots.plot import Paper, text_width
from gui.plots.ticks import CHARACTER, Axis, brief, log_axis

_DEEPEST = 8  # decades shown below the starting MSE


def _log(mse: ArrayLike) -> Array:
    return np.log10(np.clip(mse, 1e-300, 1e300))


def _decades_up(mses: list[Array]) -> int:
    """Room above the start, in stages, as a run climbs. A pinned run gets only the first two."""
    climbs = [float(_log(mse.max()) - _log(mse[0])) for mse in mses]
    climb = max(climbs[0], min(max(climbs), 2))
    return 2 ** max(math.ceil(math.log2(climb)), 0) if climb > 0.02 else 0


def _floor(found: Analysis) -> float:
    assert found.aim is not None
    return getattr(found.aim, found.runs[0].objective.loss.measure)


class LossCurve(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._view, self._last, self._pace = SteadyBox(), 0, 1
        self._floor = self.add_line(self.still, **look.line("ols") | {"linewidth": 1.5})
        self._floor_label = self.add_text(self.still, 8.5, color=self.palette.ols, va="bottom")
        styles = [look.pin(at) | {"linewidth": 1.2} for at in range(len(PIN_MARKERS))]
        present = {"marker": "o", "markersize": 8, "markeredgecolor": self.palette.background}
        styles.append(present | {"color": self.palette.descent, "linewidth": 1.8})
        *pinned, own = (self.add_line(self.moving, markevery=[-1], **style) for style in styles)
        self.curves = [own, *pinned]
        self._tested_style = look.errors() | {"linewidth": 2}
        self.tested = self.add_line(self.moving, markevery=[-1], **self._tested_style)
        self.lowest = self.add_line(self.moving, marker=6, ms=8, color=self.palette.points)
        self._lowest_label = self.add_live_text(self.moving, 8.5, color=self.palette.points)
        self._planned: tuple[object, ...] = ()

    def step_at(self, share: float) -> int:
        return timeline_step(share, self._last)

    def update(self, scene: Scene) -> None:
        found = scene.analysis
        plan = found, scene.held, self.size, self.figure.dpi
        if not self.moving.changed(*plan, scene.step):
            return
        steps = [run.landmarks(found.step_of(run, scene.step)) for run in found.runs]
        mses = [run.measure_at(so_far) for run, so_far in zip(found.runs, steps, strict=True)]
        run = found.runs[0]
        tested = run.measure_at(steps[0], on_test=True) if found.test else None
        decades_up = _decades_up(mses if tested is None else [*mses, tested])
        lowest = min(float(each.min()) for each in (*mses, *[tested] * bool(found.test)))  # type: ignore[union-attr]
        decades_down = self._decades_down(found, lowest)
        if (plan, decades_up, decades_down) != self._planned:
            self._planned = plan, decades_up, decades_down
            self._frame(found, decades_up, decades_down, held=scene.held)
        self._show_test(scene, steps[0], tested)
        if self.still.changed(self.framing, found):
            self._show_floor(found)
        for curve in self.curves:
            curve.set_visible(False)
        for curve, run, so_far, mse in zip(self.curves, found.runs, steps, mses, strict=False):
            self.place(curve, self._places(so_far * self._pace / run.steps_per_epoch, mse))

    def _decades_down(self, found: Analysis, lowest: float) -> float:
        """Room under the best fit's error, in stages. Test error can go there."""
        drop = float(_log(_floor(found)) - _log(lowest)) if _floor(found) else 0
        return 2.0 ** max(math.ceil(math.log2(drop)), -2) if drop > 0.05 else 0

    def _show_test(self, scene: Scene, steps: Indices, errors: Array | None) -> None:
        run = scene.analysis.runs[0]
        self.place(self.tested, None if errors is None else self._places(steps, errors))
        at = (
            len(steps) - 1
            if errors is None
            else int(np.searchsorted(steps, run.best_on_test(steps[-1])))
        )
        if errors is None or not 0 < at < len(steps) - 1 or errors[at] > errors[-1] / 1.01:
            self.lowest.set_visible(False)
            self.write(self._lowest_label, "")
            return
        (x, y), point = self._places(steps[[at]], errors[[at]])[0], self.figure.dpi / 72
        self.place(self.lowest, [x, y])
        words = self.say("plot.lowest_test", epoch=math.ceil(steps[at] / run.steps_per_epoch))
        shift = np.array([-text_width(words) * min(max(x, 0.1), 0.9), 13]) * point
        self.write(
            self._lowest_label, words, self.from_pixels(self.to_pixels([x, y]) + shift).tolist()
        )

    def _places(self, steps: ArrayLike, mse: ArrayLike) -> Array:
        heights = _log(mse).clip(min=self.y.low)  # an MSE of 0 runs along the edge
        return np.column_stack([timeline_share(steps, self._last), heights])

    def _show_floor(self, found: Analysis) -> None:
        least = _floor(found)
        level = float(_log(least))
        on_plot = level >= self.y.low and found.best is not None
        self.place(self._floor, [[0, level], [self.x.high, level]] if on_plot else None)
        facts = {"mse": show(least) if least else "0", "goal": goal(found.runs[0], "short")}
        words = self.say("plot.floor" if on_plot else "plot.floor_below", **facts) * bool(
            found.best
        )
        self._floor_label.set_verticalalignment(
            "top" if on_plot else "bottom"
        )  # no curve goes under the floor
        lift = (-0.02 if on_plot else 0.015) * (self.y.high - self.y.low)
        self.write(self._floor_label, words, (0.02, max(level, self.y.low) + lift))

    def _frame(self, found: Analysis, decades_up: int, decades_down: float, *, held: bool) -> None:
        where, least = found.runs[0].objective, _floor(found)
        if not held or not self._last:
            self._last, self._pace = max(found.last_step, 1), found.steps_per_epoch
        starts = [run.measure_at(np.array([0])) for run in found.runs]
        starts += [found.runs[0].measure_at(np.array([0]), on_test=True)] if found.test else []
        first = float(_log(np.max(starts)))
        start = max(first, float(_log(where.large_measure)) - 4)
        low = max(float(_log(least)) - decades_down, start - _DEEPEST)
        high = max(first + decades_up, start, low)
        room = 0.07 * max(high - low, 1)
        box = np.array([low - 2.4 * room * (least > 0)]), np.array([high + room])
        (low,), (high,) = self._view.around(*box, (least > 0, decades_up, decades_down), held=held)
        height = self.size[1] - 40
        x = Axis(0, 1.02, self.say("plot.epoch"), self._epoch_ticks())
        y = log_axis(low, high, self.say(f"measure.{where.loss.measure}"), max(2, int(height / 17)))
        trained = self.say("plot.training"), {"color": self.palette.descent, "linewidth": 1.8}
        legend = [trained, (self.say("plot.held_out"), self._tested_style)] if found.test else []
        self.set_frame(x, y, legend, held=held)

    def _epoch_ticks(self) -> tuple[tuple[float, str], ...]:
        epochs, width = math.ceil(self._last / self._pace), self.size[0] - 65
        leads = (1,) if epochs > 50 else (1, 2, 5) if epochs > 5 else (1, 2, 3, 4, 5)
        marks = [lead * 10**power for power in range(7) for lead in leads]
        ticks = [(0.0, "0")]
        for epoch in (mark for mark in marks if mark <= epochs):
            share = float(timeline_share(epoch * self._pace, self._last))
            text = brief(epoch)
            if (share - ticks[-1][0]) * width > CHARACTER * (len(text) + len(ticks[-1][1])) / 2 + 4:
                ticks.append((share, text))
        return tuple(ticks)
