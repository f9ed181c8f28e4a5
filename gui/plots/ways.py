"""Where each run has been, or where each of the learner's lines is, on a plot of parameters."""

from collections.abc import Callable

import numpy as np

from engine.maths.dataset import Array
from engine.maths.landscape import Landscape
from engine.state import motion
from engine.state.motion import Way
from engine.state.scene import Scene
from gui.plots.hops import Hops
from gui.plots.look import PIN_MARKERS
from gui.plots.plot import Plot

_FAR_VIEWS = 2


class Ways:
    def __init__(self, plot: Plot, *, bowed: bool = False) -> None:
        self._plot, palette = plot, plot.palette
        pinned = [Hops(plot, color, bowed=bowed, size=0.7) for color in palette.pins]
        for hops, marker in zip(pinned, PIN_MARKERS, strict=True):
            hops.ball.set_marker(marker)
        self.hops = [Hops(plot, palette.descent, bowed=bowed, size=0.9), *pinned]  # over those
        self._guess = plot.add_line(plot.moving, marker="o", markersize=9, color=palette.guess)

    def show(self, scene: Scene, objective: Landscape, place: Callable[[Array], Array]) -> None:
        """`place` turns the objective's θ into the plot's coordinates."""
        found = scene.analysis
        for hops in self.hops:
            hops.hide()
        self._guess.set_visible(False)
        markers = [self._guess, *(hops.ball for hops in self.hops[1:])]
        for marker, guess in zip(markers, found.guesses, strict=False):
            self._plot.place(marker, place(objective.model.theta_of(guess.line)))
        for hops, run in zip(self.hops, found.runs, strict=False):
            steps, *thetas = motion.way(scene, run)
            with np.errstate(all="ignore"):  # a pinned run need not have moved in these units
                here = (objective.model.converted(run.objective.model, each) for each in thetas)
                way = Way(steps, *(np.nan_to_num(place(each)) for each in here))
            if run is found.run:
                hops.show(way, with_next=scene.looks_ahead, glide=scene.glide)
            else:
                hops.show(self._until_gone(way), with_next=False)

    def _until_gone(self, way: Way) -> Way:
        """A run that has left for good would only scribble over the others."""
        low, high = self._plot.low, self._plot.high
        far = np.abs((way.past - (low + high) / 2) / (high - low)).max(axis=1) > _FAR_VIEWS
        end = max(int(far.argmax()), 1) if far[-1] else len(far)
        return Way(way.steps[:end], way.past[:end], way.now, way.ahead)
