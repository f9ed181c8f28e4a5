import io
import json
import runpy
import sys
from dataclasses import replace
from itertools import cycle, product
from string import Formatter
from unittest.mock import Mock

import matplotlib
import numpy as np
import pytest
from matplotlib import font_manager
from matplotlib.figure import Figure

from engine.files.code import save_script, script
from engine.files.csv_export import export_data
from engine.maths.dataset import Column, Dataset
from engine.maths.line import Line
from engine.maths.optimizers import OPTIMIZERS
from engine.state.analysis import analyse
from engine.state.display import Display
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.state.table_edits import rename
from engine.table import Spec
from engine.teaching.catalog import Catalog, templates
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import PRESETS, preset, sample

EN, KO = Catalog("en"), Catalog("ko")
STYLES = ["numpy", "sklearn"]
A, B, NOISE = np.random.default_rng(1).uniform(-1, 1, (3, 14))


@pytest.fixture(autouse=True)
def plt(monkeypatch):
    """Stands in for pyplot, which would open a window."""
    pyplot = Mock(rcParams=matplotlib.rcParams)
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", pyplot)
    monkeypatch.setattr(matplotlib, "pyplot", pyplot, raising=False)
    with matplotlib.rc_context():
        yield pyplot


def table(*columns):
    names = [Column(f"c{position}") for position in range(len(columns))]
    return Experiment.of(Dataset.of(np.column_stack(columns), names))


def scene_of(experiment, style="numpy", step=10**6):
    probe = tuple((experiment.data.high[:-1] * 1.0000001).tolist())
    return Scene(analyse(experiment), Display(code_style=style, probe=probe), step)


def run(text):
    names = {}
    exec(text, names)
    return names


def about(value, **within):
    return None if value is None else pytest.approx(value, **within)


def assert_matches(names, scene, rel=1e-6):
    score = scene.analysis.best if scene.display.code_style == "sklearn" else scene.score
    weights = np.ravel(names["w" if "w" in names else "W"])
    slack = rel * np.abs(score.weights).max() * scene.experiment.model.is_penalised
    assert weights == pytest.approx(score.weights, rel=rel, abs=slack + 1e-20)
    shown = {"mse": "mse", "mae": "mae", "r2": "r2"}
    shown = {"loss": "log_loss", "accuracy": "accuracy"} if scene.experiment.classes else shown
    for name, ours in (shown | {"b": "intercept"}).items():
        assert names[name] == about(getattr(score, ours), rel=rel, abs=1e-9), name
    loss = scene.experiment.loss
    tested = names.get(f"test_{loss.measure.removeprefix('log_')}")
    assert tested == about(scene.test_measure(score, loss), rel=rel)
    expected = score.line.predict([scene.display.probe])
    assert np.ravel(names["y_new"]) == pytest.approx(expected, rel=rel)


def check(scene, say=EN, rel=1e-6):
    assert_matches(run(script(scene, say)), scene, rel)


SHAPES = {
    "line": table(A + 2, A + NOISE),
    "plane": table(A + 2, 3 * B, A + B + NOISE),
    "curve": table(A + 0.5, A**2 + NOISE).with_model(degree=3),
    "constant column": table(A, np.full(14, 0.1), A + NOISE),
}
HARD = {
    "mixed scales": table(A * 1e-8, B * 1e9, A + B + NOISE),
    "timestamps": table(np.round(1.7e9 + 1e4 * A), A + NOISE),
    "large whole numbers": table(np.round(1e15 * A), np.round(1e15 * NOISE)),
    "tiny": table(1e-30 * A, NOISE),
    "twins": table(A, 3 * A, B, A + NOISE),
    "constant y": table(A, np.full(14, 2.5)),
    "degree 10 in years": table(2000 + 20 * A, NOISE).with_model(degree=10),
    "years through the origin": table(2000 + 20 * A, NOISE).with_model(degree=6, intercept=False),
    "too few for degree 8": sample("study-hours").with_model(degree=8),
    "too few through the origin": sample("study-hours").with_model(degree=6, intercept=False),
}


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("shape", SHAPES)
def test_least_squares(shape, style):
    for intercept, holdout in product([True, False], [0, 0.3]):
        check(scene_of(SHAPES[shape].with_model(intercept=intercept, holdout=holdout), style), KO)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("case", HARD)
