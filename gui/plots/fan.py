"""The lines that draws leave behind. Each is drawn once, onto a sheet that is then laid down."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from engine.maths.dataset import Array
from engine.maths.draws import Draws
from gui.plots.plot import Plot

_WHILE_DRAGGING = 60  # lines, since all must be drawn again at each move
_CURVE_POINTS = 81


def strength(draw: int) -> float:
    """The first lines can be told apart; a thousand at that strength would be one blot."""
    return min(max(1.6 * draw**-0.7, 0.02), 0.45)


class Fan(Artist):
    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot, self.count, self._is_brief = plot, 0, False
        self._draws: Draws | None = None
        self._sheet: RendererAgg | None = None
        self._subject: tuple[object, ...] = ()
        self._inked = 0  # lines on the sheet
        self.set_visible(False)

    def show(self, draws: Draws | None, count: int, *, held: bool) -> None:
        is_moving = held and self._subject[:2] != (draws, self._plot.framing)
        self._is_brief = held and (is_moving or self._is_brief)
        self._draws, self.count = draws, min(count, _WHILE_DRAGGING) if self._is_brief else count
        self.set_visible(bool(draws and count))

    def lines(self, first: int = 0) -> Iterator[tuple[int, Array]]:
        """Each draw after the `first`, with its line across the view."""
        plot, draws = self._plot, self._draws
        if draws is None:
            return
        x = np.linspace(plot.x.low, plot.x.high, 2 if draws.basis.degree == 1 else _CURVE_POINTS)
        with np.errstate(all="ignore"):
            y = draws.coefs(self.count)[first:] @ draws.basis.terms(x[:, None]).T
        places = plot.within_reach(np.stack(np.broadcast_arrays(x, y), axis=-1))
        for at in np.flatnonzero(np.isfinite(y).all(axis=1)).tolist():
            yield first + at + 1, places[at]

    def _ink(self, renderer: RendererBase, first: int) -> None:
        axes, pen = self._plot.axes, renderer.new_gc()
        pen.set_clip_rectangle(axes.bbox)
        pen.set_foreground(self._plot.palette.draws)
        pen.set_linewidth(0.9)
        pen.set_snap(False)
        to_pixels = Affine2D(axes.transData.get_matrix())
        for draw, places in self.lines(first):
            pen.set_alpha(strength(draw))
            renderer.draw_path(pen, Path(places), to_pixels)

    def draw(self, renderer: Any) -> None:
        if not self.get_visible():
            return
        if not isinstance(renderer, RendererAgg):
            self._ink(renderer, 0)
            return
        size = int(renderer.width), int(renderer.height), renderer.dpi
        subject = self._draws, self._plot.framing, size
        if self._sheet is None or subject != self._subject or self.count < self._inked:
            self._sheet, self._subject, self._inked = RendererAgg(*size), subject, 0
            self._sheet.clear()
        if self.count > self._inked:
            self._ink(self._sheet, self._inked)
            (left, bottom), (right, top) = self._plot.axes.bbox.get_points().astype(int).tolist()
            pixels = np.asarray(self._sheet.buffer_rgba())[::-1][bottom : top + 1, left : right + 1]
            self._inked, self._image = self.count, (left, bottom, pixels.copy())
        renderer.draw_image(renderer.new_gc(), *self._image)
