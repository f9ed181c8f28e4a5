"""The arithmetic behind the readouts, written out with its numbers as on paper."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.maths.line import settled
from engine.maths.metrics import Score
from engine.maths.runs import Run
from engine.messages import Message, Text
from engine.state.scene import Scene
from engine.teaching.naming import feature_name, term_name
from engine.teaching.numbers import show, show_exact


class Heading(NamedTuple):
    text: Message


@dataclass(frozen=True)
class Listing:
    """A table of any length, whose rows are made only when they are in view."""

    headers: tuple[Text, ...]
    length: int
    rows: Callable[[range], list[list[str]]]
    faint: Callable[[range], list[bool]] = lambda wanted: [False] * len(wanted)


def _n(value: float | None) -> str:
    """Digits alone, since words and powers of ten would blur the arithmetic around them."""
    return str(show(value, 5, trim=True))


def _operand(value: float) -> str:
    return f"({_n(value)})" if value < 0 else _n(value)


def working(scene: Scene) -> list[Heading | Text]:
    score, run = scene.score, scene.analysis.run
    if score is None:
        return [Message("working.nothing")]
    with np.errstate(all="ignore"):
        if run:
            return [*_step(run, scene.run_step)]
        return [*(() if scene.analysis.guesses else _solution(score)), *_measures(score)]


def _solution(score: Score) -> Iterator[Heading | Text]:
    fit, data = score.fit, score.fit.data
    yield Heading(Message("working.solution"))
    if len(score.weights) > 1 or not fit.has_intercept:
        yield Message("working.directly" if len(score.weights) > 1 else "working.through_origin")
        for term, weight in enumerate(score.weights, 1):
            name = term_name(data.columns, score.line.basis.degree, term)
            yield Message("working.equals", name=name, value=_n(weight))
        yield f"b = {_n(score.intercept)}"
        return
    (mean_x, mean_y), (sxx, sxy) = fit.reduction.means, fit.reduction.centred_sums
    yield f"x̄ = {_n(mean_x)},   ȳ = {_n(mean_y)}"
    yield f"Sxy = Σ(x − x̄)(y − ȳ) = {_n(sxy)}"
    yield f"Sxx = Σ(x − x̄)² = {_n(sxx)}"
    yield f"W = Sxy / Sxx = {_n(sxy)} / {_n(sxx)} = {_n(score.weights[0])}"
    product = f"{_operand(score.weights[0])} × {_operand(mean_x)}"
    yield f"b = ȳ − W·x̄ = {_n(mean_y)} − {product} = {_n(score.intercept)}"


def _measures(score: Score) -> Iterator[Heading | Text]:
    reduction, n = score.fit.reduction, score.fit.data.n
    sse, sst = _n(score.sse), _n(reduction.y_variance * n)
    yield Heading(Message("working.measures"))
    yield Message("working.signed_sum", value=_n(score.signed_error_sum))
    yield f"MAE = mean|e| = {_n(score.mae)}"
    yield f"SSE = Σe² = {sse}"
    yield f"MSE = SSE / n = {sse} / {n:,} = {_n(score.mse)}"
    yield f"RMSE = √MSE = {_n(score.rmse)}"
    yield f"SST = Σ(y − ȳ)² = {sst}"
    yield f"R² = 1 − SSE / SST = 1 − {sse} / {sst} = {_n(score.r2)}"
    if score.fit.data.d == 1:
        yield f"r = Sxy / √(Sxx·SST) = {_n(reduction.correlation)}"


def _step(run: Run, step: int) -> Iterator[Heading | Text]:
    objective, model, over = run.objective, run.objective.model, step == run.steps
    columns, basis = objective.data.columns, model.basis
    yield Heading(Message("working.end" if over else "working.step", step=step, next=step + 1))
    if objective.standardized and len(columns) == 2:
        centre, scale = _operand(basis.centre[0]), _n(basis.scale[0])
        yield Message("working.standardized", centre=centre, scale=scale)
    elif objective.standardized:
        yield Message("working.standardized_each" if model.has_intercept else "working.scaled_each")
    if not over and (batch := run.schedule.rows(step)) is not None:
        yield Message("working.batch", count=len(batch))
    _, now, memory = run.state_at(step)
    gradient = objective.gradient(now) if over else run.gradient_at(step)
    places = sorted(enumerate(model.free_terms), key=lambda place: not place[1])  # b comes last
    for at, term in places:
        factor: Text = feature_name(columns, term) if term else ""
        if isinstance(factor, str) and objective.standardized and len(columns) == 2:
            factor = factor.replace("x", "z")
        name, rule = term_name(columns, basis.degree, term), objective.loss.worked(factor)
        yield Message("working.derivative", name=name, rule=rule, value=_n(gradient[at]))
    if over:
        return
    yield Heading(Message(f"optimizer.{run.optimizer.name}.rule"))
    direction, new_memory = run.optimizer.direction(gradient, memory, step)
    after = settled(now - run.rate * direction, np.abs(now))
    for at, term in places:
        old, new = (np.array([array[at] for array in each]) for each in (memory, new_memory))
        for form, *numbers in run.optimizer.worked(gradient[at], old, new, step):
            yield form.format(*map(_operand, numbers[:-1]), _n(numbers[-1]))
        sum_ = f"{_n(now[at])} − {show_exact(run.rate)} × {_operand(direction[at])}"
        name = term_name(columns, basis.degree, term)
        yield Message("working.becomes", name=name, value=f"{sum_} = {_n(after[at])}")


def point_listing(scene: Scene) -> Listing:
    """Each point's x, y, ŷ and error. ○ marks a held-out point, and ● one in the batch."""
    data, score, batch = scene.data, scene.score, scene.batch

    def rows(wanted: range) -> list[list[str]]:
        assert score is not None
        indices = np.array(wanted, dtype=np.intp)
        points = data.take(indices)
        with np.errstate(all="ignore"):
            table = np.column_stack(
                [points, score.line.predict(points[:, :-1]), score.line.errors(points)]
            )
        held_out = scene.is_held_out(indices)
        if score.mse == 0:  # what is left of the errors is rounding
            table[~held_out, -2], table[~held_out, -1] = points[~held_out, -1], 0
        marks = np.where(held_out, "○ ", "")
        marks = marks if batch is None else np.where(np.isin(indices, batch), "● ", marks)
        return [
            [f"{mark}{k + 1}", *map(_n, row)]
            for mark, k, row in zip(marks, wanted, table, strict=True)
        ]

    features = ["x"] if data.d == 1 else [column.title for column in data.columns[:-1]]
    return Listing(("#", *features, "y", "ŷ", "e = ŷ − y"), data.n if score else 0, rows)


def epoch_listing(run: Run) -> Listing:
    basis, columns = run.objective.model.basis, run.objective.data.columns
    names = [term_name(columns, basis.degree, k) for k in range(1, basis.size)]

    def rows(wanted: range) -> list[list[str]]:
        scores = map(run.score_at, wanted)
        return [
            [f"{step:,}", *map(_n, (*score.weights, score.intercept, score.mse))]
            for step, score in zip(wanted, scores, strict=True)
        ]

    first = Message("working.epoch" if run.steps_per_epoch == 1 else "working.step_column")
    return Listing((first, *names, "b", "MSE"), run.computed + 1, rows)
