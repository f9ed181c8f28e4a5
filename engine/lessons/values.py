"""The named values that texts show and checks test. A new one is one entry in VALUES."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from engine.lessons.actions import ACTIONS
from engine.lessons.stage import Stage
from engine.maths.dataset import Array
from engine.maths.metrics import Score
from engine.maths.runs import Run
from engine.state.scene import Prediction
from engine.teaching.numbers import show, show_exact, show_limit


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
    errors, now = stage.analysis.by_degree, stage.scene.test_mse(_present(stage))
    return None if errors is None or now is None else now / errors[:, 1].min()


def _is_at_end(stage: Stage) -> bool:
    return bool(stage.analysis.runs) and stage.step >= stage.analysis.last_step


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
_MEASURES: dict[str, Callable[[Score], float | None]] = {
    "w": lambda score: score.weights[0],
    "w2": lambda score: score.weights[1] if len(score.weights) > 1 else None,
    "b": lambda score: score.intercept,
    "mse": lambda score: score.shown_mse,
    "rmse": lambda score: score.rmse,
    "mae": lambda score: score.mae,
    "r2": lambda score: score.r2,
    "sse": lambda score: score.sse,
}
LINE_VALUES = {
    prefix + name: _of(line, measure)
    for prefix, line in _LINES.items()
    for name, measure in _MEASURES.items()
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
    # The present line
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
    # Curves
    "degree": _setting("degree", lambda stage: stage.experiment.model, float),
    "holdout": Value(lambda stage: 100 * stage.experiment.model.holdout, shown=_count),
    "test_mse": Value(lambda stage: stage.scene.test_mse(_present(stage))),
    "test_mse_ratio": Value(_test_ratio),
    "best_degree": Value(_best_degree, shown=_count),
    # The screen
    "reveal": Value(lambda stage: stage.experiment.revealed, bool),
    **{name: _setting(name, lambda stage: stage.experiment) for name in ("method", "mae_line")},
    **{
        name: _setting(name, lambda stage: stage.display)
        for name in (
            *("residuals", "squares", "ols_line", "mean_line", "residual_plot"),
            *("tab", "code_style", "upper_plot", "lower_plot"),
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
