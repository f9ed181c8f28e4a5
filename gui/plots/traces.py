"""A fitted line across a view, and the fading ones that it leaves behind."""

from collections.abc import Callable
from functools import cache

import numpy as np
from matplotlib.colors import to_rgb

from engine.maths.dataset import Array
from engine.maths.line import Line
from engine.maths.runs import Run
from engine.state import motion
from engine.state.display import Viewport
from engine.state.scene import Scene
from gui.plots.plot import NOWHERE, Plot

_STRENGTHS = (0.55, 0.4, 0.28, 0.18)
_SAME = 2.0  # pixels: a line this near the one after it is hidden by it
_STILL = 0.2  # and after a step this small, those before it are not worth a look


@cache
def _shares(count: int) -> Array:
    return np.linspace(0, 1, count)


def boundary(line: Line, view: Viewport, z: Array | float = 0.0) -> Array:
    """Where W·x + b of two features is each `z`: a stroke across the whole view, or nan."""
    corner, size = np.array(view[::2]), np.array(view[1::2]) - view[::2]
    with np.errstate(all="ignore"):
        middle, *edges = line.plain.predict(corner + size * np.array([[1, 1], [2, 1], [1, 2]]) / 2)
        rise = np.array(edges) - middle  # over half the view, which makes it a square
        uphill = rise / np.hypot(*rise)
        nearest = np.clip((z - middle) / np.hypot(*rise), -3, 3)[..., None, None] * uphill
    return np.asarray(corner + size * (1 + nearest + np.outer([-2, 2], uphill[::-1] * [-1, 1])) / 2)


def trace(line: Line | None, view: Viewport, least: int = 2) -> Array:
    """Evaluated at the view's edges, and never at the data's."""
    if line is None:
        return NOWHERE
    if len(line.basis.centre) == 2:
        return boundary(line, view)
    shares = _shares(least if line.is_straight else 201 if line.basis.degree > 1 else 321)
    x = view.left + shares * (view.right - view.left)
    with np.errstate(all="ignore"):
        y, span = line.predict(x[:, None]), view.top - view.bottom
        crosses = min(y[0], y[-1]) < view.top and max(y[0], y[-1]) > view.bottom
        if line.is_straight and crosses and abs(y[-1] - y[0]) > 30 * span:
            wanted = view.bottom + (3 * shares - 1) * span  # all but upright: trace it by y
            x, y = x[0] + (wanted - y[0]) / (y[-1] - y[0]) * (x[-1] - x[0]), wanted
    return np.array([x, y]).T


class FadingLines:
    """The last few lines of a run, and the next few while the rate is dragged."""

    def __init__(self, plot: Plot, color: str, places_of: Callable[[Line], Array]) -> None:
        self._plot, self._places_of = plot, places_of
        ink, paper = np.array(to_rgb(color)), np.array(to_rgb(plot.palette.background))
        self.earlier = [
            plot.add_line(plot.moving, color=tuple(paper + strength * (ink - paper)), linewidth=1.2)
            for strength in _STRENGTHS[::-1]
        ][::-1]
        dotted = {"color": color, "linewidth": 1, "alpha": 0.6, "linestyle": (0, (1.5, 2.5))}
        self.coming = plot.add_line(plot.moving, **dotted)
        self.artists = [*self.earlier, self.coming]

    def show(self, scene: Scene, run: Run | None, present: Array) -> None:
        plot = self._plot
        for artist in self.artists:
            artist.set_visible(False)
        if run is None or not len(present):
            return
        pixel = (plot.high - plot.low) / plot.axes.bbox.size
        lines = motion.earlier_lines(scene, run, len(self.earlier))
        for artist, places in zip(self.earlier, map(self._places_of, lines), strict=False):
            move = (np.abs(places - present) / pixel).max()
            if move < _STILL and not scene.glide:
                break
            if move > _SAME:
                plot.place(artist, present := places)
        if run is scene.analysis.run and (lines := motion.coming_lines(scene, run)):
            gap = np.full((1, 2), np.nan)
            plot.place(self.coming, np.vstack([(*self._places_of(each), *gap) for each in lines]))
