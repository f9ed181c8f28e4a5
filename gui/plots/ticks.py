"""Where an axis is marked, and with what."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from matplotlib.ticker import MaxNLocator

from engine.teaching.numbers import show

CHARACTER = 6.0  # points: about the width of a digit in a tick label


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    label: str = ""
    ticks: tuple[tuple[float, str], ...] | None = None  # None: round numbers, as many as fit

    def share(self, value: float) -> float:
        return (value - self.low) / (self.high - self.low)

    def marks(self, length: float, *, across: bool) -> Sequence[tuple[float, str]]:
        """For an axis `length` points long."""
        if self.ticks is not None:
            return self.ticks
        marks = self._round_numbers(length / (52 if across else 34))
        widest = max((len(text) for _, text in marks), default=0) * CHARACTER + 14
        return self._round_numbers(length / widest) if across and widest > 52 else marks

    def _round_numbers(self, most: float) -> list[tuple[float, str]]:
        locator = MaxNLocator(min(max(int(most), 2), 8), steps=[1, 2, 5, 10])
        span = self.high - self.low
        power = 10.0 ** math.floor(math.log10(span))  # the locator gives up on tiny ranges
        values = [v * power for v in locator.tick_values(self.low / power, self.high / power)]
        largest = max(abs(self.low), abs(self.high))
        digits = min(15, 3 + math.ceil(math.log10(largest / span) + 0.5))
        slack = 1e-9 * span
        return [
            (value, show(0 if abs(value) < slack else value, max(digits, 3), trim=True))
            for value in values
            if self.low - slack <= value <= self.high + slack
        ]


def log_axis(low: float, high: float, label: str, most: int = 5) -> Axis:
    """An axis over log₁₀ of the values. Plain labels draw much faster than matplotlib's own."""
    decades = range(max(math.floor(low), -305), min(math.ceil(high), 305) + 1)
    stride = max(1, math.ceil((high - low) / most))
    each = most / (high - low)  # how many ticks there is room for in a decade
    leads = (
        (1,)
        if each < 2
        else (1, 3)
        if each < 3
        else (1, 2, 5)
        if each < 7
        else (1, 1.5, 2, 3, 5, 7)
    )
    values = [lead * 10.0**power for power in decades if power % stride == 0 for lead in leads]
    ticks = [(math.log10(value), brief(value)) for value in values]
    return Axis(low, high, label, tuple(tick for tick in ticks if low <= tick[0] <= high))


def brief(value: float) -> str:
    """A round number in at most five characters: 1000, then 1e4."""
    if value < 1e4:
        return show(value, 2, trim=True)
    power = math.floor(math.log10(value) + 1e-9)
    return f"{value / 10.0**power:.2g}e{power}"
