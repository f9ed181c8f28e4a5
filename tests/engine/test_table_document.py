"""The table, its Spec and their edits, against plain lists of rows and numpy's least squares."""

import csv
import json
import math
import runpy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.command_line import run as command
from engine.files import saved_work
from engine.files.code import save_script
from engine.files.csv_export import export_data
from engine.maths import reduction
from engine.maths.dataset import BLOCK_ROWS, Column
from engine.maths.line import Line
from engine.messages import Refusal
from engine.state import edits
from engine.state import table_edits as change
from engine.state.analysis import analyse
from engine.state.display import Display
from engine.state.experiment import Experiment, Source
from engine.state.probing import toggle_probe
from engine.state.scene import Scene
from engine.state.workspace import Work, Workspace
from engine.table import Field, Reason, Spec, Table, text_field
from engine.table.order import Order
from engine.teaching.catalog import Catalog
from engine.teaching.samples import sample
from tests.engine.test_code import plt  # noqa: F401 - so that no script opens a window

EN, KO = Catalog("en"), Catalog("ko")
NAME, WEIGHT, POWER, MAKER, DOORS, MPG, DAY = range(7)
TITLES = "name", "weight", "power", "maker", "doors", "mpg", "day"
MAKERS = ("나 사", '=1+1, "q"', "B\n# it's\\")


def cars(n=40):
    """Rows as plain lists, with None for an empty cell."""
    rng, rows = np.random.default_rng(n), []
    for k in range(n):
        weight, power = rng.uniform(1, 9, 2).round(3).tolist()
        mpg = round(math.exp(3 - 0.1 * weight + 0.2 * (k % 3) + rng.normal(0, 0.1)), 2)
        day = 86_400.0 * (19_000 + 3 * k)
        rows.append([f"#car, {k}", weight, power, MAKERS[k % 3], [2, 10, -4, 2][k % 4], mpg, day])
    rows[3][POWER] = rows[5][MAKER] = rows[8][MPG] = None
    return rows


def opened(rows, **spec):
    fields, cells = [], []
    for at, values in enumerate(zip(*rows, strict=True)):
        column = Column(TITLES[at])
        if at in (NAME, MAKER):
            held, values = text_field(column, values)
        else:
            held = Field(column, "date" if at == DAY else "number")
        fields.append(held)
        cells.append(np.array(values, dtype=float))
    table = Table.build(fields, cells, lines=2 + np.arange(len(rows)))
    chosen = Spec(**{"x": (WEIGHT,), "y": MPG} | spec).settled(table)
    return Experiment(table=table, spec=chosen, source=Source("file", "cars.csv"))


def reference(rows, x=(WEIGHT,), y=MPG, logged=(), categories=(), colour=None):
    """The design matrix with y last, and each of its rows' colour."""
    rows = [row for row in rows if None not in (row[at] for at in (*x, y))]
    columns = []
    for at in *x, y:
        values = [row[at] for row in rows]
        if at == MAKER or at in categories:
            columns += [[value == level for value in values] for level in sorted(set(values))[1:]]
        elif at == DAY:
            columns.append([(value - min(values)) / 86_400 for value in values])
        else:
            columns.append(np.log(values) if at in logged else values)
    colours = [None if colour is None else row[colour] for row in rows]
    return np.array(columns, dtype=float).T, colours


def solved(points):
    """W, then b."""
    inputs = np.column_stack([points[:, :-1], np.ones(len(points))])
    return np.linalg.lstsq(inputs, points[:, -1])[0].tolist()


def numbers(score):
    return [*score.weights, score.intercept]


def refused(edit, *arguments):
    with pytest.raises(Refusal) as caught:
        edit(*arguments)
    assert KO.text(caught.value.message)
    return EN.text(caught.value.message)


