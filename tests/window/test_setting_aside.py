"""What the title marks as unsaved can be had again, and so can each version of a shared file."""

import tkinter as tk
from dataclasses import replace

from engine.files import saved_work
from tests.window.driver import cells
from tests.window.reference import STUDY


def is_marked(window):
    return "•" in window.root.title()


def epochs_in(path):
    return saved_work.load(path).experiment.descent.epochs


def save_from_elsewhere(path, epochs):
    work = saved_work.load(path)
    saved_work.save(path, replace(work, experiment=work.experiment.with_descent(epochs=epochs)))


def with_epochs(window, epochs):
    window.sample("study-hours")
    window.method("gd")
    assert not is_marked(window)
    window.type("epochs.field", epochs)
    assert is_marked(window)
    return window


def test_settings_on_a_sample_survive_every_way_out(launch, tmp_path):
    window = with_epochs(launch(), 77)
    title = window.kit.say("sample.study-hours")
    (tmp_path / "t.csv").write_text("a,b\n1,2\n2,5\n3,7\n")

    def generate():
        window.choose("data_picker", "Generate")
        window.root.tk.call(window.dialog.protocol("WM_DELETE_WINDOW"))

    for leave in (
        lambda: window.sample("study-hours"),
        lambda: window.preset("coffee-finds-ols"),
        lambda: window.open_file(tmp_path / "t.csv"),
        lambda: window.paste("a,b\n1,2\n2,5\n4,4\n"),
        lambda: window.menu("File", "New"),
        lambda: (window.menu("Lessons", "2."), window.menu("File", "New")),
        generate,
    ):
        leave()
        assert window.workspace.experiment.descent.epochs != 77
        window.choose("data_picker", f"{title}: epochs 77")
        assert (window.points, window.field("epochs.field").get()) == (STUDY, "77")
        assert is_marked(window)

    with_epochs(window, 88).sample("advertising")
    window = launch()
    window.click("restore")
    assert (window.field("epochs.field").get(), is_marked(window)) == ("88", True)
    window.choose("data_picker", f"{title}: epochs 77")
    with_epochs(window, 99).sample("advertising")
    window.choose("data_picker", "Set aside earlier", f"{title}: epochs 88")
    assert window.field("epochs.field").get() == "88"


def test_an_own_line_and_its_pin_on_an_opened_file(launch, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n2,5\n3,7\n")
    window = launch(tmp_path / "t.csv")
    window.method("mine")
    assert not is_marked(window)
    window.type("guess_w.field", 1.25)
    window.click("pin")
    seen = window.readouts()
    window.sample("advertising")
    window.choose("data_picker", "t.csv: my line, pins")
    window = launch()
    window.click("restore")
    assert window.readouts() == seen
    assert window.numbers()[0] == 1.25


def start_a_row(window, x):
    data = window.tab("data")
    data.table.tree.focus_force()
    window.key("Return")
    window.start_typing(data.editor, x)
    return data


def test_a_typed_row_is_one_undo_step(window):
    data = start_a_row(window, 3)
    window.key("Return")
    assert is_marked(window)
    window.type(data.editor, 4)
    assert window.points == [[3, 4]]
    window.key("Escape")
    window.menu("Edit", "Undo")
    assert (cells(data.table), is_marked(window)) == ([["+", "", ""]], False)


def test_a_half_typed_row_needs_no_enter(launch):
    window = launch()
    data = start_a_row(window, 3)
    window.sample("study-hours")
    assert len(cells(data.table)) == len(window.points) + 1
    window.choose("data_picker", "My points: 1 point")
    assert cells(data.table) == [["missing  1", "3", ""], ["+", "", ""]]

    start_a_row(window, 5)
    window = launch()
    window.click("restore")
    data = window.tab("data")
    assert cells(data.table) == [["missing  1", "5", ""], ["+", "", ""]]


def test_the_generator_keeps_only_the_draws_that_were_worked_on(window):
    window.method("gd")
    window.choose("data_picker", "Generate")
    for size in 31, 32, 33, 34:
        window.type(window.dialog.fields["size"], size)
        if size == 32:
            window.type("epochs.field", 77)
    assert [kept.data.n for kept in window.workspace.shelf.experiments] == [32]


def test_save_leaves_a_changed_file_and_goes_on_in_a_copy(window, tmp_path):
    path, copy = tmp_path / "a.reglab", tmp_path / "a (2).reglab"
    with_epochs(window, 10).save_file(path)
    save_from_elsewhere(path, 111)
    window.type("epochs.field", 12)
    window.key("Control-s")
    assert (epochs_in(path), epochs_in(copy)) == (111, 12)
    assert "changed elsewhere" in window.status
    assert window.root.title().startswith("a (2).reglab —")

    copy.unlink()
    window.type("epochs.field", 13)
    assert not window.save_file("")
    assert (epochs_in(path), epochs_in(copy)) == (111, 13)
    assert "moved or removed" in window.status

    save_from_elsewhere(copy, 114)
    window.save_file(copy, "Save as")
    assert sorted(map(epochs_in, tmp_path.glob("*.reglab"))) == [13, 111, 114]


def test_saved_work_whose_file_is_replaced_or_removed_is_kept(launch, tmp_path):
    window, path = with_epochs(launch(), 10), tmp_path / "a.reglab"
    window.save_file(path)
    other = tk.Toplevel(window.root)
    other.wait_visibility()
    other.focus_force()
    window.settle()
    assert not is_marked(window)
    save_from_elsewhere(path, 111)
    window.view().focus_force()
    window.wait(lambda: is_marked(window))
    window.settle()
    assert "unsaved again" in window.status

    window = launch(path)
    path.unlink()
    window = launch()
    window.click("restore")
    assert window.field("epochs.field").get() == "111"
    window.menu("File", "Restore unsaved work", window.kit.say("sample.study-hours"))
    assert window.field("epochs.field").get() == "10"
