"""The main plot for one feature: points, lines and whatever is laid over them."""

from functools import partial
from typing import Any

import numpy as np

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.sampling import from_each, spread_evenly
from engine.state import motion
from engine.state.display import Viewport
from engine.state.scene import Scene
from gui.plots.classes import WrongPoints, class_axis
from gui.plots.cloud import (
    MOST_DOTS,
    MOST_HOLLOW,
    Density,
    Dots,
    Highlights,
    dot_size,
    groups_of,
    point_legend,
)
from gui.plots.flat import FlatPlot
from gui.plots.groups import GroupLines
from gui.plots.hover import Hover
from gui.plots.how_sure import HowSure
from gui.plots.look import PIN_MARKERS, Look
from gui.plots.overlays import Beyond, Errors
from gui.plots.plot import NOWHERE, Paper
from gui.plots.ticks import Axis
from gui.plots.traces import FadingLines, trace

HANDLE_SHARES = (0.2, 0.8)  # of the view's width
_DOTS_ON_TOP = 60  # so few cost nothing to draw again over the moving lines
_THIN = 1.2  # the decision boundary
_MOST_JUDGED = 300  # points, for marking those that are classed wrongly


class DataPlot(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure, grid=True)
        self.cursor: tuple[float, float] | None = None  # where the keyboard would add a point
        self.handles = NOWHERE
        palette, still, moving, on_axes = self.palette, self.still, self.moving, self.axes.transAxes
        plate = {"facecolor": palette.background, "edgecolor": "none", "alpha": 0.85, "pad": 2}

        self.beyond = Beyond(self)
        self._density, self._many = Density(self, still), Dots(self, still)
        self._mean = self.add_line(still, **look.line("mean"))
        self._mae = self.add_line(still, **look.line("mae"))
        self._ols = self.add_line(still, **look.line("ols"))
        centred = {"transform": on_axes, "ha": "center", "va": "center"}
        self._invitation = self.add_text(still, 17, color=palette.muted, **centred)
        corner = {"transform": on_axes, "ha": "right", "va": "bottom", "plate": plate}
        self._note = self.add_text(still, 8.5, color=palette.muted, **corner)

        self.how_sure = HowSure(self)
        self.group_lines = GroupLines(self)
        self.fading = FadingLines(self, palette.descent, self._trace)
        self.errors = Errors(self)
        self._pins = [self.add_line(moving, **look.pin(k)) for k in range(len(PIN_MARKERS))]
        self._line = self.add_line(moving, solid_capstyle="butt")
        self.boundary = self.add_line(moving, linewidth=_THIN)
        self._dots, self.highlights = Dots(self, moving), Highlights(self, moving)
        self.wrong, self._classed = WrongPoints(self), NOWHERE
        self._handles = self.add_line(moving, **look.rings(palette.guess, 11))
        self._handles.set(marker="s", markerfacecolor=palette.background, markeredgewidth=2.4)
        self._probe = self.add_line(moving, color=palette.text, linewidth=1, linestyle=(0, (2, 2)))
        self._probe.set(marker="D", markevery=[0, 1], markersize=7)
        self._cursor = self.add_line(moving, marker="+", markersize=22, color=palette.text)
        self._gone = self.add_text(moving, 10, weight="bold", plate=plate, **centred)
        self.hover = Hover(self)

    def update(self, scene: Scene) -> None:
        self.data = scene.data
        view = scene.display.viewport
        x, y = ("" if self.has_pickers else self.say.text(c.label) for c in scene.data.columns)
        self.set_frame(
            Axis(view.left, view.right, x),
            (partial(class_axis, scene) if scene.experiment.classes else Axis)(*view[2:], y),
            self._legend(scene) + self.how_sure.legend(scene),
            held=scene.held,
        )
        found, method = scene.analysis, scene.experiment.method
        fixed = scene.data, found.fit, found.mae_line, method, scene.target is None, found.groups
        if self.still.changed(self.framing, scene.display, scene.experiment.spec, *fixed):
            self._update_still(scene)
        if self.moving.changed(self.framing, scene, self.cursor):
            self._update_moving(scene)

    def nearest(self, pixel: Array, reach: float) -> int | None:
        (left, bottom), (right, top) = (self.from_pixels(np.add(pixel, s)) for s in (-reach, reach))
        assert self.data is not None
        near = self.data.within((left, right), (bottom, top))
        self.pickable = near, self.data.take(near)
        return super().nearest(pixel, reach)

    def _fixed_lines(self, scene: Scene) -> dict[str, Line | None]:
        target, display = scene.target, scene.display
        return {
            "ols": target.line if target and (display.ols_line or scene.analysis.guesses) else None,
            "mean": scene.mean_line if display.mean_line and not scene.experiment.classes else None,
            "mae": scene.analysis.mae_line,
        }

    def _legend(self, scene: Scene) -> list[tuple[str, dict[str, Any]]]:
        fixed = (name for name, line in self._fixed_lines(scene).items() if line)
        meanings = [scene.experiment.method, *fixed]
        names = {} if scene.experiment.aims_at_ols else {"ols": "best"}
        lines = [
            (self.say(f"plot.line.{names.get(name, name)}"), self.look.line(name))
            for name in meanings
        ]
        lines *= len(lines) > 1 or bool(scene.analysis.groups)
        if scene.experiment.classes and scene.score:
            thin = {"color": self.look.line(scene.experiment.method)["color"], "linewidth": _THIN}
            lines.append((self.say("plot.boundary"), thin))
        return lines + point_legend(self, scene)

    def _update_still(self, scene: Scene) -> None:
        lines = self._fixed_lines(scene)
        for name, artist in ("ols", self._ols), ("mean", self._mean), ("mae", self._mae):
            self.place(artist, self._trace(lines[name]))
        self.group_lines.show(scene)
        style = self.look.line(scene.experiment.method)
        self._line.set(**style)
        self._gone.set_color(style["color"])
        self.boundary.set_color(style["color"])
        self._classed = (
            spread_evenly(scene.data, _MOST_JUDGED) if scene.experiment.classes else NOWHERE
        )
        invitation = "" if scene.data.n or scene.display.locked else self.say("plot.invitation")
        self.write(self._invitation, invitation, (0.5, 0.55))

        notes = [
            self._show_cloud(scene),
            self.errors.plan(scene, style["color"]),
            self.beyond.plan(scene),
        ]
        if 0 < len(self._classed) < scene.data.n:
            notes.append(self.say("plot.some_wrong", count=len(self._classed)))
        self.write(self._note, "\n".join(filter(None, notes)), (0.99, 0.03))

    def _show_cloud(self, scene: Scene) -> str:
        """Returns the note that a density needs."""
        data, split = scene.data, scene.analysis.split
        is_dense = data.n > MOST_DOTS
        ink = self.palette.border if scene.group_names else self.palette.points
        self._density.show(data if is_dense else None, ink)
        shown, hidden = (
            (self._dots, self._many) if data.n <= _DOTS_ON_TOP else (self._many, self._dots)
        )
        hidden.show(NOWHERE)
        if is_dense and scene.group_names:
            some = from_each(scene.groups_of(np.arange(data.n)), MOST_HOLLOW)
            shown.show(data.take(some), scene.is_held_out(some), 6, scene.groups_of(some))
            return self.say("plot.density_in_groups")
        if is_dense:
            shown.show(spread_evenly(split.test, MOST_HOLLOW) if split else NOWHERE, held_out=True)
        else:
            every = np.arange(data.n)
            size = max(dot_size(data.n), 5 * bool(scene.group_names))  # for shapes to be told apart
            shown.show(data.rows, scene.is_held_out(every), size, groups_of(scene, every))
        return self.say("plot.density") if is_dense else ""

    def _trace(self, line: Line | None, least: int = 2) -> Array:
        return trace(line, Viewport(self.x.low, self.x.high, self.y.low, self.y.high), least)

    def _update_moving(self, scene: Scene) -> None:
        lines = motion.drawn_lines(scene)
        line, pinned = next(iter(lines), None), lines[1:]
        places = self._trace(line)
        self.fading.show(scene, None if pinned else scene.analysis.run, places)
        self.place(self._line, places)
        for artist in self._pins:
            artist.set_visible(False)
        for position, (artist, other) in enumerate(zip(self._pins, pinned, strict=False)):
            points = self._trace(other, least=21)
            self.place(artist, points)
            every = slice((2 + position) * len(points) // 20, None, len(points) * 3 // 10)
            if artist.get_markevery() != every:
                artist.set_markevery(every)
        self.highlights.show(scene, lambda rows: rows)
        self.errors.show(scene, line)
        self.how_sure.show(scene)
        self._show_classing(line if scene.experiment.classes else None)
        self._mark_if_gone(places)
        self.handles = self._handles_of(scene)
        self.place(self._handles, self.handles)
        self.place(self._cursor, self.cursor)
        guess = scene.prediction
        corner = guess and guess.place
        self.place(
            self._probe, corner and [[corner[0], self.y.low], corner, [self.x.low, corner[1]]]
        )
        self.hover.show(scene, lambda rows: rows)

    def _show_classing(self, line: Line | None) -> None:
        """The decision boundary is where the S-curve passes a half."""
        rows, crosses = self._classed, line and len(line.weights) == 1 and line.weights[0]
        self.wrong.show(line, rows, rows, dot_size(len(rows)))
        x = -line.intercept / line.weights[0] if line and crosses else np.nan
        self.place(self.boundary, [[x, self.y.low], [x, self.y.high]] if crosses else None)

    def _mark_if_gone(self, places: Array) -> None:
        """Also for a line so steep that it is a mere upright stroke."""
        side = ""
        if len(places):
            (left, first), (right, last), y = places[0], places[-1], places[:, 1]
            if y.min() > self.y.high or y.max() < self.y.low:
                side = "above" if first > self.y.high else "below"
            elif abs(right - left) < 0.1 * (self.x.high - self.x.low):
                rising = (last > first) == (right > left)
                side = "above" if rising == (left < (self.x.low + self.x.high) / 2) else "below"
        words = self.say(f"plot.line_is_{side}") if side else ""
        self.write(self._gone, words, (0.5, 0.96 if side == "above" else 0.09))

    def _handles_of(self, scene: Scene) -> Array:
        """On the line, and inside the view wherever the line passes through it."""
        if not scene.analysis.guesses or scene.score is None:
            return NOWHERE
        (slope,), intercept = scene.score.weights, scene.score.intercept
        left, right = self.x.low, self.x.high
        if slope:
            enters, leaves = sorted((y - intercept) / slope for y in (self.y.low, self.y.high))
            if max(left, enters) < min(right, leaves):
                left, right = max(left, enters), min(right, leaves)
        x = left + np.array(HANDLE_SHARES) * (right - left)
        return np.column_stack([x, (slope * x + intercept).clip(self.y.low, self.y.high)])
