"""The points of a data plot: dots while they can be told apart, a density after that."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from engine.maths.dataset import Array, Block, Dataset, Indices
from engine.state.scene import Scene
from gui.plots.plot import Layer, Plot

MOST_DOTS = 3000
MOST_HOLLOW = 300
MOST_SAMPLED = 600  # where the points themselves move at each frame
_CELL = 2.6  # points: a lone outlier fills a cell, and that is large enough to see


def dot_size(n: int) -> float:
    return 9 if n <= 60 else 6.5 if n <= 250 else 4


class Dots:
    """Training points solid, and held-out ones hollow."""

    def __init__(self, plot: Plot, layer: Layer) -> None:
        self._plot, self._size = plot, 0.0
        self._solid, self._hollow = plot.add_line(layer), plot.add_line(layer)

    def show(self, points: Array, held_out: ArrayLike = False, size: float = 0) -> None:
        size = size or dot_size(len(points))
        if size != self._size:
            self._size = size
            self._solid.set(**self._plot.look.dots(size))
            self._hollow.set(**self._plot.look.dots(size + 1, hollow=True))
        hollow = np.broadcast_to(held_out, len(points))
        self._plot.place(self._solid, points[~hollow])
        self._plot.place(self._hollow, points[hollow])


class Density:
    """Counts on a grid. After an edit, only the blocks that changed are counted again."""

    def __init__(self, plot: Plot, layer: Layer) -> None:
        self._plot = plot
        self._image = plot.add(layer, AxesImage(plot.axes, origin="lower", interpolation="nearest"))
        self._image.set_visible(False)
        self._grid: tuple[object, ...] = ()
        self._counted: set[Block] = set()
        self._counts = np.zeros((1, 1))

    def show(self, data: Dataset | None) -> None:
        self._image.set_visible(data is not None)
        if data is None:
            self._counted, self._grid = set(), ()
            return
        plot = self._plot
        across, up = (
            int(side / (_CELL * plot.figure.dpi / 72)) + 1 for side in plot.axes.bbox.size
        )
        grid, blocks = (plot.x, plot.y, across, up), set(data.blocks)
        if grid != self._grid or len(self._counted - blocks) > len(blocks) / 2:
            self._grid, self._counted, self._counts = grid, set(), np.zeros((up, across))
        for sign, changed in (1, blocks - self._counted), (-1, self._counted - blocks):
            for block in changed:
                self._counts += sign * self._count(block)
        self._counted = blocks
        depth = np.log1p(self._counts) / np.log1p(max(self._counts.max(), 8))
        pixels = np.empty((up, across, 4), dtype=np.uint8)
        pixels[..., :3] = np.multiply(to_rgb(plot.palette.points), 255)
        pixels[..., 3] = np.where(self._counts > 0, 110 + 130 * depth, 0)
        self._image.set_data(pixels)
        self._image.set_extent((plot.x.low, plot.x.high, plot.y.low, plot.y.high))

    def _count(self, block: Block) -> Indices:
        (up, across), x, y = self._counts.shape, self._plot.x, self._plot.y
        # One spare cell on each side takes whatever is out of view.
        column = ((block.rows[:, 0] - x.low) * (across / (x.high - x.low)) + 1).clip(0, across + 1)
        row = ((block.rows[:, -1] - y.low) * (up / (y.high - y.low)) + 1).clip(0, up + 1)
        cells = row.astype(np.intp) * (across + 2) + column.astype(np.intp)
        counts = np.bincount(cells, minlength=(up + 2) * (across + 2))
        return counts.reshape(up + 2, across + 2)[1:-1, 1:-1]


def point_legend(plot: Plot, scene: Scene) -> list[tuple[str, dict[str, Any]]]:
    legend = []
    if scene.analysis.split:
        legend.append((plot.say("plot.training"), plot.look.dots(8)))
        legend.append((plot.say("plot.held_out"), plot.look.dots(9, hollow=True)))
    if scene.analysis.steps_per_epoch > 1:
        legend.append((plot.say("plot.batch"), plot.look.rings(plot.palette.descent, 10)))
    return legend


class Highlights:
    """Rings round the selected points, and round those of the present batch."""

    MOST = 300

    def __init__(self, plot: Plot, layer: Layer) -> None:
        self._plot = plot
        self._batch = plot.add_line(layer, **plot.look.rings(plot.palette.descent, 18))
        self._selected = plot.add_line(layer, **plot.look.rings(plot.palette.text, 14))

    def show(self, scene: Scene, locate: Callable[[Array], Array]) -> None:
        """`locate` turns rows of the data into places on the plot."""
        for rings, indices in (self._batch, scene.batch), (self._selected, scene.selection):
            if indices is None or not len(indices):
                self._plot.place(rings, None)
            else:
                self._plot.place(rings, locate(scene.data.take(indices[: self.MOST])))
