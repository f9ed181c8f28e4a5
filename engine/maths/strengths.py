"""What a penalty does as it grows, and the strength that cross-validation prefers."""

from dataclasses import dataclass, replace

import numpy as np

from engine.maths.dataset import Array, Dataset
from engine.maths.landscape import Landscape
from engine.maths.least_squares import solve
from engine.maths.newton import expand
from engine.maths.objective import Objective
from engine.maths.penalties import Penalty
from engine.maths.reduction import reduce
from engine.maths.sampling import sampled
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.rounding import round_to_about

FOLDS, _FOLD_STREAM = 5, 104_729
_STOPS = 37
MOST_FOR_PATH, MOST_FOR_FOLDS = 2000, 20_000  # points, where each costs a pass


@dataclass(frozen=True, eq=False)
class StrengthPath:
    strengths: Array  # ascending
    weights: Array  # at each, in descent's units
    train: Array  # the measure at each
    test: Array | None
    is_sampled: bool


def strengths(plain: Landscape, penalty: type[Penalty]) -> Array:
    """From one that changes next to nothing to one that leaves next to no weight."""
    flat = np.zeros(len(plain.term_sizes))
    if plain.model.has_intercept:
        flat[0] = plain.model.z_for(float(plain.fit.reduction.means[-1]))
    rounded = plain.loss.softened(plain.fit.y_scale)
    few = Objective(sampled(plain.data, MOST_FOR_PATH), plain.model, rounded)
    _, gradient, rows = expand(few, flat, unwatched)
    at = plain.weights
    weakest, strongest = penalty.reach(rows[at, at], gradient[at])
    return np.geomspace(min(max(weakest, 1e-90), 1e90), min(max(strongest, 1e-85), 1e95), _STOPS)


def _measure(objective: Objective, thetas: Array) -> Array:
    return np.array([objective.measure(theta) for theta in thetas])


def strength_path(plain: Landscape, penalty: type[Penalty], progress: Progress) -> StrengthPath:
    stops, near = strengths(plain, penalty), plain.sketch(MOST_FOR_PATH)
    thetas = plain.minima(near, [penalty(each) for each in stops.tolist()], progress)
    test = None
    if plain.test and plain.is_quick:
        test = plain.test_measure(thetas)
    elif plain.test:
        held_out = sampled(plain.test.data, MOST_FOR_PATH)
        test = _measure(Objective(held_out, plain.model, plain.loss), thetas)
    return StrengthPath(
        stops, thetas[:, plain.weights], _measure(near, thetas), test, near is not plain
    )


def cross_validated(
    plain: Landscape, penalty: type[Penalty], seed: int, progress: Progress = unwatched
) -> float:
    """Each fifth of the training points is predicted from the rest, at every strength."""
    data, stops = plain.sketch(MOST_FOR_FOLDS).data, strengths(plain, penalty)
    if data.n < 4:
        raise Refusal("penalty.too_few_to_fold")
    order = np.random.default_rng([_FOLD_STREAM, seed]).permutation(data.n)
    totals, penalties = np.zeros(len(stops)), [penalty(each) for each in stops.tolist()]
    with np.errstate(all="ignore"):
        for fold in np.array_split(order, min(FOLDS, data.n)):
            rest = data.without(fold)
            held = reduce(Dataset.of(data.take(fold), data.columns), plain.model.basis.degree)
            fit = solve(reduce(rest, plain.model.basis.degree), intercept=plain.model.has_intercept)
            part = replace(plain, data=rest, fit=fit, test=held)
            thetas = part.minima(part, penalties, progress)
            totals += len(fold) * part.test_measure(thetas)
    best = float(stops[np.nan_to_num(totals, nan=np.inf).argmin()])
    return round_to_about(best, best / 10)
