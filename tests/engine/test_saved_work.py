import errno
import json
import os
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest
from msgspec import structs

from engine.files import saved_work
from engine.files.atomic import atomic_write
from engine.files.reader import read_file
from engine.files.records import Setup
from engine.files.saved_work import load, save
from engine.maths.dataset import Column, Dataset
from engine.maths.draws import Truth
from engine.maths.line import Basis, Line
from engine.maths.settings import Descent
from engine.messages import Message, Refusal
from engine.progress import Cancelled
from engine.state import edits, table_edits
from engine.state.analysis import analyse
from engine.state.display import Display, Viewport
from engine.state.experiment import Experiment, Model, Source
from engine.state.scene import Scene
from engine.state.workspace import Work, Workspace
from engine.table import Field, Reading, Reason, Spec, Table
from engine.table.spec import Clock
from engine.teaching.catalog import Catalog
from engine.teaching.diagnosis import diagnose
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import SAMPLES, sample

ROOT = Path(__file__).parents[2]
OLD, FIXTURE = (ROOT / f"tests/fixtures/format-{number}.reglab" for number in (1, 2))
EVERY_OLD_FIELD = Work(
    Experiment.of(
        Dataset.of(
            [[2, 40.5], [4, 55], [6, 0.1 + 0.2], [8, 86], [9, 1e-7], [11, 97]],
            [Column("hours", "hours", "study_time"), Column('점수 "rows": [', "점")],
        ),
        source=Source("sample", "study-hours", edited=True),
        method="gd",
        model=Model(degree=2, intercept=False, holdout=0.25, holdout_seed=7),
        descent=Descent(
            loss="half-mse",
            rate=0.001,
            epochs=50,
            tol=1e-5,
            standardize=True,
            start="chosen",
            start_line=Line(Basis((1.0,), (2.0,), 2), (0.0, 1.5, -0.25)),
            seed=3,
            optimizer="mini-batch",
            batch_size=2,
            momentum=0.5,
        ),
        pinned_runs=(Descent(optimizer="adam", rate=0.1, epochs=20, standardize=False),),
        guess=Line.of([7.0], 25.0),
        pinned_guesses=(Line.of([3.0], 0.0),),
        revealed=True,
        mae_line=True,
    ),
    Display(
        viewport=Viewport(-1.0, 12.0, -5.0, 110.0),
        residuals=False,
        squares=True,
        ols_line=False,
        mean_line=True,
        residual_plot=True,
        upper_plot="surface",
        lower_plot="degrees",
        tab="code",
        code_style="sklearn",
        pair=(2, 1),
        camera=(30.0, 45.0),
        probe=(7.0,),
        speed=5.0,
    ),
    step=12,
)


nan, DAY = np.nan, 86_400
EVERY_FIELD = Work(
    replace(
        EVERY_OLD_FIELD.experiment.with_model(
            kind="wave", penalty="lasso", strength=2.5
        ).with_descent(decay=0.5),
        many_starts=True,
        draws="fresh",
        draw_seed=5,
        source=Source("sample", "study-hours", edited=True, truth=Truth(0.7, 1.5, 0.6, 3.0)),
        table=Table.build(
            [
                Field(Column("hours", "hours", "study_time")),
                Field(Column("점수", "점"), unread={2: "결석"}),
                Field(Column("day"), "date"),
                Field(Column("반"), "text", ("나", "가")),
                Field(Column("who"), "text", tuple("ABCDEFG")),
            ],
            [
                [2, 4, 6, 8, 9, 10, 11],
                [40.5, 55, nan, 86, 1e-7, 3, 97],
                [DAY * day for day in (19_000, 19_002, 19_003, 19_005, 19_009, 19_010, 19_020)],
                [0, 1, 0, 1, nan, 0, 1],
                range(7),
            ],
            lines=[3, 4, 5, 6, 8, 9, 10],
            left_out=[0, 0, 0, Reason.LEARNER, 0, 0, 0],
            reading=Reading(notes=(Message("term.log", name=Message("source.pasted")),)),
        ).without([5]),
        spec=Spec(
            x=(2,),
            y=1,
            logged=(1,),
            categories=(0,),
            colour=3,
            clocks=(Clock(2, 18_999.0 * DAY, "h"),),
        ),
    ),
    structs.replace(
        EVERY_OLD_FIELD.display,
        sort_by=4,
        descending=True,
        locked=True,
        gallery=True,
        clicked_class=0,
        filled="upper",
        lanes=True,
        how_sure=True,
        confidence_band=True,
        prediction_band=True,
        influence=True,
        coefficients=True,
        drawn_weight=2,
    ),
    step=12,
    set_aside=(Experiment(table=Table.of([[1, 2], [3, 4.5]])),),
)


