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
        self._dots = plot.add_line(still)
        self._earlier = FadingLines(plot, color, self._places_of)
        self.line = plot.add_line(plot.moving, color=color, linewidth=2.4, solid_capstyle="butt")

    def frame(self, scene: Scene, box: Box | None) -> None:
        plot, (left, right, bottom, top) = self._plot, scene.display.viewport
        spare = 0.4 * (top - bottom)  # for lines that overshoot
        self._view = Viewport(left, right, bottom - spare, top + spare)
        artists = self._ols, self._dots, self.line, *self._earlier.artists
        if box is None or scene.target is None:
            for artist in self._border, *artists:
                artist.set_visible(False)
            return
        self._box, points = box, spread_evenly(scene.data, _MOST_DOTS)
        corners = [box.left, box.left, box.right], [box.top, box.bottom, box.bottom]
        plot.place(self._border, np.transpose(corners))
        plot.place(self._ols, self._places_of(scene.target.line))
        self._dots.set(**plot.look.dots(0.75 * dot_size(len(points))))
        plot.place(self._dots, self._places(points))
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


class _Lane:
    def __init__(self, plot: PointPlot, color: str) -> None:
        self._plot, self.data = plot, _SmallDataPlot(plot, color)
        self.across = ValleyPanel(plot, color, size=0.9)
        self.along = ValleyPanel(plot, color, size=0.9, numbered=False)
        self.title = plot.add_live_text(plot.still, 10, color=color, weight="bold")
        self._factor = plot.add_live_text(plot.still, 8.5, color=plot.palette.muted, ha="center")
        self._along_name = plot.add_text(plot.still, 7.5, color=plot.palette.muted, ha="right")
        self.outcome = plot.add_live_text(plot.moving, 9.5, color=color, weight="bold", ha="center")

    def hide(self, scene: Scene) -> None:
        self.data.frame(scene, None)
        self.across.hide()
        self.along.hide()
        for label in self.title, self._factor, self._along_name, self.outcome:
            label.set_visible(False)

    def frame(self, scene: Scene, run: Run, glyph: str, left: float, right: float) -> None:
        plot, say, top = self._plot, self._plot.say, self._plot.size[1] - _TITLE
        self._run, self._scales, self._middle = run, scales(run, _ROOM), (left + right) / 2
        name = say.text(run_name(run, scene.analysis.runs))
        title = say("lane.title", rate=name, zone=say(f"zone.{run.zone}")) if run.zone else name
        plot.write(self.title, shortened(f"{glyph} {title}", (right - left) / 1.2), (left, top + 9))
        factor = shortened(say.text(factor_words(run)), (right - left) * 1.1)
        plot.write(self._factor, factor, (self._middle, _CAPTIONS - 8))
        floor = _CAPTIONS + (_ALONG if len(self._scales) > 1 else 0)
        self._has_data = scene.data.d == 1
        rim = floor + 0.54 * (top - floor) if self._has_data else top
        self.data.frame(scene, Box(left, rim + _GAP, right, top) if self._has_data else None)
        self._boxes = Box(left, floor, right, rim), Box(left, _CAPTIONS, right, floor - 3)
        along = say("steps.along_short") if len(self._scales) > 1 else ""
        plot.write(self._along_name, along, (right - 2, _CAPTIONS + 3))
        if not along:
            self.along.hide()

    def show(self, scene: Scene, position: int, line: Line) -> None:
        run, plot = self._run, self._plot
        if self._has_data:
            self.data.show(scene, run, line)
        ways = offsets_of(run, motion.way(scene, run))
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
        boldness = [run.rate / (run.limit or 7 * run.auto_rate) for run in runs]
        for place, position in enumerate(np.argsort(boldness, kind="stable").tolist()):
            left, glyph = _GAP + place * each, f"●{PIN_GLYPHS}"[position]
            self.lanes[position].frame(scene, runs[position], glyph, left, left + each - _GAP)
        for lane in self.lanes[len(runs) :]:
            lane.hide(scene)
