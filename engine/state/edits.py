"""Changes to an Experiment that take more than setting one field."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs
from numpy.typing import ArrayLike

from engine.limits import MAX_PINS
from engine.maths.dataset import Indices
from engine.maths.line import Line
from engine.maths.runs import Run
from engine.rounding import round_down, round_up
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.table.points import cells_of


def add_points(experiment: Experiment, rows: ArrayLike) -> Experiment:
    """Rows of the design, as on the axes. The table gets them in the data's own units."""
    return experiment.with_table(experiment.table.adding(cells_of(experiment.design, rows)))


def move_point(experiment: Experiment, index: int, row: ArrayLike) -> Experiment:
    """A cell whose axis did not move keeps every digit."""
    made = experiment.design
    before, after = cells_of(made, made.data.take([index])), cells_of(made, row)
    moved = {at: float(cell[0]) for at, cell in after.items() if cell[0] != before[at][0]}
    if not moved:
        return experiment
    return experiment.with_table(made.table.setting(int(made.rows_of([index])[0]), moved))


def remove_points(experiment: Experiment, indices: Sequence[int] | Indices) -> Experiment:
    return experiment.with_table(experiment.table.without(experiment.design.rows_of(indices)))


def set_descent(experiment: Experiment, run: Run | None, **changes: Any) -> Experiment:
    """A rate or epochs chosen while Auto has Standardize on are meant for that, so it stays on."""
    leaves_auto = changes.get("rate") or changes.get("epochs")
    if leaves_auto and run and run.objective.standardized and run.descent == experiment.descent:
        changes = {"standardize": True} | changes
    return experiment.with_descent(**changes)


def start_from(experiment: Experiment, line: Line) -> Experiment:
    return replace(experiment.with_descent(start="chosen", start_line=line.plain), method="gd")


def can_pin(scene: Scene) -> bool:
    return 0 < len(scene.analysis.runs or scene.analysis.guesses) <= MAX_PINS


def pin(scene: Scene) -> Experiment:
    """Keeps the present run, with Auto turned into its numbers, or the present guess."""
    experiment, run = scene.experiment, scene.analysis.run
    if run:
        numbers = {"rate": run.rate, "epochs": run.epochs}
        kept = structs.replace(run.descent, standardize=run.objective.standardized, **numbers)
        return replace(experiment, pinned_runs=(*experiment.pinned_runs, kept))
    return replace(experiment, pinned_guesses=(*experiment.pinned_guesses, scene.scores[0].line))


def unpin(experiment: Experiment, position: int | None = None) -> Experiment:
    """One of the present method's pins, or all of them."""
    pins = experiment.pins
    kept: Any = () if position is None else pins[:position] + pins[position + 1 :]
    if experiment.method == "gd":
        return replace(experiment, pinned_runs=kept)
    return replace(experiment, pinned_guesses=kept)


def race(scene: Scene) -> Experiment:
    """Batch descent at the Auto rate, against rates that crawl, zigzag and explode."""
    run = scene.analysis.runs[0]
    bowl, standardized = run.objective.bowl, run.objective.standardized
    limit = bowl.rate_limit
    too_large = 1.04 * limit if run.objective.is_bowl else 6 / float(bowl.curvatures[0])
    auto = {"rate": None, "epochs": None, "tol": None, "decay": 0.0}
    plain = structs.replace(run.descent, optimizer="batch", standardize=standardized, **auto)
    rates = round_down(limit / 200, 1), round_up(too_large, 2), round_down(0.9 * limit, 2)
    pins = tuple(structs.replace(plain, rate=rate) for rate in rates)
    return replace(scene.experiment, descent=plain, pinned_runs=pins, many_starts=False)