def experiment_contents(experiment):
    table = experiment.table
    cells = [(column, table.texts(table.ids, at)) for at, column in enumerate(table.columns)]
    rows = (
        table.ids.tolist(),
        table.lines_of(table.ids).tolist(),
        experiment.design.reasons(table.ids),
    )
    about = [held.kind for held in table.fields], table.label, table.next_id
    notes = table.reading.notes if table.reading else ()
    return cells, rows, about, notes, experiment.data.rows.tobytes(), Setup.of(experiment)


def contents(work):
    experiments = [*map(experiment_contents, (work.experiment, *work.set_aside))]
    return experiments, work.display, work.step


def refusal(action, *arguments):
    with pytest.raises(Refusal) as caught:
        action(*arguments)
    assert "{" not in Catalog("ko").text(caught.value.message)
    return caught.value.message.key


@pytest.fixture
def path(tmp_path):
    return tmp_path / "수업.reglab"


def altered(path, place, value, fixture=OLD):
    document = inner = json.loads(fixture.read_bytes())
    *outer, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in outer:
        inner = inner[step]
    inner[last] = value
    path.write_text(json.dumps(document))
    return path


def test_each_format_opens_whole():
    assert contents(load(OLD)) == contents(EVERY_OLD_FIELD)
    assert contents(load(FIXTURE)) == contents(EVERY_FIELD)


def test_the_fixture_and_the_format_leave_no_field_out():
    experiment = EVERY_FIELD.experiment
    records = experiment.model, experiment.descent, experiment.source, Setup.of(experiment)
    for record in *records, EVERY_FIELD.display:
        assert [
            f.name for f in structs.fields(record) if getattr(record, f.name) == f.default
        ] == []
    assert [
        f.name for f in structs.fields(Spec) if getattr(experiment.spec, f.name) == f.default
    ] == ["y"]
    assert {"table", *Setup.__struct_fields__} == {field.name for field in fields(Experiment)}


@pytest.mark.parametrize(
    "work",
    [
        Work(),
        EVERY_FIELD,
        Work(sample("study-and-coffee")),
        Work(generate(Recipe(size=40_000))),
        Work(Experiment.of(Dataset.of([[5e-324, -0.0], [1e100, 1 / 3]]))),
        Work(sample("three-points").with_descent(start_line=Line.of([1, 2, 3], 0, degree=3))),
        Work(replace(sample("study-and-coffee"), guess=Line.of([1], 0)), Display(pair=(9, 0))),
    ],
)
def test_work_comes_back_exactly_from_plain_json(path, work):
    save(path, work)
    assert contents(load(path)) == contents(work)
    pages, table = json.loads(path.read_bytes())["pages"], work.experiment.table
    assert [cell for page in pages for cell in page["cells"][0]] == table.values(0).tolist()


def test_every_built_in_name_is_accepted(path):
    for name in SAMPLES:
        save(path, work := Work(sample(name)))
        assert contents(load(path)) == contents(work)


def test_numpy_scalars_and_broken_text_are_saved(path):
    experiment = replace(sample("three-points"), source=Source("file", "caf\udce9.csv"))
    save(path, Work(experiment, Display(probe=(np.float64(2.5),)), np.int64(3)))
    work = load(path)
    assert (work.experiment.source.name, work.display.probe, work.step) == ("caf?.csv", (2.5,), 3)


