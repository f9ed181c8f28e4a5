"""Made-up points with a known shape."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct

from engine.limits import MAX_ROWS
from engine.maths.draws import Truth
from engine.maths.settings import Seed
from engine.state.experiment import Experiment, Source
from engine.table import Table

Shape = Literal["trend", "outlier", "curve", "none"]
MAX_NOISE = 100


class Recipe(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    shape: Shape = "trend"
    size: Annotated[int, Meta(ge=2, le=MAX_ROWS)] = 20
    noise: Annotated[float, Meta(ge=0, le=MAX_NOISE)] = 0.6  # standard deviation, in y's units
    seed: Seed = 1


def _truth(recipe: Recipe) -> Truth | None:
    """A curve has no true line. The outlier is an accident, and no part of the truth."""
    if recipe.shape == "none":
        return Truth(0.0, 5.0, recipe.noise, scatter=3.0)
    return None if recipe.shape == "curve" else Truth(0.7, 1.5, recipe.noise)


def generate(recipe: Recipe) -> Experiment:
    """x runs from 0 to 10, and y mostly does too."""
    rng, truth = np.random.default_rng(recipe.seed), _truth(recipe)
    x = rng.uniform(0.3, 9.7, recipe.size).round(2 if recipe.size <= 1000 else 5)
    y = truth.intercept + truth.slope * x if truth else 5 + 3 * np.sin(0.6 * x)
    if truth and truth.scatter:
        y = y + rng.uniform(-truth.scatter, truth.scatter, recipe.size)
    y = y + rng.normal(0, recipe.noise, recipe.size)
    if recipe.shape == "outlier":
        y[x.argmax()] -= 7 + 4 * recipe.noise
    table = Table.of(np.column_stack([x, y.round(6)]))
    return Experiment(table=table, source=Source("generated", recipe.shape, truth=truth))
