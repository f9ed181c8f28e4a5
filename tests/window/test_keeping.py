"""Saving, and never losing what was typed or clicked."""

import errno
import sqlite3
from unittest import mock

from engine.files import saved_work
from engine.files.folders import log_path
from engine.files.recovery import Recovery
from gui.errors import report_errors
from gui.plots.look import DARK
from tests.window.reference import STUDY


def points_in(path):
    return saved_work.load(path).experiment.data.rows.tolist()


def test_saved_work_and_preferences_come_back(launch, tmp_path):
    window, path = launch(), tmp_path / "run.reglab"
    window.preset("coffee-finds-ols")
    window.click("pin")
    window.click("squares")
    window.slide("timeline", 0.5)
    assert "•" in window.root.title()
    window.start_typing("rate.field", 0.02)
    with mock.patch("tkinter.filedialog.asksaveasfilename", return_value=str(path)):
        window.key("Control-s")
    assert saved_work.load(path).experiment.descent.rate == 0.02
    assert window.root.title().startswith("run.reglab —")
    seen = window.readouts(), window.position, window.app.plots.pins.rows
    window.menu("View", "Dark theme")
    window.menu("View", "Larger text")

    window = launch()
    assert (window.kit.palette, window.kit.text_scale) == (DARK, 1.15)
    assert not window.shows("restore")
    window.menu("File", "Open recent", "run.reglab")
    assert (window.readouts(), window.position, window.app.plots.pins.rows) == seen
    assert window.control("squares").instate(["selected"])
    assert not window.save_file(tmp_path / "unwanted.reglab")

    window.type("epochs.field", 123)
    window.sample("advertising")
    window = launch()
    window.click("restore")
    assert window.field("epochs.field").get() == "123"


def test_save_never_writes_one_data_set_over_another(launch, tmp_path):
    window, path = launch(), tmp_path / "a.reglab"
    window.add_points((1, 1), (5, 5))
    own = window.points
    window.save_file(path)
    window.sample("study-hours")
    assert window.save_file("")
    assert points_in(path) == own

    window.save_file(path)  # as if the dialog had asked, and been told to replace it
    window.choose("data_picker", "My points")
    assert window.save_file("")
    assert points_in(path) == STUDY
    window = launch()
    window.click("restore")
    assert window.points == own


def test_a_disk_that_refuses_loses_nothing(window, tmp_path):
    path = tmp_path / "a.reglab"
    window.add_points((1, 1), (5, 5))
    window.save_file(path)
    saved = window.points
    window.add_points((7, 2))
    for code, words in (errno.ENOSPC, "disk is full"), (errno.EROFS, "read-only"):
        with mock.patch("os.fsync", side_effect=OSError(code, "")):
            window.save_file(path)
        assert words in window.status
        assert points_in(path) == saved
        assert "•" in window.root.title()

    with mock.patch.object(Recovery, "_write", side_effect=sqlite3.OperationalError):
        for x in 2, 3:  # new work earns a new warning
            window.add_points((x, 8))
            window.menu("File", "Quit")
            assert "Close again" in window.status
        window.app.close()
        assert window.kit.clock.is_stopped


def test_nothing_typed_or_clicked_is_lost(launch, tmp_path):
    window = launch()
    window.add_points((1, 1), (5, 5))
    first = window.points
    window.method("gd")
    window.start_typing("epochs.field", 77)
    window.key("Control-Key-2", "Control-Key-3")
    assert window.field("epochs.field").get() == "77"
    window.menu("Edit", "Rename")
    window.start_typing(window.dialog.fields[0][0], "age")
    window.root.tk.call(window.dialog.protocol("WM_DELETE_WINDOW"))
    window.settle()
    assert "age" in window.plot_texts()

    (tmp_path / "table.csv").write_text("a,b\n1,2\n2,5\n3,7\n")
    window.open_file(tmp_path / "table.csv")
    data = window.tab("data")
    data.table.tree.focus_force()
    window.key("Return")
    window.start_typing(data.editor, 9)
    window.menu("Lessons", "2.")

    window = launch()
    window.add_points((8, 8))
    newest = window.points
    window.menu("File", "Restore unsaved work", "table.csv")
    assert window.points == [[9, 2], [2, 5], [3, 7]]
    window.choose("data_picker", "My points: 2")
    assert window.points == first
    window.tab("settings")
    window.start_typing("epochs.field", 88)

    window = launch()
    window.click("restore")
    assert (window.points, window.field("epochs.field").get()) == (first, "88")
    window.choose("data_picker", "My points: 1")
    assert window.points == newest

    window.choose("data_picker", "Generate")
    window.start_typing(window.dialog.fields["size"], 33)
    window.key("Return")
    generated = window.points
    window = launch()
    window.click("restore")
    assert (len(generated), window.points) == (33, generated)


def test_an_unexpected_error_is_logged_and_shown(window, capsys):
    report_errors(window.kit)  # in place of the driver's handler
    for x in 2, 4:
        with mock.patch("engine.state.edits.add_points", side_effect=KeyError("surprise")):
            window.click_at(5, 5)
        assert "Something unexpected" in window.status
        window.click_at(x, x)
    assert window.numbers()[3] == 1
    assert log_path().read_text("utf-8").count("KeyError: 'surprise'") == 1
    assert "surprise" in capsys.readouterr().err


def test_an_error_in_one_widget_does_not_silence_the_others(window):
    report_errors(window.kit)
    window.add_points((2, 2))
    with mock.patch("gui.panels.plot_area.equation", side_effect=KeyError("surprise")):
        window.click_at(6, 6)
        assert "Something unexpected" in window.status
        assert window.shows("predict")
