"""The main plot where the one x is a category: a strip of points for each level, and its ŷ."""

import numpy as np

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.state import motion
from engine.state.display import padded
from engine.state.scene import Scene
from gui.plots.classes import WrongPoints, class_axis
from gui.plots.cloud import point_legend
from gui.plots.look import Look
from gui.plots.plot import Paper, segments, shortened
from gui.plots.scatters import Scatter
from gui.plots.ticks import Axis

_SPREAD, _BAR = 0.5, 0.8  # of a strip's width


def is_one_category(scene: Scene) -> bool:
    return len(scene.experiment.spec.x) == 1 and scene.data.d > 1


class LevelsPlot(Scatter):
    LARGEST_DOT = 6.5

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._ideal.set(**look.line("ols"))
        self.bars = self.add_line(self.moving, solid_capstyle="butt")
        self.wrong = WrongPoints(self)
        self.put_over(self.moving, self.bars, self._gone)

    def _places(self, rows: Array, line: Line) -> Array:
        """Spread sideways by their y alone, so that a point's ring and label find it."""
        level = rows[:, :-1] @ np.arange(1, rows.shape[1])
        scatter = np.sin(self.y.share(rows[:, -1]) * 4567) / 2  # type: ignore[arg-type]
        return np.column_stack([level + _SPREAD * scatter, rows[:, -1]])

    def _bars(self, line: Line, terms: int) -> Array:
        middles = np.column_stack([np.arange(terms + 1), line.predict(np.eye(terms + 1)[:, 1:])])
        half = np.array([_BAR / 2, 0])
        return segments(middles - half, middles + half)

    def _frame(self, scene: Scene) -> Array:
        made, data, say = scene.analysis.design, scene.data, self.say
        held, levels = made.table.fields[made.spec.x[0]], made.levels[made.spec.x[0]]
        room = (self.size[0] - 60) / len(levels)
        ticks = tuple((at, shortened(held.text(level), room)) for at, level in enumerate(levels))
        named = held.column, data.columns[-1]
        x, y = ("" if self.has_pickers else say.text(column.label) for column in named)
        up = Axis(*padded(float(data.low[-1]), float(data.high[-1]), reach_zero=True), y)
        up = class_axis(scene, up.low, up.high, y) if scene.experiment.classes else up
        method, target = scene.experiment.method, scene.target if scene.display.ols_line else None
        names = [method, *["ols"] * bool(target)]
        legend = [(say(f"plot.line.{name}"), self.look.line(name)) for name in names]
        across = Axis(-0.5, len(levels) - 0.5, x, ticks)
        self.set_frame(across, up, legend + point_legend(self, scene), held=scene.held)
        self.bars.set(**self.look.line(method))
        return self._bars(target.line, data.d) if target else np.empty((0, 2))

    def _update_moving(self, scene: Scene) -> None:
        super()._update_moving(scene)
        line = next(iter(motion.drawn_lines(scene)), None)
        self.wrong.show(line if scene.experiment.classes else None, self._rows, self.pickable[1], 6)
        self.place(self.bars, self._bars(line, scene.data.d) if line else None)
