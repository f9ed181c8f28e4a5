"""The points of a data plot: dots while they can be told apart, a density after that."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.image import AxesImage
from numpy.typing import ArrayLike

from engine.maths.dataset import Array, Block, Dataset, Indices
from engine.state.scene import NO_POINTS, Scene
from engine.table.groups import Codes
from gui.plots.classes import class_legend, wrong_legend
from gui.plots.plot import NOWHERE, Layer, Plot, shortened
from gui.plots.point_marks import InfluenceDiscs, Taken
from gui.plots.stroke import Stroke

Locate = Callable[[Array], Array]  # from rows of the design to places on a plot
Kind = tuple[int | None, bool]  # of dot: its group, and whether it is hollow
MOST_DOTS = 3000
MOST_HOLLOW = 300
MOST_SAMPLED = 600  # where the points themselves move at each frame
_CELL = 2.6  # points: a lone outlier fills a cell, and that is large enough to see


def dot_size(n: int) -> float:
    return 9 if n <= 60 else 6.5 if n <= 250 else 4


class Dots:
    """Training points solid, and held-out ones hollow. Each colour group has its own look."""

    def __init__(self, plot: Plot, layer: Layer) -> None:
        self._plot, self._layer = plot, layer
        self._strokes: dict[Kind, Stroke] = {
            (None, hollow): plot.add_line(layer) for hollow in (False, True)
        }
        self._sizes: dict[Kind, float] = {}

    def show(
        self,
        points: Array,
        held_out: ArrayLike = False,
        size: float = 0,
        groups: Codes | None = None,
    ) -> None:
        size, is_hollow = size or dot_size(len(points)), np.broadcast_to(held_out, len(points))
        for stroke in self._strokes.values():
            stroke.set_visible(False)
        for group in [None] if groups is None else np.unique(groups).tolist():
            for hollow in False, True:
                mine = is_hollow == hollow
                if len(some := points[mine if groups is None else mine & (groups == group)]):
                    self._plot.place(self._stroke(group, hollow, size), some)

    def _stroke(self, group: int | None, hollow: bool, size: float) -> Stroke:
        plot, kind = self._plot, (group, hollow)
        if kind not in self._strokes:
            self._strokes[kind] = plot.add_line(self._layer)
            plot.put_over(self._layer, self._strokes[kind], self._strokes[None, hollow])
        if self._sizes.get(kind) != size:
            self._sizes[kind] = size
            self._strokes[kind].set(**plot.look.dots(size + hollow, hollow=hollow, group=group))
        return self._strokes[kind]


def groups_of(scene: Scene, points: Indices) -> Codes | None:
    """None where nothing is coloured. Classes are, unless a column has the colours."""
    if scene.group_names and not scene.experiment.is_plane_of_classes:
        return scene.groups_of(points)
    return scene.data.take(points)[:, -1].astype(np.int8) if scene.experiment.classes else None


class Density:
    """Counts on a grid. After an edit, only the blocks that changed are counted again."""

    def __init__(self, plot: Plot, layer: Layer) -> None:
        self._plot = plot
        self._image = plot.add(layer, AxesImage(plot.axes, origin="lower", interpolation="nearest"))
        self._image.set_visible(False)
        self._grid: tuple[object, ...] = ()
        self._counted: set[Block] = set()
        self._counts = np.zeros((1, 1))

    def show(self, data: Dataset | None, colour: str) -> None:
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
        pixels[..., :3] = np.multiply(to_rgb(colour), 255)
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
    legend: list[tuple[str, dict[str, Any]]] = []
    if scene.experiment.is_plane_of_classes:
        legend += class_legend(plot, scene)
    elif scene.group_names and (colour := scene.experiment.spec.colour) is not None:
        title = plot.say.text(scene.experiment.table.fields[colour].column.title)
        legend.append((f"{shortened(title, 120)}:", {"linestyle": "none"}))
        room = 130 if len(scene.group_names) <= 6 else 60
        for code, name in enumerate(scene.group_names):
            legend.append((shortened(name, room), plot.look.dots(8, group=code)))
    legend += wrong_legend(plot, scene)
    if scene.analysis.split:
        legend.append((plot.say("plot.training"), plot.look.dots(8)))
        legend.append((plot.say("plot.held_out"), plot.look.dots(9, hollow=True)))
    if scene.analysis.steps_per_epoch > 1:
        legend.append((plot.say("plot.batch"), plot.look.rings(plot.palette.descent, 10)))
    return legend


class Highlights:
    """Crosses for rows left out. Rings round what is selected, and round the present batch."""

    MOST = 300

    def __init__(self, plot: Plot, layer: Layer, *, marks_draws: bool = True) -> None:
        self._plot, self._marks_draws = plot, marks_draws
        self.crosses = plot.add_line(layer, **plot.look.crosses())
        self._batch = plot.add_line(layer, **plot.look.rings(plot.palette.descent, 18))
        self.influence, self.taken = InfluenceDiscs(plot), Taken(plot)
        self.selected = plot.add_line(layer, **plot.look.rings(plot.palette.text, 14))

    def show(self, scene: Scene, locate: Locate) -> None:
        def places(points: Indices | None) -> Array:
            if points is None or not len(points):
                return NOWHERE
            return locate(scene.data.take(points[: self.MOST]))

        plot, selected = self._plot, places(scene.selection)
        rows, terms = scene.left_out
        every = 1 + len(rows) // MOST_SAMPLED
        rows, terms = rows[::every], terms[::every]
        plot.crosses = (rows, locate(terms)) if len(rows) else (NO_POINTS, NOWHERE)
        if len(rows) and len(chosen := scene.selected_rows):
            nearest = chosen[np.searchsorted(chosen, rows).clip(max=len(chosen) - 1)]
            selected = np.concatenate([selected, plot.crosses[1][nearest == rows]])
        plot.place(self.crosses, plot.crosses[1])
        plot.place(self._batch, places(scene.batch))
        self.influence.show(scene, places)
        if self._marks_draws:
            self.taken.show(scene, places)
        plot.place(self.selected, selected)
