"""What a script has to do, and how it spells things."""

import textwrap
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from engine.maths.landscape import Landscape
from engine.maths.least_squares import Fit
from engine.maths.models import Linear
from engine.maths.penalties import NO_PENALTY, Penalty
from engine.maths.runs import Run
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog

Lines = list[str]
WIDTH = 72
_WELL_CONDITIONED = 1e5  # LinearRegression drops directions a million times weaker than the first
_EASY = 100  # a solver that takes steps wants its directions far more alike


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
    def objective(self) -> Landscape | None:
        """What the script minimises, unless it just solves least squares."""
        found = self.scene.analysis.objective
        return found if found and (self.run or not found.is_least_squares) else None

    @property
    def model(self) -> type[Linear]:
        return self.scene.experiment.model.function

    @property
    def penalty(self) -> Penalty:
        return self.objective.penalty if self.objective else NO_PENALTY

    @property
    def has_estimator(self) -> bool:
        """scikit-learn has none for a loss with many valleys."""
        return self.uses_sklearn and self.model.is_convex

    @property
    def keeps_units(self) -> bool:
        """Whether the answer depends on how x is scaled."""
        return bool(self.run or self.penalty.strength)

    @property
    def degree(self) -> int:
        return self.fit.line.basis.degree

    @property
    def is_scalar(self) -> bool:
        """Whether x is a plain list of numbers, and w a single one."""
        is_simple = self.run or not (self.objective or self.uses_sklearn)
        return self.scene.experiment.has_one_weight and bool(is_simple)

    @cached_property
    def is_scaled(self) -> bool:
        """Descent scales when told to, and a solver when it would otherwise lose digits."""
        if self.objective and self.keeps_units:
            return self.objective.standardized
        if self.scene.experiment.has_one_weight and not self.objective:
            return False
        most = _EASY if self.objective else _WELL_CONDITIONED
        with np.errstate(all="ignore"):
            terms = self.fit.reduction.terms(self.fit.line.basis.raw)
            terms = terms if self.fit.has_intercept else terms[:, 1:]
            plain = np.isfinite(terms).all() and np.linalg.cond(terms) < most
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
        if not self.has_estimator:
            return self.model.code.format(z=self.line(inputs))
        if self.model.classifies:
            return f"model.predict_proba({inputs})[:, 1]"
        return f"model.predict({inputs})"
