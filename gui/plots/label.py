"""Text that is laid out once and then stamped. Laying it out is most of a matplotlib redraw."""

import math
import re
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

_MARGIN = 4  # points, to hold a plate behind the text
_PIECES = re.compile(r"[\d\s]|[^\d\s]+")
Style = tuple[tuple[str, Any], ...]


@lru_cache(maxsize=8)
def _scratch(dpi: float) -> Figure:
    return Figure(dpi=dpi)


@lru_cache(maxsize=400)
def _stamp(
    words: str, style: Style, plate: Style, dpi: float
) -> tuple[NDArray[np.uint8], int, int]:
    """The pixels, bottom row first, and where their corner lies from the text's anchor."""
    text = Text(0, 0, words, transform=IdentityTransform(), parse_math=False, **dict(style))
    text.set_figure(_scratch(dpi))
    text.set_bbox(dict(plate) or None)
    box = text.get_window_extent(RendererAgg(1, 1, dpi)).padded(_MARGIN * dpi / 72)
    left, bottom = math.floor(box.x0), math.floor(box.y0)
    renderer = RendererAgg(math.ceil(box.x1) - left, math.ceil(box.y1) - bottom, dpi)
    text.set_position((-left, -bottom))
    text.draw(renderer)
    return np.asarray(renderer.buffer_rgba())[::-1].copy(), left, bottom


class Label(Text):
    """Never parsed as maths, so that a user's $ stays a $. In SVG and PDF it is ordinary text."""

    def __init__(self, plate: dict[str, Any] | None = None, **style: Any) -> None:
        super().__init__(visible=False, parse_math=False, bbox=plate, **style)
        self._drawn_by: RendererBase | None = None
        self._plate: Style = tuple((plate or {}).items())

    def _stamped(self, dpi: float) -> tuple[NDArray[np.uint8], int, int]:
        style = (
            ("fontproperties", self.get_fontproperties()),
            ("color", self.get_color()),
            ("rotation", round(self.get_rotation())),
            ("horizontalalignment", self.get_horizontalalignment()),
            ("verticalalignment", self.get_verticalalignment()),
        )
        return _stamp(self.get_text(), style, self._plate, dpi)

    def width(self, dpi: float) -> float:
        """In points."""
        return self._stamped(dpi)[0].shape[1] * 72 / dpi - 2 * _MARGIN

    def draw(self, renderer: RendererBase) -> None:
        if not isinstance(renderer, RendererAgg):
            super().draw(renderer)
            self.stale = True
        elif self.get_visible():
            if self.stale or renderer is not self._drawn_by:
                pixels, left, bottom = self._stamped(renderer.dpi)
                x, y = self.get_transform().transform(self.get_position()).clip(-1e6, 1e6).tolist()
                self._image = renderer.new_gc(), round(x) + left, round(y) + bottom, pixels
                self._drawn_by, self.stale = renderer, False
            renderer.draw_image(*self._image)


class LiveLabel(Label):
    """For numbers that change at every frame: it is put together from stamps of digits and words.

    A plate is opaque, with a hairline edge.
    """

    def _stamped(self, dpi: float) -> tuple[NDArray[np.uint8], int, int]:
        font = ("fontproperties", self.get_fontproperties()), ("color", self.get_color())
        rows = [
            np.hstack([_cell(piece, font, dpi) for piece in _PIECES.findall(row or " ")])
            for row in self.get_text().split("\n")[::-1]
        ]
        across = {"left": 0, "center": 0.5, "right": 1}[self.get_horizontalalignment()]
        height, width = len(rows[0]), max(row.shape[1] for row in rows)
        pixels = np.zeros((height * len(rows), width, 4), np.uint8)
        for at, row in enumerate(rows):
            left = round(across * (width - row.shape[1]))
            pixels[at * height : (at + 1) * height, left : left + row.shape[1]] = row
        up = {"bottom": 0, "top": 1}.get(self.get_verticalalignment(), 0.5)
        left, bottom = -round(across * width), math.floor(-up * len(pixels))
        if not self._plate:
            return pixels, left, bottom
        margin = round(_MARGIN * dpi / 72)
        return self._on_plate(pixels[..., 3], margin, dpi), left - margin, bottom - margin

    def _on_plate(self, ink: NDArray[np.uint8], margin: int, dpi: float) -> NDArray[np.uint8]:
        plate, (height, width) = dict(self._plate), ink.shape
        pixels = np.zeros((height + 2 * margin, width + 2 * margin, 4), np.uint8)
        shades = _shades(plate["facecolor"], self.get_color())
        inside = margin - round(plate["pad"] * dpi / 72)
        edge = inside - round(dpi / 96)
        for gap, colour in (edge, _shades(plate["edgecolor"], "k")[0]), (inside, shades[0]):
            pixels.view(np.uint32)[gap : len(pixels) - gap, gap : pixels.shape[1] - gap] = colour
        pixels.view(np.uint32)[margin:-margin, margin:-margin] = shades.take(ink, axis=0)
        return pixels


@lru_cache(maxsize=16)
def _shades(paper: str, ink: str) -> NDArray[np.uint32]:
    """A pixel for each of the 256 strengths of `ink` on `paper`."""
    mixed = np.linspace(to_rgba(paper), to_rgba(ink), 256)
    return (255 * mixed).round().astype(np.uint8).view(np.uint32)


@lru_cache(maxsize=1000)
def _cell(piece: str, style: Style, dpi: float) -> NDArray[np.uint8]:
    """As wide as the piece's advance, and of one height for all."""
    text = Text(0, 0, piece, transform=IdentityTransform(), parse_math=False, **dict(style))
    text.set_figure(_scratch(dpi))
    font, ruler = text.get_fontproperties(), RendererAgg(1, 1, dpi)
    with_it, without = (
        ruler.get_text_width_height_descent(f"|{each}|", font, False)[0] for each in (piece, "")
    )
    em = font.get_size_in_points() * dpi / 72
    renderer = RendererAgg(max(round(with_it - without), 1), math.ceil(1.3 * em), dpi)
    text.set_position((0, round(0.28 * em)))
    text.draw(renderer)
    return np.asarray(renderer.buffer_rgba())[::-1].copy()
