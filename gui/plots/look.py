"""Colours, fonts and words: one meaning has one look on every plot and readout."""

from dataclasses import dataclass
from typing import Any

from engine.table.groups import NO_GROUP
from engine.teaching.catalog import Catalog
from gui.plots.fonts import hangul_font

PIN_MARKERS = "^Dvs"
PIN_GLYPHS = "▲◆▼■"
_GROUP_MARKERS = "o^sDvP<>ph"  # with the seven colours, no two of 20 groups look alike


@dataclass(frozen=True)
class Palette:
    background: str
    panel: str
    grid: str
    border: str
    text: str
    muted: str
    points: str
    descent: str
    ols: str
    guess: str
    mae: str
    draws: str  # other samples, and their lines
    alarm: str
    pins: tuple[str, ...]
    groups: tuple[str, ...]
    hill: str  # the loss map shades from this down to the background
    lands: str  # these three paint a slider's track
    unfinished: str
    diverges: str


LIGHT = Palette(
    background="#ffffff",
    panel="#f1f4f8",
    grid="#e9ecf0",
    border="#aab3bd",
    text="#1f2630",
    muted="#56606c",
    points="#c74e00",
    descent="#0b62c4",
    ols="#00754f",
    guess="#8a35b5",
    mae="#7a5a00",
    draws="#4a46b0",
    alarm="#b3261e",
    pins=("#5b6470", "#b3266e", "#00707d", "#7a5a00"),
    groups=("#c74e00", "#007c91", "#a3238e", "#6b6b00", "#3f3d8f", "#b3202c", "#5c4033"),
    hill="#b4c4d6",
    lands="#4db88e",
    unfinished="#c5ccd6",
    diverges="#d6564c",
)
DARK = Palette(
    background="#1b2027",
    panel="#272e38",
    grid="#2c343f",
    border="#5d6875",
    text="#e8ecf1",
    muted="#aab4c0",
    points="#ff9a4d",
    descent="#6cb4ff",
    ols="#4fd6a2",
    guess="#d49bff",
    mae="#e6c75a",
    draws="#b0adff",
    alarm="#ff8f87",
    pins=("#b9c2cd", "#ff8fc4", "#5fd6e3", "#e6c75a"),
    groups=("#ff9a4d", "#4dd0e1", "#f48fdb", "#d4d45a", "#aaa7ff", "#ff7b85", "#d2b49c"),
    hill="#485a70",
    lands="#3fae83",
    unfinished="#687382",
    diverges="#d6564c",
)


@dataclass(frozen=True)
class Look:
    say: Catalog
    palette: Palette = LIGHT

    def font(self, size: float = 9.5, *, color: str = "", **options: Any) -> dict[str, Any]:
        """Options for any Label. DejaVu comes first because Korean fonts lack − and ŷ."""
        families = ["DejaVu Sans", *filter(None, [hangul_font()])]
        color = color or self.palette.text
        return {"family": families, "size": size, "color": color, **options}

    def line(self, meaning: str) -> dict[str, Any]:
        palette = self.palette
        styles: dict[str, dict[str, Any]] = {
            "gd": {"color": palette.descent, "linewidth": 2.6, "linestyle": "-"},
            "ols": {"color": palette.ols, "linewidth": 2.0, "linestyle": (0, (4, 2))},
            "mine": {"color": palette.guess, "linewidth": 2.4, "linestyle": (0, (7, 1.5, 1, 1.5))},
            "mean": {"color": palette.muted, "linewidth": 1.6, "linestyle": (0, (1, 2))},
            "mae": {"color": palette.mae, "linewidth": 1.8, "linestyle": (0, (3, 1, 1, 1, 1, 1))},
            "draw": {"color": palette.draws, "linewidth": 1.8, "linestyle": "-"},
            "truth": {"color": palette.text, "linewidth": 1.3, "linestyle": "-"},
            "without": {"color": palette.text, "linewidth": 1.6, "linestyle": (0, (5, 2, 1, 2))},
        }
        return styles[meaning]

    def pin(self, position: int) -> dict[str, Any]:
        color, marker = self.palette.pins[position], PIN_MARKERS[position]
        return {"color": color, "linewidth": 1.4, "marker": marker, "markersize": 6}

    def group_colour(self, group: int) -> str:
        return self.palette.groups[group % len(self.palette.groups)]

    def crosses(self) -> dict[str, Any]:
        """Rows that are left out."""
        faint = {"color": self.palette.muted, "alpha": 0.7, "markeredgewidth": 1.3}
        return {"linestyle": "none", "marker": "x", "markersize": 7, **faint}

    def dots(
        self, size: float = 9, *, hollow: bool = False, group: int | None = None
    ) -> dict[str, Any]:
        """A group has a shape as well as a colour. Points of NO_GROUP are small and grey."""
        ink, paper, marker = self.palette.points, self.palette.background, "o"
        if group == NO_GROUP:
            ink, marker = self.palette.muted, "."
        elif group is not None:
            ink, marker = self.group_colour(group), _GROUP_MARKERS[group % len(_GROUP_MARKERS)]
            size *= {"o": 1, "s": 0.92, "D": 0.85}.get(marker, 1.2)  # to weigh the same
        return {
            "linestyle": "none",
            "marker": marker,
            "markersize": size * (0.85 if hollow else 1),
            "markerfacecolor": paper if hollow else ink,
            "markeredgecolor": ink if hollow else paper,
            "markeredgewidth": size / 6 if hollow else (1 if size > 5 else 0),
        }

    def errors(self, *, held_out: bool = True) -> dict[str, Any]:
        """For a curve of the error on the held-out points, or on the others."""
        ink = {
            "color": self.palette.points,
            "linewidth": 1.4,
            "linestyle": ":" if held_out else "-",
        }
        return self.dots(7.5 if held_out else 6.5, hollow=held_out) | ink

    def star(self, size: float = 13) -> dict[str, Any]:
        """The minimum."""
        edge = {"markeredgecolor": self.palette.background, "markeredgewidth": 0.6}
        return {
            "linestyle": "none",
            "marker": "*",
            "markersize": size,
            "color": self.palette.ols,
            **edge,
        }

    def wrong(self, size: float) -> dict[str, Any]:
        """Round a point that is classed wrongly."""
        return self.rings(self.palette.text, size) | {"marker": "s", "markeredgewidth": size / 12}

    def rings(self, color: str, size: float = 15) -> dict[str, Any]:
        options = {"markersize": size, "markerfacecolor": "none", "markeredgewidth": 1.8}
        return {"linestyle": "none", "marker": "o", "markeredgecolor": color, **options}
