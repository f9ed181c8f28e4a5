"""The status sentence: what is true of this scene, the number that explains it, and a cure."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.least_squares import Fit
from engine.maths.metrics import Score
from engine.maths.runs import Run
from engine.messages import Message
from engine.state.scene import Scene
from engine.teaching.descent_diagnosis import diagnose_run, outcome
from engine.teaching.numbers import show
from engine.teaching.shortfall import goal
from engine.teaching.uncertainty_diagnosis import how_sure
from engine.teaching.verdict import (
    ADD_RIDGE,
    ALL_POINTS,
    AUTO_EPOCHS,
    DESCEND,
    FROM_ZERO,
    STANDARDIZE,
    Diagnosis,
    Remedy,
    status,
    stop_at,
)

__all__ = ["Diagnosis", "Remedy", "diagnose", "outcome"]
_PLAINLY = 1.25  # times higher


def diagnose(scene: Scene) -> Diagnosis:
    found, score = scene.analysis, scene.score
    if score is None:
        return _no_line(scene, found.problem or Message("fit.no_points"))
    with np.errstate(all="ignore"):  # the line of a diverged run can be enormous
        if found.run:
            main = _tested(scene, found.run, diagnose_run(found.run, scene.run_step, score))
        elif found.guesses:
            main = _guess(score, scene.target)
        else:
            main = how_sure(scene) or _held_out(scene, score) or _solved(scene, score)
    asides = *_about_starts(scene), *_about_ties(scene, score.fit), *_about_r2(scene, score)
    return Diagnosis((*main.sentences, *asides), main.remedies)


def _no_line(scene: Scene, problem: Message) -> Diagnosis:
    descent = scene.experiment.descent
    descending = scene.analysis.fit is not None and scene.experiment.method == "gd"
    match problem.key:
        case "fit.no_points" | "fit.one_point" if scene.data.d == 1:
            return status(problem.key.removeprefix("fit."))
        case "fit.no_points" | "fit.one_point" | "model.one_class" if scene.experiment.classes:
            return status("needs_classes") if not scene.display.locked else Diagnosis((problem,))
        case "model.separable":
            return Diagnosis((problem,), (DESCEND, ADD_RIDGE))
        case "descent.too_many_steps":
            one_epoch = problem.facts["steps"] // (descent.epochs or 1)
            return Diagnosis((problem,), (AUTO_EPOCHS if one_epoch <= MAX_STEPS else ALL_POINTS,))
        case "fit.overflow" if descending and descent.start != "zero":
            return Diagnosis((problem,), (FROM_ZERO,))
        case "descent.overflow" if descending and not descent.standardize:
            return Diagnosis((problem,), (STANDARDIZE,))
    return Diagnosis((problem,))


def _solved(scene: Scene, score: Score) -> Diagnosis:
    fit, model = score.fit, scene.experiment.model
    if model.applied_penalty.strength:
        return _penalised(scene, score)
    if not model.function.is_linear:
        value, wrong = (
            score.measure(scene.experiment.loss),
            round((1 - score.accuracy) * fit.data.n),
        )
        return status(f"solved_{model.kind}", value=show(value), count=wrong, n=fit.data.n)
    shapes = {1: "curve" if fit.line.basis.degree > 1 else "line", 2: "plane"}
    origin = "" if fit.has_intercept else "_through_origin"
    shape = Message(f"shape_of.{shapes.get(fit.data.d, 'hyperplane')}{origin}")
    if score.mse == 0:
        return status("perfect", shape=shape)
    if fit.is_limited_by_rounding:
        return status("nearly_solved", mse=show(score.mse))
    return status("solved", shape=shape, mse=show(score.mse))


def _penalised(scene: Scene, score: Score) -> Diagnosis:
    objective, loss = scene.analysis.objective, scene.experiment.loss
    assert objective
    zeros = int(np.sum(objective.minimum[objective.weights] == 0))
    facts = {"measure": Message(f"measure.{loss.measure}"), "value": show(score.measure(loss))}
    key = f"solved_{objective.penalty.name}" + "_zeros" * bool(
        zeros and not objective.penalty.is_smooth
    )
    return status(key, count=zeros, of=len(score.weights), **facts)


def _tested(scene: Scene, run: Run, plain: Diagnosis) -> Diagnosis:
    """Where held-out points do better before the end, not arriving is no fault."""
    step, loss, best = scene.run_step, run.objective.loss, scene.analysis.best
    if not (run.objective.test and step and best) or plain.is_alarming or run.is_unstable:
        return plain
    lowest = run.best_on_test(step)
    now, least = run.measure_at(np.array([step, lowest]), on_test=True).tolist()
    at_best, epoch = scene.test_measure(best, loss) or 0, -(-lowest // run.steps_per_epoch)
    facts = {"measure": Message(f"measure.{loss.measure}"), "test": show(now)}
    trained = run.measure_at(np.array([step, lowest]))
    if (
        epoch
        and now > _PLAINLY * least
        and trained[0] < trained[1]
        and run.objective.model.is_convex
    ):
        return status("past_best", stop_at(epoch), epoch=epoch, least=show(least), **facts)
    goals = {"goal": goal(run), "place": goal(run, "line")}
    if 2 * now < at_best and step == run.steps:
        return status("stopping_helps", best=show(at_best), **facts, **goals)
    return plain


def _held_out(scene: Scene, score: Score) -> Diagnosis | None:
    loss, by_degree = scene.experiment.loss, scene.analysis.by_degree
    if (test_mse := scene.test_measure(score, loss)) is None:
        return None
    facts: dict[str, Any] = {"train": show(score.measure(loss)), "test": show(test_mse)}
    facts["measure"] = Message(f"measure.{loss.measure}")
    by_degree = by_degree if scene.experiment.model.is_plain else None
    simpler = () if by_degree is None else by_degree[: scene.experiment.model.degree - 1, 1]
    if len(simpler) and test_mse > 2 * max(min(simpler), score.mse):
        return status("overfitted", degree=int(np.argmin(simpler)) + 1, **facts)
    return status("held_out", **facts)


def _guess(score: Score, revealed: Score | None) -> Diagnosis:
    if revealed is None:
        return status("guessing", mse=show(score.mse))
    facts = {"mse": show(score.mse), "best": show(revealed.mse)}
    if score.gap <= score.fit.landing_gap:
        return status("guess_matches", **facts)
    if revealed.mse == 0:
        return status("guess_off_perfect", **facts)
    times = score.mse / revealed.mse
    if times >= 2:
        return status("guess_far", times=show(times, 2), **facts)
    return status("guess_close", percent=show(100 * (times - 1), 2), **facts)


def _about_starts(scene: Scene) -> Iterator[Message]:
    if (swarm := scene.analysis.swarm) and scene.step:
        arrived = swarm.in_lowest_valley(scene.analysis.step_of(swarm, scene.step))
        yield Message("status.starts", count=int(arrived.sum()), of=len(arrived))


def _about_ties(scene: Scene, fit: Fit) -> Iterator[Message]:
    """Why the data does not settle every weight, if it does not."""
    data = fit.data
    if scene.experiment.model.applied_penalty.strength:
        return
    if fit.tied_terms and data.d == 1:
        why = "too_bunched" if fit.is_limited_by_rounding else "too_few"
        yield Message(f"status.{why}_for_curve", degree=fit.line.basis.degree)
        return
    constant = [term for term in fit.tied_terms if data.low[term] == data.high[term]]
    varying = [term for term in fit.tied_terms if term not in constant]
    too_few = data.n < data.d - len(constant) + fit.has_intercept
    for key, terms in ("constant", constant), ("too_few_rows" if too_few else "tied", varying):
        if terms:
            names = [data.columns[term].title for term in terms]
            yield Message(f"status.{key}", names=names, count=len(names))


def _about_r2(scene: Scene, score: Score) -> Iterator[Message]:
    run = scene.analysis.run
    if not scene.experiment.model.function.is_linear:
        return
    goes_without_saying = run and (run.is_unstable or scene.step == 0)
    if score.r2 is None:
        yield Message("status.constant_y")
    elif score.r2 < 0 and not goes_without_saying:
        yield Message("status.negative_r2")
