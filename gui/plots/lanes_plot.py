"""A race: a lane for each run, on the same axes."""

import numpy as np
from matplotlib.transforms import Bbox, TransformedBbox

from engine.limits import MAX_PINS
from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.runs import Run
from engine.maths.sampling import spread_evenly
from engine.state import motion
from engine.state.display import Viewport
from engine.state.playback import timeline_share
from engine.state.scene import Scene
from engine.teaching.comparison import run_name
from engine.teaching.descent_diagnosis import outcome
from engine.teaching.step_words import factor_words
from gui.plots.cloud import dot_size
from gui.plots.look import PIN_GLYPHS, Look
from gui.plots.plot import Paper, PointPlot, shortened
from gui.plots.traces import FadingLines, trace
from gui.plots.valley_panel import Box, ValleyPanel, offsets_of, scales

_ROOM = 1.65  # the valley's width in starting distances: a few growing hops fit before it zooms
_MOST_DOTS = 150
_GAP, _TITLE, _CAPTIONS, _ALONG = 9, 18, 29, 30  # points


class _SmallDataPlot:
    def __init__(self, plot: PointPlot, color: str) -> None:
        self._plot, still = plot, plot.still
        self._border = plot.add_line(still, color=plot.palette.border, linewidth=0.8)
        self._ols = plot.add_line(still, **plot.look.line("ols") | {"linewidth": 1.5})
        self._dots = [plot.add_line(still) for _ in range(2)]  # the second is for classes
        self._earlier = FadingLines(plot, color, self._places_of)
        self.line = plot.add_line(plot.moving, color=color, linewidth=2.4, solid_capstyle="butt")

    def frame(self, scene: Scene, box: Box | None) -> None:
        plot, (left, right, bottom, top) = self._plot, scene.display.viewport
        spare = 0.4 * (top - bottom) * (not scene.experiment.classes)  # for lines that overshoot
        self._view = Viewport(left, right, bottom - spare, top + spare)
        artists = self._ols, *self._dots, self.line, *self._earlier.artists
        if box is None:
            for artist in self._border, *artists:
                artist.set_visible(False)
            return
        self._box, points = box, spread_evenly(scene.data, _MOST_DOTS)
        corners = [box.left, box.left, box.right], [box.top, box.bottom, box.bottom]
        plot.place(self._border, np.transpose(corners))
        plot.place(self._ols, self._places_of(scene.target.line) if scene.target else None)
        is_second = (points[:, -1] == 1) & bool(scene.experiment.classes)
        for code, dots in enumerate(self._dots):
            dots.set(**plot.look.dots(0.75 * dot_size(len(points)), group=code))
            plot.place(dots, self._places(points[is_second == code, :2]))
        for artist in artists:
            artist.set_clip_box(TransformedBbox(Bbox.from_extents(*box), plot.axes.transData))

    def _places(self, points: Array) -> Array:
        (left, right, bottom, top), box = self._view, self._box
        shares = (points - [left, bottom]) / [right - left, top - bottom]
        return shares * [box.right - box.left, box.top - box.bottom] + [box.left, box.bottom]

    def _places_of(self, line: Line) -> Array:
        with np.errstate(all="ignore"):
            return self._places(trace(line, self._view))

    def show(self, scene: Scene, run: Run, line: Line) -> None:
        places = self._places_of(line)
        self._earlier.show(scene, run, places)
        self._plot.place(self.line, places)


class _SmallCurve:
    """The error by epoch, for a run that has no parabolas to hop on. All lanes share its scale."""

    def __init__(self, plot: PointPlot, color: str) -> None:
        self._plot = plot
        self._border = plot.add_line(plot.still, color=plot.palette.border, linewidth=0.8)
        self._floor = plot.add_line(plot.still, **plot.look.line("ols") | {"linewidth": 1.2})
        self.curve = plot.add_line(plot.moving, color=color, lw=1.6, marker="o", markevery=[-1])

    def frame(self, scene: Scene, run: Run, box: Box | None) -> None:
        self._box, place, best = box, self._plot.place, run.objective.best
        if box is None:
            for artist in self._border, self._floor, self.curve:
                artist.set_visible(False)
            return
        self._top = 1.6 * max(float(run.measure_at(np.array([0]))[0]), run.objective.large_measure)
        place(self._border, [[box.left, box.top], [box.left, box.bottom], [box.right, box.bottom]])
        least = best.measure(run.objective.loss) if best else np.nan
        place(self._floor, self._places(box, np.array([0.0, 1.0]), np.full(2, least)))

    def _places(self, box: Box, shares: Array, measures: Array) -> Array:
        up = box.bottom + np.minimum(measures / self._top, 1) * (box.top - box.bottom)
        return np.column_stack([box.left + shares * (box.right - box.left), up])

    def show(self, scene: Scene, run: Run) -> None:
        found = scene.analysis
        if self._box:
            steps = run.landmarks(found.step_of(run, scene.step))
            shares = timeline_share(
                steps * found.steps_per_epoch / run.steps_per_epoch, found.last_step
            )
            self._plot.place(self.curve, self._places(self._box, shares, run.measure_at(steps)))


