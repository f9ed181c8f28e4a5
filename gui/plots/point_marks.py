"""Marks on the points of any plot: those that a draw took, and discs for Cook's distance."""

from collections.abc import Callable

import numpy as np
from matplotlib.collections import CircleCollection
from matplotlib.transforms import IdentityTransform

from engine.maths.dataset import Array, Indices
from engine.maths.draws import Resamples
from engine.state import uncertainty
from engine.state.scene import Scene
from gui.plots.label import Label
from gui.plots.plot import Plot

Places = Callable[[Indices], Array]  # from points to where they are drawn
MOST_MARKED = 300
_MOST_COUNTED = 60  # points, among which "×2" can be read
_WIDEST, _UNSEEN = 40, 3  # points across: the largest disc, and one that its dot would hide
_NOTABLE = 3.5  # over √n: the least distance that is drawn widest, so none looms without cause


class Taken:
    """A ring on each point that the draw picked, and beside it how often if more than once."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.rings = plot.add_line(plot.moving, **plot.look.rings(plot.palette.draws))
        self.times: list[Label] = []

    def show(self, scene: Scene, places_of: Places) -> None:
        plot, draws = self._plot, scene.analysis.draws
        for label in self.times:
            label.set_visible(False)
        if not (isinstance(draws, Resamples) and scene.draw):
            self.rings.set_visible(False)
            return
        points, times = draws.taken(scene.draw, MOST_MARKED)
        places, is_sparse = places_of(scene.in_data(points)), scene.data.n <= _MOST_COUNTED
        plot.place(self.rings, places)
        if self.rings.get_markersize() != (size := 15 if is_sparse else 8):
            self.rings.set(markersize=size, markeredgewidth=1.8 if is_sparse else 1)
        counted = is_sparse & (times > 1) & ((plot.low < places) & (places < plot.high)).all(axis=1)
        while len(self.times) < counted.sum():
            plate = {"facecolor": plot.palette.background, "lw": 0, "alpha": 0.8, "pad": 0.5}
            style = {"color": plot.palette.draws, "weight": "bold", "ha": "center", "plate": plate}
            self.times.append(plot.add_text(plot.moving, 9, **style))
        above = plot.from_pixels(np.add(plot.to_pixels(places[counted]), [0, plot.figure.dpi / 7]))
        for label, count, place in zip(self.times, times[counted], above.tolist(), strict=False):
            plot.write(label, f"×{count}", place)


class InfluenceDiscs:
    """A disc's area is in proportion to its point's Cook's distance."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self.discs: CircleCollection | None = None
        self._under = plot.add_line(plot.moving)  # keeps their place among the layer's artists

    def show(self, scene: Scene, places_of: Places) -> None:
        plot, (points, distances) = self._plot, uncertainty.influential(scene)
        if self.discs:
            self.discs.set_visible(len(points) > 0)
        if not len(points):
            return
        if self.discs is None:
            ink = plot.palette.points
            style = {"facecolors": [(ink, 0.25)], "edgecolors": ink, "linewidths": 0.8}
            self.discs = CircleCollection([], offset_transform=plot.axes.transData, **style)
            plot.add(plot.moving, self.discs).set_transform(IdentityTransform())
            plot.put_over(plot.moving, self.discs, self._under)
        notable = min(_NOTABLE / scene.data.n**0.5, 1)
        widest = distances[np.isfinite(distances)].max(initial=notable)
        across = min(_WIDEST, max(plot.size[1] / 7, 20)) * np.sqrt(
            np.minimum(distances / widest, 1)
        )
        seen = across > _UNSEEN
        self.discs.set_sizes(np.pi / 4 * across[seen] ** 2)
        self.discs.set_offsets(plot.within_reach(places_of(points[seen])))
