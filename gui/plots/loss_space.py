"""What the loss map, the bowl and the slice share: which coefficients, how far, and the paths."""

import math

import numpy as np

from engine.maths.dataset import Array
from engine.maths.landscape import Landscape
from engine.maths.loss_surface import Surface
from engine.maths.runs import Run
from engine.state import motion
from engine.state.analysis import Analysis
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.naming import term_name

Box = tuple[Array, Array]
_ESCAPED = 4  # times the starting MSE: past this, a view zooms out only as the run gets there
_STAGE = 2.5


def free_terms(objective: Landscape) -> range:
    """0 is b, and 1 the first weight."""
    return range(objective.model.free_terms.start, objective.model.basis.size)


def chosen_pair(scene: Scene, objective: Landscape) -> tuple[int, ...]:
    """The terms across and up: those asked for, as far as this model has them."""
    free = free_terms(objective)
    wanted = [term for term in (*scene.display.pair, 1, 0, 2) if term in free]
    return tuple(dict.fromkeys(wanted))[:2]


def surface_of(scene: Scene, objective: Landscape) -> Surface:
    across, up = (term - objective.model.free_terms.start for term in chosen_pair(scene, objective))
    return Surface(objective, (across, up))


def axis_name(say: Catalog, objective: Landscape, position: int) -> str:
    columns, degree = objective.fit.data.columns, objective.model.basis.degree
    name = term_name(columns, degree, position + objective.model.free_terms.start)
    return say("plot.standardized", name=name) if objective.standardized else say.text(name)


def _route(run: Run, objective: Landscape) -> Array:
    """A run's landmarks in this objective, which a pinned run need not have moved in."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(
            objective.model.converted(run.objective.model, run.theta_at(run.landmarks()))
        )


def position(scene: Scene, objective: Landscape) -> Array:
    """Where the present line is drawn."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(objective.model.theta_of(motion.drawn_lines(scene)[0]))


def in_sight(scene: Scene, objective: Landscape) -> Array:
    """The θ that a view must hold: the present run's latest steps, and the one it glides to."""
    if (run := scene.analysis.run) is None:
        return position(scene, objective)[None]
    way = motion.way(scene, run)
    return np.vstack([way.past[-motion.HOPS_KEPT :], way.ahead[: bool(scene.glide)]])


def zoomed_out(box: Box, centre: Array, points: Array) -> Box:
    """`box`, or a larger one around `centre` that holds `points`. It grows in stages."""
    low, high = box
    if ((low <= points) & (points <= high)).all():
        return box
    half = np.maximum(centre - low, high - centre)
    needed = min(max(float(np.abs((points - centre) / half).max()), 1), 1e30)
    half = half * _STAGE ** math.ceil(math.log(1.05 * needed, _STAGE))
    return centre - half, centre + half


def region(analysis: Analysis, objective: Landscape) -> Box:
    """The coefficients worth looking at: starts, paths and the minimum."""
    visited = [
        objective.minimum,
        *(objective.model.theta_of(guess.line) for guess in analysis.guesses),
    ]
    for run in analysis.runs:
        mse = run.measure_at(run.landmarks())
        visited += [*_route(run, objective)[mse <= _ESCAPED * mse[0]]]
    if overview := objective.overview:
        if swarm := analysis.swarm:
            rolled = swarm.thetas_at(np.array([swarm.computed]))[0]
            reach = (overview[1] - overview[0]) / 2
            visited += [*rolled.clip(overview[0] - reach, overview[1] + reach)]
        low, high = np.min([*visited, overview[0]], axis=0), np.max([*visited, overview[1]], axis=0)
        return low - 0.03 * (high - low), high + 0.03 * (high - low)
    if objective.penalty.strength:  # all of the fence, and room for the valley beyond it
        sizes = np.abs(objective.minimum[objective.weights])
        radius = np.zeros_like(objective.minimum)
        radius[objective.weights] = np.sort(sizes)[-2:].sum()
        centre = np.where(radius > 0, 0, objective.minimum)
        visited += [centre - radius, centre + radius, objective.minimum * np.where(radius, 2, 1)]
    low, high = np.min(visited, axis=0), np.max(visited, axis=0)
    # At least wide enough for each coefficient to make a plain difference to ŷ.
    lengths = objective.term_sizes
    spread = objective.scale / np.where(lengths > 0, lengths, 1)
    spread *= 0.1 if objective.penalty.strength else 1  # or a tight fence would be a dot
    half = 0.62 * np.maximum(high - low, np.maximum(1.5 * spread, 1e-9 * np.abs(high)))
    return (low + high) / 2 - half, (low + high) / 2 + half


class SteadyBox:
    """A view that stays as it is while dragged in, or while it still fits what it must show."""

    def __init__(self) -> None:
        self._subject: object = None
        self._box: Box = np.zeros(0), np.zeros(0)

    def around(self, low: Array, high: Array, subject: object, *, held: bool) -> Box:
        if subject == self._subject:
            old_low, old_high = self._box
            slack = 0.07 * (high - low)
            fits = (old_low <= low + slack).all() and (high - slack <= old_high).all()
            if held or (fits and (high - low > 0.6 * (old_high - old_low)).all()):
                return self._box
        self._subject, self._box = subject, (low, high)
        return self._box


def subject_of(objective: Landscape, *more: object) -> tuple[object, ...]:
    """What a view is of; when this changes, its old range means nothing."""
    return (
        objective.standardized,
        objective.model.name,
        objective.model.free_terms.start,
        objective.model.basis.raw,
        *more,
    )