@pytest.mark.parametrize("layout", [{}, {"indent": 3, "sort_keys": True}])
@pytest.mark.parametrize(("fixture", "work"), [(OLD, EVERY_OLD_FIELD), (FIXTURE, EVERY_FIELD)])
def test_an_editor_may_lay_it_out_anew(path, monkeypatch, layout, fixture, work):
    monkeypatch.setattr(saved_work, "_OLD_ROWS_A_PIECE", 4)
    text = json.dumps(json.loads(fixture.read_bytes()), **layout)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert contents(load(path)) == contents(work)


@pytest.mark.parametrize(
    ("place", "value", "key"),
    [
        ("format", 3, "file.newer"),
        ("program", "Another", "file.foreign"),
        ("rows.0", [1e101, 0], "data.too_large"),
        *(
            (place, value, "file.damaged")
            for place, value in [
                ("format", 0),
                ("rows", [[1, 2, 3, 4]]),
                ("rows", [[]]),
                ("rows.1", [1]),
                ("rows.1", [1, "2"]),
                ("rows.1", [1, float("nan")]),
                ("playhead", -1),
                ("experiment.columns", [{"name": "x"}]),
                ("experiment.columns.0.key", "unknown"),
                ("experiment.columns.0.key", "sales"),  # which has no unit
                ("experiment.source.name", "unknown"),
                ("experiment.descent.rate", 0),
                ("experiment.pinned_runs", [{}] * 5),
                ("experiment.guess.coefs", [1]),
                ("experiment.guess", {"basis": {"centre": [], "scale": []}, "coefs": [1]}),
            ]
        ),
    ],
)
def test_a_bad_file_gets_its_sentence(path, place, value, key):
    assert refusal(load, altered(path, place, value)) == key


@pytest.mark.parametrize(
    ("place", "value"),
    [("viewport", [1, 1, 0, 1e300]), ("probe", [1, 2]), ("camera", [1e300, 0]), ("pair", [-1, 0])],
)
def test_a_view_that_cannot_be_shown_is_reset(path, place, value):
    work = load(altered(path, f"display.{place}", value))
    assert work.display.viewport.is_usable
    assert list(getattr(work.display, place) or ()) != value
    assert diagnose(Scene(analyse(work.experiment), work.display, work.step)).sentences


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("experiment.spec.y", 5),
        ("experiment.spec.x", []),
        ("experiment.spec.colour", 9),
        ("experiment.spec.clocks.0.origin", 1e20),
        ("experiment.surprise", 1),
        ("table.label", 5),
        ("columns", [{"name": "x"}]),
        ("columns.0.levels", ["a"]),
        ("columns.3.levels", ["only one"]),
        ("pages.0.ids", [0, 1, 1, 2, 3, 4]),
        ("pages.0.ids", 2**40),
        ("pages.0.lines", [1]),
        ("pages.0.left_out.0", 77),
        ("pages.0.cells", []),
        ("pages.0.cells.0", [1]),
        ("pages.0.cells.0.0", "2"),
        ("pages.0.cells.2.0", 1e50),
        ("pages.0.cells.3.0", 0.5),
        ("set_aside.0.pages.0.cells", [[1]]),
    ],
)
def test_a_table_that_does_not_hold_together_is_damaged(path, place, value):
    assert refusal(load, altered(path, place, value, FIXTURE)) == "file.damaged"


def test_a_note_that_this_version_has_no_words_for_is_passed_over(path):
    notes = [{"key": "from.another.version", "facts": {}}, {"key": "table.skipped"}, 3]
    assert load(altered(path, "table.notes", notes, FIXTURE)).experiment.table.reading is None


def test_standardize_left_out_is_off_in_format_1_and_auto_in_format_2(path):
    for fixture, expected in (OLD, False), (FIXTURE, None):
        altered(path, "experiment.descent", {}, fixture)
        experiment = load(altered(path, "experiment.pinned_runs", [{}], path)).experiment
        assert experiment.descent.standardize is experiment.pinned_runs[0].standardize is expected
    document = json.loads(OLD.read_bytes())
    document["experiment"] = {"columns": document["experiment"]["columns"]}
    path.write_text(json.dumps(document))
    assert load(path).experiment.descent.standardize is False


