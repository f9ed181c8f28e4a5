"""How much of the learner's work a step keeps: the most that still leaves it sensible to do."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from engine.lessons.actions import LOADERS, POINT_ACTIONS
from engine.lessons.checks import all_hold
from engine.lessons.folder import MAX_LESSON_POINTS
from engine.lessons.rehearsal import opened, solved
from engine.lessons.script import Step
from engine.lessons.stage import Stage
from engine.messages import Refusal

_POINT_ACTIONS = {*LOADERS, *POINT_ACTIONS}


def is_same_data_set(one: Stage, other: Stage) -> bool:
    """Whether they differ at most by edits to the points."""
    first, second = one.experiment, other.experiment
    return (
        (first.source.kind, first.source.name) == (second.source.kind, second.source.name)
        and first.data.columns == second.data.columns
        and max(first.data.n, second.data.n) <= 2 * MAX_LESSON_POINTS
    )


def arrive(step: Step, rehearsed: Stage, present: Stage, *, follows: bool, redo: bool) -> Stage:
    """`follows`: the step before has just been done. `redo`: this one has been done already."""
    sets_points = any(action.name in _POINT_ACTIONS for action in step.setup)
    if (sets_points and not redo) or not is_same_data_set(present, rehearsed):
        return rehearsed
    if step.is_fixed:
        return rehearsed
    planned = rehearsed.experiment
    if not step.own_points:  # what a later step let the learner do to them stays there
        own = replace(present.experiment, table=planned.table, source=planned.source)
        present = present.but(experiment=own)
    for candidate in _candidates(step, rehearsed, present, follows and not sets_points):
        with suppress(Refusal):
            if _suits(step, candidate, rehearsed, redo):
                return candidate
    return rehearsed


def _candidates(step: Step, rehearsed: Stage, present: Stage, follows: bool) -> Iterator[Stage]:
    own, planned = present.experiment, rehearsed.experiment
    setup = {action.name for action in step.setup}
    if own.data.rows.tolist() != planned.data.rows.tolist() and "view" not in setup:
        rehearsed = rehearsed.showing(viewport=present.display.viewport)
    if follows and (own.model, own.spec) == (planned.model, planned.spec):
        with suppress(Refusal):
            before = rehearsed.but(experiment=own, step=present.settled().step)
            whole = opened(step, before.showing(probe=present.display.probe))
            if whole.experiment.method == planned.method:
                yield whole
    with_points = replace(planned, table=own.table, source=own.source)
    if own.guess and "line" not in setup:
        with_line = replace(with_points, guess=own.guess)
        yield rehearsed.but(experiment=with_line, opening_table=own.table)
    yield rehearsed.but(experiment=with_points, opening_table=own.table)


def _suits(step: Step, candidate: Stage, rehearsed: Stage, redo: bool) -> bool:
    if candidate.scene.score is None and rehearsed.scene.score is not None:
        return False
    if not all_hold(step.needs, candidate):
        return False
    if step.checks and all_hold(step.checks, candidate):
        return redo
    solved(step, candidate)
    return True