def test_badly_scaled_and_degenerate_data(case, style):
    check(scene_of(HARD[case], style))


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_descent_up_to_the_playhead(shape, optimizer):
    starts = {"mse": "zero", "half-mse": "random", "half-sse": "chosen"}
    base = replace(SHAPES[shape], method="gd")
    line = Line.of([0.5] * base.data.d * base.model.degree, 1, degree=base.model.degree)
    for loss, standardize, intercept in product(starts, [True, False], [True, False]):
        experiment = base.with_model(intercept=intercept, holdout=0.2 * standardize).with_descent(
            optimizer=optimizer,
            loss=loss,
            start=starts[loss],
            start_line=line,
            standardize=standardize,
            epochs=40,
            seed=5,
        )
        check(scene_of(experiment, step=25))


@pytest.mark.parametrize("optimizer", ["batch", "mini-batch", "adam"])
@pytest.mark.parametrize("shape", ["line", "plane"])
def test_the_threshold_stops_the_script_at_the_same_step(shape, optimizer):
    experiment = replace(SHAPES[shape], method="gd")
    scene = scene_of(experiment.with_descent(optimizer=optimizer, tol=0.1, epochs=500))
    names, descent = run(script(scene, EN)), scene.analysis.run
    assert (descent.status, descent.steps) == ("converged", names.get("step", names["epoch"]))
    assert_matches(names, scene)


@pytest.mark.parametrize("name", PRESETS)
def test_the_ready_made_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export_data("data.csv", scene := scene_of(preset(name)), EN)
    is_adam = scene.experiment.descent.optimizer == "adam"  # its later steps enlarge rounding
    check(replace(scene, step=200) if is_adam else scene)
    check(scene_of(preset(name), step=0))


MODELS = {
    "S-curve": sample("pass-or-fail"),
    "two classes": sample("two-clouds"),
    "wave": sample("ripple"),
    "line": sample("one-outlier"),
    "plane": SHAPES["plane"],
    "curve": sample("few-on-a-curve").with_model(degree=5),
}
PENALTIES = {"none": 1, "ridge": 0.03, "lasso": 0.03}


def variants(name):
    penalties = ["none"] if name == "wave" else PENALTIES
    for penalty, intercept in product(penalties, [True, False]):
        settings = {"penalty": penalty, "strength": PENALTIES[penalty], "intercept": intercept}
        yield MODELS[name].with_model(**settings, holdout=0.2 * intercept)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", MODELS)
def test_the_best_fit_of_each_model(name, style):
    for experiment in variants(name):
        check(scene_of(experiment, style), KO, rel=1e-5)


@pytest.mark.parametrize("strength", [1e-5, 1e-3, 0.1, 1e3])
def test_the_lasso_on_a_curve_of_degree_nine(strength):
    check(
        scene_of(sample("few-on-a-curve").with_model(penalty="lasso", strength=strength)), rel=1e-5
    )


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("name", MODELS)
def test_descent_on_each_model(name, optimizer):
    losses = cycle(["mse", "mae", "half-sse", "half-mse", "mae"])
    for experiment, decay in product(variants(name), [0, 0.2]):
        settings = {"optimizer": optimizer, "loss": next(losses), "decay": decay, "epochs": 30}
        descending = replace(experiment, method="gd").with_descent(**settings, start="random")
        check(scene_of(descending, step=25))


@pytest.mark.parametrize("name", ["line", "plane", "wave"])
def test_scikit_learn_finds_where_descent_on_mae_is_heading(name):
    for experiment in variants(name):
        descending = replace(experiment, method="gd").with_descent(loss="mae", epochs=1)
        scene = scene_of(descending, "sklearn")
        names, objective = run(script(scene, EN)), scene.analysis.objective
        # MAE's floor can be flat, so the heights are compared and not the places.
        theirs = objective.model.theta_of(Line.of(names["W"], names["b"]))
        assert objective.value(theirs) == pytest.approx(objective.lowest_height, rel=1e-5)
        assert objective.measure(theirs) == pytest.approx(names["mae"])


def test_the_threshold_knows_the_corners_of_the_lasso():
    experiment = replace(sample("study-and-coffee"), method="gd").with_descent(tol=0.01)
    scene = scene_of(experiment.with_model(penalty="lasso", strength=9))
    assert (scene.analysis.run.status, scene.score.weights[1]) == ("converged", 0)
    assert run(script(scene, EN))["epoch"] == scene.analysis.run.steps


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("method", ["ols", "gd"])
@pytest.mark.parametrize("model", [{"kind": "logistic"}, {"kind": "wave"}, {"penalty": "lasso"}])
def test_each_group_has_the_same_model(model, method, style):
    x, noise = np.random.default_rng(3).uniform(0, 6, (2, 60))
    y = x + noise > 6 if model.get("kind") == "logistic" else np.sin(2 * x) + x / 9 + noise / 9
    points = table(x, np.arange(60) % 2, y)
    spec = Spec(x=(0,), y=2, colour=1, categories=(2,) * (y.dtype == bool))
    experiment = replace(points, spec=spec, method=method).with_model(**model)
    scene = scene_of(experiment.with_descent(epochs=5), style)
    fits = run(script(scene, EN))["fits"]
    assert len(fits) == 2
    for group in scene.analysis.groups:
        expected = *group.best.weights, group.best.intercept
        assert np.hstack(fits[group.name]) == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize("intercept", [True, False])
