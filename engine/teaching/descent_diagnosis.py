"""How a descent run is going at one step, how it will go on, and what would help."""

import math
from typing import Any

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.forecast import LANDED, forecast
from engine.maths.metrics import Score
from engine.maths.modes import AT_LIMIT, Modes
from engine.maths.optimizers import MiniBatch
from engine.maths.runs import BatchRun, Run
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
    Diagnosis,
    Remedy,
    run_for,
    status,
)

# Distances from the OLS line, as shares of y's spread.
_NEARLY = 10 * LANDED
_VISIBLY_OFF = 0.05
_STILL = 1e-4  # a step that moves the line less than this cannot be seen

_NEVER = 10**12  # epochs
_TEDIOUS = 10_000  # epochs


def diagnose_run(run: Run, step: int, score: Score) -> Diagnosis:
    over = step == run.steps
    if _shows_divergence(run, step):
        return _diverging(run, step)
    if over and run.status == "converged":
        return _stopped_by_threshold(run, score)
    if score.distance <= LANDED:
        floor = score.fit.mse(score.fit.line)
        return status("landed_on_floor", mse=show(floor)) if floor else status("landed")
    if run.is_unstable:
        return status("over_limit", AUTO_RATE, limit=_limit(run))
    if isinstance(run, BatchRun):
        return _batch(run, step, score)
    return _stepped_short(run, score) if over else _stepping(run)


def outcome(run: Run, step: int, score: Score) -> Message:
    """A word or two for a table of runs, true of `step`."""
    if _shows_divergence(run, step):
        key = "diverged" if step == run.steps else "diverging" if step else "ready"
    elif score.distance <= LANDED:
        if isinstance(run, BatchRun):  # two rates that both land differ only in when
            epoch = run.modes.steps_to_within(LANDED * score.fit.y_scale) or 0
            return Message("outcome.landed_at", epoch=min(epoch, step))
        key = "landed"
    elif step == run.steps:
        key = _shortfall(score)
    else:
        key = "running" if step else "ready"
    return Message(f"outcome.{key}")


# Runs that are stopped


def _shows_divergence(run: Run, step: int) -> bool:
    """Over an exact limit that is known from the start; otherwise only once it has happened."""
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
        key = "diverging" if isinstance(run, BatchRun) else "diverging_swings"
    return status(key, *_standardizing(run), AUTO_RATE, limit=_limit(run), **facts)


def _stopped_by_threshold(run: Run, score: Score) -> Diagnosis:
    epoch, tol = math.ceil(run.steps / run.steps_per_epoch), show_exact(run.descent.tol or 0)
    if score.distance <= _NEARLY:
        return status("converged", epoch=epoch, tol=tol)
    return status("stopped_early", NO_THRESHOLD, epoch=epoch, tol=tol, **_worst_gap(score))


# Batch descent, whose future is known exactly


def _batch(run: BatchRun, step: int, score: Score) -> Diagnosis:
    at_limit = math.isclose(run.rate, run.landscape.limit, rel_tol=AT_LIMIT)
    if at_limit and abs(run.modes.amplitudes[0]) > LANDED * score.fit.y_scale:
        return status("bouncing", AUTO_RATE, limit=_limit(run))
    remedies = *_standardizing(run), *_retuning(run, step)
    return Diagnosis((_progress(run, step, score), _outlook(run)), remedies)


def _progress(run: BatchRun, step: int, score: Score) -> Message:
    over = step == run.steps
    if step == 0:
        return Message("status.ready")
    if _looks_settled(run, step, score):
        return Message("status.stalled", **_worst_gap(score))
    if over:
        return Message(f"status.{_shortfall(score)}", **_worst_gap(score))
    key = {"slow": "slow", "steady": "steady"}.get(_zone(run), "zigzagging")
    return Message(f"status.{key}", limit=_limit(run))


def _looks_settled(run: Run, step: int, score: Score) -> bool:
    """It has moved, has all but stopped, and is nowhere near."""
    start, before, now = run.landscape.gaps(run.coefs_at(np.array([0, step - 1, step])))
    last_move, whole_way = np.linalg.norm(now - before), np.linalg.norm(now - start)
    still = last_move < _STILL * score.fit.y_scale and last_move * step < whole_way / 10
    return bool(still and score.distance > _VISIBLY_OFF)


def _outlook(run: BatchRun) -> Message:
    ahead = forecast(run)
    if _standardizing(run) and not _within(ahead.at_best_rate, MAX_STEPS):
        return Message("outlook.standardize", most=MAX_STEPS, count=_about(ahead.standardized or 1))
    if ahead.at_this_rate is None or ahead.at_this_rate > _NEVER:
        return Message("outlook.never")
    if ahead.at_this_rate <= run.epochs:
        return Message("outlook.needs", count=_about(ahead.at_this_rate))
    return Message("outlook.needs_more", count=_about(ahead.at_this_rate), epochs=run.epochs)


