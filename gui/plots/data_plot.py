"""The main plot for one feature: points, lines and whatever is laid over them."""

from functools import cache
from typing import Any

import numpy as np
from matplotlib.patches import PathPatch
from matplotlib.path import Path

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.sampling import spread_evenly
from engine.state.scene import Scene
from engine.teaching.numbers import show, show_exact
from gui.plots.cloud import MOST_DOTS, MOST_HOLLOW, Density, Dots, Highlights, point_legend
from gui.plots.flat import FlatPlot
from gui.plots.look import PIN_MARKERS, Look
from gui.plots.plot import NOWHERE, Paper, segments
from gui.plots.ticks import Axis

HANDLE_SHARES = (0.2, 0.8)  # of the view's width
_ALL_RESIDUALS, _SAMPLED_RESIDUALS, _MOST_SQUARES = 100, 50, 30
_DOTS_ON_TOP = 60  # so few cost nothing to draw again over the moving lines
_SQUARE = [Path.MOVETO, Path.LINETO, Path.LINETO, Path.LINETO, Path.CLOSEPOLY]


class DataPlot(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure, grid=True)
        self.cursor: tuple[float, float] | None = None  # where the keyboard would add a point
        self.handles = NOWHERE
        self._sample = NOWHERE
        palette, still, moving, on_axes = self.palette, self.still, self.moving, self.axes.transAxes
        plate = {"facecolor": palette.background, "edgecolor": "none", "alpha": 0.85, "pad": 2}

        self._beyond = self._add_shape(still, facecolor=palette.muted, alpha=0.12, linewidth=0)
        self._density, self._many = Density(self, still), Dots(self, still)
        self._mean = self.add_line(still, **look.line("mean"))
        self._mae = self.add_line(still, **look.line("mae"))
        self._ols = self.add_line(still, **look.line("ols"))
        centred = {"transform": on_axes, "ha": "center", "va": "center"}
        self._invitation = self.add_text(still, 17, color=palette.muted, **centred)
        corner = {"transform": on_axes, "ha": "right", "va": "bottom", "plate": plate}
        self._note = self.add_text(still, 8.5, color=palette.muted, **corner)

        self._squares = self._add_shape(moving, linewidth=0.8)
        self._residuals = self.add_line(moving, linewidth=1.1, alpha=0.6, solid_capstyle="butt")
        self._pins = [self.add_line(moving, **look.pin(k)) for k in range(len(PIN_MARKERS))]
        self._line = self.add_line(moving, solid_capstyle="butt")
        self._dots, self._highlights = Dots(self, moving), Highlights(self, moving)
        self._handles = self.add_line(moving, **look.rings(palette.guess, 11))
        self._handles.set(marker="s", markerfacecolor=palette.background, markeredgewidth=2.4)
        self._probe = self.add_line(moving, color=palette.text, linewidth=1, linestyle=(0, (2, 2)))
        self._probe.set(marker="D", markevery=[0, 1], markersize=7)
        self._cursor = self.add_line(moving, marker="+", markersize=22, color=palette.text)
        self._gone = self.add_text(moving, 10, weight="bold", plate=plate, **centred)
        self._hover = self.add_text(moving, plate=plate | {"edgecolor": palette.border, "alpha": 1})

    def _add_shape(self, layer: Any, **style: Any) -> PathPatch:
        return self.add(layer, PathPatch(Path(NOWHERE), visible=False, snap=True, **style))

    def update(self, scene: Scene) -> None:
        self.data = scene.data
        view, (x, y) = scene.display.viewport, scene.data.columns
        self.set_frame(
            Axis(view.left, view.right, self.say.say(x.label)),
            Axis(view.bottom, view.top, self.say.say(y.label)),
            self._legend(scene),
            held=scene.held,
        )
        found, method = scene.analysis, scene.experiment.method
        fixed = scene.data, found.fit, found.mae_line, method, scene.target is None
        if self.still.changed(self.framing, scene.display, *fixed):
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
            "mean": scene.mean_line if display.mean_line else None,
            "mae": scene.analysis.mae_line,
        }

    def _legend(self, scene: Scene) -> list[tuple[str, dict[str, Any]]]:
        meanings = [scene.experiment.method]
        meanings += [name for name, line in self._fixed_lines(scene).items() if line]  # type: ignore[misc]
        lines = [(self.say(f"plot.line.{name}"), self.look.line(name)) for name in meanings]
        return (lines if len(lines) > 1 else []) + point_legend(self, scene)

    def _update_still(self, scene: Scene) -> None:
        data, display, fit = scene.data, scene.display, scene.analysis.fit
        lines = self._fixed_lines(scene)
        for name, artist in ("ols", self._ols), ("mean", self._mean), ("mae", self._mae):
            self.place(artist, self._trace(lines[name]))
        style = self.look.line(scene.experiment.method)
        self._line.set(**style)
        self._residuals.set_color(style["color"])
        self._squares.set(facecolor=(style["color"], 0.14), edgecolor=(style["color"], 0.6))
        self._gone.set_color(style["color"])
        self.write(self._invitation, "" if data.n else self.say("plot.invitation"), (0.5, 0.55))

        dense, split = data.n > MOST_DOTS, scene.analysis.split
        self._density.show(data if dense else None)
        if dense:
            dots = (spread_evenly(split.test, MOST_HOLLOW) if split else NOWHERE), True
        else:
            dots = data.rows, scene.is_held_out(np.arange(data.n))  # type: ignore[assignment]
        on_top = data.n <= _DOTS_ON_TOP
        self._dots.show(*(dots if on_top else (NOWHERE, False)))
        self._many.show(*((NOWHERE, False) if on_top else dots))

        most = _ALL_RESIDUALS if data.n <= _ALL_RESIDUALS else _SAMPLED_RESIDUALS
        most = _MOST_SQUARES if display.squares else most
        wanted = fit and (display.residuals or display.squares)
        self._sample = spread_evenly(fit.data, most) if fit and wanted else NOWHERE
        notes = [self.say("plot.density")] if dense else []
        if fit and wanted and fit.data.n > most:
            notes.append(self.say("plot.some_residuals", count=most))
        if fit and display.probe:
            notes.append(self.say("plot.beyond"))
        self.write(self._note, "\n".join(notes), (0.99, 0.03 if display.probe else 0.012))
        self._shade_beyond(scene)

    def _shade_beyond(self, scene: Scene) -> None:
        fit = scene.analysis.fit
        self._beyond.set_visible(bool(fit and scene.display.probe))
        if fit and scene.display.probe:
            inner = np.clip([fit.data.low[0], fit.data.high[0]], self.x.low, self.x.high)
            outer, bottom, top = np.array([self.x.low, self.x.high]), self.y.low, self.y.high
            self._beyond.set_path(_boxes(inner, outer, np.full(2, bottom), np.full(2, top)))

    def _trace(self, line: Line | None, least: int = 2) -> Array:
        """The line across the view, evaluated at the view's edges and never at the data's."""
        if line is None:
            return NOWHERE
        shares = _shares(least if line.basis.degree == 1 else 201)
        x = self.x.low + shares * (self.x.high - self.x.low)
        with np.errstate(all="ignore"):
            y, span = line.predict(x[:, None]), self.y.high - self.y.low
            crosses = min(y[0], y[-1]) < self.y.high and max(y[0], y[-1]) > self.y.low
            if line.basis.degree == 1 and crosses and abs(y[-1] - y[0]) > 30 * span:
                wanted = self.y.low + (3 * shares - 1) * span  # all but upright: trace it by y
                x, y = x[0] + (wanted - y[0]) / (y[-1] - y[0]) * (x[-1] - x[0]), wanted
        return np.array([x, y]).T

    def _update_moving(self, scene: Scene) -> None:
        score, display = scene.score, scene.display
        trace = self._trace(score.line if score else None)
        self.place(self._line, trace)
        for artist in self._pins:
            artist.set_visible(False)
        for position, (artist, pinned) in enumerate(
            zip(self._pins, scene.scores[1:], strict=False)
        ):
            points = self._trace(pinned.line, least=21)
            self.place(artist, points)
            artist.set_markevery(((2 + position) * len(points) // 20, len(points) * 3 // 10))
        self._highlights.show(scene, lambda rows: rows)
        self._show_errors(scene, on_residuals=display.residuals, on_squares=display.squares)
        self._mark_if_gone(trace)
        self.handles = self._handles_of(scene)
        self.place(self._handles, self.handles)
        self.place(self._cursor, self.cursor)
        guess = scene.prediction
        corner = [guess.x[0], guess.y] if guess else None
        self.place(
            self._probe, corner and [[corner[0], self.y.low], corner, [self.x.low, corner[1]]]
        )
        self._show_hover(scene)

    def _show_errors(self, scene: Scene, *, on_residuals: bool, on_squares: bool) -> None:
        points = self._sample if scene.score else NOWHERE
        feet = points.copy()
        if scene.score and len(points):
            span = self.y.high - self.y.low
            heights = scene.score.line.predict(points[:, :1])
            feet[:, 1] = heights.clip(points[:, 1] - 50 * span, points[:, 1] + 50 * span)
        self.place(self._residuals, segments(points, feet) if on_residuals else None)
        self._squares.set_visible(on_squares and len(points) > 0)
        if self._squares.get_visible():  # square on screen, and lying toward the middle
            x_per_pixel, y_per_pixel = (self.high - self.low) / self.axes.bbox.size
            sides = np.abs(feet[:, 1] - points[:, 1]) / y_per_pixel * x_per_pixel
            inward = np.where(points[:, 0] > (self.x.low + self.x.high) / 2, -sides, sides)
            reach = 100 * (self.high - self.low)
            (x, y), (x2, y2) = (
                np.clip(corner, self.low - reach, self.high + reach).T
                for corner in (points, np.column_stack([points[:, 0] + inward, feet[:, 1]]))
            )
            self._squares.set_path(_boxes(x, x2, y, y2))

    def _mark_if_gone(self, trace: Array) -> None:
        """Also for a line so steep that it is a mere upright stroke."""
        side = ""
        if len(trace):
            (left, first), (right, last), y = trace[0], trace[-1], trace[:, 1]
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

    def _show_hover(self, scene: Scene) -> None:
        index = scene.hovered
        if index is None or index >= scene.data.n:
            self.write(self._hover, "")
            return
        row = scene.data.take([index])
        words = f"x = {show_exact(row[0, 0])},  y = {show_exact(row[0, 1])}"
        if scene.score:
            with np.errstate(all="ignore"):
                predicted, error = (
                    scene.score.line.predict(row[:, :1]),
                    scene.score.line.errors(row),
                )
            words += "\n" + self.say(
                "plot.hover", predicted=show(predicted[0]), error=show(error[0])
            )
        right, high = row[0] > (self.low + self.high) / 2
        self._hover.set(ha="right" if right else "left", va="top" if high else "bottom")
        nudge = np.where([right, high], -9, 9) * self.figure.dpi / 72
        self.write(self._hover, words, self.from_pixels(self.to_pixels(row[0]) + nudge).tolist())


@cache
def _shares(count: int) -> Array:
    return np.linspace(0, 1, count)


def _boxes(x1: Array, x2: Array, y1: Array, y2: Array) -> Path:
    """Rectangles that all wind one way, so that overlaps are filled once."""
    left, right, bottom, top = np.fmin(x1, x2), np.fmax(x1, x2), np.fmin(y1, y2), np.fmax(y1, y2)
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top], [left, bottom]])
    return Path(corners.transpose(2, 0, 1).reshape(-1, 2), _SQUARE * len(left))
