import codecs
import csv
from dataclasses import replace

import numpy as np
import pytest

from engine.files.csv_export import clipboard_text, export_data, export_epochs
from engine.files.reader import read_file, read_text
from engine.maths.dataset import Column, Dataset
from engine.messages import Refusal
from engine.progress import Cancelled
from engine.state.analysis import analyse
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import preset, sample

EN = Catalog("en")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "out.csv"


def scene_of(rows, names=("x", "y")):
    return Scene(analyse(Experiment.of(Dataset.of(rows, map(Column, names)))))


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_hangul_is_marked_as_utf8_for_excel(path):
    export_data(path, scene_of([[1, 2.5]], ["공부 시간", "점수"]), EN)
    assert path.read_bytes() == codecs.BOM_UTF8 + "공부 시간,점수\r\n1.0,2.5\r\n".encode()


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\t=1", " \r\n=1", "＝1"])
def test_no_name_becomes_a_formula(path, name):
    scene = scene_of([[-1, 2]], [name, "y"])
    export_data(path, scene, EN)
    assert cells(path) == [[f"'{name.strip()}", "y"], ["-1.0", "2.0"]]
    assert clipboard_text(scene.experiment, None, EN) == f"'{name.strip()}\ty\n-1.0\t2.0\n"


@pytest.mark.parametrize(
    "names", [("x", "y"), ("2020", "2021"), ('a,"b"', "c;d\ne"), ("# of cups", "가격"), ("", "")]
)
@pytest.mark.parametrize(
    "rows",
    [
        [[1.234, 2.345], [3.456, 4.567], [5.678, 1.001]],
        [[1e-300, -1e100], [0.1 + 0.2, 1 / 3], [1.7e18, 5e-324]],
        [[1, 2], [2, 4], [3, 6]],
    ],
)
def test_our_reader_gets_the_same_numbers_back(path, names, rows):
    scene = scene_of(rows, names)
    export_data(path, scene, EN)
    for table in read_file(path), read_text(clipboard_text(scene.experiment, None, EN)):
        assert Experiment(table=table).data.rows.tolist() == rows


def test_many_rows_are_all_written_and_can_be_cancelled(path):
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    scene = Scene(analyse(generate(Recipe(size=40_000))))
    with pytest.raises(Cancelled):
        export_data(path, scene, EN, cancel)
    assert not any(path.parent.iterdir())
    export_data(path, scene, EN)
    assert np.array_equal(np.array(cells(path)[1:], dtype=float), scene.data.rows)


def test_the_clipboard_takes_the_chosen_rows():
    three = sample("three-points")
    assert clipboard_text(three, np.array([0, 2]), EN) == "x\ty\n0.0\t3.0\n2.0\t5.5\n"
    assert clipboard_text(Experiment(), None, EN) == "x\ty\n"


CURVE = replace(sample("study-hours"), method="gd").with_model(degree=2, intercept=False)


@pytest.mark.parametrize(
    ("experiment", "header"),
    [
        (preset("height-standardized").with_descent(epochs=9000), "epoch,W,b,MSE"),
        (preset("coffee-too-large"), "epoch,W,b,MSE"),
        (
            CURVE.with_descent(optimizer="mini-batch", epochs=5, standardize=True),
            "epoch,step,W (x),W (x²),b,MSE",
        ),
    ],
)
def test_every_step_is_what_the_readouts_show(path, experiment, header):
    scene = Scene(analyse(experiment))
    export_epochs(path, scene, EN)
    (names, *rows), run = cells(path), scene.analysis.run
    assert (",".join(names), len(rows)) == (header, run.steps + 1)
    for step in 0, 1, 3, run.steps:
        score, epoch = run.score_at(step), np.ceil(step / run.steps_per_epoch)
        expected = [epoch, *[step] * ("step" in names), *score.weights, score.intercept, score.mse]
        assert [*map(float, rows[step])] == pytest.approx(expected, rel=1e-12)


def test_there_are_no_epochs_without_a_run(path):
    with pytest.raises(Refusal, match="no_run"):
        export_epochs(path, Scene(analyse(sample("three-points"))), EN)
