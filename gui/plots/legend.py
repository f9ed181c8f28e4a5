"""A legend along the top of a plot, where it covers nothing, from the right."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gui.plots.label import Label
from gui.plots.plot import Layer, Plot
from gui.plots.stroke import Stroke

Entries = Sequence[tuple[str, dict[str, Any]]]  # each one's label, and the style of its line
_ROW, _SWATCH, _GAP = 14, 22, 12  # points


class Legend:
    def __init__(self, plot: Plot, layer: Layer) -> None:
        self._plot, self._layer = plot, layer
        self._on_paper: dict[str, Any] = {"transform": plot.figure.transSubfigure, "clip_on": False}
        self._labels: list[Label] = []
        self._swatches: list[Stroke] = []

    def show(self, entries: Entries, below: float = 0) -> float:
        """Returns the height that it takes."""
        plot, labels = self._plot, self._labels
        for old in self._swatches:
            plot.remove(self._layer, old)
        self._swatches = [
            plot.add_line(self._layer, **style, **self._on_paper) for _, style in entries
        ]
        for _ in range(len(entries) - len(labels)):
            labels.append(plot.add_text(self._layer, 9, va="center", **self._on_paper))
        for position, label in enumerate(labels):
            plot.write(label, entries[position][0] if position < len(entries) else "")
        reaches = [
            _SWATCH / (3 if line.get_linestyle() == "None" else 1) for line in self._swatches
        ]
        lengths = [
            reach + 4 + label.width(plot.figure.dpi) + _GAP
            for reach, label in zip(reaches, labels, strict=False)
        ]
        (width, height), rows = plot.size, _wrapped(lengths, plot.size[0])
        for number, row in enumerate(rows, 1):
            x, y = width - sum(lengths[k] for k in row), height + 4 - below - number * (_ROW - 1)
            for k in row:
                across = np.linspace(x, x + reaches[k], 3)
                self._swatches[k].points = np.column_stack([across / width, [y / height] * 3])
                self._swatches[k].set(markevery=[1], visible=True)
                labels[k].set_position(((x + reaches[k] + 4) / width, y / height))
                x += lengths[k]
        return len(rows) * _ROW


def _wrapped(lengths: Sequence[float], room: float) -> list[list[int]]:
    rows: list[list[int]] = []
    for position, length in enumerate(lengths):
        if not rows or sum(lengths[k] for k in rows[-1]) + length > room:
            rows.append([])
        rows[-1].append(position)
    return rows
