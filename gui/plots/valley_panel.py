"""One valley seen from the side, with a run's hops on it. Its plot's coordinates are points."""

import math
from typing import NamedTuple

import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.patches import Polygon
from matplotlib.transforms import Bbox, TransformedBbox

from engine.maths.dataset import Array
from engine.maths.runs import Run
from engine.maths.valleys import valleys
from engine.state.motion import HOPS_KEPT, Way
from engine.teaching.step_words import about
from gui.plots.hops import LATEST, Hops
from gui.plots.plot import Plot

_STAGE = 1.5  # it zooms out by this much at a time
_GROUND, _HEADROOM, _SIDE = 17, 5, 13  # points
_ACROSS = np.linspace(-1.3, 1.3, 61)
_MOST_NUMBERS = 7


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float


class Scale(NamedTuple):
    """How a valley is drawn before any zooming out."""

    reach: float  # the offset at the panel's sides
    rim: float  # how high the valley is there, as a share of the panel
    start: float  # the offset that holds as much error as the whole start does


def scales(run: Run, room: float) -> list[Scale]:
    """Height is error on one scale in both, and the flatter valley is drawn flatter."""
    found = valleys(run)
    starts = [abs(float(valley.offsets(run.start))) for valley in found]
    least = run.objective.fit.landing_gap
    reach = room * max(*starts, least)
    whole = max(math.sqrt(run.objective.bowl.excess(run.start)), 10 * least)
    reaches = [
        max(reach * math.sqrt(valley.curvature / found[0].curvature), room * start, least)
        for valley, start in zip(found, starts, strict=True)
    ]
    return [Scale(each, min(each / reach, 1) ** 2, whole) for each in reaches]


def _stages_out(offsets: Way, reach: float) -> int:
    """So that the latest hops are in sight, and the next one too unless it is far off."""
    widest = max(np.abs(offsets.past[-HOPS_KEPT - 1 :]).max(), reach)
    if len(offsets.ahead):
        coming = abs(offsets.ahead[0])
        widest = max(
            widest, coming if coming < 2 * widest or offsets.now != offsets.past[-1] else 0
        )
    return math.ceil(math.log(min(widest / reach, 1e100), _STAGE) - 1e-9)


