"""What the loss map, the bowl and the slice share: which coefficients, how far, and the paths."""

import numpy as np

from engine.maths.dataset import Array
from engine.maths.landscape import Landscape
from engine.maths.loss_surface import Surface
from engine.maths.runs import Run
from engine.state.analysis import Analysis
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.naming import term_name

Box = tuple[Array, Array]
_ESCAPED = 8  # times the starting MSE: a diverging path is framed only this far


def free_terms(landscape: Landscape) -> range:
    """0 is b, and 1 the first weight."""
    return range(landscape.first_free, landscape.basis.size)


def chosen_pair(scene: Scene, landscape: Landscape) -> tuple[int, ...]:
    """The terms across and up: those asked for, as far as this model has them."""
    free = free_terms(landscape)
    wanted = [term for term in (*scene.display.pair, 1, 0, 2) if term in free]
    return tuple(dict.fromkeys(wanted))[:2]


def surface_of(scene: Scene, landscape: Landscape) -> Surface:
    across, up = (term - landscape.first_free for term in chosen_pair(scene, landscape))
    return Surface(landscape, (across, up))


def axis_name(say: Catalog, landscape: Landscape, position: int) -> str:
    columns, degree = landscape.fit.data.columns, landscape.basis.degree
    name = term_name(columns, degree, position + landscape.first_free)
    return say("plot.standardized", name=name) if landscape.standardized else say.text(name)


def route(run: Run, landscape: Landscape) -> Array:
    """A run's landmarks in this landscape, which a pinned run need not have moved in."""
    with np.errstate(all="ignore"):
        return np.nan_to_num(landscape.adopt(run.landscape, run.coefs_at(run.landmarks)))


def positions(scene: Scene, landscape: Landscape) -> Array:
    """Where the present line and each pinned one is now."""
    with np.errstate(all="ignore"):
        return np.nan_to_num([landscape.coefs_of(score.line) for score in scene.scores])


def region(analysis: Analysis, landscape: Landscape) -> Box:
    """The coefficients worth looking at: starts, paths and the minimum."""
    visited = [landscape.minimum, *(landscape.coefs_of(guess.line) for guess in analysis.guesses)]
    for run in analysis.runs:
        mse = run.mse_at(run.landmarks)
        visited += [*route(run, landscape)[mse <= _ESCAPED * mse[0]]]
    low, high = np.min(visited, axis=0), np.max(visited, axis=0)
    # At least wide enough for each coefficient to make a plain difference to ŷ.
    lengths = np.linalg.norm(landscape.root, axis=0)
    spread = landscape.fit.y_scale / np.where(lengths > 0, lengths, 1)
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


def subject_of(landscape: Landscape, *more: object) -> tuple[object, ...]:
    """What a view is of; when this changes, its old range means nothing."""
    return landscape.standardized, landscape.first_free, landscape.basis.raw, *more
