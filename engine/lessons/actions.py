"""What `setup` and `show_me` can do. A new action is one entry in ACTIONS."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from msgspec import Meta, Struct, structs

from engine.lessons.fields import LARGEST, Number, read_as, require_known
from engine.lessons.folder import MAX_LESSON_POINTS, Folder
from engine.lessons.stage import Stage
from engine.limits import MAX_FEATURES, MAX_STEPS
from engine.maths.dataset import Column, Dataset
from engine.maths.line import Degree, Line
from engine.maths.settings import Descent, Seed
from engine.messages import Refusal
from engine.rounding import round_down
from engine.state import edits, model_edits, table_edits
from engine.state.display import UNCERTAINTY_SWITCHES, Display, Viewport, home_pair, home_viewport
from engine.state.experiment import MAX_HOLDOUT, DrawKind, Experiment, Method, Model
from engine.state.workspace import Work
from engine.table.choosing import locate
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import PRESETS, SAMPLES, preset, sample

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
Columns = Annotated[tuple[str, ...], Meta(max_length=MAX_FEATURES)]
UpperPlot = Literal["steps", "map", "bowl", "slice", "weights", "paths", "slopes", "intervals"]
LowerPlot = Literal["curve", "map", "residuals", "degrees", "strengths", "slopes"]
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


def _needed[T](thing: T | None, what: str) -> T:
    if not thing:
        raise Refusal(f"lesson.needs_{what}")
    return thing


def _loading(make: Callable[[Any], Experiment]) -> Apply:
    """New data starts from the default settings, but only the lesson turns Standardize on."""

    def apply(stage: Stage, value: Any) -> Stage:
        experiment = make(value)
        experiment = experiment.with_descent(standardize=bool(experiment.descent.standardize))
        return _from_work(stage, Work.of(experiment))

    return apply


def _from_work(stage: Stage, work: Work) -> Stage:
    """The lesson has a lock of its own."""
    display = structs.replace(work.display, locked=False)
    return Stage(work.experiment, display, work.step, used=stage.used, data_seed=stage.data_seed)


def _editing(change: Callable[[Stage, Any], Experiment]) -> Apply:
    return lambda stage, value: stage.but(experiment=change(stage, value))


def _generate(stage: Stage, recipe: Recipe) -> Stage:
    if recipe.size > MAX_LESSON_POINTS:
        raise Refusal("lesson.too_many_points", most=MAX_LESSON_POINTS)
    seed = recipe.seed if stage.data_seed is None else stage.data_seed
    return _loading(generate)(stage, structs.replace(recipe, seed=seed))


def _scale_x(stage: Stage, times: float) -> Stage:
    _needed(stage.experiment.data.d == 1, "straight")
    scaled = stage.experiment.data.rows * [times, 1]
    rows = [[float(f"{value:.12g}") for value in row] for row in scaled.tolist()]
    source = structs.replace(stage.experiment.source, truth=None)
    made = Experiment.of(Dataset.of(rows, stage.experiment.data.columns))
    return _on_new_axes(
        stage, replace(stage.experiment, table=made.table, spec=made.spec, source=source)
    )


def _on_new_axes(stage: Stage, experiment: Experiment) -> Stage:
    view = {"viewport": home_viewport(experiment), "pair": home_pair(experiment), "probe": None}
    return stage.but(experiment=experiment).showing(**view)


def _column(stage: Stage, name: str) -> int:
    return locate(name, stage.experiment.table.names, "table.no_such_column")


def _choose_x(stage: Stage, names: str | Columns) -> Stage:
    first, *others = [names] if isinstance(names, str) else _needed(names, "column")
    spec = stage.experiment.spec
    experiment = table_edits.with_spec(stage.experiment, structs.replace(spec, x=spec.x[:1]))
    experiment = table_edits.choose_x(experiment, _column(stage, first))
    for name in others:
        experiment = table_edits.add_feature(experiment, _column(stage, name))
    return _on_new_axes(stage, experiment)


def _choose_y(stage: Stage, name: str) -> Stage:
    return _on_new_axes(stage, table_edits.choose_y(stage.experiment, _column(stage, name)))


def _log(stage: Stage, names: Columns) -> Stage:
    experiment, wanted = stage.experiment, {_column(stage, name) for name in names}
    for column in wanted.difference(experiment.spec.used):
        raise Refusal("terms.not_in_use", column=experiment.table.columns[column].title)
    for column in experiment.spec.used:
        experiment = table_edits.set_log(experiment, column, column in wanted)
    return _on_new_axes(stage, experiment)


def _colour(stage: Stage, name: str) -> Experiment:
    return table_edits.set_colour(
        stage.experiment, None if name == "none" else _column(stage, name)
    )


def _set_shape(stage: Stage, shape: str) -> Stage:
    return _on_new_axes(stage, model_edits.set_shape(stage.experiment, shape))


def _set_penalty(stage: Stage, name: str) -> Stage:
    experiment = model_edits.set_penalty(stage.experiment, name, stage.analysis)
    return stage.but(experiment=experiment).showing(pair=home_pair(experiment))


def _draw(stage: Stage, kind: DrawKind) -> Stage:
    stage = stage.but(experiment=replace(stage.experiment, draws=kind), step=0, playing=False)
    _needed(kind == "none" or stage.analysis.draws, "draws")
    return stage


def _start_at(stage: Stage, at: Pair) -> Experiment:
    _needed(stage.experiment.has_one_weight, "straight")
    return edits.start_from(stage.experiment, Line.of([float(at[0])], float(at[1])))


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
    run, last = (
        _needed(stage.analysis.run or stage.analysis.draws, "descent"),
        stage.analysis.last_step,
    )
    step = last if isinstance(epoch, str) else min(epoch * run.steps_per_epoch, last)
    return stage.but(step=step, playing=False)


def _play(stage: Stage, wanted: bool) -> Stage:
    _needed(stage.analysis.run or stage.analysis.draws, "descent")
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
    "generate": Rule(Recipe, _generate),
    "points": Rule(Rows, _loading(_inline)),
    "table": Rule(str, _loading(lambda work: work.experiment)),
    "experiment": Rule(str, _from_work),
}
POINT_ACTIONS = {"points", "generate", "add_points", "add_outlier", "move_point", "scale_x"}
COLUMN_ACTIONS = {"x", "y", "log", "colour"}
ACTIONS = LOADERS | {
    "columns": Rule(Names, _editing(_name_columns)),
    "x": Rule(str | Columns, _choose_x),
    "y": Rule(str, _choose_y),
    "log": Rule(Columns, _log),
    "colour": Rule(str, _editing(_colour)),
    "scale_x": Rule(Positive, _scale_x),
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
    "start_at": Rule(Pair, _editing(_start_at)),
    "many_starts": _switch("many_starts"),
    "standardize": _descent("standardize", bool),
    **{name: _descent(name) for name in ("loss", "seed", "decay")},
    **{name: _descent(name) for name in ("optimizer", "batch_size", "momentum")},
    "epoch": Rule(Epoch | Literal["end"], _seek),
    "play": Rule(bool, _play),
    "degree": Rule(Degree, _editing(_set_degree)),
    "holdout": Rule(
        Annotated[int, Meta(ge=0, le=round(100 * MAX_HOLDOUT))],
        _editing(lambda stage, percent: stage.experiment.with_model(holdout=percent / 100)),
    ),
    **{name: _model(name) for name in ("holdout_seed", "intercept", "strength")},
    "shape": Rule(model_edits.Shape, _set_shape),
    "penalty": Rule(_kind_of(Model, "penalty"), _set_penalty),
    "predict": Rule(Number | Probe | Literal["none"], _predict),
    "mae_line": _switch("mae_line"),
    **{name: _display(name) for name in ("residuals", "squares", "ols_line", "mean_line")},
    **{name: _display(name) for name in ("residual_plot", "lanes", "filled", "tab", "code_style")},
    "upper_plot": _display("upper_plot", UpperPlot),
    "lower_plot": _display("lower_plot", LowerPlot),
    "gallery": _display("gallery"),
    "speed": _display("speed", Annotated[float, Meta(gt=0, le=MAX_STEPS)]),
    "draws": Rule(DrawKind, _draw),
    "draw_seed": Rule(
        Seed, _editing(lambda stage, seed: replace(stage.experiment, draw_seed=seed))
    ),
    **{name: _display(name) for name in UNCERTAINTY_SWITCHES},
    "view": Rule(Edges, _look),
    "use": Rule(Command, _use),
}


def read_action(name: str, written: Any, folder: Folder) -> Action:
    value = read_as(ACTIONS[require_known(name, ACTIONS)].kind, written, name)
    if name in ("table", "experiment"):
        value = folder.work(value, is_saved=name == "experiment")
    return Action(name, value)


def data_first(actions: Iterable[Action]) -> tuple[Action, ...]:
    """Otherwise in the order written. Loading data resets the rest."""
    return tuple(sorted(actions, key=lambda action: action.name not in LOADERS))


def perform(stage: Stage, actions: Iterable[Action]) -> Stage:
    for name, value in actions:
        try:
            with np.errstate(all="ignore"):
                stage = ACTIONS[name].apply(stage, value)
        except Refusal as refusal:
            raise Refusal("lesson.in_action", name=name, problem=refusal.message) from None
    return stage