class _Lane:
    def __init__(self, plot: PointPlot, color: str) -> None:
        self._plot, self.data = plot, _SmallDataPlot(plot, color)
        self.errors = _SmallCurve(plot, color)
        self.across = ValleyPanel(plot, color, size=0.9)
        self.along = ValleyPanel(plot, color, size=0.9, numbered=False)
        self.title = plot.add_live_text(plot.still, 10, color=color, weight="bold")
        self._factor = plot.add_live_text(plot.still, 8.5, color=plot.palette.muted, ha="center")
        self._along_name = plot.add_text(plot.still, 7.5, color=plot.palette.muted, ha="right")
        self.outcome = plot.add_live_text(plot.moving, 9.5, color=color, weight="bold", ha="center")

    def hide(self, scene: Scene) -> None:
        self.data.frame(scene, None)
        self.errors.frame(scene, scene.analysis.runs[0], None)
        self.across.hide()
        self.along.hide()
        for label in self.title, self._factor, self._along_name, self.outcome:
            label.set_visible(False)

    def frame(self, scene: Scene, run: Run, glyph: str, left: float, right: float) -> None:
        plot, say, top = self._plot, self._plot.say, self._plot.size[1] - _TITLE
        self._run, self._middle, is_bowl = run, (left + right) / 2, run.objective.is_bowl
        self._scales = scales(run, _ROOM) if is_bowl else []
        name = say.text(run_name(run, scene.analysis.runs))
        title = say("lane.title", rate=name, zone=say(f"zone.{run.zone}")) if run.zone else name
        plot.write(self.title, shortened(f"{glyph} {title}", (right - left) / 1.2), (left, top + 9))
        caption = say.text(factor_words(run)) if is_bowl else say("view.curve")
        factor = shortened(caption, (right - left) * 1.1)
        plot.write(self._factor, factor, (self._middle, _CAPTIONS - 8))
        floor = _CAPTIONS + (_ALONG if len(self._scales) > 1 else 0)
        self._has_data = scene.experiment.is_flat
        rim = floor + 0.54 * (top - floor) if self._has_data else top
        self.data.frame(scene, Box(left, rim + _GAP, right, top) if self._has_data else None)
        self._boxes = Box(left, floor, right, rim), Box(left, _CAPTIONS, right, floor - 3)
        along = say("steps.along_short") if len(self._scales) > 1 else ""
        plot.write(self._along_name, along, (right - 2, _CAPTIONS + 3))
        if not along:
            self.along.hide()
        self.errors.frame(scene, run, None if is_bowl else self._boxes[0])
        if not is_bowl:
            self.across.hide()

    def show(self, scene: Scene, position: int, line: Line) -> None:
        run, plot = self._run, self._plot
        if self._has_data:
            self.data.show(scene, run, line)
        self.errors.show(scene, run)
        ways = offsets_of(run, motion.way(scene, run)) if self._scales else []
        panels, step = (self.across, self.along), scene.analysis.step_of(run, scene.step)
        for panel, box, scale, way in zip(panels, self._boxes, self._scales, ways, strict=False):
            panel.show(
                box,
                scale,
                way,
                landed=step >= run.landing,
                with_next=scene.looks_ahead and not position,
            )
        said = outcome(run, step, scene.scores[position])
        plot.write(self.outcome, plot.say.text(said), (self._middle, 8))


class LanesPlot(PointPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        colors = self.palette.descent, *self.palette.pins[:MAX_PINS]
        self.lanes = [_Lane(self, color) for color in colors]

    def update(self, scene: Scene) -> None:
        found = scene.analysis
        self.fit_figure()
        if self.still.changed(self.framing, found.runs, scene.display.viewport):
            self._lay_out(scene)
        if self.moving.changed(self.framing, found, scene.display.viewport, *scene.moment):
            for position, line in enumerate(motion.drawn_lines(scene)):
                self.lanes[position].show(scene, position, line)

    def _lay_out(self, scene: Scene) -> None:
        """From the most timid rate to the boldest."""
        runs = scene.analysis.runs
        each = (self.size[0] - _GAP) / len(runs)
        boldness = [run.rate / (run.limit or 7 * run.auto.rate) for run in runs]
        for place, position in enumerate(np.argsort(boldness, kind="stable").tolist()):
            left, glyph = _GAP + place * each, f"●{PIN_GLYPHS}"[position]
            self.lanes[position].frame(scene, runs[position], glyph, left, left + each - _GAP)
        for lane in self.lanes[len(runs) :]:
            lane.hide(scene)