SPECS = [
    {},
    {"x": (MPG,), "y": WEIGHT},
    {"logged": (WEIGHT, MPG)},
    {"x": (MAKER,)},
    {"x": (POWER, MAKER, WEIGHT), "logged": (POWER,)},
    {"x": (DOORS, WEIGHT), "categories": (DOORS,), "colour": MAKER},
    {"x": (DAY,), "colour": DOORS},
    {"logged": (MPG,), "colour": MAKER},
]


@pytest.mark.parametrize("spec", SPECS)
def test_the_design_its_fit_and_its_groups(spec, monkeypatch):
    monkeypatch.setattr("engine.table.table.BLOCK_ROWS", 7)
    scene = Scene(analyse(opened(cars(), **spec)))
    points, colours = reference(cars(), **spec)
    assert scene.data.rows == approx(points, rel=1e-14)
    assert numbers(scene.score) == approx(solved(points))
    levels = sorted(set(colours) - {None})
    assert [group.name for group in scene.analysis.groups] == list(map(str, levels))
    codes = [-1 if colour is None else levels.index(colour) for colour in colours]
    assert scene.groups_of(np.arange(len(points))).tolist() == codes
    for code, group in enumerate(scene.analysis.groups):
        assert numbers(group.best) == approx(solved(points[np.equal(codes, code)]))


def test_groups_leave_held_out_points_alone_and_say_when_they_have_no_line():
    rows = cars()
    rows[0][MAKER] = "alone"
    found = analyse(opened(rows, colour=MAKER).with_model(holdout=0.3))
    points, colours = reference(rows, colour=MAKER)
    for group in found.groups:
        mine = [at for at in found.split.train_indices if colours[at] == group.name]
        assert group.data.rows.tolist() == points[mine].tolist()
        assert (group.best is None) == (group.name == "alone") == (group.problem is not None)


STEPS = st.sampled_from(["add", "move", "remove", "out", "back", "cell"])
EDITS = st.tuples(STEPS, st.integers(0, 999))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(EDITS, max_size=12))
def test_edits_keep_every_other_cell_and_undo_exactly(steps):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("engine.table.table.BLOCK_ROWS", 7)
        rows, out, workspace = dict(enumerate(cars(30))), set(), Workspace()
        workspace.load(first := opened(cars(30)))
        for number, (step, seed) in enumerate(steps):
            now, row = workspace.experiment, list(rows)[seed % len(rows)]
            used = [k for k, cells in rows.items() if k not in out and cells[MPG] is not None]
            point, x, y = seed % len(used), seed / 8, number + 0.5
            if step == "add":
                rows[now.table.next_id] = [None, x, None, None, None, y, None]
                now = edits.add_points(now, [x, y])
            elif step == "move":
                rows[used[point]][WEIGHT], rows[used[point]][MPG] = x, y
                now = edits.move_point(now, point, [x, y])
            elif step == "remove":
                del rows[used[point]]
                now = edits.remove_points(now, [point])
            elif step == "cell":
                rows[row][MAKER] = f"maker {seed % 2}"
                now = change.set_cell(now, row, MAKER, rows[row][MAKER])
            else:
                out = out | {row} if step == "out" else out - {row}
                now = (change.leave_out if step == "out" else change.take_back)(now, [row])
            workspace.edit(now)
            assert now.table.ids.tolist() == list(rows)
            for at in NAME, MAKER:
                assert now.table.texts(list(rows), at) == [each[at] or "" for each in rows.values()]
            points, _ = reference([cells for k, cells in rows.items() if k not in out])
            assert numbers(workspace.scene.score) == approx(solved(points))
            crosses = [k for k in rows if k in out and rows[k][MPG] is not None]
            assert workspace.scene.left_out[0].tolist() == crosses
            assert workspace.scene.left_out[1].tolist() == [
                [rows[k][WEIGHT], rows[k][MPG]] for k in crosses
            ]
        while len(workspace.history.past) > 1:
            workspace.undo()
        assert workspace.experiment is first


