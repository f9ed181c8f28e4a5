"""What a scene shows of how sure its line is."""

from typing import NamedTuple

import numpy as np

from engine.maths.dataset import Array, Indices
from engine.maths.draws import Draws
from engine.maths.inference import LEVEL, Inference, Intervals
from engine.maths.influence import cooks_distance, line_without, most_influential
from engine.maths.line import Line
from engine.messages import Message
from engine.state.display import UNCERTAINTY_SWITCHES
from engine.state.scene import NO_POINTS, Prediction, Scene

MOST_SIZED = 200  # points; the influence of any others is too small to see
_ENOUGH_DRAWS = 40  # for one to lie beyond each end of the middle 95%


def is_switched_on(scene: Scene) -> bool:
    experiment = scene.experiment
    wanted = any(getattr(scene.display, name) for name in UNCERTAINTY_SWITCHES)
    return experiment.may_ask_how_sure and (wanted or experiment.is_drawing)


def is_asked(scene: Scene) -> bool:
    """Whether Predict, the hover and the code also say how sure the line is."""
    is_open = scene.display.how_sure and scene.experiment.may_ask_how_sure
    return is_open or is_switched_on(scene)


def asked_inference(scene: Scene) -> Inference | None:
    return scene.analysis.inference if is_asked(scene) else None


def why_not(scene: Scene) -> Message | None:
    """Why there is no interval, or no fresh sample, where one is asked for."""
    found, experiment = scene.analysis, scene.experiment
    if not is_asked(scene):
        return None
    lacks_truth = experiment.draws == "fresh" and found.inference and not found.draws
    return Message("no_interval.no_truth") if lacks_truth else found.no_interval


def intervals_at(scene: Scene, guess: Prediction) -> Intervals | None:
    """In the data's own units, as `guess.own_y` is."""
    if (inference := scene.analysis.inference) is None:
        return None
    y = scene.analysis.design.terms[-1]
    return Intervals(*(y.unlogged(ends[:, 0]) for ends in inference.intervals([guess.x])))


class Pile(NamedTuple):
    """One weight of the draws so far."""

    draws: Draws
    term: int
    weights: Array  # NaN for a draw that has no line

    @property
    def known(self) -> Array:
        return self.weights[np.isfinite(self.weights)]

    @property
    def spread(self) -> float | None:
        """Their standard deviation."""
        unit = self.draws.inference.coefficients[self.term - 1].error  # squares might overflow
        return unit * float(np.std(self.known / unit, ddof=1)) if len(self.known) > 1 else None

    @property
    def middle(self) -> list[float] | None:
        """The ends of the middle 95%."""
        if len(self.known) < _ENOUGH_DRAWS:
            return None
        return np.quantile(self.known, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()

    def counts(self, edges: Array, *, but_last: bool = False) -> Indices:
        return np.histogram(self.weights[: len(self.weights) - but_last], edges)[0]


def pile(scene: Scene) -> Pile | None:
    if (draws := scene.analysis.draws) is None:
        return None
    term = scene.display.drawn_weight if scene.display.drawn_weight < draws.basis.size else 1
    return Pile(draws, term, draws.weights(term, scene.draw))


class Omission(NamedTuple):
    """The fit without one point."""

    line: Line | None  # None if the others do not settle one
    distance: float | None  # Cook's; None where there is no interval


def without_hovered(scene: Scene) -> Omission | None:
    """None for a held-out point, which has no part in the fit."""
    found, point = scene.analysis, scene.hovered
    fit = found.fit
    if point is None or fit is None or fit.tied_terms or found.experiment.model.is_penalised:
        return None
    if not is_asked(scene) or scene.is_held_out(np.array([point]))[0]:
        return None
    if found.split:
        point = int(np.searchsorted(found.split.train_indices, point))
    distance = cooks_distance(found.inference, point) if found.inference else None
    return Omission(line_without(fit, point), distance)


def influential(scene: Scene) -> tuple[Indices, Array]:
    """The points to size, and their Cook's distances, the largest first."""
    if not (scene.display.influence and (inference := scene.analysis.inference)):
        return NO_POINTS, np.empty(0)
    points, distances = most_influential(inference, MOST_SIZED)
    return scene.in_data(points), distances
