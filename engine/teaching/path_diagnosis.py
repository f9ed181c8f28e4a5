"""How a run is going where no formula foretells it: read from its path, with no limit claimed."""

import math
from typing import Any

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.metrics import Score
from engine.maths.runs import Run
from engine.messages import Message
from engine.rounding import round_up
from engine.teaching.numbers import show, show_exact
from engine.teaching.shortfall import shortfall, worst_gap
from engine.teaching.verdict import (
    ADD_RIDGE,
    AUTO_BOTH,
    AUTO_RATE,
    STANDARDIZE,
    Diagnosis,
    Remedy,
    another_start,
    decaying,
    run_for,
    status,
)

_RECENT = 12  # steps
_AS_LOW = 1e-4  # of a large measure
_TO_AND_FRO = 0.3  # of the way that the latest steps went: how far they got
_SPENT = 20  # times smaller that a decayed rate is


def _facts(run: Run, score: Score) -> dict[str, Any]:
    loss, best = run.objective.loss, run.objective.best
    values = {
        "value": show(score.measure(loss)),
        "least": show(best.measure(loss) if best else None),
    }
    return {"measure": Message(f"measure.{loss.measure}"), "rate": show_exact(run.rate), **values}


def is_trapped(run: Run, step: int) -> bool:
    """At the bottom of a valley that is not the best fit's."""
    if not run.rests or run.landing <= run.steps:
        return False
    now, last = run.measure_at(np.array([step, run.steps]))
    near = _AS_LOW * run.objective.large_measure
    return bool(abs(now - last) <= near < abs(last - run.objective.lowest_height))


def _goes_to_and_fro(run: Run, step: int) -> bool:
    if step < 3:
        return False
    thetas = run.theta_at(np.arange(max(step - _RECENT, 0), step + 1))
    places = thetas @ run.objective.reduced_terms.T
    way = np.linalg.norm(np.diff(places, axis=0), axis=1).sum()
    is_seen = way > 0.2 * run.objective.landing_gap * len(places)
    return bool(is_seen and np.linalg.norm(places[-1] - places[0]) < _TO_AND_FRO * way)


def diagnose_path(run: Run, step: int, score: Score) -> Diagnosis:
    objective, facts, is_over = run.objective, _facts(run, score), step == run.steps
    if step == 0:
        return status("ready" if objective.model.is_convex else "ready_for_valleys")
    if objective.best is None:
        return status("separable" if score.accuracy == 1 else "will_separate", ADD_RIDGE)
    if is_trapped(run, step):
        is_lower = score.measure(objective.loss) < objective.lowest_height
        return status(
            "too_fast_a_wave" if is_lower else "local_minimum", another_start(run), **facts
        )
    if (is_over or run.steps_per_epoch == 1) and _goes_to_and_fro(run, step):
        return _unsettled(run, step, facts)
    if not is_over:
        return _under_way(run, step, facts)
    if not objective.model.is_convex:
        return status("not_lowest", another_start(run), *_longer(run), **facts)
    short = Message(f"status.{shortfall(run, score)}", **worst_gap(run, score))
    if _rate_at(run, step) < run.rate / _SPENT:
        gentler = Remedy(Message("remedy.less_decay"), {"decay": run.descent.decay / 10})
        return Diagnosis((short, Message("outlook.decayed")), (gentler,))
    return Diagnosis((short,), (*[STANDARDIZE] * _is_raw(run), *_longer(run)))


def _rate_at(run: Run, step: int) -> float:
    return float(run.schedule.rate_at(step))


def _is_raw(run: Run) -> bool:
    return not run.objective.standardized and not run.objective.penalty.strength


def _longer(run: Run) -> tuple[Remedy, ...]:
    if run.descent.rate and run.rate < run.auto.rate / 3:
        return (AUTO_BOTH,)
    epochs = int(round_up(max(run.auto.epochs, 5 * run.epochs), 2))
    return (run_for(epochs),) * (epochs * run.steps_per_epoch <= MAX_STEPS)


def _under_way(run: Run, step: int, facts: dict[str, Any]) -> Diagnosis:
    steps = run.landmarks(step)[-2:]
    before, now = run.measure_at(steps) + run.objective.cost(run.theta_at(steps))
    if run.steps_per_epoch > 1:
        count, name = run.schedule.batch_size, run.optimizer.name
        first = Message(f"optimizer.{name}.status", count=count, steps=run.steps_per_epoch)
    else:
        first = Message("status.downhill" if now <= before else "status.uphill", **facts)
    epoch = math.floor(step / run.steps_per_epoch)
    decayed = Message("outlook.decaying", rate=show(_rate_at(run, step), 3, trim=True))
    return Diagnosis((first, *[decayed] * bool(run.descent.decay and epoch)))


def _unsettled(run: Run, step: int, facts: dict[str, Any]) -> Diagnosis:
    if run.descent.decay:
        facts["rate"] = show(_rate_at(run, step), 3, trim=True)
        return status("calming", *_longer(run) * (step == run.steps), **facts)
    if run.steps_per_epoch > 1:
        return Diagnosis((Message("outlook.jitter"),), (decaying(run),))
    if run.objective.loss.has_corners:
        return status("never_settles", decaying(run), **facts)
    return status("to_and_fro", *[AUTO_RATE] * bool(run.descent.rate), decaying(run), **facts)