def test_choosing_columns_keeps_settings_and_selected_rows_but_not_lines():
    workspace = Workspace()
    first = edits.start_from(opened(cars()), Line.of([1], 2)).with_descent(rate=0.003, epochs=7)
    workspace.load(first := replace(first.with_model(degree=1, holdout=0.2), guess=Line.of([1], 2)))
    assert workspace.display.locked
    workspace.selection.select([3, 9])
    workspace.edit(change.set_colour(first, MAKER))
    assert workspace.experiment.guess == first.guess
    assert workspace.experiment.data is first.data
    workspace.edit(now := change.choose_x(workspace.experiment, POWER))
    assert (now.method, now.descent.rate, now.model, now.spec.colour) == (
        "gd",
        0.003,
        first.model,
        MAKER,
    )
    assert (now.guess, now.descent.start, now.source.edited) == (None, "zero", False)
    assert [*map(workspace.scene.name_of, workspace.selection.indices)] == ["#car, 10"]
    assert now.design.reasons([3, 4]) == [Reason.MISSING, Reason.USED]
    workspace.edit(change.set_log(now, MPG, True))
    assert workspace.display.viewport.top < 5
    workspace.undo()
    assert workspace.display.viewport.top > 20
    swapped = change.choose_y(now, POWER).spec
    assert (swapped.x, swapped.y) == ((MPG,), POWER)
    wider = change.add_feature(now.with_model(degree=3), MAKER)
    assert (wider.data.d, wider.model.degree) == (3, 1)
    assert change.remove_feature(wider, POWER).spec.x == (MAKER,)
    workspace.load(sample("study-hours"))
    assert not workspace.display.locked


def test_an_edit_that_would_leave_nothing_to_plot_is_refused():
    now = opened(cars())
    assert "“-4” on line 4" in refused(change.set_log, change.choose_x(now, DOORS), DOORS, True)
    assert "no log" in refused(change.set_log, change.choose_x(now, MAKER), MAKER, True)
    assert "neither" in refused(change.set_log, now, POWER, True)
    assert "more than 20" in refused(change.choose_x, now, NAME)
    assert "more than 20" in refused(change.set_colour, now, POWER)
    assert "more than 20" in refused(change.set_category, now, WEIGHT, True)
    assert "holds text" in refused(change.choose_y, now, MAKER)
    assert "already" in refused(change.add_feature, now, MPG)
    assert "at least one" in refused(change.remove_feature, now, WEIGHT)
    assert "above 0" in refused(change.set_cell, change.set_log(now, MPG, True), 0, MPG, 0.0)
    assert "year-month-day" in refused(change.set_cell, now, 0, DAY, "soon")
    assert "can hold" in refused(edits.add_points, change.choose_x(now, DAY), [1e9, 1])


def test_points_are_stored_in_the_datas_own_units():
    now = edits.add_points(opened(cars(), logged=(WEIGHT, MPG)), [math.log(100), 3.084])
    assert [now.table.text(40, at) for at in (WEIGHT, MPG, POWER)] == ["100", "21.85", ""]
    moved = edits.move_point(now, 0, [now.data.rows[0, 0], 0.0]).table
    assert moved.take([0], WEIGHT).tolist() + moved.take([0], MPG).tolist() == [
        cars()[0][WEIGHT],
        1,
    ]
    dated = edits.add_points(opened(cars(), x=(DAY, MAKER)), [1.5, 0.1, 0.8, 20]).table
    assert [dated.text(40, at) for at in (DAY, MAKER)] == ["2022-01-09 12:00:00", max(MAKERS)]
    assert change.set_cell(now, 1, DAY, "2024-03-31").table.text(1, DAY) == "2024-03-31"


def test_predictions_take_and_give_the_datas_own_units():
    spec = {"x": (POWER, MAKER), "logged": (POWER, MPG)}
    workspace = Workspace()
    workspace.load(opened(cars(), **spec))
    power, second, _, b = solved(reference(cars(), **spec)[0])
    guess = workspace.scene.predict_own([4, sorted(MAKERS)[1]])
    assert guess.own_y == approx(math.exp(power * math.log(4) + second + b))
    assert workspace.scene.predict(guess.x).own_x == (4, sorted(MAKERS)[1])
    toggle_probe(workspace)
    assert workspace.scene.prediction.own_x == (4, min(MAKERS))


