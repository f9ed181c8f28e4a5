"""Draws only the layers that changed, and finds the pixels that differ from what is shown."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from numpy.typing import NDArray

from gui.plots.plot import Plot

_BAND = 40  # rows: a slanted line changes a short stretch of each band


class Compositor:
    def __init__(self, figure: Figure, plots: Sequence[Plot]) -> None:
        self.canvas, self._plots = FigureCanvasAgg(figure), plots
        self._under: list[Any] = [None] * 3  # the picture beneath each layer

    @property
    def pixels(self) -> NDArray[np.uint8]:
        return np.asarray(self.canvas.buffer_rgba())

    def draw(self) -> bool:
        """Leaves the same pixels as a full draw would. False if there was nothing to do."""
        dirty = [layer for plot in self._plots for layer in plot.layers if layer.dirty]
        if not dirty:
            return False
        lowest = min(layer.depth for layer in dirty)
        renderer = self.canvas.get_renderer()
        if lowest == 0:
            self.canvas.figure.patch.draw(renderer)
        else:
            self.canvas.restore_region(self._under[lowest])
        for depth in range(lowest, 3):
            if depth > lowest:
                self._under[depth] = self.canvas.copy_from_bbox(self.canvas.figure.bbox)
            for artist in (a for plot in self._plots for a in plot.layers[depth].artists):
                if artist.get_visible():
                    artist.draw(renderer)
        for layer in dirty:
            layer.dirty = False
        return True


class Differ:
    """Remembers the picture on screen, since sending pixels to Tk costs more than drawing them."""

    def __init__(self, height: int, width: int) -> None:
        self._shown = np.zeros((height, width), dtype=np.uint32)  # transparent, so all differ
        self._differs = np.zeros((-(-height // _BAND), _BAND, width), dtype=bool)

    def strips(self, pixels: NDArray[np.uint8]) -> Iterator[tuple[int, int, int, int]]:
        """Left, right, top and bottom of each part that has changed."""
        picture, (height, width) = pixels.view(np.uint32)[..., 0], self._shown.shape
        np.not_equal(picture, self._shown, out=self._differs.reshape(-1, width)[:height])
        columns = np.logical_or.reduce(self._differs, axis=1)
        lefts, rights = columns.argmax(axis=1), width - columns[:, ::-1].argmax(axis=1)
        for band in np.flatnonzero(columns.any(axis=1)).tolist():
            left, right, top = int(lefts[band]), int(rights[band]), band * _BAND
            bottom = min(top + _BAND, height)
            self._shown[top:bottom, left:right] = picture[top:bottom, left:right]
            yield left, right, top, bottom
