"""A lesson played unseen by its own `show_me` actions, which gives every step a sound opening."""

from collections.abc import Collection, Sequence

from engine.lessons.actions import perform
from engine.lessons.checks import Check, all_hold
from engine.lessons.fields import Findings, Mistakes
from engine.lessons.script import Step
from engine.lessons.stage import Stage
from engine.messages import Refusal


def opened(step: Step, before: Stage) -> Stage:
    """`before` with the step's setup done."""
    stage = perform(before.showing(tab="settings"), step.setup)
    return stage.but(used=frozenset(), opening_table=stage.experiment.table)


def solved(step: Step, opening: Stage) -> Stage:
    """`opening` after Show me, or a Refusal if that does not do the task or answer the ask."""
    stage = perform(opening, step.show_me)
    _require_solved(step, stage.settled())
    return stage


def _require_solved(step: Step, settled: Stage) -> None:
    _require(step.checks, settled, "lesson.unsolved")
    if step.ask and not step.ask.words:
        step.ask.truth(settled)
    step.right_choice_at(settled)


def _require(checks: Sequence[Check], stage: Stage, complaint: str) -> None:
    stage.analysis  # noqa: B018 - refuses a run that is too slow for a lesson
    for check in checks:
        if not check.holds(stage):
            raise Refusal(complaint, name=check.name)


def rehearse(
    steps: Sequence[Step], seed: int | None, unsound: Collection[tuple[int, str]] = ()
) -> list[Stage]:
    """Each step's opening, or all the Mistakes that no other mistake explains.

    `unsound` has the steps and fields that could not be read in full.
    """
    found, openings, stage, is_lost = Findings(), [], Stage(data_seed=seed), False

    def is_sound(index: int, *fields: str) -> bool:
        return not any((index, name) in {*unsound, *found.places} for name in fields)

    for index, step in enumerate(steps):
        is_lost = (is_lost and not step.loads_data) or not is_sound(index, "setup")
        if not is_lost:
            with found.at("setup", index):
                stage = opened(step, stage)
                _require(step.needs, stage, "lesson.needs_unmet")
        if is_lost := is_lost or not is_sound(index, "setup", "show_me"):
            continue
        with found.at("check", index):
            if step.checks and is_sound(index, "check") and all_hold(step.checks, stage):
                raise Refusal("lesson.already_done")
        openings.append(stage)
        is_lost = True
        with found.at("show_me", index):
            stage, is_lost = perform(stage, step.show_me).settled(), False
            _require_solved(step, stage)
    if found.messages:
        raise Mistakes(found.messages)
    return openings
