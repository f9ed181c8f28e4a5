"""How a descent run is going at one step, how it will go on, and what would help."""

import math

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.closed_form import AT_LIMIT
from engine.maths.forecast import forecast
from engine.maths.metrics import Score
from engine.maths.runs import Run
from engine.messages import Message
from engine.rounding import round_up
from engine.teaching.numbers import show, show_exact, show_limit
from engine.teaching.path_diagnosis import diagnose_path, is_trapped
from engine.teaching.shortfall import goal, shortfall, worst_gap
from engine.teaching.verdict import (
    ALL_POINTS,
    AUTO_BOTH,
    AUTO_EPOCHS,
    AUTO_RATE,
    NO_THRESHOLD,
    STANDARDIZE,
    WATCH_RAW,
    Diagnosis,
    Remedy,
    decaying,
    run_for,
    status,
)

_VISIBLY_OFF, _STILL = 0.05, 1e-4  # of y's spread: a gap that shows, and a step that does not
_FLAT = 1.005  # an MSE that falls by less than this over a fourfold stretch of epochs looks level

_NEVER = 10**12  # epochs
_TEDIOUS = 10_000  # epochs


def diagnose_run(run: Run, step: int, score: Score) -> Diagnosis:
    found = _diagnose(run, step, score)
    objective = run.objective
    if objective.standardized and not (run.descent.standardize or objective.penalty.strength):
        why = "status.auto_standardized" if objective.is_bowl else "status.auto_quicker"
        return Diagnosis((*found.sentences, Message(why)), (*found.remedies[:1], WATCH_RAW))
    return found


def _diagnose(run: Run, step: int, score: Score) -> Diagnosis:
    over = step == run.steps
    if _shows_divergence(run, step):
        return _diverging(run, step)
    if over and run.status == "converged":
        return _stopped_by_threshold(run, score)
    if step >= run.landing and not run.objective.is_least_squares:
        return _landed(run, score)
    if step >= run.landing:
        fit = score.fit
        return status("landed") if fit.is_perfect else status("landed_above", mse=show(fit.min_mse))
    if run.is_unstable:
        return status("over_limit", AUTO_RATE, limit=_limit(run))
    if run.closed_form:
        return _foreseen(run, step, score)
    if not run.objective.is_bowl or run.descent.decay:
        return diagnose_path(run, step, score)
    return _stepped_short(run, score) if over else _stepping(run)


def _landed(run: Run, score: Score) -> Diagnosis:
    objective, loss = run.objective, run.objective.loss
    facts = {"measure": Message(f"measure.{loss.measure}"), "value": show(score.measure(loss))}
    if objective.penalty.strength:
        return status("landed_penalised", **facts)
    if loss.has_corners and not run.descent.decay:
        return status("landed_hopping", **facts)
    return status("landed_best" if objective.model.is_convex else "landed_lowest", **facts)


def outcome(run: Run, step: int, score: Score) -> Message:
    """A word or two for a table of runs, true of `step`."""
    if _shows_divergence(run, step):
        key = "diverged" if step == run.steps else "diverging" if step else "ready"
    elif step >= run.landing:
        return Message("outcome.landed_at", epoch=math.ceil(run.landing / run.steps_per_epoch))
    elif is_trapped(run, step):
        key = "local_minimum"
    elif step == run.steps:
        key = shortfall(run, score)
    else:
        key = "running" if step else "ready"
    return Message(f"outcome.{key}")


# Runs that are stopped


def _shows_divergence(run: Run, step: int) -> bool:
    """Over an exact limit that is known from the start; otherwise only once it has happened."""
    if run.status == "running":
        return run.grows
    return run.status == "diverged" and (run.is_unstable or step == run.steps)


def _diverging(run: Run, step: int) -> Diagnosis:
    facts = {"epoch": math.ceil(step / run.steps_per_epoch), "rate": show_exact(run.rate)}
    if not run.is_unstable:
        return status("blew_up", AUTO_RATE if run.descent.rate else STANDARDIZE, **facts)
    if step == run.steps:
        key = "diverged"
    elif step == 0:
        key = "will_diverge"
    else:
        key = "diverging_swings" if run.optimizer.remembers else "diverging"
    return status(key, *_standardizing(run), AUTO_RATE, limit=_limit(run), **facts)


def _stopped_by_threshold(run: Run, score: Score) -> Diagnosis:
    epoch, tol = math.ceil(run.steps / run.steps_per_epoch), show_exact(run.descent.tol or 0)
    if shortfall(run, score) == "nearly" or run.landing <= run.steps:
        return status("converged", epoch=epoch, tol=tol)
    if is_trapped(run, run.steps) or run.objective.best is None:
        return diagnose_path(run, run.steps, score)
    return status("stopped_early", NO_THRESHOLD, epoch=epoch, tol=tol, **worst_gap(run, score))


# Runs with a closed form, whose future is known exactly


