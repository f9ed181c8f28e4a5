"""A bar for each weight, by feature name."""

import math

import numpy as np

from engine.maths.landscape import landscape
from engine.maths.runs import Run
from engine.state.display import padded
from engine.state.scene import Scene
from gui.plots.flat import FlatPlot
from gui.plots.look import Look
from gui.plots.loss_space import route
from gui.plots.plot import Paper, segments, shortened
from gui.plots.ticks import Axis


class WeightsPlot(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._zero = self.add_line(self.still, color=self.palette.border, linewidth=1)
        self._bars = self.add_line(self.moving, solid_capstyle="butt")
        self._targets = self.add_line(self.moving, linestyle="none", marker="*", markersize=8)
        self._targets.set(color=self.palette.ols, markeredgewidth=0)

    def update(self, scene: Scene) -> None:
        best, score = scene.analysis.best, scene.score
        assert best is not None and score is not None
        count, room = len(best.weights), self.size[1] - 40
        if self.still.changed(scene.analysis, self.size, self.figure.dpi):
            stride = math.ceil(count * 9.5 / max(room, 10))  # name as many as can be read
            names = [shortened(self.say.text(c.title), 70) for c in scene.data.columns[:-1]]
            ticks = tuple((-row, names[row]) for row in range(0, count, stride))
            reached = [0, *best.weights, *_weights_on_the_way(scene.analysis.run)]
            across = Axis(*padded(min(reached), max(reached)), self.say("plot.weight"))
            self.set_frame(across, Axis(0.4 - count, 0.6, ticks=ticks))
            self.place(self._zero, [[0, self.y.low], [0, self.y.high]])
            color = self.look.line(scene.experiment.method)["color"]
            self._bars.set(color=color, linewidth=min(0.65 * max(room, 10) / count, 16))
        if self.moving.changed(self.framing, scene.analysis, scene.step):
            rows = -np.arange(count)
            tips = np.column_stack([score.weights, rows])
            self.place(self._bars, segments(tips * [0, 1], tips))
            self.place(
                self._targets, np.column_stack([best.weights, rows]) if scene.target else None
            )


def _weights_on_the_way(run: Run | None) -> list[float]:
    """The least and the greatest, unless the run diverges: the view does not chase that."""
    if run is None or run.status == "diverged":
        return []
    raw = landscape(run.landscape.fit, run.descent.loss, False)
    weights = route(run, raw)[:, 1 - raw.first_free :]
    return [float(weights.min()), float(weights.max())]
