"""A bar for the effect of one standard deviation of each feature, beside its weight."""

import math

import numpy as np

from engine.state.display import padded
from engine.state.scene import Scene
from engine.teaching.numbers import show
from gui.plots.flat import FlatPlot
from gui.plots.label import Label
from gui.plots.look import Look
from gui.plots.plot import Paper, segments, shortened
from gui.plots.ticks import Axis

_ROW, _NUMBERS = 9.5, 62  # points: the least height of a named row, and the width of its weight


class WeightsPlot(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._zero = self.add_line(self.still, color=self.palette.border, linewidth=1)
        self.bars = self.add_line(self.moving, solid_capstyle="butt")
        self._targets = self.add_line(self.moving, linestyle="none", marker="*", markersize=8)
        self._targets.set(color=self.palette.ols, markeredgewidth=0)
        self._heading = self.add_text(self.still, 9, weight="bold", ha="right", va="center")
        self.numbers: list[Label] = []
        self._named = range(0)

    def update(self, scene: Scene) -> None:
        best, score = scene.analysis.aim, scene.score
        assert best is not None and score is not None
        if self.still.changed(scene.analysis, self.size, self.figure.dpi):
            self._frame(scene, best.effects)
        if self.moving.changed(self.framing, scene.analysis, scene.step):
            rows = -np.arange(len(best.effects))
            tips = np.column_stack([np.clip(score.effects, self.x.low, self._longest), rows])
            self.place(self.bars, segments(tips * [0, 1], tips))
            targets = np.column_stack([best.effects, rows])
            self.place(self._targets, targets if scene.target else None)
            for number, row in zip(self.numbers, self._named, strict=False):
                self.write(number, show(score.weights[row]), (self.x.high, -row))

    def _frame(self, scene: Scene, effects: tuple[float, ...]) -> None:
        count, (width, height) = len(effects), self.size
        room = max(height - 52, 10)
        self._named = range(0, count, math.ceil(count * _ROW / room))  # as many as can be read
        names = [shortened(self.say.text(c.title), 70) for c in scene.data.columns[:-1]]
        spare = 0.25 * max(map(abs, effects)) * bool(scene.analysis.runs)  # a run may overshoot
        low, self._longest = padded(min(0, *effects) - spare, max(0, *effects) + spare)
        high = self._longest + (self._longest - low) * _NUMBERS / max(width - 90 - _NUMBERS, 40)
        marks = Axis(low, self._longest).marks(width - 90 - _NUMBERS, across=True)
        top = 0.6 + 13 * count / room
        self.set_frame(
            Axis(
                low,
                high,
                self.say("plot.weight_in_z" if scene.experiment.classes else "plot.weight"),
                tuple(marks),
            ),
            Axis(0.4 - count, top, ticks=tuple((-row, names[row]) for row in self._named)),
        )
        self.place(self._zero, [[0, self.y.low], [0, self.y.high]])
        self.write(self._heading, "W", (high, (top + 0.5) / 2))
        color = self.look.line(scene.experiment.method)["color"]
        self.bars.set(color=color, linewidth=min(0.65 * room / count, 16))
        while len(self.numbers) < len(self._named):
            self.numbers.append(self.add_live_text(self.moving, 9, ha="right"))
        for number in self.numbers:
            number.set_visible(False)
