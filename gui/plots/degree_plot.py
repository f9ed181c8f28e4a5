"""Training and test MSE of the least-squares curve of every degree."""

import numpy as np

from engine.limits import MAX_DEGREE
from engine.state.scene import Scene
from gui.plots.flat import FlatPlot
from gui.plots.look import Look
from gui.plots.loss_space import SteadyBox
from gui.plots.plot import Paper
from gui.plots.ticks import Axis, log_axis

_DEEPEST, _HIGHEST = 3, 4  # decades below and above the straight line's training MSE


class DegreePlot(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._view = SteadyBox()
        self._styles = {"training": look.errors(held_out=False), "held_out": look.errors()}
        self._chosen = self.add_line(self.still, color=self.palette.grid, linewidth=12)
        self._curves = [self.add_line(self.still, **style) for style in self._styles.values()]

    def update(self, scene: Scene) -> None:
        errors, fit = scene.analysis.by_degree, scene.analysis.fit
        assert errors is not None and fit is not None
        if not self.still.changed(scene.analysis, scene.held, self.size, self.figure.dpi):
            return
        logs = np.log10(
            np.nan_to_num(errors, nan=1e300).clip(max(1e-12 * fit.y_scale**2, 1e-300), 1e300)
        )
        deepest = min(logs[0, 0] - _DEEPEST, logs[:, 1].min() - 1)  # the best degree must show
        low = max(logs.min(), deepest) - 0.2
        high = max(min(logs.max(), logs[0].max() + _HIGHEST), low) + 0.2
        (low,), (high,) = self._view.around(np.array([low]), np.array([high]), (), held=scene.held)
        degrees = range(1, MAX_DEGREE + 1)
        across = Axis(
            0.5, MAX_DEGREE + 0.5, self.say("plot.degree"), tuple((k, str(k)) for k in degrees)
        )
        legend = [(self.say(f"plot.{name}"), style) for name, style in self._styles.items()]
        self.set_frame(across, log_axis(low, high, "MSE", 4), legend, held=scene.held)
        chosen = scene.experiment.model.degree
        self.place(self._chosen, [[chosen, low], [chosen, high]])
        for curve, heights in zip(self._curves, logs.T, strict=True):
            self.place(curve, np.column_stack([degrees, heights]))
