"""The learning rate: a typed field, and a logarithmic slider painted from this data's Hessian."""

import math
import tkinter as tk

from engine.maths.runs import Run
from engine.rounding import round_to_about
from engine.state import edits
from gui.kit import Kit
from gui.widgets.slider import Slider, Stretch

_ZONE_COLOURS = {
    "slow": 0,
    "steady": 1,
    "safe": 1,
    "zigzags": 2,
    "swings": 2,
    "risky": 2,
    "diverges": 3,
}


class RateSlider(Slider):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        self._workspace = kit.workspace
        self._decades = (-4.0, 0.0)
        super().__init__(
            kit,
            parent,
            self._rate_share,
            self._set,
            nudge=self._nudge,
            stretches=self._zones,
            labelled=True,
        )

    @property
    def _run(self) -> Run | None:
        return self._workspace.analysis.run

    def _span(self) -> tuple[float, float]:
        """Powers of ten at the two ends. They stay while the rate and the zones lie well inside."""
        run, (low, high) = self._run, self._decades
        if run and not self._workspace.history.held:
            edges = [zone.below for zone in run.zones[:-1]] or [run.auto_rate]
            first, last, rate = map(math.log10, (edges[0], edges[-1], run.rate))
            wanted = min(first - 1.2, last - 2.5, rate), max(last + 1.0, rate)
            if not (
                wanted[0] - 0.7 < low <= min(wanted[0] + 0.5, rate)
                and max(wanted[1] - 0.35, rate) <= high < wanted[1] + 0.7
            ):
                self._decades = wanted
        return self._decades

    def share_of(self, rate: float) -> float:
        low, high = self._span()
        return min(max((math.log10(rate) - low) / (high - low), 0), 1)

    def _rate_share(self) -> float:
        rate = self._workspace.experiment.descent.rate
        return self.share_of(rate or self._run.auto_rate) if self._run else 0

    def _use(self, rate: float) -> None:
        rate = min(max(round_to_about(rate, rate / 10), 1e-300), 1e100)
        self._workspace.edit(edits.set_descent(self._workspace.experiment, self._run, rate=rate))

    def _set(self, share: float) -> None:
        low, high = self._span()
        self._use(10 ** (low + share * (high - low)))

    def _nudge(self, way: int) -> None:
        if self._run:
            self._use((self._workspace.experiment.descent.rate or self._run.rate) * 1.12**way)

    def _zones(self) -> list[Stretch]:
        kit, zones = self._kit, self._run.zones if self._run else ()
        return [
            Stretch(
                self.share_of(below),
                kit.palette.zones[_ZONE_COLOURS[name]],
                kit.say(f"zone.{name}"),
            )
            for name, below in zones
        ] or [Stretch(1, kit.palette.zones[0])]
