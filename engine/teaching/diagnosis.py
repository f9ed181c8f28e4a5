"""The status sentence: what is happening at this epoch, the number that explains it, and a cure."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.forecast import LANDED, forecast
from engine.maths.metrics import Score
from engine.maths.optimizers import MiniBatch
from engine.maths.runs import BatchRun, Run
from engine.messages import Message
from engine.state.scene import Scene
from engine.teaching.naming import term_name
from engine.teaching.numbers import round_up, show, show_exact, show_limit

_NEARLY = 10 * LANDED
_STILL = 1e-4  # of y's spread: a step that moves the line less than this cannot be seen
_VISIBLY_OFF = 0.05


@dataclass(frozen=True)
class Remedy:
    label: Message
    changes: dict[str, Any]  # to the Descent


@dataclass(frozen=True)
class Diagnosis:
    sentences: tuple[Message, ...]
    remedies: tuple[Remedy, ...] = ()

    @property
    def kind(self) -> str:
        return self.sentences[0].key.rpartition(".")[2]

    @property
    def is_alarming(self) -> bool:
        return "diverg" in self.kind or self.kind == "blew_up"


AUTO_RATE = Remedy(Message("remedy.auto_rate"), {"rate": None})
AUTO_BOTH = Remedy(Message("remedy.auto_rate"), {"rate": None, "epochs": None})
AUTO_EPOCHS = Remedy(Message("remedy.auto_epochs"), {"epochs": None})
STANDARDIZE = Remedy(
    Message("remedy.standardize"), {"standardize": True, "rate": None, "epochs": None}
)
NO_THRESHOLD = Remedy(Message("remedy.no_threshold"), {"tol": None})
FROM_ZERO = Remedy(Message("remedy.from_zero"), {"start": "zero"})


def _say(key: str, *remedies: Remedy, **facts: Any) -> Diagnosis:
    return Diagnosis((Message(f"status.{key}", **facts),), remedies)


def _about(epochs: int) -> int:
    return int(round_up(epochs, 2))


def diagnose(scene: Scene) -> Diagnosis:
    found, score = scene.analysis, scene.score
    if found.problem or score is None:
        return _problem(scene)
    if found.run:
        main = _descent(found.run, scene.run_step, score)
    else:
        main = _guess(scene, score) if found.guesses else _solved(scene, score)
    return Diagnosis((*main.sentences, *_asides(scene, score)), main.remedies)


def _problem(scene: Scene) -> Diagnosis:
    problem = scene.analysis.problem or Message("fit.no_points")
    if problem.key in ("fit.no_points", "fit.one_point") and scene.data.d == 1:
        return _say(problem.key.removeprefix("fit."))
    remedies = {
        "descent.overflow": (STANDARDIZE,),
        "descent.too_many_steps": (AUTO_EPOCHS,),
        "fit.overflow": (FROM_ZERO,)
        if scene.analysis.fit and scene.experiment.method == "gd"
        else (),
    }
    return Diagnosis((problem,), remedies.get(problem.key, ()))


def _asides(scene: Scene, score: Score) -> list[Message]:
    fit, run, asides = score.fit, scene.analysis.run, []
    if fit.tied_terms and scene.data.d == 1:
        asides.append(Message("status.too_few_for_curve", degree=scene.experiment.model.degree))
    elif fit.tied_terms:
        names = [scene.data.columns[term].title for term in fit.tied_terms]
        constant = all(fit.data.low[term] == fit.data.high[term] for term in fit.tied_terms)
        key = "too_few_rows" if fit.data.n <= fit.data.d else "constant" if constant else "tied"
        asides.append(Message(f"status.{key}", names=names, count=len(names)))
    if score.r2 is None:
        asides.append(Message("status.constant_y"))
    elif score.r2 < 0 and not (run and (run.is_unstable or scene.step == 0)):
        asides.append(Message("status.negative_r2"))
    return asides


def _solved(scene: Scene, score: Score) -> Diagnosis:
    shape = Message(f"shape_of.{_shape(scene)}")
    test_mse = scene.test_mse(score)
    if test_mse is not None:
        by_degree = scene.analysis.by_degree
        lower = () if by_degree is None else by_degree[: scene.experiment.model.degree - 1, 1]
        facts = {"train": show(score.mse), "test": show(test_mse)}
        if len(lower) and test_mse > 2 * max(min(lower), score.mse):
            return _say("overfitted", degree=int(np.argmin(lower)) + 1, **facts)
        return _say("held_out", **facts)
    if score.mse == 0:
        return _say("perfect", shape=shape)
    return _say("solved", shape=shape, mse=show(score.mse))


def _shape(scene: Scene) -> str:
    shapes = {1: "curve" if scene.experiment.model.degree > 1 else "line", 2: "plane"}
    origin = "" if scene.experiment.model.intercept else "_through_origin"
    return shapes.get(scene.data.d, "hyperplane") + origin


def _guess(scene: Scene, score: Score) -> Diagnosis:
    best = scene.target
    if best is None:
        return _say("guessing", mse=show(score.mse))
    facts = {"mse": show(score.mse), "best": show(best.mse)}
    if _distance(score) <= LANDED:
        return _say("guess_matches", **facts)
    if best.mse == 0:
        return _say("guess_off_perfect", **facts)
    if score.mse >= 2 * best.mse:
        return _say("guess_far", times=show(score.mse / best.mse, 2), **facts)
    return _say("guess_close", percent=show(100 * (score.mse / best.mse - 1), 2), **facts)


def _distance(score: Score) -> float:
    """From the OLS line, as a share of y's spread."""
    return math.sqrt(score.fit.excess(score.line)) / score.fit.y_scale