def test_an_own_line(intercept):
    experiment = replace(sample("advertising"), method="mine", guess=Line.of([2.5], 1))
    check(scene_of(experiment.with_model(intercept=intercept)))


def test_the_simplest_scripts_are_the_ones_from_class():
    coffee = preset("coffee-finds-ols")
    assert "    w = w - rate * dw\n    b = b - rate * db\n" in script(scene_of(coffee), EN)
    assert "does not use gradient descent" in script(scene_of(coffee, "sklearn"), EN)
    plane = scene_of(sample("study-and-coffee"), "sklearn")
    assert run(script(plane, EN))["model"].coef_ == pytest.approx(plane.score.weights)


def test_with_nothing_to_fit_a_comment_says_why():
    text = script(Scene(analyse(Experiment())), EN)
    assert EN("fit.no_points") in text
    assert run(text).keys() == {"__builtins__"}


def named(name):
    return rename(sample("study-hours"), 0, Column(name))


@pytest.mark.parametrize(
    "name",
    ['"""', 'it\'s "a" \\', "a\nraise SystemExit\r1/0", "$x^$ {w}", "\0\udce9", "coding: ascii é"],
)
def test_names_stay_text(name, plt, tmp_path):
    scene = scene_of(named(name))
    save_script(tmp_path / "fit.py", scene, EN)
    assert_matches(runpy.run_path(str(tmp_path / "fit.py")), scene)
    assert plt.xlabel.call_args.args == (" ".join(name.split()),)


@pytest.mark.parametrize("name", ["$x^$", "공부 시간 − $"])
def test_the_plot_can_be_drawn(name, plt):
    if not name.isascii() and not any(
        "CJK" in font or font in ("Malgun Gothic", "AppleGothic", "NanumGothic")
        for font in font_manager.get_font_names()
    ):
        pytest.skip("no Hangul font is installed")

    run(script(scene_of(named(name).with_model(holdout=0.3)), EN))
    axes = Figure(figsize=(3, 2)).add_subplot()
    for call, arguments, options in plt.method_calls[:-1]:  # all but show()
        getattr(axes, f"set_{call}" if "label" in call else call)(*arguments, **options)
    axes.figure.savefig(io.BytesIO(), format="png")  # a missing glyph would warn, and so fail
    assert (axes.get_xlabel(), len(axes.collections), len(axes.lines)) == (name, 2, 1)


LARGE = generate(Recipe(size=500)).with_model(holdout=0.2)


@pytest.mark.parametrize("style", STYLES)
def test_large_data_goes_beside_the_script_and_overwrites_nothing(tmp_path, style):
    scene = scene_of(rename(LARGE, 0, Column("키\n#1")), style)
    (tmp_path / "fit-data.csv").write_text("someone else's")
    for _ in range(2):
        assert save_script(tmp_path / "fit.py", scene, KO) == tmp_path / "fit-data-2.csv"
    assert (tmp_path / "fit-data.csv").read_text() == "someone else's"
    assert_matches(runpy.run_path(str(tmp_path / "fit.py")), scene)


def test_a_copied_script_reads_the_exported_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    export_data("data.csv", scene_of(LARGE), EN)
    check(scene_of(LARGE))


@pytest.mark.parametrize("experiment", [LARGE, preset("height-standardized")])
def test_a_notebook_runs_cell_by_cell(tmp_path, monkeypatch, experiment):
    monkeypatch.chdir(tmp_path)
    scene, names = scene_of(experiment), {}
    save_script("fit.ipynb", scene, KO)
    for cell in json.loads((tmp_path / "fit.ipynb").read_bytes())["cells"]:
        exec("".join(cell["source"]), names)
    assert_matches(names, scene)


def test_korean_has_every_sentence_with_the_same_placeholders():
    def placeholders(language):
        return {
            key: {name for _, name, _, _ in Formatter().parse(text) if name}
            for key, text in templates(language).items()
            if key.startswith(("file.", "code.", "check."))
        }

    assert placeholders("ko") == placeholders("en")
