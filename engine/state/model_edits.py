"""Choosing the model and its penalty. No choice removes a point."""

from dataclasses import replace
from typing import Literal

import numpy as np
from msgspec import structs

from engine.maths.dataset import Column
from engine.maths.penalties import NO_PENALTY, PENALTIES
from engine.maths.strengths import cross_validated, strengths
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.rounding import round_to_about
from engine.state.analysis import Analysis
from engine.state.experiment import Experiment
from engine.state.table_edits import with_spec
from engine.table import Field, Spec
from engine.table.choosing import two_valued

Shape = Literal["line", "curve", "logistic", "wave"]  # as the window offers them
CLASS_FIELD = Field(Column("class", key="class"), "text", ("A", "B"))
USUAL_HOLDOUT = 0.3
_FIRST_CURVE = 2


def shape_of(experiment: Experiment) -> str:
    return "curve" if experiment.model.degree > 1 else experiment.model.kind


def set_degree(experiment: Experiment, degree: int) -> Experiment:
    changed = experiment.with_model(degree=degree)
    return changed if degree == experiment.model.degree else changed.unplaced()


def set_shape(experiment: Experiment, shape: str) -> Experiment:
    """A rate, a start or a pin that was chosen for one function means nothing for another."""
    if shape == shape_of(experiment):
        return experiment
    kind = "line" if shape == "curve" else shape
    changed = set_degree(experiment, 1).with_model(kind=kind)
    if kind != experiment.model.kind:
        changed = changed.unplaced().with_descent(rate=None, epochs=None)
        changed = replace(changed, pinned_runs=(), many_starts=False)
    if changed.model.function.classifies:
        changed = _with_classes(changed)
    elif experiment.model.function.classifies:
        changed = with_spec(changed, _without_classes(changed))
    if shape in ("curve", "wave") and changed.data.d > 1:
        raise Refusal(
            "fit.curve_needs_one_feature" if shape == "curve" else "model.wave_needs_one_feature"
        )
    return set_degree(changed, _FIRST_CURVE) if shape == "curve" else changed


def _with_classes(experiment: Experiment) -> Experiment:
    """If y is not two classes, the plot stays as it is and its points get a class each."""
    table, spec = experiment.table, experiment.spec
    y = two_valued(table, [spec.y] * bool(table.n > 2))
    if y is None:
        y = two_valued(table, [at for at in range(len(table.fields)) if at not in spec.used][::-1])
    if y is None:
        if experiment.source.kind in ("file", "pasted") or len(table.fields) > 2:
            raise Refusal("model.no_classes", column=table.columns[spec.y].title)
        y, table = len(table.fields), table.with_empty_column(CLASS_FIELD)
    if (
        table.columns[y] == CLASS_FIELD.column
    ):  # points that were clicked under another model have none yet
        unclassed = table.ids[np.isnan(table.values(y))]
        experiment = replace(experiment, table=table.filling(unclassed, y, 0))
    becomes_feature = y != spec.y and len(spec.x) == 1 and not spec.is_category(table, spec.y)
    x = (*spec.x, spec.y) if becomes_feature else spec.x
    colour = None if spec.colour == y else spec.colour
    return with_spec(experiment, structs.replace(spec, x=x, y=y, colour=colour))


def _without_classes(experiment: Experiment) -> Spec:
    """Back to the same plot, if the second feature was its y."""
    spec, table = experiment.spec, experiment.table
    is_text = table.fields[spec.y].kind == "text"
    categories = tuple(at for at in spec.categories if at != spec.y)
    if len(spec.x) == 2 and not spec.is_category(table, spec.x[1]):
        return structs.replace(spec, x=spec.x[:1], y=spec.x[1], categories=categories)
    return spec if is_text else structs.replace(spec, categories=categories)


def set_penalty(experiment: Experiment, name: str, found: Analysis) -> Experiment:
    """At a strength that makes a plain difference on this data."""
    changed = experiment.with_model(penalty=name)
    if name == NO_PENALTY.name or found.problem or (plain := found.unpenalised) is None:
        return changed
    strength = float(np.quantile(strengths(plain, PENALTIES[name]), 0.6))
    return changed.with_model(strength=round_to_about(strength, strength))


def best_strength(found: Analysis, progress: Progress = unwatched) -> float:
    """By cross-validation, where there is a fit."""
    model, plain = found.experiment.model, found.unpenalised
    if plain is None:
        return model.strength
    return cross_validated(plain, PENALTIES[model.penalty], model.holdout_seed, progress)
