"""A line that works out its style once. Doing so at every frame is most of what Line2D costs."""

from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.lines import Line2D
from matplotlib.path import Path

from engine.maths.dataset import Array

Pen = Callable[[Array], None]


class _Recorder(RendererBase):
    """Turns what a line asks of a renderer into pens that do the same through other points."""

    def __init__(self, renderer: RendererAgg, marked: Any) -> None:
        super().__init__()
        self._renderer, self._marked, self.pens = renderer, marked, list[Pen]()
        self.points_to_pixels = renderer.points_to_pixels  # type: ignore[method-assign]

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        draw = self._renderer.draw_path
        self.pens.append(lambda points: draw(gc, Path(points), transform))

    def draw_markers(
        self, gc: Any, marker: Path, size: Any, path: Path, transform: Any, rgbFace: Any = None
    ) -> None:
        draw, marked = self._renderer.draw_markers, self._marked
        self.pens.append(
            lambda points: draw(gc, marker, size, Path(points[marked]), transform, rgbFace)
        )


class Stroke(Line2D):
    """Any setter makes it stale, and so does its plot when the axes change."""

    def __init__(self, **style: Any) -> None:
        super().__init__([], [], visible=False, **style)
        self.points: Array = np.empty((0, 2))
        self._pens: list[Pen] = []
        self._drawn_by: RendererBase | None = None

    def set_visible(self, b: bool) -> None:
        if b != self.get_visible():
            was_stale = self.stale
            super().set_visible(b)
            self.stale = was_stale

    def draw(self, renderer: RendererBase) -> None:
        if not self.get_visible():
            return
        if not isinstance(renderer, RendererAgg):
            self.set_data(*self.points.T)
            super().draw(renderer)
            self.stale = True
            return
        if self.stale or renderer is not self._drawn_by:
            self.set_data(*self.points.T)
            every = self.get_markevery()
            recorder = _Recorder(renderer, slice(None) if every is None else every)
            super().draw(recorder)
            self._pens, self._drawn_by = recorder.pens, renderer
        for pen in self._pens:
            pen(self.points)
