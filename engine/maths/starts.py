"""Where a run begins."""

from dataclasses import replace

import numpy as np

from engine.maths.dataset import Array
from engine.maths.landscape import Landscape, units
from engine.maths.settings import Descent


def random_start(objective: Landscape, random: np.random.Generator) -> Array:
    """Any line that crosses the cloud, whatever its units; or anywhere among many valleys."""
    model, fit = objective.model, objective.fit
    if overview := objective.overview:
        return np.asarray(random.uniform(*overview))
    theta = random.uniform(-2, 2, len(model.free_terms)) * (objective.scale / model.basis.degree**2)
    theta[0] += fit.reduction.means[-1] if model.has_intercept else 0
    return model.theta_of(replace(model, basis=units(fit, True)).line_of(theta))


def starting_point(objective: Landscape, descent: Descent) -> Array:
    model, line = objective.model, descent.start_line
    if descent.start == "chosen" and line and line.basis.raw == model.basis.raw:
        return model.theta_of(line)
    if descent.start == "random":
        return random_start(objective, np.random.default_rng(descent.seed))
    return np.zeros(len(model.free_terms))
