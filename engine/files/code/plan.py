"""What a script has to do, and how it spells things."""

import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.maths.least_squares import Fit
from engine.maths.runs import Run
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog

Lines = list[str]
WIDTH = 72
_WELL_CONDITIONED = 1e5  # LinearRegression drops directions a million times weaker than the first


def comment(text: str) -> Lines:
    """No character of `text` can end the comment."""
    printable = "".join(letter if letter.isprintable() else " " for letter in text)
    width = WIDTH if printable.isascii() else WIDTH * 2 // 3  # Hangul is twice as wide
    return [f"# {line}" for line in textwrap.wrap(printable, width - 2, break_on_hyphens=False)]


def quoted(text: str) -> str:
    return repr(text) if '"' in text else f'"{repr(text)[1:-1]}"'


def number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def indented(lines: Lines) -> Lines:
    return [f"    {line}" for line in lines]


def listing(opening: str, items: Lines, closing: str) -> Lines:
    """On one line if it fits."""
    text = ", ".join(items)
    if len(opening + text + closing) <= WIDTH:
        return [opening + text + closing]
    lines = [""]
    for item in items:  # never within an item, which may be a text with spaces
        if lines[-1] and len(f"{lines[-1]} {item},") > WIDTH - 4:
            lines.append("")
        lines[-1] = f"{lines[-1]} {item},".lstrip()
    return [opening, *indented(lines), closing]


@dataclass(frozen=True)
class Plan:
    scene: Scene
    fit: Fit
    say: Catalog
    uses_sklearn: bool

    def note(self, key: str, /, **facts: Any) -> Lines:
        return comment(self.say(f"code.{key}", **facts))

    @property
    def run(self) -> Run | None:
        """The descent that the script repeats, if it does."""
        return None if self.uses_sklearn else self.scene.analysis.run

    @property
    def degree(self) -> int:
        return self.fit.line.basis.degree

    @property
    def is_scalar(self) -> bool:
        """Whether x is a plain list of numbers, and w a single one."""
        return self.scene.experiment.is_straight and not self.uses_sklearn

    @cached_property
    def is_scaled(self) -> bool:
        """Descent scales when told to, and a solver when it would otherwise lose digits."""
        if self.run:
            return self.run.objective.standardized
        if self.scene.experiment.is_straight:
            return False
        with np.errstate(all="ignore"):
            terms = self.fit.reduction.terms(self.fit.line.basis.raw)
            terms = terms if self.fit.has_intercept else terms[:, 1:]
            plain = np.isfinite(terms).all() and np.linalg.cond(terms) < _WELL_CONDITIONED
        return bool(self.fit.tied_terms) or not plain

    @property
    def is_prepared(self) -> bool:
        return self.is_scaled or self.degree > 1

    # The script's names. Those with _z belong to scaled x, and not to the data's own units.

    @property
    def x(self) -> str:
        return "x" if self.is_scalar else "X"

    @property
    def inputs(self) -> str:
        return ("z" if self.is_scalar else "Z") if self.is_prepared else self.x

    @property
    def w(self) -> str:
        return ("w" if self.is_scalar else "W") + "_z" * self.is_scaled

    @property
    def b(self) -> str:
        return "b" + "_z" * self.is_scaled

    def line(self, inputs: str) -> str:
        product = f"{self.w} * {inputs}" if self.is_scalar else f"{inputs} @ {self.w}"
        return f"{product} + {self.b}" if self.fit.has_intercept else product

    def prediction(self, x: str) -> str:
        inputs = f"prepare({x})" if self.is_prepared else x
        return f"model.predict({inputs})" if self.uses_sklearn else self.line(inputs)
