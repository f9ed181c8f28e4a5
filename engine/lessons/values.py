"""The named values that texts show and checks test. A new one is one entry in VALUES."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine.lessons.actions import ACTIONS
from engine.lessons.stage import Stage
from engine.maths.dataset import Array
from engine.maths.draws import FreshSamples
from engine.maths.metrics import Score
from engine.maths.models import Bent
from engine.maths.optimizers import Batch
from engine.maths.runs import Run
from engine.maths.valleys import valleys
from engine.state.display import UNCERTAINTY_SWITCHES
from engine.state.model_edits import shape_of
from engine.state.scene import Prediction
from engine.state.uncertainty import pile
from engine.table import Spec
from engine.teaching.numbers import show, show_exact, show_limit
from engine.teaching.path_diagnosis import is_trapped


class Value(NamedTuple):
    read: Callable[[Stage], Any]  # gives None where there is no such thing just now
    kind: Any = float  # numbers can be shown and compared; any other kind can only be matched
    shown: Callable[[float], str] = show


def _of(part: Callable[[Stage], Any], read: Callable[[Any], Any], **details: Any) -> Value:
    return Value(lambda stage: None if (found := part(stage)) is None else read(found), **details)


def _count(number: float) -> str:
    return f"{round(number):,}"


def _run(stage: Stage) -> Run | None:
    return stage.analysis.run


def _best(stage: Stage) -> Score | None:
    return stage.analysis.best


def _present(stage: Stage) -> Score | None:
    return stage.scene.score


def _prediction(stage: Stage) -> Prediction | None:
    return stage.scene.prediction


def _last_pinned(stage: Stage) -> Score | None:
    return stage.scene.scores[-1] if len(stage.scene.scores) > 1 else None


def _after(steps: float) -> Callable[[Stage], Score | None]:
    def read(stage: Stage) -> Score | None:
        return run.score_at(int(min(steps, run.computed))) if (run := _run(stage)) else None

    return read


def _mae_line(stage: Stage) -> Score | None:
    fit, line = stage.analysis.fit, stage.analysis.mae_line
    return Score.of(fit, line) if fit and line else None


def _errors(score: Score) -> Array:
    return score.line.errors(score.fit.data.rows)


def _has_landed(score: Score) -> bool:
    return score.gap <= 0.01 * score.fit.y_scale


def _best_degree(stage: Stage) -> int | None:
    errors = stage.analysis.by_degree
    return None if errors is None else int(errors[:, 1].argmin()) + 1


def _test_ratio(stage: Stage) -> float | None:
    least, now = _least_test_mse(stage), stage.scene.test_mse(_present(stage))
    return None if least is None or now is None else np.divide(now, least)


def _least_test_mse(stage: Stage) -> float | None:
    """Over the strengths under a penalty, and otherwise over the degrees."""
    path, errors = stage.analysis.by_strength, stage.analysis.by_degree
    if path and path.test is not None:
        return path.test.min()
    return None if errors is None else errors[:, 1].min()


def _classifies(score: Score) -> bool:
    return isinstance(score.line, Bent) and score.line.model.classifies


def _boundary(score: Score) -> float | None:
    is_a_point = _classifies(score) and len(score.weights) == 1
    return np.divide(-score.intercept, score.weights[0]) if is_a_point else None


def _bowl_run(stage: Stage) -> Run | None:
    return run if (run := _run(stage)) and run.objective.is_bowl else None


def _across(stage: Stage) -> float | None:
    if not (run := _bowl_run(stage)):
        return None
    start, now = valleys(run)[0].offsets(run.theta_at(np.array([0, stage.scene.run_step])))
    return np.divide(now, abs(start))


def _landing(run: Run) -> float | None:
    return math.ceil(run.landing / run.steps_per_epoch) if run.ending == "lands" else None


@lru_cache(maxsize=8)
def _fewest_epochs(run: Run) -> float:
    """Of batch descent, at any rate."""
    bowl = run.objective.bowl
    shares = np.append(np.linspace(0.5, 0.95, 46), 1 - np.geomspace(0.05, 1e-5, 40))
    rates = (shares * bowl.rate_limit).tolist()
    return min(Batch().steps_to_within(bowl, run.start, rate, bowl.landing_gap) for rate in rates)


def _gradient_w(stage: Stage) -> float | None:
    where, score = stage.analysis.objective, _present(stage)
    if not (where and score):
        return None
    return where.gradient(where.model.theta_of(score.line))[int(where.model.has_intercept)]


def _starts_in_lowest(stage: Stage) -> int | None:
    found, swarm = stage.analysis, stage.analysis.swarm
    if swarm is None:
        return None
    return int(swarm.in_lowest_valley(found.step_of(swarm, stage.scene.step)).sum())


def _best_epoch(stage: Stage) -> int | None:
    run = _run(stage)
    return (
        run.best_on_test(run.steps) // run.steps_per_epoch if run and stage.analysis.test else None
    )


def _group_slopes(stage: Stage) -> list[float] | None:
    return [group.best.weights[0] for group in stage.analysis.groups if group.best] or None


def _slope(stage: Stage) -> Any:
    return inference.coefficients[0] if (inference := stage.analysis.inference) else None


def _caught(stage: Stage) -> int | None:
    draws = stage.analysis.draws
    return (
        int(np.sum(draws.caught(1, stage.scene.draw))) if isinstance(draws, FreshSamples) else None
    )


def _landing_ratio(run: Run) -> float | None:
    return None if (epochs := _landing(run)) is None else np.divide(epochs, _fewest_epochs(run))


def _column(place: Callable[[Spec], int | None]) -> Value:
    def read(stage: Stage) -> str:
        at = place(stage.experiment.spec)
        return "none" if at is None else stage.experiment.table.names[at]

    return Value(read, str)


def _is_logged(place: Callable[[Spec], int]) -> Value:
    return Value(lambda stage: place(stage.experiment.spec) in stage.experiment.spec.logged, bool)


def _is_at_end(stage: Stage) -> bool:
    return (
        bool(stage.analysis.runs or stage.analysis.draws) and stage.step >= stage.analysis.last_step
    )


def _is_standardized(stage: Stage) -> bool:
    run = _run(stage)
    return run.objective.standardized if run else bool(stage.experiment.descent.standardize)


def _epoch(stage: Stage) -> int | None:
    return stage.scene.run_step // run.steps_per_epoch if (run := _run(stage)) else None


def _setting(name: str, owner: Callable[[Stage], Any], kind: Any = None) -> Value:
    return Value(lambda stage: getattr(owner(stage), name), kind or ACTIONS[name].kind, _count)


_LINES = {
    "": _present,
    "ols_": _best,
    "pinned_": _last_pinned,
    "mae_line_": _mae_line,
    "start_": _after(0),
    "first_": _after(1),
    "final_": _after(math.inf),
}
MEASURES: dict[str, Callable[[Score], float | None]] = {
    "w": lambda score: score.weights[0],
    "w2": lambda score: score.weights[1] if len(score.weights) > 1 else None,
    "b": lambda score: score.intercept,
    "mse": lambda score: score.shown_mse,
    "rmse": lambda score: score.rmse,
    "mae": lambda score: score.mae,
    "r2": lambda score: score.r2,
    "sse": lambda score: score.sse,
    "accuracy": lambda score: score.accuracy if _classifies(score) else None,
    "log_loss": lambda score: score.log_loss if _classifies(score) else None,
}
LINE_VALUES = {
    prefix + name: _of(line, measure)
    for prefix, line in _LINES.items()
    for name, measure in MEASURES.items()
}
VALUES = LINE_VALUES | {
    # The data
    "points": Value(lambda stage: stage.experiment.data.n, shown=_count),
    "points_changed": Value(lambda stage: stage.experiment.table is not stage.opening_table, bool),
    "edited": Value(lambda stage: stage.experiment.source.edited, bool),
    "sample": Value(lambda stage: stage.experiment.source.name, ACTIONS["sample"].kind),
    "min_x": _of(_best, lambda best: best.fit.data.low[0], shown=show_exact),
    "max_x": _of(_best, lambda best: best.fit.data.high[0], shown=show_exact),
    "mean_x": _of(_best, lambda best: best.fit.reduction.means[0]),
    "mean_y": _of(_best, lambda best: best.fit.reduction.means[-1]),
    "r": _of(_best, lambda best: best.fit.reduction.correlation),
    "sst": _of(_best, lambda best: best.fit.reduction.y_variance * best.fit.data.n),
    "data_seed": Value(lambda stage: stage.data_seed, shown=lambda seed: str(round(seed))),
    "x": _column(lambda spec: spec.x[0]),
    "y": _column(lambda spec: spec.y),
    "colour": _column(lambda spec: spec.colour),
    "log_x": _is_logged(lambda spec: spec.x[0]),
    "log_y": _is_logged(lambda spec: spec.y),
    "features": Value(lambda stage: len(stage.experiment.spec.x), shown=_count),
    "least_group_w": _of(_group_slopes, min),
    "most_group_w": _of(_group_slopes, max),
    # The answer to an ask
    "answer": Value(lambda stage: next(iter(stage.answer), None), shown=show_exact),
    "answer_y": Value(lambda stage: next(iter(stage.answer[1:]), None), shown=show_exact),
    # The present line
    "gradient_w": Value(_gradient_w),
    "boundary": _of(_present, _boundary),
    "largest_w": _of(_present, lambda score: np.abs(score.weights).max()),
    "zero_weights": _of(_present, lambda score: score.weights.count(0), shown=_count),
    "error_sum": _of(_present, lambda score: score.signed_error_sum),
    "largest_error": _of(_present, lambda score: np.abs(_errors(score)).max()),
    "mse_ratio": _of(_present, lambda score: np.divide(score.mse, score.fit.min_mse)),
    "landed": _of(_present, _has_landed, kind=bool),
    "pins": Value(lambda stage: max(len(stage.scene.scores) - 1, 0), shown=_count),
    # Predicting
    "predict_x": _of(_prediction, lambda found: found.x[0], shown=show_exact),
    "predict_x2": _of(_prediction, lambda found: (*found.x, None)[1], shown=show_exact),
    "prediction": _of(_prediction, lambda found: found.y),
    "extrapolating": _of(_prediction, lambda found: bool(found.outside), kind=bool),
    # Descent
    "rate": _of(_run, lambda run: run.rate, shown=show_exact),
    "limit": _of(_run, lambda run: run.objective.bowl.rate_limit, shown=show_limit),
    "rate_share": _of(_run, lambda run: run.rate / run.objective.bowl.rate_limit),
    "curvature": _of(_bowl_run, lambda run: valleys(run)[0].curvature),
    "way_percent": _of(_bowl_run, lambda run: 100 * run.rate * valleys(run)[0].curvature),
    "across": Value(_across),
    "landing": _of(_run, _landing, shown=_count),
    "fewest_epochs": _of(_bowl_run, _fewest_epochs, shown=_count),
    "landing_ratio": _of(_bowl_run, _landing_ratio),
    "lands": _of(_run, lambda run: run.ending == "lands", kind=bool),
    "trapped": Value(lambda s: bool((run := _run(s)) and is_trapped(run, s.scene.run_step)), bool),
    "starts_in_lowest": Value(_starts_in_lowest, shown=_count),
    "best_epoch": Value(_best_epoch, shown=_count),
    "epochs": _of(_run, lambda run: run.epochs, shown=_count),
    "epoch": Value(_epoch, shown=_count),
    "final_epoch": _of(_run, lambda run: run.steps // run.steps_per_epoch, shown=_count),
    "at_end": Value(_is_at_end, bool),
    "diverges": _of(_run, lambda run: run.status == "diverged", kind=bool),
    "stops_early": _of(_run, lambda run: run.status == "converged", kind=bool),
    "threshold": Value(lambda stage: stage.experiment.descent.tol, shown=show_exact),
    "start_gradient_w": _of(
        _run, lambda run: run.gradient_at(0)[int(run.objective.model.has_intercept)]
    ),
    "start_gradient_b": _of(
        _run, lambda run: run.gradient_at(0)[0] if run.objective.model.has_intercept else None
    ),
    "seed": _setting("seed", lambda stage: stage.experiment.descent, float),
    "from_zero": Value(lambda stage: stage.experiment.descent.start == "zero", bool),
    **{
        name: _setting(name, lambda stage: stage.experiment.descent)
        for name in ("loss", "optimizer")
    },
    "standardize": Value(_is_standardized, bool),
    # How sure the line is
    "se_w": _of(_slope, lambda slope: slope.error),
    "low_w": _of(_slope, lambda slope: slope.low),
    "high_w": _of(_slope, lambda slope: slope.high),
    "p_w": _of(_slope, lambda slope: slope.p),
    "draw": Value(lambda stage: stage.scene.draw, shown=_count),
    "spread": _of(lambda stage: pile(stage.scene), lambda found: found.spread),
    "caught": Value(_caught, shown=_count),
    "draws": _setting("draws", lambda stage: stage.experiment),
    **{name: _setting(name, lambda stage: stage.display) for name in UNCERTAINTY_SWITCHES},
    # Curves
    "degree": _setting("degree", lambda stage: stage.experiment.model, float),
    "holdout": Value(lambda stage: 100 * stage.experiment.model.holdout, shown=_count),
    "test_mse": Value(lambda stage: stage.scene.test_mse(_present(stage))),
    "test_mse_ratio": Value(_test_ratio),
    "least_test_mse": Value(_least_test_mse),
    "shape": Value(lambda stage: shape_of(stage.experiment), ACTIONS["shape"].kind),
    "penalty": _setting("penalty", lambda stage: stage.experiment.model),
    "strength": Value(lambda stage: stage.experiment.model.strength, shown=show_exact),
    "best_degree": Value(_best_degree, shown=_count),
    # The screen
    "reveal": Value(lambda stage: stage.experiment.revealed, bool),
    **{
        name: _setting(name, lambda stage: stage.experiment)
        for name in ("method", "mae_line", "many_starts")
    },
    **{
        name: _setting(name, lambda stage: stage.display)
        for name in (
            *("residuals", "squares", "ols_line", "mean_line", "residual_plot"),
            *("tab", "code_style", "upper_plot", "lower_plot", "gallery"),
        )
    },
    "used": Value(lambda stage: stage.used, ACTIONS["use"].kind),
}
NUMBERS = [name for name, value in VALUES.items() if value.kind is float]


def read_value(name: str, stage: Stage) -> Any:
    with np.errstate(all="ignore"):
        found = VALUES[name].read(stage)
    if found is None or VALUES[name].kind is not float:
        return found
    return float(found) if math.isfinite(found) else None
