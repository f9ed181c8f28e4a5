"""The program as a process: killed, closed, or started where it cannot open a window."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from engine.files import saved_work
from engine.files.recovery import Recovery
from engine.paths import ASSETS
from tests.engine.test_recovery import left_by_the_dead

ROOT = ASSETS.parent


def run_main(before, *words):
    """`before` is Python to run first."""
    program = f"""
import sys, main
{before}
sys.exit(main.main())
"""
    command = [sys.executable, "-c", program, "--lang", "en", *map(str, words)]
    options = {"cwd": ROOT, "timeout": 60}
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_two_windows_killed_mid_edit_and_mid_save(launch, tmp_path):
    file = tmp_path / "work.reglab"
    with ExitStack() as stack:
        doomed = {}
        for moment in "edit", "save":
            command = [sys.executable, "-m", "tests.window.doomed", moment, file]
            process = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE)
            doomed[moment] = stack.enter_context(process)
            stack.callback(process.kill)
        kept = {moment: json.loads(each.stdout.readline()) for moment, each in doomed.items()}
        assert not launch().shows("restore")  # their work is still theirs

    assert len(left_by_the_dead(Recovery(), 2)) == 2
    assert saved_work.load(file).experiment.data.rows.tolist() == kept["save"][:2]
    window = launch()
    window.click("restore")
    restored = [window.points]
    window.menu("File", "Restore unsaved work", "My points")
    assert sorted([*restored, window.points]) == sorted(kept.values())


def test_what_was_set_aside_survives_a_kill_during_a_lesson(launch, tmp_path):
    command = [sys.executable, "-m", "tests.window.doomed", "lesson", tmp_path]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    left_by_the_dead(Recovery(), 1)
    window = launch()
    window.click("restore")
    assert window.field("epochs.field").get() == "77"
    window.choose("data_picker", "My points: 2")
    assert len(window.points) == 2


@pytest.mark.parametrize("rate", [0.001, 0.04], ids=["steady", "leaving the view"])
def test_closing_mid_run_is_silent(rate):
    close_once_playing = """
from gui.app import App
run = App.run
def watch(app):
    if app.workspace.playhead.step > 5 and app.workspace.playhead.playing:
        app.root.tk.call(app.root.protocol("WM_DELETE_WINDOW"))
    else:
        app.root.after(5, watch, app)
App.run = lambda app: (watch(app), run(app))
"""
    words = ASSETS / "data" / "study-hours.csv", "--method", "gd", "--play", "--speed", 30
    ended = run_main(close_once_playing, *words, "--lr", rate)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "", "")


def test_no_tkinter_gets_one_sentence():
    ended = run_main("sys.modules['tkinter'] = None")
    [sentence] = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert "install python3-tk" in sentence


@pytest.mark.skipif(sys.platform in ("win32", "darwin"), reason="these always have a display")
def test_no_display_gets_one_sentence():
    ended = run_main("import os; os.environ.pop('DISPLAY')")
    [sentence] = ended.stderr.splitlines()
    assert ended.returncode == 1
    assert "no screen" in sentence