def _foreseen(run: Run, step: int, score: Score) -> Diagnosis:
    at_limit = math.isclose(run.rate, run.limit or 0, rel_tol=AT_LIMIT)
    if at_limit and run.closed_form and abs(run.closed_form.gaps[0]) > score.fit.landing_gap:
        return status("bouncing", AUTO_RATE, limit=_limit(run))
    remedies = *_standardizing(run), *_retuning(run)
    return Diagnosis((_progress(run, step, score), _outlook(run)), remedies)


def _progress(run: Run, step: int, score: Score) -> Message:
    if step == 0:
        return Message("status.ready")
    if _looks_settled(run, step, score):
        return Message("status.stalled", **worst_gap(run, score))
    if step == run.steps:
        return Message(f"status.{shortfall(run, score)}", **worst_gap(run, score))
    return Message(f"status.zone.{run.zone}", limit=_limit(run))


def _looks_settled(run: Run, step: int, score: Score) -> bool:
    """It has come down, its line and its MSE have all but stopped, and it is nowhere near."""
    start, earlier, later = run.measure_at(np.array([0, step // 2, 2 * step]))
    before, now = run.objective.bowl.gaps(run.theta_at(np.array([step - 1, step])))
    still = np.linalg.norm(now - before) < _STILL * score.fit.y_scale
    level = earlier < _FLAT * later and start > 1.1 * earlier
    return bool(still and level and score.gap > _VISIBLY_OFF * score.fit.y_scale)


def _outlook(run: Run) -> Message:
    ahead = forecast(run)
    if _standardizing(run) and ahead.at_best_rate > MAX_STEPS:
        return Message("outlook.standardize", most=MAX_STEPS, count=_about(ahead.standardized or 1))
    if run.landing > _NEVER:
        return Message("outlook.never")
    if run.landing <= run.epochs:
        return Message("outlook.needs", count=_about(run.landing), goal=goal(run, "line"))
    return Message("outlook.needs_more", count=_about(run.landing), epochs=run.epochs)


def _retuning(run: Run) -> tuple[Remedy, ...]:
    """A rate or a number of epochs with which the run lands, where one is called for."""
    if run.landing <= run.epochs:
        return ()
    at_auto_rate = forecast(run).at_auto_rate
    if run.descent.rate and run.zone != "steady" and at_auto_rate <= MAX_STEPS:
        return (AUTO_RATE if at_auto_rate <= run.epochs else AUTO_BOTH,)
    return (run_for(_about(run.landing)),) if run.landing <= MAX_STEPS else ()


def _standardizing(run: Run) -> tuple[Remedy, ...]:
    """Offered where it lands, and no rate does in a bearable time without it."""
    ahead = forecast(run)
    if run.objective.standardized or ahead.standardized > MAX_STEPS:
        return ()
    bearable = min(max(_TEDIOUS, 100 * ahead.standardized), MAX_STEPS)
    return (STANDARDIZE,) if ahead.at_best_rate > bearable or ahead.at_auto_rate > MAX_STEPS else ()


# The other runs, of which less is known


def _stepping(run: Run) -> Diagnosis:
    """The optimizer's own sentence takes whichever of these facts it needs."""
    facts = {"rate": show_exact(run.rate), "limit": _limit(run), "steps": run.steps_per_epoch}
    count, share = run.schedule.batch_size, 100 * run.descent.momentum
    own = Message(f"optimizer.{run.optimizer.name}.status", count=count, share=share, **facts)
    if run.limit or not run.zones:
        return Diagnosis((own,))
    outlook = Message(f"outlook.{run.zone}", limit=show_limit(run.zones[0].below))
    return Diagnosis((own, outlook), (AUTO_RATE,) if run.rate > run.zones[0].below else ())


def _stepped_short(run: Run, score: Score) -> Diagnosis:
    """The epochs ran out before the line landed."""
    short = Message(f"status.{shortfall(run, score)}", **worst_gap(run, score))
    with_batch = (ALL_POINTS,) if forecast(run).at_best_rate <= _TEDIOUS else ()
    if _only_jitter_is_left(run, score):
        return Diagnosis((short, Message("outlook.jitter")), (*with_batch, decaying(run)))
    if remedies := _standardizing(run):
        return Diagnosis((short,), remedies)
    if run.descent.rate and with_batch:
        return Diagnosis((short,), (AUTO_BOTH,))
    return Diagnosis((short,), (AUTO_EPOCHS,) if run.epochs < run.auto.epochs else with_batch)


def _only_jitter_is_left(run: Run, score: Score) -> bool:
    """But for the jitter, the line would by now be much closer than it is."""
    is_calm = run.zones and run.rate < run.zones[0].below
    jitters = is_calm and run.optimizer.keeps_jittering(run.objective.bowl)
    return bool(jitters and run.auto.steps_to_within(run.rate, score.gap / 2) <= run.steps)


# The numbers in the sentences


def _about(epochs: float) -> int:
    return int(round_up(epochs, 2))


def _limit(run: Run) -> str:
    return show_limit(run.limit or 0)
