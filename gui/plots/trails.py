"""Each run's way so far and its present place, drawn alike on every loss plot."""

from collections.abc import Sequence

import numpy as np

from engine.maths.dataset import Array
from engine.state.scene import Scene
from gui.plots.look import PIN_MARKERS
from gui.plots.plot import Plot

_FAR_VIEWS = 4


class Trails:
    def __init__(self, plot: Plot) -> None:
        self._plot, palette = plot, plot.palette
        self._routes: Sequence[Array] = ()
        self._ahead = plot.add_line(plot.still, color=palette.descent, linewidth=1, alpha=0.35)
        pins = [
            plot.look.pin(position) | {"linewidth": 0.9} for position in range(len(PIN_MARKERS))
        ]
        present = {"linewidth": 1.4, "marker": "o", "markersize": 8}
        styles = [present | {"markeredgecolor": palette.background}, *pins]
        self._behind = [plot.add_line(plot.moving, markevery=[-1], **s) for s in styles[::-1]][::-1]

    def plan(self, scene: Scene, routes: Sequence[Array]) -> None:
        """`routes` are the runs' landmarks on this plot. The present one shows faintly."""
        self._routes = routes
        self._plot.place(self._ahead, self._until_gone(routes[0]) if routes else None)
        self._behind[0].set_color(self._plot.look.line(scene.experiment.method)["color"])

    def advance(self, scene: Scene, places: Array) -> None:
        found = scene.analysis
        for position, artist in enumerate(self._behind):
            points = places[position : position + 1]
            if position < len(found.runs):
                run = found.runs[position]
                passed = len(run.landmarks(found.step_of(run, scene.step))) - 1
                points = self._until_gone(np.concatenate([self._routes[position][:passed], points]))
            self._plot.place(artist, points)

    def _until_gone(self, points: Array) -> Array:
        """A diverging path ends on the step that takes it far out of view; the rest is scribble."""
        low, high = self._plot.low, self._plot.high
        views_away = np.abs((points - (low + high) / 2) / (high - low)).max(axis=1)
        gone = int((views_away > _FAR_VIEWS).argmax())
        if not gone or views_away[-1] <= _FAR_VIEWS:
            return points
        share = min(3 * _FAR_VIEWS / views_away[gone], 1)
        return np.vstack(
            [points[:gone], points[gone - 1] + share * (points[gone] - points[gone - 1])]
        )
