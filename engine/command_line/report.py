"""What `fit` prints."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from engine.command_line.inference_report import inference_facts, interval_lines, table_lines
from engine.maths.losses import LOSSES
from engine.maths.runs import Run
from engine.messages import Message, Text
from engine.state.analysis import Group
from engine.state.display import Display
from engine.state.scene import Prediction, Scene
from engine.table.points import own_columns
from engine.teaching.catalog import Catalog
from engine.teaching.diagnosis import diagnose
from engine.teaching.equation import equation
from engine.teaching.naming import term_name
from engine.teaching.numbers import show, show_exact, show_limit

_DIGITS = 7


def _finite(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _terms(scene: Scene) -> list[str]:
    names, degree = [column.name for column in scene.data.columns], scene.experiment.model.degree
    return [*names[:-1], *(f"{names[0]}^{power}" for power in range(2, degree + 1))]


def _group(group: Group) -> dict[str, Any]:
    best = group.best
    numbers = (best.weights, best.intercept, best.r2) if best else (None, None, None)
    return dict(
        zip(("name", "n", "W", "b", "r2"), (group.name, group.data.n, *numbers), strict=True)
    )


def _group_line(group: Group, say: Catalog) -> str:
    facts: dict[str, Any] = {"name": group.name, "count": group.data.n}
    if (best := group.best) is None:
        return say("cli.group", result=group.problem, **facts)
    weights = ", ".join(show(weight, _DIGITS, trim=True) for weight in best.weights)
    b, r2 = (show(value, _DIGITS, trim=True) for value in (best.intercept, best.r2))
    return say("cli.group", result=f"W = {weights}; b = {b}; R² = {r2}", **facts)


def as_json(scene: Scene, predictions: Sequence[Prediction]) -> str:
    score, run, made = scene.scores[0], scene.analysis.run, scene.analysis.design
    (*x, y), objective = own_columns(made), scene.analysis.objective
    facts: dict[str, Any] = {
        "n": scene.data.n,
        "skipped": made.skipped,
        "x": [column.name for column in x],
        "y": y.name,
        "terms": _terms(scene),
        "W": score.weights,
        "b": score.intercept,
        "mse": score.mse,
        "rmse": score.rmse,
        "mae": score.mae,
        "r2": score.r2,
        "r": score.fit.reduction.correlation if scene.data.d == 1 else None,
        "status": run.status if run else "given" if scene.analysis.guesses else "solved",
        "standardized": bool(objective and objective.standardized),
        "steps": run.steps if run else None,
        "epochs": math.ceil(run.steps / run.steps_per_epoch) if run else None,
        "lr": run.rate if run else None,
        "lr_limit": run.limit if run else None,
        "n_test": scene.analysis.split.test.n if scene.analysis.split else 0,
        "test_mse": scene.test_mse(score),
        "predictions": [prediction.own_y for prediction in predictions],
        "groups": list(map(_group, scene.analysis.groups)),
    }
    if classes := scene.experiment.classes:
        facts |= {"classes": classes, "log_loss": score.log_loss, "accuracy": score.accuracy}
        facts["test_log_loss"] = scene.test_measure(score, scene.experiment.loss)
    if (model := scene.experiment.model).is_penalised:
        facts |= {"penalty": model.penalty, "strength": model.strength}
    if scene.display.coefficients:
        facts["inference"] = inference_facts(scene, predictions)
    return json.dumps(_finite(facts), allow_nan=False)


def _loss(run: Run) -> str:
    loss = run.objective.loss
    return run.descent.loss if loss is LOSSES[run.descent.loss] else loss.measure.replace("_", " ")


def _measures(scene: Scene) -> Iterator[tuple[Text, float | None]]:
    score, loss = scene.scores[0], scene.experiment.loss
    if scene.experiment.classes:
        yield Message("readout.log_loss"), score.log_loss
        yield Message("readout.accuracy"), score.accuracy
    else:
        yield from {"MSE": score.mse, "RMSE": score.rmse, "MAE": score.mae, "R²": score.r2}.items()
        if scene.data.d == 1:
            yield "r", score.fit.reduction.correlation
    if scene.analysis.split:
        yield Message(f"readout.test_{loss.measure}"), scene.test_measure(score, loss)


def as_text(
    scene: Scene, notes: Sequence[Message], predictions: Sequence[Prediction], say: Catalog
) -> str:
    score, run, columns = scene.scores[0], scene.analysis.run, scene.data.columns
    labels, degree = [column.label for column in columns], scene.experiment.model.degree
    lines = [say("cli.columns", count=scene.data.n, x=labels[:-1], y=labels[-1])]
    lines += [*map(say.text, notes), "", equation(score, say, most_terms=len(score.weights)), ""]
    values = [(term_name(columns, degree, k), w) for k, w in enumerate(score.weights, 1)]
    rows = [*values, ("b", score.intercept), *_measures(scene)]
    lines += [f"{say.text(name)} = {show(value, _DIGITS, trim=True)}" for name, value in rows]
    lines.append("")
    if run:
        limit = run.limit
        facts = {"count": run.steps, "rate": show_exact(run.rate), "loss": _loss(run)}
        lines.append(say("cli.run", limit=show_limit(limit) if limit else show(None), **facts))
        lines += [say("cli.standardized")] * bool(run.descent.standardize)
    if (model := scene.experiment.model).is_penalised and (where := scene.analysis.objective):
        key = "cli.penalty" if where.standardized else "cli.raw_penalty"
        lines.append(say(key, penalty=model.penalty, strength=show_exact(model.strength)))
    if classes := scene.experiment.classes:
        lines.append(say("cli.classes", zero=classes[0], one=classes[-1]))
    plain = replace(scene, display=Display())  # the table says for itself why it has no interval
    sentences = [Message("cli.given")] if scene.analysis.guesses else diagnose(plain).sentences
    lines.append(" ".join(map(say.text, sentences)))
    lines += [say("cli.logged")] * bool(scene.experiment.spec.logged)
    for guess in predictions:
        x = [value if isinstance(value, str) else show_exact(value) for value in guess.own_x]
        facts = {"x": x, "y": show(guess.own_y, _DIGITS, trim=True)}
        lines.append(say("cli.extrapolation" if guess.outside else "cli.prediction", **facts))
        if scene.display.coefficients:
            lines += interval_lines(scene, guess, say)
    if scene.display.coefficients:
        lines += ["", *table_lines(scene, say)]
    if groups := scene.analysis.groups:
        by = scene.experiment.table.columns[scene.experiment.spec.colour or 0].title
        lines += ["", say("cli.groups", column=by), *(_group_line(each, say) for each in groups)]
    return "\n".join(lines)
