"""Plots on which the points move with the line: predicted against actual, and the residuals."""

from abc import abstractmethod

import numpy as np

from engine.maths.dataset import Array
from engine.maths.line import Basis, Line
from engine.maths.models import Logistic
from engine.maths.sampling import with_outliers
from engine.state import motion
from engine.state.display import PROBABILITIES, padded
from engine.state.scene import Scene
from gui.plots.classes import WrongPoints, class_axis
from gui.plots.cloud import MOST_SAMPLED, Dots, Highlights, dot_size, groups_of, point_legend
from gui.plots.flat import FlatPlot
from gui.plots.hover import Hover
from gui.plots.look import Look
from gui.plots.loss_space import SteadyBox
from gui.plots.plot import Paper
from gui.plots.residual_histogram import ResidualHistogram
from gui.plots.ticks import Axis


class Scatter(FlatPlot):
    LARGEST_DOT, IS_MAIN = 9.0, True  # only the main plot names rows and marks draws

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._rows: Array = np.empty((0, 2))
        self._ideal = self.add_line(self.still, color=self.palette.muted, linewidth=1.2)
        corner = {"transform": self.axes.transAxes, "ha": "right", "va": "bottom"}
        self._note = self.add_text(self.still, 8.5, color=self.palette.muted, **corner)
        self._dots = Dots(self, self.moving)
        self._highlights = Highlights(self, self.moving, marks_draws=self.IS_MAIN)
        plate = {"facecolor": self.palette.background, "edgecolor": "none", "alpha": 0.85}
        self._gone = self.add_text(self.moving, 9, plate=plate, **corner | {"va": "top"})
        self.hover = Hover(self)
        self._planned: tuple[object, ...] = ()

    @abstractmethod
    def _places(self, rows: Array, line: Line) -> Array: ...

    @abstractmethod
    def _frame(self, scene: Scene) -> Array:
        """Sets the axes, and returns the line on which a perfect fit's points would lie."""

    def update(self, scene: Scene) -> None:
        plan = scene.analysis, scene.held, self.size, scene.display.ols_line, self.has_pickers
        if plan != self._planned:
            line = scene.analysis.aim.line if scene.analysis.aim else None
            self._indices = indices = with_outliers(scene.data, line, MOST_SAMPLED)
            self._rows, self._held_out = scene.data.take(indices), scene.is_held_out(indices)
            self._groups = groups_of(scene, indices)
            self._planned, self._perfect = plan, self._frame(scene)
        if self.still.changed(self.framing, plan):
            self.place(self._ideal, self._perfect)
            sampled = len(self._rows) < scene.data.n
            note = self.say("plot.sampled", count=len(self._rows)) if sampled else ""
            self.write(self._note, note, (0.99, 0.012))
        if self.moving.changed(self.framing, scene):
            self._update_moving(scene)

    def _update_moving(self, scene: Scene) -> None:
        line, *_ = motion.drawn_lines(scene) or [Line.of([0] * scene.data.d, np.nan)]
        with np.errstate(all="ignore"):
            places = self._places(self._rows, line)
            self._highlights.show(scene, lambda rows: self._places(rows, line))
        size = min(dot_size(len(places)), self.LARGEST_DOT)
        self._dots.show(places, self._held_out, size, self._groups)
        if self.IS_MAIN:
            self.hover.show(scene, lambda rows: self._places(rows, line))
        self.data, self.pickable = scene.data, (self._indices, places)
        outside = int(((places < self.low) | (places > self.high)).any(axis=1).sum())
        words = self.say("plot.out_of_view", count=outside) if outside else ""
        self.write(self._gone, words, (0.98, 0.97))


class PredictedPlot(Scatter):
    """The main plot for more than two features."""

    def _places(self, rows: Array, line: Line) -> Array:
        return np.column_stack([rows[:, -1], line.predict(rows[:, :-1])])

    def _frame(self, scene: Scene) -> Array:
        data, name = scene.data, scene.data.columns[-1].label
        low, high = (float(data.low[-1]), float(data.high[-1])) if data.n else (0, 10)
        across = Axis(*padded(low, high), self.say("plot.actual", name=name))
        if best := scene.analysis.aim:
            predicted = self._places(self._rows, best.line)[:, 1]
            low, high = min(low, predicted.min()), max(high, predicted.max())
        up = Axis(*padded(low, high, reach_zero=True), self.say("plot.predicted"))
        ideal = self.say("plot.perfect"), {"color": self.palette.muted, "linewidth": 1.2}
        self.set_frame(across, up, [ideal, *point_legend(self, scene)], held=scene.held)
        return np.array([[across.low] * 2, [across.high] * 2])


class ResidualPlot(Scatter):
    """y − ŷ against x, or against ŷ where there are several features."""

    LARGEST_DOT, IS_MAIN = 6.5, False

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._view, self.histogram = SteadyBox(), ResidualHistogram(self)

    def _update_moving(self, scene: Scene) -> None:
        super()._update_moving(scene)
        self.histogram.show(motion.drawn_lines(scene)[0])

    def _places(self, rows: Array, line: Line) -> Array:
        across = rows[:, 0] if rows.shape[1] == 2 else line.predict(rows[:, :-1])
        return np.column_stack([across, line.residuals(rows)])

    def _frame(self, scene: Scene) -> Array:
        best = scene.analysis.aim
        assert best is not None
        shown = scene.analysis.guesses[0] if scene.analysis.guesses else best
        across, misses = self._places(self._rows, shown.line).T
        reach = 1.3 * (np.abs(misses).max() if shown.mse else best.fit.y_scale)
        reach = min(max(reach, best.fit.y_scale * (0.5 if scene.analysis.runs else 1e-9)), 1e300)
        left, right = padded(float(across.min()), float(across.max()))
        corners = np.array([left, -reach]), np.array([right, reach])
        low, high = self._view.around(*corners, scene.data.columns, held=scene.held)
        name = self.say.text(scene.data.columns[0].label) if scene.data.d == 1 else "ŷ"
        x, y = map(Axis, low.tolist(), high.tolist(), [name, "y − ŷ"])
        self.set_frame(self.histogram.plan(scene.data, x), y, held=scene.held)
        return np.array([[x.low, 0], [self.x.high, 0]])


class CurveOfClassesPlot(Scatter):
    """The main plot for classes on more than two features: the points slide under one S-curve."""

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self.wrong = WrongPoints(self)

    def _places(self, rows: Array, line: Line) -> Array:
        return np.column_stack([line.plain.predict(rows[:, :-1]), rows[:, -1]])

    def _frame(self, scene: Scene) -> Array:
        aim = scene.analysis.aim
        reach = np.abs(self._places(self._rows, aim.line)[:, 0]).max() if aim else 0
        across = Axis(*padded(-max(reach, 4), max(reach, 4)), "W·x + b")
        name = "" if self.has_pickers else self.say.text(scene.data.columns[-1].label)
        up = class_axis(scene, *PROBABILITIES, name)
        self.set_frame(across, up, point_legend(self, scene), held=scene.held)
        z = np.linspace(across.low, across.high, 201)
        curve = np.column_stack([z, Logistic(Basis((0.0,), (1.0,))).predict(z)])
        return np.vstack([curve, [[np.nan] * 2, [0, up.low], [0, up.high]]])

    def _update_moving(self, scene: Scene) -> None:
        super()._update_moving(scene)
        line = next(iter(motion.drawn_lines(scene)), None)
        self.wrong.show(line, self._rows, self.pickable[1], dot_size(len(self._rows)))
