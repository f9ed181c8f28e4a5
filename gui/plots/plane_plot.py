"""The main plot for two features: points in space, and the plane through them."""

from dataclasses import replace

import numpy as np
from matplotlib.patches import Polygon

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.sampling import with_outliers
from engine.state import motion
from engine.state.display import padded
from engine.state.scene import Scene
from engine.state.uncertainty import without_hovered
from gui.plots.cloud import MOST_SAMPLED, Dots, Highlights, dot_size, groups_of, point_legend
from gui.plots.hover import Hover
from gui.plots.legend import Legend
from gui.plots.look import PIN_MARKERS, Look
from gui.plots.plot import NOWHERE, Paper, segments
from gui.plots.space import SpacePlot
from gui.plots.ticks import Axis

_MOST_RESIDUALS = 100


class PlanePlot(SpacePlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        moving, top = self.moving, {"transform": self.axes.transAxes, "va": "top"}
        self._ols = self.add_line(self.still, **look.line("ols"))
        self._note = self.add_text(self.still, 8.5, color=self.palette.muted, **top)
        self._behind = Dots(self, moving)
        self._plane = self.add(moving, Polygon(np.zeros((3, 2))))
        self._pins = [self.add_line(moving, **look.pin(k)) for k in range(len(PIN_MARKERS))]
        self.drawn, self.without = (
            self.add_line(moving, **look.line(k)) for k in ("draw", "without")
        )
        self._residuals = self.add_line(moving, linewidth=1.1, alpha=0.7)
        self._in_front, self._highlights = Dots(self, moving), Highlights(self, moving)
        self._probe = self.add_line(moving, color=self.palette.text, linestyle=(0, (2, 2)))
        self._probe.set(linewidth=1, marker="D", markevery=[1], markersize=7)
        self._gone = self.add_text(moving, 10, weight="bold", ha="center", **top)
        self._legend, self.hover = Legend(self, self.still), Hover(self)

    def update(self, scene: Scene) -> None:
        descending = scene.experiment.method == "gd"
        # The box takes in OLS's prediction, which holds still while a run plays or diverges.
        data = Scene(replace(scene.analysis, runs=()), scene.display).extent
        ranges = (
            zip(data.low.tolist(), data.high.tolist(), strict=True) if data.n else [(0, 10)] * 3
        )
        box = [
            Axis(
                *padded(low, high, reach_zero=descending and side == 2), self.say.text(column.label)
            )
            for side, ((low, high), column) in enumerate(zip(ranges, data.columns, strict=True))
        ]
        self.set_box(box, scene.display.camera)
        if self.still.changed(self.framing, scene.analysis, scene.display):
            data = scene.data
            line = scene.analysis.aim.line if scene.analysis.aim else None
            self._indices = indices = with_outliers(data, line, MOST_SAMPLED)
            self._rows, self._held_out = data.take(indices), scene.is_held_out(indices)
            self._groups = groups_of(scene, indices)
            self._legend.show(point_legend(self, scene) if scene.group_names else [], below=14)
            target = scene.target if scene.display.ols_line else None
            self.place(self._ols, self._outline(target.line if target else None))
            style = self.look.line(scene.experiment.method)
            self._plane.set(facecolor=(style["color"], 0.22), edgecolor=style["color"])
            self._plane.set(linewidth=1.8, linestyle=style["linestyle"])
            self._residuals.set_color(style["color"])
            self._gone.set_color(style["color"])
            note = "plot.sampled" if len(indices) < data.n else "plot.drag_to_turn"
            self.write(self._note, self.say(note, count=len(indices)), (0.02, 0.99))
        if self.moving.changed(self.framing, scene):
            self._update_moving(scene)

    def _update_moving(self, scene: Scene) -> None:
        rows, score, height = self._rows, scene.score, self.box[2]
        lines = motion.drawn_lines(scene)
        line, pinned = next(iter(lines), None), lines[1:]
        outline = self._outline(line)
        self._plane.set_visible(len(outline) > 0)
        if len(outline):
            self._plane.set_xy(outline)
        for position, artist in enumerate(self._pins):
            self.place(artist, self._outline(pinned[position] if position < len(pinned) else None))
        draws, omission = scene.analysis.draws, without_hovered(scene)
        self.place(
            self.drawn, self._outline(draws.line(scene.draw) if draws and scene.draw else None)
        )
        self.place(self.without, self._outline(omission.line if omission else None))
        feet = rows.copy()
        if line:
            feet[:, 2] = line.predict(rows[:, :2]).clip(height.low, height.high)
        places, size = self.project(rows), dot_size(len(rows))
        self.data, self.pickable = scene.data, (self._indices, places)
        above = rows[:, 2] >= feet[:, 2]  # seen from above, the plane tints what is under it
        for dots, mine in (self._behind, ~above), (self._in_front, above):
            groups = None if self._groups is None else self._groups[mine]
            dots.show(places[mine], self._held_out[mine], size, groups)
        some = np.flatnonzero(~self._held_out)[:: 1 + len(rows) // (_MOST_RESIDUALS + 1)]
        strokes = segments(places[some], self.project(feet[some]))
        self.place(self._residuals, strokes if score and scene.display.residuals else None)
        self._highlights.show(scene, self.project)
        self.hover.show(scene, self.project)
        guess = scene.prediction
        stem = [[*guess.x, height.low], [*guess.x, guess.y]] if guess else None
        self.place(self._probe, stem and self.project(stem))
        side = "above" if len(rows) and feet[0, 2] >= height.high else "below"
        gone = score is not None and not len(outline)
        self.write(self._gone, self.say(f"plot.plane_is_{side}") if gone else "", (0.5, 0.93))

    def _outline(self, line: Line | None) -> Array:
        """The part of the plane that is inside the box, as a closed path."""
        if line is None:
            return NOWHERE
        x, y, _ = self.box
        floor = np.array([[x.low, y.low], [x.high, y.low], [x.high, y.high], [x.low, y.high]])
        with np.errstate(all="ignore"):
            corners = self.shares(np.column_stack([floor, line.predict(floor)]))
        inside = []
        for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            inside += [start] if 0 <= start[2] <= 1 else []
            levels = [z for z in (0, 1) if min(start[2], end[2]) < z < max(start[2], end[2])]
            for z in levels if start[2] < end[2] else levels[::-1]:
                crossing = start + (z - start[2]) / (end[2] - start[2]) * (end - start)
                inside.append(np.array([*crossing[:2], z]))
        return self.flatten([*inside, inside[0]])[:, :2] if inside else NOWHERE
