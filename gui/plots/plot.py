"""What all plots share: three layers, so that a frame redraws only what has moved."""

import math
import textwrap
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure, SubFigure
from numpy.typing import ArrayLike

from engine.maths.dataset import Array, Dataset, Indices
from engine.state.scene import NO_POINTS, Scene
from gui.plots.label import Label, LiveLabel
from gui.plots.look import Look
from gui.plots.stroke import Stroke
from gui.plots.ticks import Axis

Paper = Figure | SubFigure  # a plot has a Figure to itself on screen, and shares one in an export
NOWHERE: Array = np.empty((0, 2))
_FAR = 1e3  # views: Agg loses its way with coordinates much farther out
_LONGEST_LABEL = 60


class Layer:
    def __init__(self, depth: int) -> None:
        self.depth = depth
        self.artists: list[Artist] = []
        self.dirty = True
        self._key: tuple[object, ...] | None = None

    def changed(self, *key: object) -> bool:
        """Whether `key` differs from last time, which also marks the layer for redrawing."""
        changed, self._key = key != self._key, key
        self.dirty |= changed
        return changed


class Plot(ABC):
    """`frame` holds axes and labels, `still` what follows the experiment, `moving` the playhead."""

    def __init__(self, look: Look, figure: Paper) -> None:
        self.look, self.palette, self.say, self.figure = look, look.palette, look.say, figure
        self.axes = self.figure.add_axes((0, 0, 1, 1))
        self.frame, self.still, self.moving = self.layers = Layer(0), Layer(1), Layer(2)
        self.set_limits(Axis(0, 1), Axis(0, 1))
        self.data: Dataset | None = None  # whose points can be picked
        self.pickable: tuple[Indices, Array] = NO_POINTS, NOWHERE  # points, and where they are
        self.crosses: tuple[Indices, Array] = NO_POINTS, NOWHERE  # the same for rows left out
        self.has_pickers = False  # whether widgets beside it name the columns on its axes
        self.framing = 0  # counts changes to the frame, which move everything on it
        self.axes.set_axis_off()

    @abstractmethod
    def update(self, scene: Scene) -> None:
        """Sets the artists of whichever layers `scene` has changed."""

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        width, height = np.multiply(self.figure.bbox.size, 72 / self.figure.dpi)
        return float(width), float(height)

    def add[A: Artist](self, layer: Layer, artist: A) -> A:
        """Later artists draw over earlier ones."""
        artist.set_zorder(layer.artists[-1].get_zorder() if layer.artists else layer.depth)
        layer.artists.append(self.axes.add_artist(artist))
        artist.stale_callback = None  # the layers keep track of that
        return artist

    def put_over(self, layer: Layer, artist: Artist, other: Artist) -> None:
        """For one that was added late, and belongs just over `other`."""
        layer.artists.remove(artist)
        layer.artists.insert(layer.artists.index(other) + 1, artist)
        for place, each in enumerate(layer.artists):
            each.set_zorder(layer.depth + place / 1e6)

    def add_line(self, layer: Layer, **style: Any) -> Stroke:
        return self.add(layer, Stroke(**style))

    def add_text(self, layer: Layer, size: float = 9.5, **style: Any) -> Label:
        return self.add(layer, Label(**self.look.font(size, **style)))

    def add_live_text(self, layer: Layer, size: float = 9.5, **style: Any) -> Label:
        return self.add(layer, LiveLabel(**self.look.font(size, va="center", **style)))

    def remove(self, layer: Layer, artist: Artist) -> None:
        layer.artists.remove(artist)
        artist.remove()

    def place(self, line: Stroke, points: ArrayLike | None) -> None:
        """Shows `line` through points of shape (k, 2); hides it if there are none."""
        if points is None or not (at := np.asarray(points, dtype=float)).size:
            line.set_visible(False)
            return
        line.points = self.within_reach(at.reshape(-1, 2))
        line.set_visible(True)

    def within_reach(self, points: Array) -> Array:
        return np.minimum(np.maximum(points, self._bounds[0]), self._bounds[1])

    def write(self, text: Label, words: str, at: Sequence[float] | Array = (0, 0)) -> None:
        """Only what differs is set, since any setter makes the label stale."""
        if text.get_visible() != bool(words):
            text.set_visible(bool(words))
        if words and (words, at[0], at[1]) != (text.get_text(), *text.get_position()):
            text.set_text(words)
            text.set_position((at[0], at[1]))

    def set_limits(self, x: Axis, y: Axis) -> None:
        self.x, self.y = x, y
        self.low, self.high = np.array([x.low, y.low]), np.array([x.high, y.high])
        reach = _FAR * (self.high - self.low)
        self._bounds = self.low - reach, self.high + reach
        self.axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high))
        for artist in (each for layer in self.layers for each in layer.artists):
            artist.stale = True

    def nearest(self, pixel: Array, reach: float) -> int | None:
        """The point that is drawn within `reach` pixels of `pixel`."""
        return self._nearest_of(*self.pickable, pixel, reach)

    def nearest_cross(self, pixel: Array, reach: float) -> int | None:
        """Likewise, the row that is left out."""
        return self._nearest_of(*self.crosses, pixel, reach)

    def _nearest_of(
        self, indices: Indices, places: Array, pixel: Array, reach: float
    ) -> int | None:
        with np.errstate(all="ignore"):
            distances = np.nan_to_num(np.hypot(*(self.to_pixels(places) - pixel).T), nan=np.inf)
        return int(indices[distances.argmin()]) if distances.min(initial=np.inf) <= reach else None

    def to_pixels(self, points: ArrayLike) -> Array:
        """From the bottom left of the figure."""
        corner, opposite = self.axes.bbox.get_points()
        return (np.asarray(points) - self.low) / (self.high - self.low) * (
            opposite - corner
        ) + corner

    def from_pixels(self, pixels: ArrayLike) -> Array:
        corner, opposite = self.axes.bbox.get_points()
        return (np.asarray(pixels) - corner) / (opposite - corner) * (
            self.high - self.low
        ) + self.low


class PointPlot(Plot):
    """One that lays itself out: its coordinates are points from the figure's bottom left."""

    def fit_figure(self) -> None:
        if self.frame.changed(self.size, self.figure.dpi):
            self.set_limits(*(Axis(0, side) for side in self.size))
            self.framing += 1


def text_width(text: str) -> float:
    """In points, roughly: Hangul is twice as wide as Latin."""
    return sum(
        9.5 if ord(character) > 0x1100 and character.isalpha() else 5.3 for character in text
    )


def shortened(text: str, room: float, longest: int = _LONGEST_LABEL) -> str:
    text = " ".join(text.split())
    if text_width(text) <= room and len(text) <= longest:
        return text
    keep = min(int(len(text) * room / text_width(text)), longest)
    return text[: max(keep - 2, 1)] + "…"


def wrapped(text: str, room: float) -> list[str]:
    """In rows of about equal length, so that no word is left alone on the last."""
    count = math.ceil(text_width(text) / max(room - 25, 40))
    return textwrap.wrap(text, math.ceil(len(text) / count) + 6 * (count > 1))


def segments(starts: Array, ends: Array) -> Array:
    """Many strokes as one broken line, which draws far faster than a collection."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(
        -1, starts.shape[1]
    )