def test_sorting_puts_empty_cells_last():
    rows, table = cars(), opened(cars()).table
    for column in POWER, MAKER:
        filled = [k for k, row in enumerate(rows) if row[column] is not None]
        for down in False, True:
            expected = sorted(filled, key=lambda k, at=column: rows[k][at], reverse=down)
            assert (
                Order.of(table, table.ids, column, descending=down).rows.tolist()[:-1] == expected
            )


def test_a_drag_reduces_one_block_and_its_groups_again(monkeypatch):
    rng, n = np.random.default_rng(0), 4 * BLOCK_ROWS
    table = Table.of(
        np.column_stack([rng.uniform(1, 9, (n, 2)), rng.integers(2, size=n)]), map(Column, "xyg")
    )
    now = Experiment(table=table, spec=Spec(logged=(1,), colour=2))
    known, read, triangle = analyse(now), [], reduction._triangle
    monkeypatch.setattr(
        reduction, "_triangle", lambda rows: read.append(len(rows)) or triangle(rows)
    )
    analyse(edits.move_point(now, 20_000, [5, 1]), known)
    assert 2 * BLOCK_ROWS <= sum(read) < 2 * BLOCK_ROWS + 100


def test_iris_has_its_species_as_text():
    from sklearn.datasets import load_iris

    iris, found = load_iris(), analyse(change.set_colour(sample("iris"), 4))
    assert [group.name for group in found.groups] == iris.target_names.tolist()
    for code, group in enumerate(found.groups):
        assert numbers(group.best) == approx(solved(iris.data[iris.target == code, 2:]))


def test_the_data_export_has_the_columns_in_use_in_their_own_units(tmp_path):
    now = change.leave_out(opened(cars(), x=(POWER,), logged=(MPG,), colour=MAKER), [0])
    export_data(path := tmp_path / "data.csv", Scene(analyse(now)), EN)
    with path.open(encoding="utf-8-sig", newline="") as file:
        header, *lines = csv.reader(file)
    assert header == ["name", "power", "maker", "mpg"]
    makers = {None: "", MAKERS[1]: f"'{MAKERS[1]}"}
    assert lines == [
        [f"'{row[NAME]}", str(row[POWER]), makers.get(row[MAKER], row[MAKER]), str(row[MPG])]
        for row in cars()[1:]
        if row[POWER] and row[MPG]
    ]


MODELS = [{}, {"holdout": 0.25, "intercept": False}, {"degree": 3}]


@pytest.mark.parametrize("style", ["numpy", "sklearn"])
@pytest.mark.parametrize("size", [40, 150])
@pytest.mark.parametrize("spec", [*SPECS, {"x": (WEIGHT, MAKER), "colour": MAKER}])
def test_generated_code_gives_the_numbers_on_screen(spec, size, style, tmp_path):
    whole = change.leave_out(opened(cars(size), **spec), [1])
    variants = [whole.with_model(**model) for model in MODELS[: 3 if whole.data.d == 1 else 2]]
    descending = replace(whole, method="gd").with_descent(rate=1e-5, epochs=9)
    for now in variants + [descending] * (style == "numpy"):
        view = Display(code_style=style, probe=tuple(now.data.rows[4, :-1].tolist()))
        scene = Scene(analyse(now), view, 9)
        save_script(path := tmp_path / "fit.py", scene, KO)
        names = runpy.run_path(str(path))
        weights = np.ravel(names["w" if "w" in names else "W"])
        assert [*weights, names["b"], names["mse"]] == approx(
            [*numbers(scene.score), scene.score.mse]
        )
        assert np.ravel(names["y_new"]) == approx([scene.prediction.own_y])
        fits = {
            name.lstrip("'"): [*np.ravel(w), b] for name, (w, b) in names.get("fits", {}).items()
        }
        assert fits == {g.name: approx(numbers(g.best), abs=1e-9) for g in scene.analysis.groups}


