"""What `setup` and `show_me` can do. A new action is one entry in ACTIONS."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple, TypeVar

import numpy as np
from msgspec import Meta, Struct, structs

from engine.lessons.fields import LARGEST, Number, read_as, require_known
from engine.lessons.stage import Stage
from engine.limits import MAX_FEATURES, MAX_STEPS
from engine.maths.dataset import Column, Dataset
from engine.maths.line import Degree, Line
from engine.maths.settings import Descent
from engine.messages import Refusal
from engine.rounding import round_down
from engine.state import edits, model_edits
from engine.state.display import Display, Viewport, home_viewport
from engine.state.experiment import MAX_HOLDOUT, Experiment, Method, Model
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import PRESETS, SAMPLES, preset, sample

MAX_LESSON_POINTS = 5000
T = TypeVar("T")
Apply = Callable[[Stage, Any], Stage]
Row = Annotated[tuple[Number, ...], Meta(min_length=2, max_length=MAX_FEATURES + 1)]
Rows = Annotated[tuple[Row, ...], Meta(max_length=MAX_LESSON_POINTS)]
Pair = Annotated[tuple[Number, ...], Meta(min_length=2, max_length=2)]
Probe = Annotated[tuple[Number, ...], Meta(min_length=1, max_length=MAX_FEATURES)]
Edges = Annotated[tuple[Number, ...], Meta(min_length=4, max_length=4)]
Names = Annotated[tuple[str, ...], Meta(min_length=2, max_length=MAX_FEATURES + 1)]
Positive = Annotated[float, Meta(gt=0, le=LARGEST)]
Epochs = Annotated[int, Meta(ge=1, le=MAX_STEPS)]
Epoch = Annotated[int, Meta(ge=0, le=MAX_STEPS)]
Command = Literal["copy_code", "check_sklearn", "play", "step", "end", "race", "pin"]


class Action(NamedTuple):
    name: str
    value: Any


class Rule(NamedTuple):
    kind: Any  # of the value that it takes
    apply: Apply


class Move(Struct, frozen=True, forbid_unknown_fields=True):
    point: Annotated[int, Meta(ge=1, le=MAX_LESSON_POINTS)]
    to: Row


def _needed(thing: T | None, what: str) -> T:
    if not thing:
        raise Refusal(f"lesson.needs_{what}")
    return thing


def _loading(make: Callable[[Any], Experiment]) -> Apply:
    """New data starts from the default settings, but only the lesson turns Standardize on."""

    def apply(stage: Stage, value: Any) -> Stage:
        experiment = make(value)
        experiment = experiment.with_descent(standardize=bool(experiment.descent.standardize))
        return Stage(experiment, Display(viewport=home_viewport(experiment)), used=stage.used)

    return apply


def _editing(change: Callable[[Stage, Any], Experiment]) -> Apply:
    return lambda stage, value: stage.but(experiment=change(stage, value))


def _generated(recipe: Recipe) -> Experiment:
    if recipe.size > MAX_LESSON_POINTS:
        raise Refusal("lesson.too_many_points", most=MAX_LESSON_POINTS)
    return generate(recipe)


def _require_width(rows: Iterable[tuple[object, ...]], width: int) -> None:
    if any(len(row) != width for row in rows):
        raise Refusal("lesson.wrong_width", count=width)


def _inline(rows: tuple[Row, ...]) -> Experiment:
    width = len(rows[0]) if rows else 2
    _require_width(rows, width)
    features = ["x"] if width == 2 else [f"x{number}" for number in range(1, width)]
    return Experiment.of(Dataset.of(rows, map(Column, [*features, "y"])))


def _name_columns(stage: Stage, names: tuple[str, ...]) -> Experiment:
    table, used = stage.experiment.table, stage.experiment.spec.used
    _require_width([names], len(used))
    for column, name in zip(used, names, strict=True):
        table = table.renaming(column, Column(name))
    return replace(stage.experiment, table=table)


def _add_points(stage: Stage, rows: tuple[Row, ...]) -> Experiment:
    _require_width(rows, stage.experiment.data.d + 1)
    return edits.add_points(stage.experiment, rows)


def _add_outlier(stage: Stage, x: float) -> Experiment:
    """Just inside whichever of the plot's top and bottom is farther from the OLS line."""
    _needed(stage.experiment.data.d == 1, "straight")
    expected = _needed(stage.analysis.best, "fit").line.predict([[x]])[0]
    _, _, bottom, top = stage.display.viewport.zoomed(1 / 0.9)
    y = bottom if expected - bottom > top - expected else top
    return edits.add_points(stage.experiment, [x, float(f"{y:.6g}")])


