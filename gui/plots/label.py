"""Text that is laid out once and then stamped. Laying it out is most of a matplotlib redraw."""

import math
from functools import lru_cache
from typing import Any

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform
from numpy.typing import NDArray

_MARGIN = 4  # points, to hold a plate behind the text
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
        elif self.get_visible():
            pixels, left, bottom = self._stamped(renderer.dpi)
            x, y = self.get_transform().transform(self.get_position())
            if abs(x) < 1e6 and abs(y) < 1e6:
                renderer.draw_image(renderer.new_gc(), round(x) + left, round(y) + bottom, pixels)


class Number(Label):
    """For text that changes at every frame: it is put together from stamps of its characters."""

    def _stamped(self, dpi: float) -> tuple[NDArray[np.uint8], int, int]:
        font = ("fontproperties", self.get_fontproperties()), ("color", self.get_color())
        pixels = np.hstack([_cell(character, font, dpi) for character in self.get_text()])
        across = {"left": 0, "center": 0.5, "right": 1}[self.get_horizontalalignment()]
        return pixels, -round(across * pixels.shape[1]), -len(pixels) // 2


@lru_cache(maxsize=400)
def _cell(character: str, style: Style, dpi: float) -> NDArray[np.uint8]:
    """As wide as the character's advance, and of one height for all."""
    text = Text(0, 0, character, transform=IdentityTransform(), parse_math=False, **dict(style))
    text.set_figure(_scratch(dpi))
    font, ruler = text.get_fontproperties(), RendererAgg(1, 1, dpi)
    with_it, without = (
        ruler.get_text_width_height_descent(f"|{each}|", font, False)[0] for each in (character, "")
    )
    em = font.get_size_in_points() * dpi / 72
    renderer = RendererAgg(max(round(with_it - without), 1), math.ceil(1.3 * em), dpi)
    text.set_position((0, round(0.28 * em)))
    text.draw(renderer)
    return np.asarray(renderer.buffer_rgba())[::-1].copy()