def test_a_notebook_follows_the_spec(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    scene, names = Scene(analyse(opened(cars(150), **SPECS[5]))), {}
    save_script("fit.ipynb", scene, EN)
    for cell in json.loads((tmp_path / "fit.ipynb").read_bytes())["cells"]:
        exec("".join(cell["source"]), names)
    assert [*names["W"], names["b"]] == approx(solved(reference(cars(150), **SPECS[5])[0]))


@pytest.fixture
def fit(tmp_path, capsys):
    with (tmp_path / "cars.csv").open("w", newline="", encoding="utf-8") as file:
        renamed = dict(zip(MAKERS, ["나 사", "A, Inc", "B"], strict=True))
        rows = ([renamed.get(cell, cell) for cell in row[1:DAY]] for row in cars())
        csv.writer(file).writerows([TITLES[1:DAY], *rows])

    def fit(*options, file="cars.csv"):
        try:
            code = command.fit([str(tmp_path / file), "--lang", "en", *options])
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        return (code, err) if code else json.loads(out) if "--json" in options else out

    return fit


def test_the_command_line_names_terms_and_predicts_by_level(fit):
    line = "--x power --x maker --x doors --y mpg --log power --log mpg --category doors"
    options = line.split()
    answer = fit(*options, "--predict", '4,"A, Inc",-4', "--predict", "1,B,10.0", "--json")
    spec = {"x": (POWER, MAKER, DOORS), "logged": (POWER, MPG), "categories": (DOORS,)}
    *weights, b = solved(reference(cars(), **spec)[0])
    assert answer["terms"] == ["log(power)", "maker=B", "maker=나 사", "doors=2", "doors=10"]
    assert (answer["x"], answer["y"]) == (["power", "maker", "doors"], "mpg")
    assert (answer["skipped"], answer["groups"]) == (3, [])
    assert [*answer["W"], answer["b"]] == approx([*weights, b])
    logs = [weights[0] * math.log(4) + b, weights[1] + weights[4] + b]
    assert answer["predictions"] == approx(np.exp(logs))
    assert "At x = A, Inc, ŷ = " in fit("--x", "maker", "--y", "mpg", "--predict", "A, Inc")
    assert fit("--y", "mpg", "--degree", "2", "--json")["terms"] == ["weight", "weight^2"]
    for bad, why in ("4,C,2", "no category “C”"), ("0,B,2", "no log"), ("4,B", "needs 3"):
        code, said = fit(*options, "--predict", bad)
        assert code == 2 and why in said
    assert "log scale" in fit(*options) and "log scale" not in fit("--y", "mpg")
    code, said = fit("--x", "doors", "--y", "mpg", "--log", "doors")
    assert code == 1 and "line 4" in said


def test_the_command_line_fits_groups_of_a_table_or_of_saved_work(fit, tmp_path):
    points, colours = reference(cars(), colour=DOORS)
    saved_work.save(tmp_path / "cars.reglab", Work(opened(cars()).with_model(holdout_seed=9)))
    for answer in (
        fit("--x", "weight", "--y", "mpg", "--by", "doors", "--json"),
        fit("--by", "doors", "--json", file="cars.reglab"),
    ):
        assert [group["name"] for group in answer["groups"]] == ["-4", "2", "10"]
        for group in answer["groups"]:
            mine = points[np.equal(colours, int(group["name"]))]
            assert (group["n"], [*group["W"], group["b"]]) == (len(mine), approx(solved(mine)))
            assert group["r2"] == approx(np.corrcoef(mine.T)[0, 1] ** 2)
    assert "\n10 (10 rows): W = " in fit("--by", "doors", file="cars.reglab")