def _worst_gap(score: Score) -> dict[str, Any]:
    """The readout that is farthest from OLS's, weighed by how much it moves ŷ."""
    fit, raw = score.fit, score.line.basis.raw
    now, best = score.line.coefs_in(raw), fit.line.coefs_in(raw)
    with np.errstate(all="ignore"):
        effect = np.abs(now - best) * np.linalg.norm(fit.reduction.root(raw), axis=0)
    effect[0] *= 1.5  # b and W offset each other along a valley, and b's gap is the plainer
    term = int(np.nan_to_num(effect).argmax())
    name = term_name(fit.data.columns, raw.degree, term)
    return {"name": name, "now": show(now[term]), "best": show(best[term])}


def _descent(run: Run, step: int, score: Score) -> Diagnosis:
    over, rate = step == run.steps, show_exact(run.rate)
    epoch = math.ceil(step / run.steps_per_epoch)
    if run.status == "diverged" and run.optimizer.limit is not None:
        key = "diverged" if over else "diverging" if step else "will_diverge"
        key += "" if isinstance(run, BatchRun) or key != "diverging" else "_swings"
        cures = (STANDARDIZE, AUTO_RATE) if _needs_standardizing(run) else (AUTO_RATE,)
        limit = show_limit(run.optimizer.limit)
        return _say(key, *cures, epoch=epoch, rate=rate, limit=limit)
    if run.status == "diverged" and over:
        return _say("blew_up", AUTO_RATE, epoch=epoch, rate=rate)
    if over and run.status == "converged":
        facts = {"epoch": epoch, "tol": show_exact(run.descent.tol or 0)}
        if _distance(score) > _NEARLY:
            return _say("stopped_early", NO_THRESHOLD, **facts, **_worst_gap(score))
        return _say("converged", **facts)
    if _distance(score) <= LANDED:
        floor = score.fit.mse(score.fit.line)
        return _say("landed_on_floor", mse=show(floor)) if floor else _say("landed")
    return _batch(run, step, score) if isinstance(run, BatchRun) else _other(run, step, score)


def _needs_standardizing(run: Run) -> bool:
    ahead = forecast(run)
    if run.descent.standardize or ahead.standardized is None:
        return False
    return ahead.at_best_rate is None or ahead.at_best_rate > max(10_000, 100 * ahead.standardized)


