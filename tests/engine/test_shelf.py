"""Whatever is unsaved is set aside, however other data arrives."""

from dataclasses import replace

import pytest

from engine.maths.line import Line
from engine.state import edits
from engine.state.experiment import Experiment, Source
from engine.state.workspace import Work, Workspace
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import PRESETS, SAMPLES, preset, sample

STARTS = {
    "sample": lambda: sample("study-hours"),
    "preset": lambda: preset("coffee-finds-ols"),
    "generated": lambda: generate(Recipe()),
    "file": lambda: replace(sample("study-hours"), source=Source("file", "a.csv")),
}
CHANGES = {
    "descent": lambda e: e.with_descent(epochs=77),
    "model": lambda e: e.with_model(intercept=False),
    "own line": lambda e: replace(e, guess=Line.of([0.5], 2)),
    "pin": lambda e: replace(e, pinned_runs=(e.descent,)),
    "half-typed row": lambda e: e.with_table(e.table.adding({0: 3.0})),
}
WAYS_OUT = {
    "the same sample": lambda w: w.load_data(sample("study-hours")),
    "the same preset": lambda w: w.load(preset("coffee-finds-ols")),
    "the same recipe": lambda w: w.load_data(generate(Recipe())),
    "new": lambda w: w.load_data(Experiment()),
    "clear": lambda w: w.clear(),
    "open": lambda w: w.open(Work.of(sample("advertising"))),
}


def showing(experiment):
    workspace = Workspace()
    workspace.load(experiment)
    return workspace


@pytest.mark.parametrize("start", STARTS)
@pytest.mark.parametrize("change", CHANGES)
def test_a_change_is_unsaved_and_survives_every_way_out(start, change):
    for way, leave in WAYS_OUT.items():
        workspace = showing(STARTS[start]())
        workspace.edit(changed := CHANGES[change](workspace.experiment))
        assert workspace.shelf.is_unsaved(changed)
        leave(workspace)
        assert workspace.shelf.experiments == (changed,), way
        workspace.load(changed)
        assert workspace.shelf.is_unsaved(changed)
        assert changed not in workspace.shelf.experiments


def test_looking_through_all_that_is_built_in_leaves_nothing_unsaved():
    workspace = Workspace()
    for experiment in *map(sample, SAMPLES), *map(preset, PRESETS):
        workspace.load(experiment)
        workspace.edit(replace(experiment, method="ols"))
        assert not workspace.shelf.is_unsaved(workspace.experiment)
    assert workspace.shelf.experiments == ()


def test_a_change_that_is_taken_back_is_not_unsaved():
    workspace = showing(sample("study-hours"))
    workspace.edit(workspace.experiment.with_descent(epochs=77))
    workspace.undo()
    assert not workspace.shelf.is_unsaved(workspace.experiment)


def test_each_version_of_a_sample_is_kept_once():
    workspace = Workspace()
    for epochs in 5, 6, 5, 7:
        workspace.load(sample("study-hours"))
        workspace.edit(workspace.experiment.with_descent(epochs=epochs))
    workspace.clear()
    assert [kept.descent.epochs for kept in workspace.shelf.experiments] == [6, 5, 7]


def test_different_points_under_equal_settings_are_both_kept():
    workspace = Workspace()
    for y in 1, 2:
        workspace.edit(edits.add_points(workspace.experiment, [[1, y]]))
        workspace.load(Experiment())
    assert [e.data.rows.tolist() for e in workspace.shelf.experiments] == [[[1, 1]], [[1, 2]]]


def test_saved_work_is_unsaved_again_once_its_file_is_lost():
    workspace = showing(generate(Recipe()))
    saved, shelf = workspace.experiment, workspace.shelf
    shelf.mark_safe(saved)
    assert not shelf.is_unsaved(saved)
    shelf.mark_lost(saved.table.lineage)
    workspace.clear()
    assert shelf.experiments == (saved,)


def test_recovered_settings_on_a_sample_stay_unsaved():
    workspace, recovered = Workspace(), sample("study-hours").with_descent(epochs=77)
    workspace.shelf.add_recovered(recovered)
    workspace.load(recovered)
    assert workspace.shelf.is_unsaved(recovered)


def test_my_line_is_set_aside_beside_work_on_a_wider_table():
    workspace = Workspace()
    for name in "iris", "study-hours":
        workspace.load(sample(name))
        workspace.edit(replace(workspace.experiment, method="mine", guess=Line.of([1], 2)))
    workspace.load(sample("advertising"))
    assert [each.source.name for each in workspace.shelf.experiments] == ["iris", "study-hours"]
