"""How a descent run is going at one step, how it will go on, and what would help."""

import math
from typing import Any

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.closed_form import AT_LIMIT
from engine.maths.forecast import forecast
from engine.maths.metrics import Score
from engine.maths.runs import Run
from engine.messages import Message
from engine.rounding import round_up
from engine.teaching.naming import term_name
from engine.teaching.numbers import show, show_exact, show_limit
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
    run_for,
    status,
)

_NEARLY = 10  # landing gaps
_VISIBLY_OFF, _STILL = 0.05, 1e-4  # of y's spread: a gap that shows, and a step that does not
_FLAT = 1.005  # an MSE that falls by less than this over a fourfold stretch of epochs looks level

_NEVER = 10**12  # epochs
_TEDIOUS = 10_000  # epochs


def diagnose_run(run: Run, step: int, score: Score) -> Diagnosis:
    found = _diagnose(run, step, score)
    if run.objective.standardized and not run.descent.standardize:
        sentences = *found.sentences, Message("status.auto_standardized")
        return Diagnosis(sentences, (*found.remedies[:1], WATCH_RAW))
    return found


def _diagnose(run: Run, step: int, score: Score) -> Diagnosis:
    over = step == run.steps
    if _shows_divergence(run, step):
        return _diverging(run, step)
    if over and run.status == "converged":
        return _stopped_by_threshold(run, score)
    if step >= run.landing:
        fit = score.fit
        return status("landed") if fit.is_perfect else status("landed_above", mse=show(fit.min_mse))
    if run.is_unstable:
        return status("over_limit", AUTO_RATE, limit=_limit(run))
    if run.closed_form:
        return _foreseen(run, step, score)
    return _stepped_short(run, score) if over else _stepping(run)


def outcome(run: Run, step: int, score: Score) -> Message:
    """A word or two for a table of runs, true of `step`."""
    if _shows_divergence(run, step):
        key = "diverged" if step == run.steps else "diverging" if step else "ready"
    elif step >= run.landing:
        return Message("outcome.landed_at", epoch=math.ceil(run.landing / run.steps_per_epoch))
    elif step == run.steps:
        key = _shortfall(score)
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
    if _shortfall(score) == "nearly":
        return status("converged", epoch=epoch, tol=tol)
    return status("stopped_early", NO_THRESHOLD, epoch=epoch, tol=tol, **_worst_gap(score))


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
        return Message("status.stalled", **_worst_gap(score))
    if step == run.steps:
        return Message(f"status.{_shortfall(score)}", **_worst_gap(score))
    return Message(f"status.zone.{run.zone}", limit=_limit(run))


def _looks_settled(run: Run, step: int, score: Score) -> bool:
    """It has come down, its line and its MSE have all but stopped, and it is nowhere near."""
    start, earlier, later = run.mse_at(np.array([0, step // 2, 2 * step]))
    before, now = run.objective.gaps(run.theta_at(np.array([step - 1, step])))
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
        return Message("outlook.needs", count=_about(run.landing))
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
    short = Message(f"status.{_shortfall(score)}", **_worst_gap(score))
    with_batch = (ALL_POINTS,) if forecast(run).at_best_rate <= _TEDIOUS else ()
    if _only_jitter_is_left(run, score):
        return Diagnosis((short, Message("outlook.jitter")), with_batch)
    if remedies := _standardizing(run):
        return Diagnosis((short,), remedies)
    if run.descent.rate and with_batch:
        return Diagnosis((short,), (AUTO_BOTH,))
    return Diagnosis((short,), (AUTO_EPOCHS,) if run.epochs < run.auto_epochs else with_batch)


def _only_jitter_is_left(run: Run, score: Score) -> bool:
    """But for the jitter, the line would by now be much closer than it is."""
    is_calm = run.zones and run.rate < run.zones[0].below
    jitters = is_calm and run.optimizer.keeps_jittering(run.objective)
    return bool(jitters and run.steps_to_within(score.gap / 2) <= run.steps)


# The numbers in the sentences


def _about(epochs: float) -> int:
    return int(round_up(epochs, 2))


def _limit(run: Run) -> str:
    return show_limit(run.limit or 0)


def _shortfall(score: Score) -> str:
    return "nearly" if score.gap <= _NEARLY * score.fit.landing_gap else "not_there"


def _worst_gap(score: Score) -> dict[str, Any]:
    """The readout that is farthest from OLS's, weighed by how much it moves ŷ."""
    fit, raw = score.fit, score.line.basis.raw
    now, best = score.line.coefs_in(raw), fit.line.coefs_in(raw)
    effect = np.abs(now - best) * np.linalg.norm(fit.reduction.terms(raw), axis=0)
    effect[0] *= 1.5  # b and W offset each other along a valley, and b's gap is the plainer
    term = int(np.nan_to_num(effect).argmax())
    digits = next((k for k in range(4, 15) if show(now[term], k) != show(best[term], k)), 15)
    name = term_name(fit.data.columns, raw.degree, term)
    return {"name": name, "now": show(now[term], digits), "best": show(best[term], digits)}