def _move_point(stage: Stage, move: Move) -> Experiment:
    _require_width([move.to], stage.experiment.data.d + 1)
    if move.point > stage.experiment.data.n:
        raise Refusal("lesson.no_such_point", point=move.point)
    return edits.move_point(stage.experiment, move.point - 1, move.to)


def _line(stage: Stage, value: Pair | str) -> Line:
    _needed(stage.experiment.is_straight, "straight")
    if value == "ols":
        best = _needed(stage.analysis.best, "fit")
        return Line.of(best.weights, best.intercept)
    if value == "mean":
        return _needed(stage.scene.mean_line, "fit")
    return Line.of([float(value[0])], float(value[1]))


def _set_method(stage: Stage, method: Method) -> Experiment:
    _needed(stage.experiment.allows(method), "straight")
    return replace(stage.experiment, method=method)


def _set_degree(stage: Stage, degree: int) -> Experiment:
    """Raw powers of x are hopeless for descent, so a lesson's curve turns Standardize on."""
    changed = model_edits.set_degree(stage.experiment, degree)
    is_curving = degree > 1 and stage.experiment.model.degree == 1
    return changed.with_descent(standardize=True) if is_curving else changed


def _set_rate_share(stage: Stage, share: float) -> Experiment:
    rate = round_down(share * _needed(stage.analysis.run, "descent").objective.bowl.rate_limit, 3)
    return stage.experiment.with_descent(rate=read_as(Positive, rate, "rate"))


def _pin(stage: Stage, wanted: bool) -> Stage:
    if not wanted:
        return stage.but(experiment=edits.unpin(stage.experiment))
    _needed(edits.can_pin(stage.scene), "pin")
    return _use(stage.but(experiment=edits.pin(stage.scene)), "pin")


def _race(stage: Stage, wanted: bool) -> Stage:
    _needed(stage.analysis.run, "descent")
    if not wanted:
        return _pin(stage, False)
    return _use(stage.but(experiment=edits.race(stage.scene), step=0), "race")


def _seek(stage: Stage, epoch: int | str) -> Stage:
    run, last = _needed(stage.analysis.run, "descent"), stage.analysis.last_step
    step = last if isinstance(epoch, str) else min(epoch * run.steps_per_epoch, last)
    return stage.but(step=step, playing=False)


def _play(stage: Stage, wanted: bool) -> Stage:
    _needed(stage.analysis.run, "descent")
    return stage.but(step=0, playing=True) if wanted else stage.but(playing=False)


def _predict(stage: Stage, x: Probe | float | str) -> Stage:
    if isinstance(x, str):
        return stage.showing(probe=None)
    probe = x if isinstance(x, tuple) else (x,)
    _require_width([probe], stage.experiment.data.d)
    return stage.showing(probe=probe)


def _look(stage: Stage, edges: Edges) -> Stage:
    _needed(Viewport(*edges).is_usable, "view")
    return stage.showing(viewport=Viewport(*edges))


def _use(stage: Stage, command: str) -> Stage:
    return stage.but(used=stage.used | {command})


def _kind_of(owner: type[Struct], name: str) -> Any:
    return next(field.type for field in structs.fields(owner) if field.name == name)


def _descent(name: str, kind: Any = None) -> Rule:
    def change(stage: Stage, value: Any) -> Experiment:
        return stage.experiment.with_descent(**{name: None if value in ("auto", "none") else value})

    return Rule(kind or _kind_of(Descent, name), _editing(change))


