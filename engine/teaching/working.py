"""The arithmetic behind the readouts, written out with its numbers as on paper."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from engine.maths.landscape import Landscape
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
        if not scene.experiment.model.is_plain and (objective := scene.analysis.objective):
            measures = _class_measures if objective.model.classifies else _measures
            return [*_best_fit(objective, score), *measures(score)]
        return [*(() if scene.analysis.guesses else _solution(score)), *_measures(score)]


def _coefficients(score: Score) -> Iterator[Text]:
    for term, weight in enumerate(score.weights, 1):
        name = term_name(score.fit.data.columns, score.line.basis.degree, term)
        yield Message("working.equals", name=name, value=_n(weight))
    yield f"b = {_n(score.intercept)}"


def _model(objective: Landscape) -> Iterator[Text]:
    """Whatever is not a plain line's."""
    model, penalty = objective.model, objective.penalty
    if not model.is_linear:
        yield Message(f"working.model.{model.name}", constants=list(map(_n, model.constants)))
    if penalty.strength:
        measure, strength = Message(f"measure.{objective.loss.measure}"), _n(penalty.strength)
        yield Message(f"working.penalty.{penalty.name}", measure=measure, strength=strength)


def _best_fit(objective: Landscape, score: Score) -> Iterator[Heading | Text]:
    yield Heading(Message("working.best_fit"))
    yield from _model(objective)
    solver = objective.penalty.name if objective.model.is_linear else objective.model.name
    yield Message(f"working.solver.{solver}")
    yield from _coefficients(score)
    if objective.penalty.strength:
        measure, cost = score.measure(objective.loss), float(objective.cost(objective.minimum))
        key = "working.total_standardized" if objective.standardized else "working.total_raw"
        yield Message(key, sum=f"{_n(measure)} + {_n(cost)} = {_n(measure + cost)}")


def _class_measures(score: Score) -> Iterator[Heading | Text]:
    n = score.fit.data.n
    yield Heading(Message("working.measures"))
    yield Message("working.log_loss", value=_n(score.log_loss))
    yield Message(
        "working.accuracy", right=round(score.accuracy * n), n=n, value=_n(score.accuracy)
    )


def _solution(score: Score) -> Iterator[Heading | Text]:
    fit = score.fit
    yield Heading(Message("working.solution"))
    if len(score.weights) > 1 or not fit.has_intercept:
        yield Message("working.directly" if len(score.weights) > 1 else "working.through_origin")
        yield from _coefficients(score)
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
    yield Message("working.mae", value=_n(score.mae))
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
    yield Heading(Message("working.end" if over else "working.step", count=step + (not over)))
    yield from _model(objective)
    if objective.standardized and len(columns) == 2:
        centre, scale = _operand(basis.centre[0]), _n(basis.scale[0])
        yield Message("working.standardized", centre=centre, scale=scale)
    elif objective.standardized:
        yield Message("working.standardized_each" if model.has_intercept else "working.scaled_each")
    if (batch := None if over else run.schedule.rows(step)) is not None:
        yield Message("working.batch", count=len(batch))
    _, now, memory = run.state_at(step)
    gradient = objective.gradient(now) if over else run.gradient_at(step)
    places = sorted(enumerate(model.free_terms), key=lambda place: not place[1])  # b comes last
    for at, term in places:
        factor: Text = feature_name(columns, term) if term else ""
        if isinstance(factor, str) and objective.standardized and len(columns) == 2:
            factor = factor.replace("x", "z")
        name = term_name(columns, basis.degree, term)
        rule = objective.loss.worked(model.slope_factor, factor)
        if term and objective.penalty.curvature:
            pull = (
                f"{_n(objective.times(batch) * objective.penalty.curvature)} × {_operand(now[at])}"
            )
            rule = Message("working.plus", one=rule, other=pull)
        yield Message("working.derivative", name=name, rule=rule, value=_n(gradient[at]))
    if over:
        return
    yield Heading(Message(f"optimizer.{run.optimizer.name}.rule"))
    direction, new_memory = run.optimizer.direction(gradient, memory, step)
    rate = float(run.schedule.rate_at(step))
    shown_rate = _n(rate) if run.descent.decay else show_exact(rate)
    if decay := run.descent.decay:
        sum_ = f"{show_exact(run.rate)} / (1 + {_n(decay)} × {step // run.steps_per_epoch})"
        yield Message("working.decayed", value=f"{sum_} = {shown_rate}")
    after = settled(now - rate * direction, np.abs(now))
    pulls = np.broadcast_to(rate * run.optimizer.gain(new_memory, step), now.shape)
    shrunk = objective.shrink(after, pulls, batch)
    for at, term in places:
        old, new = (np.array([array[at] for array in each]) for each in (memory, new_memory))
        for form, *numbers in run.optimizer.worked(gradient[at], old, new, step):
            yield form.format(*map(_operand, numbers[:-1]), _n(numbers[-1]))
        sum_ = f"{_n(now[at])} − {shown_rate} × {_operand(direction[at])}"
        name = term_name(columns, basis.degree, term)
        yield Message("working.becomes", name=name, value=f"{sum_} = {_n(after[at])}")
        if term and not objective.penalty.is_smooth:
            pull = _n(pulls[at] * objective.times(batch) * objective.penalty.strength)
            yield Message("working.shrinks", name=name, pull=pull, value=_n(shrunk[at]))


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
        if (
            scene.experiment.model.function.is_linear and score.mse == 0
        ):  # what is left of the errors is rounding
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
    measure = run.objective.loss.measure

    def rows(wanted: range) -> list[list[str]]:
        scores = map(run.score_at, wanted)
        return [
            [f"{step:,}", *map(_n, (*score.weights, score.intercept, getattr(score, measure)))]
            for step, score in zip(wanted, scores, strict=True)
        ]

    first = Message("working.epoch" if run.steps_per_epoch == 1 else "working.step_column")
    return Listing((first, *names, "b", Message(f"measure.{measure}")), run.computed + 1, rows)
