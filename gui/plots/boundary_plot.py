"""The main plot for classes on two features: the plane, shaded by probability."""

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.sampling import evenly
from engine.state import motion
from engine.state.display import Viewport
from engine.state.scene import Scene
from gui.plots.classes import WrongPoints
from gui.plots.cloud import MOST_SAMPLED, Dots, Highlights, dot_size, groups_of, point_legend
from gui.plots.flat import FlatPlot
from gui.plots.hover import Hover
from gui.plots.look import PIN_MARKERS, Look
from gui.plots.plot import NOWHERE, Paper
from gui.plots.ticks import Axis
from gui.plots.traces import FadingLines, boundary

SHADES = np.array([0.03, 0.1, 0.3, 0.5, 0.7, 0.9, 0.97])  # the probabilities between bands
_TINTS = 0.3, 0.22, 0.13, 0.05  # from the surest band inward
_EDGES = np.array([-np.inf, *np.log(SHADES / (1 - SHADES)), np.inf])  # as z


def _on_plane(rows: Array) -> Array:
    return rows[:, :2]


class BoundaryPlot(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self.cursor: tuple[float, float] | None = None  # where the keyboard would add a point
        self.handles, palette, moving = NOWHERE, self.palette, self.moving
        paper, inks = np.array(to_rgb(palette.background)), [look.group_colour(k) for k in (0, 1)]
        zero, one = ([paper + k * (to_rgb(ink) - paper) for k in _TINTS] for ink in inks)
        self.bands = [
            self.add(moving, Polygon(np.zeros((4, 2)), facecolor=tint, antialiased=False, lw=0))
            for tint in (*zero, *one[::-1])
        ]
        self.best = self.add_line(moving, **look.line("ols"))
        self.fading = FadingLines(self, palette.descent, self._trace)
        self._pins = [self.add_line(moving, **look.pin(k)) for k in range(len(PIN_MARKERS))]
        self.line = self.add_line(moving)
        self._dots, self.highlights = Dots(self, moving), Highlights(self, moving)
        self.wrong = WrongPoints(self)
        self._probe = self.add_line(moving, color=palette.text, marker="D", markersize=8)
        self._cursor = self.add_line(moving, marker="+", markersize=22, color=palette.text)
        corner = {"transform": self.axes.transAxes, "ha": "right", "va": "bottom"}
        self._note = self.add_text(moving, 8.5, color=palette.muted, **corner)
        self.hover = Hover(self)

    def update(self, scene: Scene) -> None:
        data, method = scene.data, scene.experiment.method
        self._view = view = scene.display.viewport
        best = scene.target.line if scene.target and scene.display.ols_line else None
        names = {"ols": "best"} if method == "ols" or best else {}
        names |= {"gd": "gd"} if method == "gd" else {}
        lines = [(self.say(f"plot.line.{name}"), self.look.line(k)) for k, name in names.items()]
        self.set_frame(
            Axis(*view[:2], "" if self.has_pickers else self.say.text(data.columns[0].label)),
            Axis(*view[2:], self.say.text(data.columns[1].label)),
            lines[::-1] * bool(scene.score) + point_legend(self, scene),
            held=scene.held,
        )
        if self.still.changed(self.framing, scene.analysis, best):
            some = evenly(data.n, MOST_SAMPLED)
            self._rows = data.take(some)
            self.data, self.pickable = data, (some, _on_plane(self._rows))
            size = max(dot_size(len(some)), 5)
            self._dots.show(self.pickable[1], scene.is_held_out(some), size, groups_of(scene, some))
            self.place(self.best, self._trace(best))
            self.line.set(**self.look.line(method))
            note = self.say("plot.sampled", count=len(some)) if len(some) < data.n else ""
            self.write(self._note, note, (0.99, 0.012))
        if self.moving.changed(self.framing, scene, self.cursor):
            self._update_moving(scene)

    def _trace(self, line: Line | None) -> Array:
        return boundary(line, self._view) if line else NOWHERE

    def _update_moving(self, scene: Scene) -> None:
        lines = motion.drawn_lines(scene)
        line, pinned = next(iter(lines), None), lines[1:]
        self._shade(line, self._view)
        self.place(self.line, places := self._trace(line))
        self.fading.show(scene, None if pinned else scene.analysis.run, places)
        for position, artist in enumerate(self._pins):
            ends = self._trace(pinned[position] if position < len(pinned) else None)
            self.place(artist, np.linspace(ends[0], ends[1], 9 + position) if len(ends) else None)
        self.wrong.show(line, self._rows, _on_plane(self._rows), dot_size(len(self._rows)))
        self.highlights.show(scene, _on_plane)
        self.place(self._probe, scene.prediction and scene.prediction.place)
        self.place(self._cursor, self.cursor)
        self.hover.show(scene, _on_plane)

    def _shade(self, line: Line | None, view: Viewport) -> None:
        """z is a plane, so each band of probability is a strip."""
        edges = boundary(line, view, _EDGES) if line else np.array(np.nan)
        for at, band in enumerate(self.bands):
            band.set_visible(bool(np.isfinite(edges).all()))
            if band.get_visible():
                band.set_xy([*edges[at], *edges[at + 1][::-1]])
