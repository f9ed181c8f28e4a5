"""Beside the fan: the histogram that the draws' slopes drop into, and fresh samples' intervals."""

from dataclasses import replace
from typing import Any

import numpy as np
from matplotlib.patches import Polygon

from engine.maths.dataset import Array, Indices
from engine.maths.draws import FreshSamples
from engine.state import uncertainty
from engine.state.scene import Scene
from engine.state.uncertainty import Pile
from engine.teaching.coefficients import name_of
from engine.teaching.uncertainty_diagnosis import tally
from gui.plots.flat import FlatPlot
from gui.plots.look import Look
from gui.plots.plot import Paper, segments
from gui.plots.ticks import Axis

_BINS = 31  # odd, so that one is centred on the weight that they scatter about
_TOPS = 5, 10, 20, 50, 100, 200, 500, 1000
_HEADROOM = 1.25  # over the bars, for the two intervals
_ROWS = 10, 25, 50, 100  # of intervals: the latest, as many as can be told apart


def _across(plot: FlatPlot, scene: Scene, pile: Pile) -> Axis:
    """Four standard errors to each side, doubled while too many draws would be out of view."""
    draws = pile.draws
    row, aim = draws.inference.coefficients[pile.term - 1], draws.aim(pile.term)
    reach = max(4 * row.error, 1.1 * (row.high - row.value), 1e-12 * abs(aim))
    reach *= 1.3 if draws.truth else 1  # for their intervals
    gaps = np.abs(pile.known - aim)
    for _ in range(4):
        reach *= 2 if np.sum(gaps > reach) > 0.05 * len(gaps) + 1 else 1
    return Axis(aim - reach, aim + reach, plot.say.text(name_of(scene, pile.term)))


class SlopesPlot(FlatPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        palette, moving = self.palette, self.moving
        fill: dict[str, Any] = {
            "facecolor": (palette.draws, 0.45),
            "edgecolor": palette.draws,
            "linewidth": 0.8,
        }
        self.bars = self.add(moving, Polygon(np.zeros((3, 2)), **fill))
        self.aim = self.add_line(moving)
        ends = {"linewidth": 2, "markersize": 7, "markeredgewidth": 2}
        self._styles: dict[str, dict[str, Any]] = {
            "formula": {"color": palette.ols, "marker": "|", **ends},
            "middle": {"color": palette.draws, "marker": "d", **ends, "markersize": 4},
        }
        self.formula, self.middle = (self.add_line(moving, **s) for s in self._styles.values())
        ball = {"marker": "o", "markersize": 9, "markeredgecolor": palette.background}
        self.latest = self.add_line(moving, color=palette.draws, **ball)

    def update(self, scene: Scene) -> None:
        pile = uncertainty.pile(scene)
        assert pile is not None
        is_fresh, across = pile.draws.truth is not None, _across(self, scene, pile)
        edges = np.linspace(across.low, across.high, _BINS + 1)
        top = next(top for top in _TOPS if top >= pile.counts(edges).max())
        if gone := len(pile.known) - int(pile.counts(edges).sum()):
            across = replace(
                across, label=f"{across.label}  ·  {self.say('plot.out_of_view', count=gone)}"
            )
        is_tall = self.size[1] > 170
        marks = tuple((float(k), str(k)) for k in range(0, top + 1, top // 5 if is_tall else top))
        aim = self.look.line("truth" if is_fresh else "ols")
        legend = {"truth": aim} if is_fresh else {"formula": self._styles["formula"]}
        legend["middle"] = self._styles["middle"]
        up = Axis(0, _HEADROOM * top, self.say("sure.draws"), marks)
        self.set_frame(across, up, [(self.say(f"sure.legend.{k}"), s) for k, s in legend.items()])
        if not self.moving.changed(self.framing, pile.draws, pile.term, scene.draw, scene.glide):
            return
        counts = pile.counts(edges, but_last=bool(scene.glide and scene.draw))
        heights = np.concatenate([[0], counts.repeat(2), [0]])
        self.bars.set_xy(np.column_stack([edges.repeat(2), heights]))
        self.aim.set(**aim)
        self.place(self.aim, [[pile.draws.aim(pile.term), y] for y in (0, up.high)])
        row = pile.draws.inference.coefficients[pile.term - 1]
        self.place(
            self.formula, None if is_fresh else [[x, 1.18 * top] for x in (row.low, row.high)]
        )
        self.place(self.middle, [[x, 1.08 * top] for x in pile.middle or ()])
        self.place(self.latest, self._falling(pile, edges, counts, scene.glide))

    def _falling(
        self, pile: Pile, edges: Array, counts: Indices, glide: float
    ) -> list[float] | None:
        """The latest draw, on its way down to the top of its bar."""
        if not (len(pile.weights) and edges[0] <= (latest := pile.weights[-1]) < edges[-1]):
            return None
        rest = counts[np.searchsorted(edges, latest, side="right") - 1] + bool(glide)
        return [latest, rest + (self.y.high - rest) * (1 - glide if glide else 0)]


class IntervalsPlot(FlatPlot):
    """One row for each of the latest samples. A miss is heavy, red and crossed."""

    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        palette, moving = self.palette, self.moving
        self.catching = self.add_line(moving, color=palette.draws, solid_capstyle="butt")
        self.missing = self.add_line(moving, color=palette.alarm, solid_capstyle="butt")
        cross = {"linestyle": "none", "marker": "x", "markersize": 6, "markeredgewidth": 1.6}
        self._miss = {"color": palette.alarm, **cross}
        self.crosses_out = self.add_line(moving, **self._miss)
        self.truth = self.add_line(moving, **look.line("truth"))
        heading = {"transform": self.axes.transAxes, "ha": "center", "weight": "bold"}
        self.tally = self.add_live_text(moving, 10.5, **heading)

    def update(self, scene: Scene) -> None:
        pile = uncertainty.pile(scene)
        assert pile is not None and isinstance(pile.draws, FreshSamples)
        draws, term, count = pile.draws, pile.term, scene.draw
        room = max(self.size[1] - 70, 20)
        most = max(rows for rows in _ROWS if rows <= max(room / 1.5, _ROWS[0]))
        rows = min(next((rows for rows in _ROWS if rows >= count), most), most)
        up = Axis(0, (rows + 1) * (1 + 18 / room), ticks=())
        legend = [(self.say("sure.legend.miss"), self._miss)]
        self.set_frame(_across(self, scene, pile), up, legend)
        if not self.moving.changed(self.framing, draws, term, count):
            return
        latest = slice(max(count - rows, 0), count)
        weights, reaches = pile.weights[latest], draws.reaches(term, count)[latest]
        caught, y = draws.caught(term, count)[latest], rows - np.arange(len(weights))
        lows, highs = (np.column_stack([weights + side * reaches, y]) for side in (-1, 1))
        width = min(0.5 * room / rows, 2.5)
        for stroke, mine, heavier in (self.catching, caught, 0), (self.missing, ~caught, 0.9):
            self.place(stroke, segments(lows[mine], highs[mine]))
            if stroke.get_linewidth() != width + heavier:
                stroke.set_linewidth(width + heavier)
        self.place(self.crosses_out, np.column_stack([weights, y])[~caught])
        self.place(self.truth, [[draws.aim(term), y] for y in (0, rows + 1)])
        words = self.say.text(tally(pile)) if count else ""
        self.write(self.tally, words, (0.5, 1 - 8 / (room + 18)))