def _model(name: str) -> Rule:
    change = _editing(lambda stage, value: stage.experiment.with_model(**{name: value}))
    return Rule(_kind_of(Model, name), change)


def _switch(name: str) -> Rule:
    return Rule(bool, _editing(lambda stage, on: replace(stage.experiment, **{name: on})))


def _display(name: str, kind: Any = None) -> Rule:
    return Rule(kind or _kind_of(Display, name), lambda stage, to: stage.showing(**{name: to}))


def _one_of(names: Iterable[str]) -> Any:
    return Literal[tuple(names)]


LOADERS = {
    "sample": Rule(_one_of(SAMPLES), _loading(sample)),
    "preset": Rule(_one_of(PRESETS), _loading(preset)),
    "generate": Rule(Recipe, _loading(_generated)),
    "points": Rule(Rows, _loading(_inline)),
}
ACTIONS = LOADERS | {
    "columns": Rule(Names, _editing(_name_columns)),
    "add_points": Rule(Rows, _editing(_add_points)),
    "add_outlier": Rule(Number, _editing(_add_outlier)),
    "move_point": Rule(Move, _editing(_move_point)),
    "method": Rule(Method, _editing(_set_method)),
    "line": Rule(
        Pair | Literal["ols", "mean"],
        _editing(lambda stage, to: replace(stage.experiment, guess=_line(stage, to))),
    ),
    "reveal": _switch("revealed"),
    "pin": Rule(bool, _pin),
    "race": Rule(bool, _race),
    "rate": _descent("rate", Positive | Literal["auto"]),
    "rate_share": Rule(Positive, _editing(_set_rate_share)),
    "epochs": _descent("epochs", Epochs | Literal["auto"]),
    "threshold": _descent("tol", Positive | Literal["none"]),
    "start": _descent("start", Literal["zero", "random"]),
    "start_at": Rule(
        Pair, _editing(lambda stage, at: edits.start_from(stage.experiment, _line(stage, at)))
    ),
    "standardize": _descent("standardize", bool),
    **{name: _descent(name) for name in ("loss", "seed")},
    **{name: _descent(name) for name in ("optimizer", "batch_size", "momentum")},
    "epoch": Rule(Epoch | Literal["end"], _seek),
    "play": Rule(bool, _play),
    "degree": Rule(Degree, _editing(_set_degree)),
    "holdout": Rule(
        Annotated[int, Meta(ge=0, le=round(100 * MAX_HOLDOUT))],
        _editing(lambda stage, percent: stage.experiment.with_model(holdout=percent / 100)),
    ),
    **{name: _model(name) for name in ("holdout_seed", "intercept")},
    "predict": Rule(Number | Probe | Literal["none"], _predict),
    "mae_line": _switch("mae_line"),
    **{name: _display(name) for name in ("residuals", "squares", "ols_line", "mean_line")},
    **{name: _display(name) for name in ("residual_plot", "lanes", "filled", "tab", "code_style")},
    "upper_plot": _display("upper_plot", Literal["steps", "map", "bowl", "slice", "weights"]),
    "lower_plot": _display("lower_plot", Literal["curve", "map", "residuals", "degrees"]),
    "view": Rule(Edges, _look),
    "use": Rule(Command, _use),
}


def read_actions(table: dict[str, Any]) -> tuple[Action, ...]:
    """In the order written, but with the data first, since loading it resets the rest."""
    actions = [
        Action(name, read_as(ACTIONS[require_known(name, ACTIONS)].kind, value, name))
        for name, value in table.items()
    ]
    return tuple(sorted(actions, key=lambda action: action.name not in LOADERS))


def perform(stage: Stage, actions: Iterable[Action]) -> Stage:
    for name, value in actions:
        try:
            with np.errstate(all="ignore"):
                stage = ACTIONS[name].apply(stage, value)
        except Refusal as refusal:
            raise Refusal("lesson.in_action", name=name, problem=refusal.message) from None
    return stage
