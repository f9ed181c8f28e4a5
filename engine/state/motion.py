"""What the pictures show of a run around the playhead. The readouts show whole steps only."""

from typing import NamedTuple

import numpy as np

from engine.maths.dataset import Array, Indices
from engine.maths.line import Line
from engine.maths.runs import Run
from engine.state.scene import Scene

HOPS_KEPT = 12  # the first and the latest of a run are shown one by one
_HOPS_AHEAD = 5


class Way(NamedTuple):
    """A run so far, as θ or as places on a plot."""

    steps: Indices  # ascending, to the present one; sparse in the middle of a long run
    past: Array  # at each of those
    now: Array  # part of the way to the next step, while it glides
    ahead: Array  # the next step if there is one; a few more while the rate is dragged


def gliding_theta(scene: Scene, run: Run) -> Array:
    steps = [scene.analysis.step_of(run, scene.step + later) for later in (0, bool(scene.glide))]
    here, there = run.theta_at(np.array(steps))
    return here + scene.glide * (there - here)


def way(scene: Scene, run: Run) -> Way:
    step = scene.analysis.step_of(run, scene.step)
    recent = np.arange(max(step - HOPS_KEPT, 0), step + 1)
    steps = np.append(run.landmarks(int(recent[0]))[:-1], recent)
    is_foretold = "next_hop" not in scene.hidden
    ahead_count = (_HOPS_AHEAD if scene.looks_ahead else 1) if is_foretold else 0
    last = min(step + ahead_count, run.computed)
    with np.errstate(all="ignore"):
        thetas = run.theta_at(np.append(steps, np.arange(step + 1, last + 1)))
    past, ahead = thetas[: len(steps)], thetas[len(steps) :]
    return Way(steps, past, gliding_theta(scene, run) if scene.glide else past[-1], ahead)


def drawn_lines(scene: Scene) -> list[Line]:
    """The present line, then any pinned ones."""
    if not (scene.glide and scene.analysis.runs):
        return [score.line for score in scene.scores]
    return [run.objective.model.line_of(gliding_theta(scene, run)) for run in scene.analysis.runs]


def earlier_lines(scene: Scene, run: Run, count: int) -> list[Line]:
    """Those that the drawn line has left behind, the latest first."""
    latest = scene.analysis.step_of(run, scene.step) - (not scene.glide)
    steps = np.arange(latest, max(latest - count, -1), -1)
    return [*map(run.objective.model.line_of, run.theta_at(steps))] if len(steps) else []


def coming_lines(scene: Scene, run: Run) -> list[Line]:
    """None, unless the rate is being dragged."""
    return [*map(run.objective.model.line_of, way(scene, run).ahead)] if scene.looks_ahead else []