def _batch(run: BatchRun, step: int, score: Score) -> Diagnosis:
    ahead, where, over = forecast(run), run.landscape, step == run.steps
    needed, limit = ahead.at_this_rate, show_limit(where.limit)
    if needed is None and run.rate > where.limit / 2 * 1.999:
        return _say("bouncing", AUTO_RATE, limit=limit)
    hopeless = ahead.at_best_rate is None or ahead.at_best_rate > MAX_STEPS
    slow, zigzags = run.rate < run.optimizer.zones[0].below, run.rate > where.limit / 2
    enough = needed is not None and needed <= run.epochs

    cures = [STANDARDIZE] if _needs_standardizing(run) else []
    if not hopeless and not enough:
        if run.descent.rate and (slow or zigzags):
            cures.append(AUTO_BOTH)
        elif needed is not None and _about(needed) <= MAX_STEPS:
            more = _about(needed)
            cures.append(Remedy(Message("remedy.epochs", count=more), {"epochs": more}))
    elif run.descent.rate and (slow or zigzags) and not hopeless and step:
        cures.append(AUTO_RATE)

    if hopeless and STANDARDIZE in cures:
        outlook = Message(
            "outlook.standardize", most=MAX_STEPS, count=_about(ahead.standardized or 1)
        )
    elif needed is None or needed > 1e12:
        outlook = Message("outlook.never")
    elif enough:
        outlook = Message("outlook.needs", count=_about(needed))
    else:
        outlook = Message("outlook.needs_more", count=_about(needed), epochs=run.epochs)

    if step == 0:
        opening = Message("status.ready")
    elif over and _distance(score) <= _NEARLY:
        opening = Message("status.nearly", **_worst_gap(score))
    elif _looks_settled(run, step, score):
        opening = Message("status.stalled", **_worst_gap(score))
    elif over:
        opening = Message("status.not_there", **_worst_gap(score))
    elif zigzags:
        opening = Message("status.zigzagging", limit=limit)
    else:
        opening = Message("status.slow" if slow else "status.steady", limit=limit)
    return Diagnosis((opening, outlook), tuple(cures))


def _looks_settled(run: Run, step: int, score: Score) -> bool:
    """It has moved, has all but stopped, and is nowhere near."""
    start, before, now = run.landscape.gaps(run.coefs_at(np.array([0, step - 1, step])))
    moved, first = np.linalg.norm(now - before), np.linalg.norm(now - start)
    still = moved < _STILL * score.fit.y_scale and moved * step < first / 10
    return bool(still and _distance(score) > _VISIBLY_OFF)


def _other(run: Run, step: int, score: Score) -> Diagnosis:
    optimizer, rate = run.optimizer, show_exact(run.rate)
    cures = [AUTO_RATE] if run.descent.rate else []
    if step == run.steps:
        key = "nearly" if _distance(score) <= _NEARLY else "not_there"
        opening = Message(f"status.{key}", **_worst_gap(score))
        cures = [STANDARDIZE] if _needs_standardizing(run) else cures
        jitters = isinstance(optimizer, MiniBatch) and run.steps_per_epoch > 1 and score.fit.floor
        return Diagnosis((opening, *[Message("outlook.jitter")] * bool(jitters)), tuple(cures))
    if isinstance(optimizer, MiniBatch):
        facts = {"count": optimizer.batch_size, "steps": run.steps_per_epoch}
        safe = run.rate < optimizer.safe_rate
        outlook = Message(
            "outlook.safe" if safe else "outlook.risky", limit=show_limit(optimizer.safe_rate)
        )
        return Diagnosis(
            (Message("status.batches", **facts), outlook), () if safe else (AUTO_RATE,)
        )
    if optimizer.limit is None:
        return _say("adam", rate=rate)
    return _say("momentum", share=100 * run.descent.momentum, limit=show_limit(optimizer.limit))


def outcome(run: Run, step: int, score: Score) -> Message:
    """A word or two for a table of runs, true of `step`."""
    if run.status == "diverged" and (run.is_unstable or step == run.steps):
        key = "diverged" if step == run.steps else "diverging" if step else "ready"
    elif _distance(score) <= LANDED:
        key = "landed"
    elif step == run.steps:
        key = "nearly" if _distance(score) <= _NEARLY else "not_there"
    else:
        key = "running" if step else "ready"
    return Message(f"outcome.{key}")
