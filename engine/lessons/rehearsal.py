"""A lesson played unseen by its own `show_me` actions, which gives every step a sound opening."""

from collections.abc import Sequence

from engine.lessons.actions import perform
from engine.lessons.checks import Check, all_hold
from engine.lessons.fields import located
from engine.lessons.script import Step
from engine.lessons.stage import Stage
from engine.messages import Refusal


def opened(step: Step, before: Stage) -> Stage:
    """`before` with the step's setup done."""
    stage = perform(before.showing(tab="settings"), step.setup)
    return stage.but(used=frozenset(), opening_table=stage.experiment.table)


def solved(step: Step, opening: Stage) -> Stage:
    """`opening` after Show me, or a Refusal if that does not do the task."""
    stage = perform(opening, step.show_me)
    _require(step.checks, stage.settled(), "lesson.unsolved")
    return stage


def _require(checks: Sequence[Check], stage: Stage, complaint: str) -> None:
    stage.analysis  # noqa: B018 - refuses a run that is too slow for a lesson
    for check in checks:
        if not check.holds(stage):
            raise Refusal(complaint, name=check.name)


def rehearse(steps: Sequence[Step]) -> list[Stage]:
    """How each step opens for a learner who pressed Show me at every step before it."""
    openings, stage = [], Stage()
    for index, step in enumerate(steps):
        with located("setup", index):
            stage = opened(step, stage)
            _require(step.needs, stage, "lesson.needs_unmet")
        with located("check", index):
            if step.checks and all_hold(step.checks, stage):
                raise Refusal("lesson.already_done")
        openings.append(stage)
        with located("show_me", index):
            stage = solved(step, stage).settled()
    return openings
