"""A box seen from any side, projected onto plain 2D axes.

mplot3d redraws all of its axes for each frame, which is too slow to play or turn smoothly.
"""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike

from engine.maths.dataset import Array
from gui.plots.look import Look
from gui.plots.plot import Paper, Plot, segments, shortened
from gui.plots.ticks import Axis

_MOST_TICKS = 5
_CORNERS = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])
_SQUAT = 0.8  # the box's height against its width


class SpacePlot(Plot):
    """Subclasses call `set_box`, then draw on the 2D axes through `project`."""

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self.box: Sequence[Axis] = ()
        self._view = np.eye(3)
        self._seen: tuple[object, ...] = ()
        palette = self.palette
        panes = PolyCollection([], facecolors=palette.panel, edgecolors=palette.border, lw=0.6)
        self._panes = self.add(self.still, panes)
        self._grid = self.add_line(self.still, color=palette.border, linewidth=0.4)
        centred = {"ha": "center", "va": "center"}
        self._names = [self.add_text(self.still, 9.5, **centred) for _ in range(3)]
        self._numbers = [
            [
                self.add_text(self.still, 8, color=palette.muted, **centred)
                for _ in range(_MOST_TICKS)
            ]
            for _ in range(3)
        ]

    def shares(self, points: ArrayLike) -> Array:
        """From 0 to 1 along each side of the box."""
        low, high = np.array([[axis.low, axis.high] for axis in self.box]).T
        return (np.asarray(points) - low) / (high - low)

    def flatten(self, shares: ArrayLike) -> Array:
        """Across, up, and toward the viewer."""
        return ((np.asarray(shares, float) - 0.5) * np.array([1, 1, _SQUAT])) @ self._view.T

    def project(self, points: ArrayLike) -> Array:
        return self.flatten(self.shares(points).clip(-1e3, 1e3))[..., :2]

    def set_box(self, box: Sequence[Axis], camera: tuple[float, float]) -> None:
        width, height = self.size
        self._unit = max(min((width - 66) / 1.42, (height - 34) / 1.3), 10)  # points a side
        if self.frame.changed(self.size, self.figure.dpi):
            across, up = width / self._unit / 2, height / self._unit / 2
            left, down = 17 / self._unit, 10 / self._unit  # that is where the labels are
            self.set_limits(Axis(-across - left, across - left), Axis(-up - down, up - down))
        if (seen := (box, camera, self.size, self.figure.dpi)) == self._seen:
            return
        self._seen, self.box, self.framing = seen, box, self.framing + 1
        turn, tilt = np.radians(camera)
        toward = np.array([np.cos(turn) * np.cos(tilt), np.sin(turn) * np.cos(tilt), np.sin(tilt)])
        right = np.array([-np.sin(turn), np.cos(turn), 0])
        self._view = np.array([right, np.cross(toward, right), toward])
        far = (toward < 0).astype(float)  # which side of the box each back pane is on
        panes = [np.insert(_CORNERS, side, far[side], axis=1) for side in range(3)]
        self._panes.set_verts([self.flatten(pane)[:, :2] for pane in panes])
        grid = [self._mark(side, far) for side in range(3)]
        self.place(self._grid, self.flatten(np.concatenate(grid))[:, :2])
        self.still.dirty = True

    def _mark(self, side: int, far: Array) -> Array:
        """Numbers and names one side of the box, and returns its grid lines."""
        axis = self.box[side]
        if side == 2:  # the upright edge farthest to the left
            edge = np.append(self._view[0, :2] < 0, 0).astype(float)
        else:
            edge = np.array([1 - far[0], 1 - far[1], 0])
        edge[side] = 0.5
        outward = self.flatten(edge)[:2] - self.flatten([0.5, 0.5, edge[2]])[:2]
        outward = np.array([-1.0, 0]) if side == 2 else outward + np.array([0, -0.12])
        outward *= 1 / np.linalg.norm(outward) / self._unit
        length = np.linalg.norm(self.flatten(np.eye(3)[side] / 2 + 0.5)[:2]) * 2 * self._unit
        marks = axis.marks(min(length, 130), across=False)[:_MOST_TICKS] if length > 30 else []
        spots = np.tile(edge, (len(marks), 1))
        spots[:, side] = [axis.share(value) for value, _ in marks]
        gap = np.array([6 + 2.6 * max((len(text) for _, text in marks), default=0), 10])
        for position, number in enumerate(self._numbers[side]):
            if position < len(marks):
                self.write(
                    number, marks[position][1], self.flatten(spots[position])[:2] + outward * gap
                )
            else:
                self.write(number, "")
        along = self.flatten(np.eye(3)[side] / 2 + 0.5)
        slant = np.degrees(np.arctan2(along[1], along[0]))
        self._names[side].set_rotation(90 if side == 2 else (slant + 90) % 180 - 90)
        name, words = self._names[side], shortened(axis.label, max(self._unit * 1.3, 90))
        self.write(name, words, self.flatten(edge)[:2] + outward * (2 * gap + 6))
        half = (name.width(self.figure.dpi) / 2 + 1) / self._unit
        name.set_x(min(max(name.get_position()[0], self.x.low + half), self.x.high - half))
        strokes = []
        for pane, crossing in ((side + 1) % 3, (side + 2) % 3), ((side + 2) % 3, (side + 1) % 3):
            starts, ends = spots.copy(), spots.copy()
            starts[:, pane] = ends[:, pane] = far[pane]
            starts[:, crossing], ends[:, crossing] = 0, 1
            strokes.append(segments(starts, ends))
        return np.concatenate(strokes)