class ValleyPanel:
    def __init__(self, plot: Plot, color: str, *, size: float = 1, numbered: bool = True) -> None:
        self._plot, palette, still = plot, plot.palette, plot.still
        self._ground = plot.add(still, Polygon(np.zeros((1, 2)), linewidth=0, visible=False))
        self.curve = plot.add_line(still, color=palette.muted, linewidth=1.8 * size)
        self._level = plot.add_line(still, color=palette.border, linewidth=1, linestyle=(0, (4, 3)))
        self._zoom = plot.add_live_text(still, 8.5, color=palette.alarm, ha="center")
        self.hops = Hops(plot, color, size=size)
        self.star = plot.add_line(plot.moving, **plot.look.star(13 * size))
        font = {"color": color, "weight": "bold", "ha": "center"}
        count = _MOST_NUMBERS if numbered else 0
        self.numbers = [plot.add_live_text(plot.moving, 9, **font) for _ in range(count)]
        self._drawn: tuple[object, ...] = ()
        self._trail: tuple[object, ...] = ()

    def hide(self) -> None:
        if self._drawn:
            self._drawn, self._trail, self._plot.still.dirty = (), (), True
            self.hops.hide()
            still = self._ground, self.curve, self._level, self._zoom
            for artist in *still, self.star, *self.numbers:
                artist.set_visible(False)

    def show(
        self, box: Box, scale: Scale, offsets: Way, *, landed: bool, with_next: bool = True
    ) -> None:
        stages = _stages_out(offsets, scale.reach)
        is_worse = bool(abs(offsets.past[-1]) > 1.02 * scale.start)
        palette = self._plot.palette
        ink = palette.diverges if is_worse else palette.lands if landed else palette.hill
        self._box, self._reach, self._rim = box, scale.reach * _STAGE**stages, scale.rim
        if (drawn := (box, scale, stages, ink, self._plot.framing)) != self._drawn:
            self._drawn, self._plot.still.dirty = drawn, True
            self._draw_valley(scale, stages, ink)
        count, found = len(offsets.past), self.places(np.hstack(offsets[1:]))
        places = Way(offsets.steps, found[:count], found[count], found[count + 1 :])
        trail = drawn, with_next, offsets.steps[-1], np.delete(found, count, axis=0).tobytes()
        if trail != self._trail:  # between steps, only the ball moves
            self._trail = trail
            self.hops.show(places, with_next=with_next)
            self._number(places)
        self.hops.move_ball(places.now, 0)

    def places(self, offsets: Array) -> Array:
        left, bottom, right, top = self._box
        across = np.fmax(np.fmin(offsets / self._reach, 30), -30)
        x = (left + right) / 2 + across * ((right - left) / 2 - _SIDE)
        floor = bottom + min(_GROUND, (top - bottom) / 2)
        return np.array([x, floor + across**2 * (self._rim * (top - _HEADROOM - floor))]).T

    def _draw_valley(self, scale: Scale, stages: int, ink: str) -> None:
        plot, box, palette = self._plot, self._box, self._plot.palette
        curve = self.places(_ACROSS * self._reach * max(1, 60 / (box.right - box.left)))
        plot.place(self.curve, curve)
        self._ground.set_xy(
            np.vstack([curve, [curve[-1, 0], box.bottom], [curve[0, 0], box.bottom]])
        )
        tint = np.average([to_rgb(ink), to_rgb(palette.background)], axis=0, weights=[1, 2.2])
        self._ground.set(facecolor=tuple(tint), visible=True)
        level = self.places(np.array([-1, 1]) * scale.start)
        plot.place(self._level, level if ink == palette.diverges else None)
        plot.place(self.star, self.places(np.zeros(1)))
        words = plot.say("steps.zoomed", times=about(_STAGE**stages)) if stages else ""
        fits = box.right - box.left > 110 and box.top - box.bottom > 60 and stages > 1
        plot.write(self._zoom, words * fits, ((box.left + box.right) / 2, box.top - 6))
        edges = TransformedBbox(Bbox.from_extents(*box), plot.axes.transData)
        for artist in self._ground, self.curve, self._level, *self.hops.artists:
            artist.set_clip_box(edges)

    def _number(self, way: Way) -> None:
        """The present step, the first, and as many of the others as there is room for."""
        box, last = self._box, len(way.steps) - 1
        middle, taken = (box.left + box.right) / 2, list[tuple[float, float, float]]()
        wanted = [last, 0, *range(last - 1, last - LATEST, -1), *range(1, LATEST + 1)]
        free = iter(self.numbers)
        for at in dict.fromkeys(at for at in wanted if 0 <= at <= last):
            (x, y), text = way.past[at].tolist(), f"{way.steps[at]:,}"
            half = 3.2 * len(text) + 1
            slope = min(abs(x - middle) / (box.right - box.left) * 5 * self._rim, 1)
            x += math.copysign(
                slope * (half + 4), x - middle
            )  # out from the curve, into the ground
            x, y = min(max(x, box.left + half), box.right - half), y - 11 + 5 * slope
            crowded = any(abs(x - a) < half + c and abs(y - b) < 10 for a, b, c in taken)
            if not crowded and y < box.top and (number := next(free, None)):
                self._plot.write(number, text, (x, y))
                taken.append((x, y, half))
        for number in free:
            number.set_visible(False)


def offsets_of(run: Run, way: Way) -> list[Way]:
    """The way, in each of the run's valleys."""
    thetas, count = np.vstack([way.past, way.now, way.ahead]), len(way.past)
    with np.errstate(all="ignore"):
        found = [valley.offsets(thetas) for valley in valleys(run)]
    return [Way(way.steps, each[:count], each[count], each[count + 1 :]) for each in found]