def _retuning(run: BatchRun, step: int) -> tuple[Remedy, ...]:
    """A rate or a number of epochs with which the run lands, where one is called for."""
    ahead = forecast(run)
    lands = _within(ahead.at_this_rate, run.epochs)
    if lands and step == 0:
        return ()
    if run.descent.rate and _zone(run) != "steady" and _within(ahead.at_auto_rate, MAX_STEPS):
        return (AUTO_RATE if _within(ahead.at_auto_rate, run.epochs) else AUTO_BOTH,)
    if not lands and _within(ahead.at_this_rate, MAX_STEPS):
        return (run_for(_about(ahead.at_this_rate or 1)),)
    return ()


def _standardizing(run: Run) -> tuple[Remedy, ...]:
    """Offered where it lands, and no rate does in a bearable time without it."""
    ahead = forecast(run)
    if run.descent.standardize or not _within(ahead.standardized, MAX_STEPS):
        return ()
    bearable = min(max(_TEDIOUS, 100 * (ahead.standardized or 0)), MAX_STEPS)
    slow = not _within(ahead.at_best_rate, bearable) or not _within(ahead.at_auto_rate, MAX_STEPS)
    return (STANDARDIZE,) if slow else ()


# The other optimizers, of which less is known


def _stepping(run: Run) -> Diagnosis:
    optimizer = run.optimizer
    if isinstance(optimizer, MiniBatch):
        batches = Message("status.batches", count=optimizer.batch_size, steps=run.steps_per_epoch)
        outlook = Message(f"outlook.{_zone(run)}", limit=show_limit(optimizer.safe_rate))
        return Diagnosis((batches, outlook), (AUTO_RATE,) if _zone(run) == "risky" else ())
    if optimizer.limit is None:
        return status("adam", rate=show_exact(run.rate))
    return status("momentum", share=100 * run.descent.momentum, limit=_limit(run))


def _stepped_short(run: Run, score: Score) -> Diagnosis:
    """The epochs ran out before the line landed."""
    short = Message(f"status.{_shortfall(score)}", **_worst_gap(score))
    batch_lands = _within(forecast(run).at_best_rate, _TEDIOUS)
    if _only_jitter_is_left(run, score):
        return Diagnosis((short, Message("outlook.jitter")), (ALL_POINTS,) if batch_lands else ())
    if remedies := _standardizing(run):
        return Diagnosis((short,), remedies)
    if run.descent.rate and batch_lands:
        return Diagnosis((short,), (AUTO_BOTH,))
    if run.descent.epochs and run.planned_steps < run.optimizer.auto_steps(run.rate):
        return Diagnosis((short,), (AUTO_EPOCHS,))
    return Diagnosis((short,), (ALL_POINTS,) if batch_lands else ())


def _only_jitter_is_left(run: Run, score: Score) -> bool:
    """Without the luck of the batches, the line would by now be much closer than it is."""
    optimizer, fit = run.optimizer, score.fit
    if not isinstance(optimizer, MiniBatch) or _zone(run) == "risky" or not fit.mse(fit.line):
        return False
    on_average = Modes(run.landscape, optimizer.start, optimizer.average_rate(run.rate))
    return _within(on_average.steps_to_within(score.distance * fit.y_scale / 2), run.steps)


# The numbers in the sentences


def _within(epochs: int | None, most: int) -> bool:
    return epochs is not None and epochs <= most


def _about(epochs: int) -> int:
    return int(round_up(epochs, 2))


def _zone(run: Run) -> str:
    return next(zone.name for zone in run.optimizer.zones if run.rate < zone.below)


def _limit(run: Run) -> str:
    return show_limit(run.optimizer.limit or 0)


def _shortfall(score: Score) -> str:
    return "nearly" if score.distance <= _NEARLY else "not_there"


def _worst_gap(score: Score) -> dict[str, Any]:
    """The readout that is farthest from OLS's, weighed by how much it moves ŷ."""
    fit, raw = score.fit, score.line.basis.raw
    now, best = score.line.coefs_in(raw), fit.line.coefs_in(raw)
    effect = np.abs(now - best) * np.linalg.norm(fit.reduction.root(raw), axis=0)
    effect[0] *= 1.5  # b and W offset each other along a valley, and b's gap is the plainer
    term = int(np.nan_to_num(effect).argmax())
    digits = next((k for k in range(4, 15) if show(now[term], k) != show(best[term], k)), 15)
    name = term_name(fit.data.columns, raw.degree, term)
    return {"name": name, "now": show(now[term], digits), "best": show(best[term], digits)}
