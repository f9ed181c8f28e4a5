"""The residuals' histogram, on its side at the right of the residual plot."""

import math
from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from engine.maths.dataset import Dataset
from engine.maths.line import Line
from engine.maths.sampling import spread_evenly
from gui.plots.plot import Plot
from gui.plots.ticks import Axis

_SHARE = 0.2  # of the plot's width
_MOST_COUNTED = 5000  # the plot's own sample favours outliers, and would give false tails


class ResidualHistogram:
    def __init__(self, plot: Plot) -> None:
        self._plot, ink = plot, plot.palette.points
        self._base = plot.add_line(plot.moving, color=plot.palette.border, linewidth=0.8)
        fill: dict[str, Any] = {"facecolor": (ink, 0.35), "edgecolor": ink, "linewidth": 0.8}
        self.bars = plot.add(plot.moving, Polygon(np.zeros((3, 2)), **fill))

    def plan(self, data: Dataset, across: Axis) -> Axis:
        """Returns `across`, with room for the bars and no ticks under them."""
        self._rows, self._left = spread_evenly(data, _MOST_COUNTED), across.high
        marks = across.marks((1 - _SHARE) * (self._plot.size[0] - 60), across=True)
        high = across.low + (across.high - across.low) / (1 - _SHARE)
        return Axis(across.low, high, across.label, tuple(marks))

    def show(self, line: Line) -> None:
        plot, left = self._plot, self._left
        bins = min(2 * round(math.sqrt(len(self._rows))) + 3, 35)  # odd, so 0 is mid-bin
        edges = np.linspace(plot.y.low, plot.y.high, bins + 1)
        with np.errstate(all="ignore"):
            places = np.searchsorted(edges, line.residuals(self._rows))
        counts = np.bincount(places, minlength=bins + 2)[1:-1]
        lengths = 0.94 * (plot.x.high - left) * counts / counts.max(initial=3)
        tips = left + np.concatenate([[0], lengths.repeat(2), [0]])
        self.bars.set_xy(np.column_stack([tips, edges.repeat(2)]))
        plot.place(self._base, [[left, plot.y.low], [left, plot.y.high]])
