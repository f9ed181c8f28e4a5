"""Many starts on the loss map, each with the way that it has rolled."""

import numpy as np

from engine.maths.loss_surface import Surface
from engine.maths.trajectory import LANDMARKS
from engine.state.scene import Scene
from gui.plots.plot import Plot

_TRAIL = np.unique(np.append(LANDMARKS[:12], [*LANDMARKS[12:128:8], *LANDMARKS[128::12]]))


class Rollers:
    """Those that reach the lowest valley become green squares."""

    def __init__(self, plot: Plot) -> None:
        self._plot, palette, layer = plot, plot.palette, plot.moving
        ink = palette.pins[1]
        ball = {"linestyle": "none", "markersize": 7, "markeredgecolor": palette.background}
        self.trails = plot.add_line(layer, color=ink, linewidth=1, alpha=0.75)
        self.starts = plot.add_line(layer, **plot.look.rings(ink, 4) | {"markeredgewidth": 1})
        self.rolling = plot.add_line(layer, marker="o", color=ink, **ball)
        self.arrived = plot.add_line(layer, marker="s", color=palette.ols, **ball)

    def show(self, scene: Scene, surface: Surface) -> None:
        place, swarm = self._plot.place, scene.analysis.swarm
        if swarm is None:
            for artist in self.trails, self.starts, self.rolling, self.arrived:
                artist.set_visible(False)
            return
        step = scene.analysis.step_of(swarm, scene.step)
        later = scene.analysis.step_of(swarm, scene.step + bool(scene.glide))
        steps = np.append(_TRAIL[: np.searchsorted(_TRAIL, step)], [step, later])
        ways = surface.project(swarm.thetas_at(steps))
        ways[-1] = ways[-2] + scene.glide * (ways[-1] - ways[-2])
        place(self.trails, np.concatenate([ways, ways[:1] * np.nan]).swapaxes(0, 1))
        has_arrived = swarm.in_lowest_valley(step)
        place(self.starts, ways[0])
        place(self.rolling, ways[-1, ~has_arrived])
        place(self.arrived, ways[-1, has_arrived])
