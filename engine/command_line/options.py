"""From the options to the Work that they describe."""

import csv
from argparse import Namespace
from dataclasses import replace
from typing import Any

from msgspec import structs

from engine.files.opening import Wanted
from engine.maths.line import Line
from engine.maths.losses import LOSSES
from engine.maths.models import MODELS
from engine.maths.settings import Descent
from engine.messages import Message, Refusal
from engine.state.analysis import fitted, why_no_inference
from engine.state.experiment import Experiment, Method, Model
from engine.state.model_edits import best_strength
from engine.table import ReadOptions
from engine.table.points import Value
from engine.teaching.numbers import Range


def read_options(arguments: Namespace) -> ReadOptions:
    transpose = arguments.transpose
    if transpose is None and arguments.x and arguments.y is not None:
        transpose = False  # whoever names both columns has seen which way the table runs
    return ReadOptions(
        sheet=arguments.sheet,
        encoding=arguments.encoding,
        decimal={"point": ".", "comma": ",", None: None}[arguments.decimal],
        date_order=arguments.date_order,
        header=arguments.header,
        header_line=arguments.header_line,
        missing=tuple(arguments.missing or ()),
        transpose=transpose,
        keep_all_rows=arguments.keep_all_rows,
    )


def wanted_columns(arguments: Namespace) -> Wanted:
    classes = MODELS[arguments.kind or Model().kind].classifies
    return Wanted(**_given(arguments, tuple(Wanted.__dataclass_fields__)), classes=classes)


def predicted_at(experiment: Experiment, text: str) -> list[Value]:
    """A number or a category's level for each x. A level with a comma goes in quotes."""
    levels, x = experiment.design.levels, experiment.spec.x
    is_one_level = len(x) == 1 and x[0] in levels and not text.startswith('"')
    words = [text] if is_one_level else next(csv.reader(text.splitlines()), [])
    if len(words) != len(x):
        raise Refusal("cli.predict_size", count=len(x))
    pairs = zip(x, words, strict=True)
    return [word.strip() if column in levels else Range().read(word) for column, word in pairs]


def _given(arguments: Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    values = {name: getattr(arguments, name, None) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def configured(experiment: Experiment, arguments: Namespace) -> Experiment:
    """`experiment`, with each model option that was given."""
    if problem := senseless(arguments, experiment.model, experiment.method):
        raise Refusal(problem.key, **problem.facts)
    method = arguments.method or experiment.method
    experiment = experiment.with_model(**_given(arguments, Model.__struct_fields__))
    degree, changes = experiment.model.degree, _given(arguments, Descent.__struct_fields__)
    if degree > 1 and experiment.data.d > 1:
        raise Refusal("fit.curve_needs_one_feature")
    if isinstance(arguments.start, tuple):
        *weights, intercept = arguments.start
        if len(weights) != experiment.data.d * degree:
            raise Refusal("cli.start_size", count=experiment.data.d * degree + 1)
        changes |= {"start": "chosen", "start_line": Line.of(weights, intercept, degree=degree)}
    experiment = replace(experiment.with_descent(**changes), method=method)
    if arguments.penalty and arguments.strength is None and experiment.model.is_penalised:
        return experiment.with_model(strength=best_strength(fitted(experiment)))
    return experiment


def senseless(arguments: Namespace, model: Model, method: Method = "ols") -> Message | None:
    """Why these options do not go together, over the model and method that a saved file brings."""
    model = structs.replace(model, **_given(arguments, Model.__struct_fields__))
    function, facts = model.function, {"model": model.kind}
    if model.degree > 1 and not function.is_linear:
        return Message("cli.no_degree", **facts)
    if arguments.loss and function.loss(arguments.loss) is not LOSSES[arguments.loss]:
        return Message("cli.no_loss", **facts)
    if arguments.penalty not in (None, "none") and not model.is_penalised:
        return Message("cli.no_penalty", **facts)
    if arguments.strength is not None and not model.is_penalised:
        return Message("cli.strength_alone")
    return why_no_inference(model, arguments.method or method) if arguments.inference else None