def test_an_opened_table_is_saved_whole_but_not_its_folder_or_its_deleted_rows(path, tmp_path):
    (file := tmp_path / "반.csv").write_text(
        "who,x,y,z\nAnn,1,2,7\nBo,2,,8\nCy,3,5,\nDi,4,9,31337\n"
    )
    opened = Experiment(table=read_file(file), spec=Spec(x=(1,), y=2))
    save(path, work := Work(table_edits.remove_rows(opened, [3])))
    assert contents(load(path)) == contents(work)
    assert not any(secret in path.read_text("utf-8") for secret in (tmp_path.name, "31337", "Di"))


def test_points_set_aside_go_with_the_file_but_not_another_files_table(path):
    mine, theirs = Workspace(), Workspace()
    mine.edit(edits.add_points(mine.experiment, [[1, 2], [3, 4]]))
    mine.load(replace(sample("advertising"), source=Source("file", "marks.csv", edited=True)))
    mine.load(sample("three-points"))
    assert len(mine.shelf.experiments) == 2
    save(path, mine.work)
    for _ in range(2):
        theirs.open(load(path))
    assert [
        each.data.rows.tolist() for each in theirs.shelf.experiments if each.holds_own_points
    ] == [[[1, 2], [3, 4]]]


def test_an_own_line_needs_a_straight_model(path):
    assert load(altered(path, "experiment.method", "mine")).experiment.method == "ols"


@pytest.mark.parametrize("fixture", [OLD, FIXTURE])
def test_a_file_cut_short_is_never_taken_for_whole(path, fixture):
    whole = fixture.read_bytes().rstrip()
    for length in [*range(50, len(whole), 37), *range(len(whole) - 60, len(whole))]:
        path.write_bytes(whole[:length])
        assert refusal(load, path) == "file.damaged"


def test_other_files_are_refused(path):
    assert refusal(load, path) == "file.missing"
    assert refusal(load, path.parent) == "file.not_read"
    for content in b"", b"x,y\n1,2\n", b"\x89PNG\xff", b"[" * 100_000:
        path.write_bytes(content)
        assert refusal(load, path) == "file.foreign"


@pytest.mark.parametrize(
    ("code", "key"),
    [(errno.ENOSPC, "disk_full"), (errno.EACCES, "not_allowed"), (errno.EIO, "not_written")],
)
@pytest.mark.parametrize("call", ["os.fsync", "pathlib.Path.replace"])
def test_a_failed_write_leaves_only_the_old_file(path, monkeypatch, call, code, key):
    def fail(*_):
        raise OSError(code, "")

    path.write_text("old")
    monkeypatch.setattr(call, fail)
    assert refusal(save, path, EVERY_FIELD) == f"file.{key}"
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]


def test_a_missing_folder_is_refused(path):
    assert refusal(save, path / "work.reglab", Work()) == "file.no_folder"


def test_cancelling_leaves_only_the_old_file(path):
    def cancel(_):
        raise Cancelled

    path.write_text("old")
    with pytest.raises(Cancelled):
        save(path, EVERY_FIELD, cancel)
    assert [file.read_text() for file in path.parent.iterdir()] == ["old"]
    with pytest.raises(Cancelled):
        load(FIXTURE, cancel)


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_a_link_and_a_private_mode_survive_a_write(path):
    path.touch(0o600)
    link = path.with_name("link")
    link.symlink_to(path)
    with atomic_write(link) as file:
        file.write(b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)


STALLING_SAVE = """
import sys
from engine.files.saved_work import Work, save
from engine.teaching.generator import Recipe, generate

def stall(share):
    if share > 0.5:
        print("half written", flush=True)
        sys.stdin.read()

save(sys.argv[1], Work(generate(Recipe(size=60_000))), stall)
"""


def test_a_process_killed_mid_save_leaves_the_old_file(path):
    save(path, EVERY_FIELD)
    command, pipe = [sys.executable, "-c", STALLING_SAVE, path], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdout.readline() == "half written\n"
        process.kill()
        process.wait()
    assert contents(load(path)) == contents(EVERY_FIELD)
