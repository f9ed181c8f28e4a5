"""A run's steps as hops from dot to dot. The first and the latest show; those between thin out."""

import numpy as np
from numpy.typing import NDArray

from engine.maths.dataset import Array
from engine.state.motion import HOPS_KEPT, Way
from gui.plots.plot import Plot
from gui.plots.stroke import Stroke

LATEST = 4  # hops that are drawn at full strength
_HEAD, _DOT, _BALL, _APART = 6.5, 5.5, 11, 5  # points
_BOW, _MOST_BOWED = 0.1, 220  # of a hop's length, up to so many points
_ALONG = np.linspace(0, 1, 13)
Spots = NDArray[np.complex128]  # places on the screen, in pixels


class Hops:
    """`bowed` bends a hop that turns back, where it would otherwise lie on the one before."""

    def __init__(self, plot: Plot, color: str, *, bowed: bool = False, size: float = 1) -> None:
        self._plot, self._bowed, self._size, layer = plot, bowed, size, plot.moving
        paper = plot.palette.background
        dot = {"linestyle": "none", "marker": "o", "color": color, "markeredgecolor": paper}
        self.older = plot.add_line(layer, color=color, linewidth=1.1 * size, alpha=0.5)
        self.coming = plot.add_line(layer, color=color, linewidth=1.2 * size, ls=(0, (1.5, 1.5)))
        self.latest = plot.add_line(layer, color=color, linewidth=1.7 * size)
        self.dots = plot.add_line(layer, markersize=_DOT * size, markeredgewidth=0.5, **dot)
        hollow = dot | {"markerfacecolor": paper, "markeredgecolor": color, "markeredgewidth": 1.3}
        self.next = plot.add_line(layer, markersize=0.75 * _BALL * size, **hollow)
        self.ball = plot.add_line(layer, markersize=_BALL * size, markeredgewidth=1, **dot)

    @property
    def artists(self) -> list[Stroke]:
        return [self.older, self.coming, self.latest, self.dots, self.next, self.ball]

    def hide(self) -> None:
        for artist in self.artists:
            artist.set_visible(False)

    def show(self, way: Way, *, with_next: bool = True, glide: float = 0) -> None:
        """`way` is in the plot's coordinates."""
        plot = self._plot
        self._point = point = self._size * plot.figure.dpi / 72
        ahead = way.ahead if with_next else way.ahead[:0]
        spots = self._spots(np.concatenate([way.past, way.ahead]))
        count, hops = len(way.past) - 1, np.diff(spots)
        turns = np.append(False, (hops[1:] * hops[:-1].conj()).real < 0)[: len(hops)]
        turns[:1] = turns[1:2] if len(turns) > 1 else False
        self._from, self._hops, self._turns = spots[:-1], hops, turns

        single = np.diff(way.steps) == 1
        ends = (way.steps[1:] <= HOPS_KEPT) | (way.steps[1:] > way.steps[-1] - HOPS_KEPT)
        order = np.arange(count)
        is_latest = order >= count - LATEST
        older = self._arrows(order[single & ends & ~is_latest])
        if self._bowed:  # seen from above, the way between them is a path too
            between = spots[: count + 1].copy()
            between[1:][turns[:count] & ~(single & ends)] = np.nan
            between[: min(HOPS_KEPT, count)] = between[max(count - HOPS_KEPT + 1, 0) :] = np.nan
            older = np.concatenate([older, between])
        self._place(self.older, older)
        self._place(self.latest, self._arrows(order[is_latest]))
        self._place(self.coming, self._arrows(count + np.arange(len(ahead))))
        self._place(self.dots, _apart(spots[: count + 1], _APART * point))
        coming = spots[count + 1 : count + 1 + len(ahead)]
        self._place(self.next, coming[np.abs(coming - spots[count]) > 0.6 * _BALL * point])
        self._gliding = count if len(way.ahead) else None
        self.move_ball(way.now, glide)

    def move_ball(self, place: Array, glide: float) -> None:
        if self._bowed and glide and self._gliding is not None:
            self._place(self.ball, self._curves(np.array([self._gliding]), np.array([glide]))[0])
        else:
            self._plot.place(self.ball, place)

    def _spots(self, places: Array) -> Spots:
        return self._plot.to_pixels(self._plot.within_reach(places)) @ np.array([1, 1j])

    def _place(self, line: Stroke, spots: Spots) -> None:
        line.set_visible(len(spots) > 0)
        if len(spots):
            line.points = self._plot.from_pixels(spots.view(float).reshape(-1, 2))

    def _curves(self, which: NDArray[np.intp], shares: Array) -> Spots:
        heights = _BOW / np.maximum(np.abs(self._hops[which]) / (_MOST_BOWED * self._point), 1)
        bows = 4j * (heights * (self._turns[which] & self._bowed))[:, None] * shares * (1 - shares)
        return self._from[which, None] + self._hops[which, None] * (shares + bows)

    def _arrows(self, which: NDArray[np.intp]) -> Spots:
        """One broken line. A hop too short for a head is a plain stroke."""
        head, lengths = _HEAD * self._point, np.abs(self._hops[which])
        which, lengths = which[lengths > 0.5], lengths[lengths > 0.5]
        if not len(which):
            return np.empty(0, complex)
        curves = self._curves(which, _ALONG if self._bowed else _ALONG[[0, -1]])
        heading = curves[:, -1] - curves[:, -2]
        heading = heading / np.abs(heading) * (lengths > 2.2 * head)
        tips = curves[:, -1] = curves[:, -1] - heading * 0.65 * _DOT * self._point
        barbs = [tips - heading * head * (1 + side) for side in (0.42j, -0.42j)]
        gaps = np.full(len(which), np.nan)
        return np.column_stack([curves, gaps, barbs[0], tips, barbs[1], gaps]).ravel()


def _apart(spots: Spots, room: float) -> Spots:
    """The first in each square of a grid."""
    return spots[np.unique(np.round(spots / room), return_index=True)[1]]
