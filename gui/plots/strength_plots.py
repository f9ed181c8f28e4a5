"""What a penalty does as it grows: to each weight, and to the errors."""

from abc import abstractmethod

import numpy as np

from engine.maths.dataset import Array
from engine.maths.strengths import MOST_FOR_PATH, StrengthPath
from engine.state.display import padded
from engine.state.scene import Scene
from engine.teaching.naming import feature_name
from gui.plots.flat import FlatPlot
from gui.plots.legend import Entries
from gui.plots.look import Look
from gui.plots.loss_space import SteadyBox
from gui.plots.plot import Paper, shortened
from gui.plots.ticks import Axis, log_axis

_HIGHEST = 3  # decades of test error above the highest training error


class _ByStrength(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._view = SteadyBox()
        self.chosen = self.add_line(self.moving, color=self.palette.text, lw=1.2, ls=(0, (3, 2)))
        self._planned: tuple[object, ...] = ()

    @abstractmethod
    def _up(self, scene: Scene, path: StrengthPath) -> tuple[Axis, Entries]: ...

    @abstractmethod
    def _draw(self, scene: Scene, path: StrengthPath, across: Array) -> None: ...

    def _mark(self, scene: Scene, at: float) -> None:
        self.place(self.chosen, [[at, self.y.low], [at, self.y.high]])

    def update(self, scene: Scene) -> None:
        path = scene.analysis.by_strength
        assert path is not None
        across = np.log10(path.strengths)
        if (plan := (path, scene.held, self.size, self.figure.dpi)) != self._planned:
            self._planned, key = (
                plan,
                "plot.sampled_strength" if path.is_sampled else "plot.strength",
            )
            label, most = self.say(key, count=MOST_FOR_PATH), max(int(self.size[0] / 75), 2)
            x = log_axis(float(across[0]), float(across[-1]), label, most)
            self.set_frame(x, *self._up(scene, path), held=scene.held)
        if self.still.changed(self.framing, path):
            self._draw(scene, path, across)
        if self.moving.changed(self.framing, scene.analysis):
            strength = max(scene.experiment.model.strength, 1e-300)
            self._mark(scene, float(np.clip(np.log10(strength), self.x.low, self.x.high)))


class PathsPlot(_ByStrength):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._zero = self.add_line(self.still, color=self.palette.border, linewidth=1)
        self.others = self.add_line(self.still, color=self.palette.border, linewidth=1)
        self.paths = [self.add_line(self.still, color=c, lw=1.8) for c in self.palette.groups]
        plate = {"facecolor": self.palette.background, "edgecolor": "none", "alpha": 0.8, "pad": 1}
        self.names = [
            self.add_text(self.still, 8.5, color=color, va="center", plate=plate)
            for color in self.palette.groups
        ]
        self.dots = self.add_line(self.moving, **look.rings(self.palette.text, 5))

    def _up(self, scene: Scene, path: StrengthPath) -> tuple[Axis, Entries]:
        box = np.array(padded(min(path.weights.min(), 0), max(path.weights.max(), 0)))
        (low,), (high,) = self._view.around(box[:1], box[1:], (), held=scene.held)
        is_raw = scene.experiment.descent.standardize is False
        return Axis(low, high, "W" if is_raw else self.say("plot.standardized", name="W")), ()

    def _draw(self, scene: Scene, path: StrengthPath, across: Array) -> None:
        self.place(self._zero, [[self.x.low, 0], [self.x.high, 0]])
        order = np.argsort(-np.abs(path.weights).mean(axis=0), kind="stable").tolist()
        named, others = sorted(order[: len(self.paths)]), order[len(self.paths) :]
        lines = [np.column_stack([across, weights]) for weights in path.weights.T]
        self.place(self.others, [point for at in others for point in (*lines[at], [np.nan] * 2)])
        taken: list[Array] = []
        for place, (artist, name) in enumerate(zip(self.paths, self.names, strict=True)):
            self.place(artist, lines[named[place]] if place < len(named) else None)
            self.write(name, "")
            if place < len(named) and len(lines) > 1 and not scene.held:
                words = self.say.text(feature_name(scene.data.columns, named[place] + 1))
                room = np.array([52, 11]) * self.figure.dpi / 72
                for spot in lines[named[place]][1 : len(across) // 2 : 2]:
                    if all((np.abs(self.to_pixels(spot) - other) > room).any() for other in taken):
                        self.write(name, shortened(words, 55), spot)
                        taken.append(self.to_pixels(spot))
                        break

    def _mark(self, scene: Scene, at: float) -> None:
        super()._mark(scene, at)
        if where := scene.analysis.objective:
            self.place(self.dots, [[at, weight] for weight in where.minimum[where.weights]])


class StrengthErrors(_ByStrength):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self._styles = {"training": look.errors(held_out=False), "held_out": look.errors()}
        self.curves = [
            self.add_line(self.still, **style, markevery=slice(0, None, 3))
            for style in self._styles.values()
        ]

    def _logs(self, path: StrengthPath) -> Array:
        errors = np.nan_to_num(np.array([path.train, path.test]), nan=1e300)
        return np.log10(errors.clip(max(1e-9 * path.train.max(), 1e-300), 1e300))

    def _up(self, scene: Scene, path: StrengthPath) -> tuple[Axis, Entries]:
        logs = self._logs(path)
        box = np.array([[logs.min() - 0.1], [min(logs.max(), logs[0].max() + _HIGHEST) + 0.1]])
        (low,), (high,) = self._view.around(box[0], box[1], (), held=scene.held)
        legend = [(self.say(f"plot.{name}"), style) for name, style in self._styles.items()]
        return log_axis(low, high, self.say(f"measure.{scene.experiment.loss.measure}"), 4), legend

    def _draw(self, scene: Scene, path: StrengthPath, across: Array) -> None:
        for curve, heights in zip(self.curves, self._logs(path), strict=True):
            self.place(curve, np.column_stack([across, heights]))
