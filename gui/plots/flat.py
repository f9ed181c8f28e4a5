"""A plot with an x axis, a y axis and a legend.

matplotlib's own take 30 ms to redraw, which is two frames; these are a few lines and Labels.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.patches import Rectangle

from gui.plots.label import Label
from gui.plots.legend import Entries, Legend
from gui.plots.look import Look
from gui.plots.plot import Paper, Plot, segments, shortened
from gui.plots.ticks import CHARACTER, Axis

_TICK = 3  # points, as are all lengths here


class FlatPlot(Plot):
    def __init__(self, look: Look, figure: Paper, *, grid: bool = False, ground: str = "") -> None:
        super().__init__(look, figure)
        palette, self._has_grid = self.palette, grid
        self._on_paper: dict[str, Any] = {"transform": figure.transSubfigure, "clip_on": False}
        self._left_margin, self._margin_held = 0.0, False
        if ground:
            fill = Rectangle((0, 0), 1, 1, transform=self.axes.transAxes, color=ground, linewidth=0)
            self.add(self.frame, fill)
        self._grid = self.add_line(self.frame, color=palette.grid, linewidth=0.8)
        self._rulers = self.add_line(self.frame, color=palette.border, lw=0.8, **self._on_paper)
        self.x_title = self.add_text(self.frame, ha="center", va="bottom", **self._on_paper)
        self.y_title = self.add_text(self.frame, rotation=90, va="center", **self._on_paper)
        self._pools: dict[str, list[Label]] = {"x": [], "y": []}
        self._legend_box = Legend(self, self.frame)

    def set_frame(self, x: Axis, y: Axis, legend: Entries = (), *, held: bool = False) -> None:
        names, settling = [name for name, _ in legend], self._margin_held and not held
        if not self.frame.changed(x, y, names, self.size, self.figure.dpi) and not settling:
            return
        self.frame.dirty, self._margin_held, self.framing = True, held, self.framing + 1
        width, height = self.size
        bottom, top = 32 if x.label else 20, height - 6 - self._legend_box.show(legend)
        y_marks = y.marks(top - bottom, across=False)
        y_labels = self._labels("y", [text for _, text in y_marks], ha="right", va="center")
        if not held or not self._left_margin:  # the plot must not slide under the pointer
            widest = max([label.width(self.figure.dpi) for label in y_labels] + [4 * CHARACTER])
            self._left_margin = min(widest + (24 if y.label else 10), 0.45 * width)
        left, right = self._left_margin, max(width - 14, self._left_margin + 1)
        top = max(top, bottom + 1)
        self.axes.set_position(
            (left / width, bottom / height, (right - left) / width, (top - bottom) / height)
        )
        self.set_limits(x, y)

        x_marks = x.marks(right - left, across=True)
        x_labels = self._labels("x", [text for _, text in x_marks], ha="center", va="top")
        x_at = np.array([[left + x.share(at) * (right - left), bottom] for at, _ in x_marks])
        y_at = np.array([[left, bottom + y.share(at) * (top - bottom)] for at, _ in y_marks])
        strokes = [np.array([[left, top], [left, bottom], [right, bottom], [np.nan] * 2])]
        for labels, places, outward in (x_labels, x_at, [0, -1]), (y_labels, y_at, [-1, 0]):
            places, step = places.reshape(-1, 2), np.multiply(outward, _TICK)
            strokes.append(segments(places, places + step))
            for label, place in zip(labels, places + 2 * step, strict=True):
                label.set_position(place / self.size)
        self._rulers.points = np.concatenate(strokes) / self.size
        self._rulers.set_visible(True)
        self.write(
            self.x_title,
            shortened(x.label, right - left + 20),
            ((left + right) / 2 / width, 2 / height),
        )
        self.write(
            self.y_title, shortened(y.label, height), (4 / width, (bottom + top) / 2 / height)
        )
        if self._has_grid:
            ends = [[[at, y.low], [at, y.high]] for at, _ in x_marks]
            ends += [[[x.low, at], [x.high, at]] for at, _ in y_marks]
            self.place(self._grid, segments(*np.reshape(ends, (-1, 2, 2)).swapaxes(0, 1)))

    def _labels(self, pool: str, texts: Sequence[str], **style: Any) -> list[Label]:
        """As many Labels as `texts`, made only if the pool has too few."""
        labels, style = self._pools[pool], {"color": self.palette.muted} | style | self._on_paper
        labels += [self.add_text(self.frame, 9, **style) for _ in range(len(texts) - len(labels))]
        for position, label in enumerate(labels):
            self.write(label, texts[position] if position < len(texts) else "")
        return labels[: len(texts)]
