"""What all plots share: three layers, so that a frame redraws only what has moved."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure, SubFigure
from matplotlib.lines import Line2D
from matplotlib.text import Text
from numpy.typing import ArrayLike

from engine.maths.dataset import Array, Dataset, Indices
from engine.state.scene import NO_POINTS, Scene
from gui.plots.look import Look
from gui.plots.ticks import CHARACTER, Axis

A = TypeVar("A", bound=Artist)
Legend = Sequence[tuple[str, dict[str, Any]]]  # each entry's label, and the style of its line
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
        self.axes = self.figure.add_axes((0, 0, 1, 1), facecolor=self.palette.background)
        self.frame, self.still, self.moving = self.layers = Layer(0), Layer(1), Layer(2)
        self.x = self.y = Axis(0, 1)
        self.data: Dataset | None = None  # whose points can be picked
        self.pickable: tuple[Indices, Array] = NO_POINTS, NOWHERE  # rows, and where they are
        self.framing = 0  # counts changes to the frame, which move everything on it
        self._left_margin, self._margin_held = 0.0, False
        self.axes.spines[["top", "right"]].set_visible(False)
        self.axes.spines[["left", "bottom"]].set_color(self.palette.border)
        self.axes.tick_params(length=3, color=self.palette.border, grid_color=self.palette.grid)
        self.axes.set_title("", y=1)  # a fixed place spares a layout pass at each draw

    @abstractmethod
    def update(self, scene: Scene) -> None:
        """Sets the artists of whichever layers `scene` has changed."""

    @property
    def size(self) -> tuple[float, float]:
        """In points."""
        width, height = np.multiply(self.figure.bbox.size, 72 / self.figure.dpi)
        return float(width), float(height)

    def add(self, layer: Layer, artist: A) -> A:
        """Later artists draw over earlier ones."""
        artist.set_zorder(10 + 100 * layer.depth + len(layer.artists))
        layer.artists.append(self.axes.add_artist(artist))
        return artist

    def add_line(self, layer: Layer, **style: Any) -> Line2D:
        return self.add(layer, Line2D([], [], visible=False, **style))

    def add_text(self, layer: Layer, size: float = 9.5, **style: Any) -> Text:
        return self.add(layer, Text(visible=False, **self.look.font(size, **style)))

    def place(self, line: Line2D, points: ArrayLike | None) -> None:
        """Shows `line` through points of shape (k, 2); hides it if there are none."""
        at = np.reshape(NOWHERE if points is None else points, (-1, 2))
        line.set_visible(len(at) > 0)
        if len(at):
            reach = _FAR * (self.high - self.low)
            line.set_data(np.clip(at, self.low - reach, self.high + reach).T)

    def write(self, text: Text, words: str, at: Sequence[float] = (0, 0)) -> None:
        text.set_visible(bool(words))
        if words:
            text.set_text(words)
            text.set_position((at[0], at[1]))

    @property
    def low(self) -> Array:
        return np.array([self.x.low, self.y.low])

    @property
    def high(self) -> Array:
        return np.array([self.x.high, self.y.high])

    def nearest(self, pixel: Array, reach: float) -> int | None:
        """The row of the data that is drawn within `reach` pixels of `pixel`."""
        indices, places = self.pickable
        with np.errstate(all="ignore"):
            distances = np.nan_to_num(np.hypot(*(self.to_pixels(places) - pixel).T), nan=np.inf)
        return int(indices[distances.argmin()]) if distances.min(initial=np.inf) <= reach else None

    def to_pixels(self, points: ArrayLike) -> Array:
        """From the bottom left of the figure."""
        box = self.axes.bbox
        return (np.asarray(points) - self.low) / (self.high - self.low) * box.size + box.p0

    def from_pixels(self, pixels: ArrayLike) -> Array:
        box = self.axes.bbox
        return (np.asarray(pixels) - box.p0) / box.size * (self.high - self.low) + self.low

    def set_frame(self, x: Axis, y: Axis, legend: Legend = (), *, held: bool = False) -> None:
        labels = [label for label, _ in legend]
        settling = not held and self._margin_held
        if not self.frame.changed(x, y, labels, self.size, self.figure.dpi) and not settling:
            return
        self.frame.dirty, self._margin_held = True, held
        self.x, self.y, self.framing = x, y, self.framing + 1
        width, height = self.size
        top, bottom, right = 6 + self._set_legend(legend, width), 32 if x.label else 20, 14
        y_marks = y.marks(height - top - bottom, across=False)
        digits = max([len(text) for _, text in y_marks] + [4])
        if not held or not self._left_margin:  # the plot must not slide under the pointer
            self._left_margin = min(digits * CHARACTER + (23 if y.label else 10), 0.45 * width)
        left = self._left_margin
        inner_width, inner_height = max(width - left - right, 1), max(height - top - bottom, 1)
        box = left / width, bottom / height, inner_width / width, inner_height / height
        self.axes.set_position(box)
        self.axes.set(xlim=(x.low, x.high), ylim=(y.low, y.high))
        x_marks = x.marks(inner_width, across=True)
        for axis, marks, spec in (self.axes.xaxis, x_marks, x), (self.axes.yaxis, y_marks, y):
            style = self.look.font(9, color=self.palette.muted)
            axis.set_ticks([at for at, _ in marks], [text for _, text in marks], **style)
            room = inner_width if spec is x else height
            axis.set_label_text(shortened(spec.label, room), **self.look.font())
        self.axes.xaxis.set_label_coords(0.5, -18.5 / inner_height)
        self.axes.yaxis.set_label_coords(-(left - 15) / inner_width, 0.5)

    def _set_legend(self, entries: Legend, width: float) -> float:
        """Above the axes, where it covers nothing. Returns the height that it takes."""
        for old in list(self.figure.legends):
            old.remove()
        if not entries:
            return 0
        lengths = sorted((text_width(label) + 36 for label, _ in entries), reverse=True)
        columns = max(1, int(np.searchsorted(np.cumsum(lengths), width - 40)))
        legend = self.figure.legend(
            [Line2D([], [], **style) for _, style in entries],
            [label for label, _ in entries],
            loc="upper right",
            ncols=columns,
            frameon=False,
            fontsize=9,
            borderpad=0.1,
            labelspacing=0.25,
            columnspacing=1.1,
            handlelength=2.4,
            handletextpad=0.4,
            borderaxespad=0.3,
        )
        for text in legend.get_texts():
            text.set(**self.look.font(9))
        return 13.5 * -(-len(entries) // columns)


def text_width(text: str) -> float:
    """In points, roughly: Hangul is twice as wide as Latin."""
    return sum(
        9.5 if ord(character) > 0x1100 and character.isalpha() else 5.3 for character in text
    )


def shortened(text: str, room: float) -> str:
    text = " ".join(text.split())
    if text_width(text) <= room and len(text) <= _LONGEST_LABEL:
        return text
    keep = min(int(len(text) * room / text_width(text)), _LONGEST_LABEL)
    return text[: max(keep - 2, 1)] + "…"


def segments(starts: Array, ends: Array) -> Array:
    """Many strokes as one broken line, which draws far faster than a collection."""
    return np.stack([starts, ends, np.full_like(starts, np.nan)], axis=1).reshape(
        -1, starts.shape[1]
    )
