"""A start by double-click: with no console, before the fonts are listed, or from Finder."""

import subprocess
import sys

import pytest

from engine.files.folders import log_path
from engine.paths import ASSETS
from gui import no_console
from tests.window.test_processes import ROOT, run_main

TABLE = ASSETS / "data" / "study-hours.csv"
CLOSE_AT_ONCE = """
import tkinter
def close(root):
    root.update()
    print(root.title(), [each.winfo_class() for each in root.winfo_children()].count("Toplevel"))
    root.tk.call(root.protocol("WM_DELETE_WINDOW"))
loop = tkinter.Tk.mainloop
tkinter.Tk.mainloop = lambda root: (root.after(50, close, root), loop(root))
"""


def box_shown(before, *words):
    """The exit code, and what the message box says, with no streams as under pythonw."""
    program = f"""
import sys, main, gui.no_console
real, sys.stdout, sys.stderr = sys.stdout, None, None
real.reconfigure(encoding="utf-8")
gui.no_console.message_box = lambda text, is_error: print(is_error, text, file=real, flush=True)
{before}
sys.exit(main.main_without_console())
"""
    command = [sys.executable, "-c", program, *words]
    ended = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8", timeout=60)
    return ended.returncode, ended.stdout


@pytest.fixture(autouse=True)
def in_english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "en_US.UTF-8")


@pytest.mark.parametrize("lost", ["numpy", "msgspec", "matplotlib.font_manager", "gui.app"])
def test_a_lost_library_is_named_in_a_box_and_the_log(lost):
    code, box = box_shown(f"sys.modules['{lost}'] = None")
    assert code == 1
    assert box.startswith("True Regression Lab could not start.")
    assert lost in box
    assert str(log_path()) in box
    assert "Traceback" in log_path().read_text("utf-8")


def test_the_box_speaks_the_language_of_the_system(monkeypatch):
    monkeypatch.setenv("LC_ALL", "ko_KR.UTF-8")
    assert "시작하지 못했습니다" in box_shown("sys.modules['numpy'] = None")[1]


def test_a_refusal_and_wrong_usage_keep_their_own_sentence():
    code, box = box_shown("sys.modules['tkinter'] = None")
    assert (code, box.count("\n")) == (1, 1)
    assert box.startswith("True The window needs Tk")
    code, box = box_shown("", "--lr", "fast")
    assert code == 2
    assert box.startswith("True regression-lab: argument --lr")
    assert log_path().read_text("utf-8").count("\n") == 4


def test_help_is_shown_and_a_good_start_shows_no_box():
    code, box = box_shown("", "--help")
    assert code == 0
    assert box.startswith("False usage: regression-lab")
    assert box_shown(CLOSE_AT_ONCE.replace("print(", "(")) == (0, "")
    assert not log_path().exists()


def test_missing_words_do_not_hide_the_error(monkeypatch, tmp_path):
    def broken():
        raise OSError("no assets")

    shown = []
    monkeypatch.setattr("engine.teaching.catalog.LOCALES", tmp_path / "gone")
    monkeypatch.setattr(no_console, "message_box", lambda text, is_error: shown.append(text))
    assert no_console.run_without_console(broken) == 1
    assert shown == [f"OSError: no assets\n\n{log_path()}"]


@pytest.mark.parametrize("is_slow", [True, False])
def test_a_slow_font_scan_gets_a_moving_sign_and_a_quick_one_none(is_slow):
    watch = f"""
import time
from gui import first_start
assert "matplotlib.font_manager" not in sys.modules  # or the scan would come before the sign
seen = set()
def scan():
    while {is_slow} and len(seen) < 3:
        time.sleep(0.01)
def step(bar, amount, step=first_start.ttk.Progressbar.step):
    step(bar, amount)
    if bar.winfo_viewable() and len(seen) < 3:
        seen.add(float(bar["value"]))
        print("moved")
first_start._list_fonts, first_start.ttk.Progressbar.step = scan, step
"""
    ended = run_main(watch + CLOSE_AT_ONCE)
    assert (ended.returncode, ended.stderr) == (0, "")
    assert ended.stdout.count("moved") == 3 * is_slow
    assert ended.stdout.endswith("Regression Lab 0\n")  # it has gone


@pytest.mark.parametrize("moment", ["before the window", "while it is open"])
def test_a_document_from_finder_opens(moment):
    send = f"root.tk.call('::tk::mac::OpenDocument', {str(TABLE)!r})"
    early = f"""
import gui.app
build = gui.app.App.__init__
gui.app.App.__init__ = lambda app, root, words: ({send}, build(app, root, words))[1]
"""
    late = f"""
import gui.app
run = gui.app.App.run
gui.app.App.run = lambda app: (app.root.after(1, lambda root=app.root: {send}), run(app))
"""
    wait = """
import gui.app
run_first = gui.app.App.run
def watch(app):
    if app.workspace.experiment.data.n:
        print(app.workspace.experiment.source.name)
        app.close()
    else:
        app.root.after(10, watch, app)
gui.app.App.run = lambda app: (watch(app), run_first(app))
"""
    ended = run_main((early if moment == "before the window" else late) + wait)
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, "study-hours.csv\n", "")
