import shutil
import sqlite3
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from engine.files import recovery
from engine.files.recovery import Recovery
from engine.messages import Message, Refusal
from engine.state.display import Display
from engine.state.edits import move_point
from engine.state.workspace import Work
from engine.teaching.generator import Recipe, generate
from engine.teaching.samples import preset, sample
from tests.engine.test_saved_work import EVERY_FIELD, EVERY_OLD_FIELD, ROOT
from tests.engine.test_saved_work import experiment_contents as contents

WORK = Work(preset("coffee-too-large"), Display(squares=True), 7)
SHELF = (sample("study-and-coffee"),)


@pytest.fixture
def window(tmp_path):
    """Opens another window on the same folder."""
    opened = []

    def open_window():
        opened.append(Recovery(tmp_path / "복구 #1%"))
        return opened[-1]

    yield open_window
    for each in opened:
        each.close()


def leave(window, work=WORK, shelf=SHELF):
    closing = window()
    closing.keep(work, shelf)
    closing.close()


def test_closed_work_is_offered_and_comes_back_whole(window):
    leave(window)
    (leftover,) = window().left_behind()
    assert (leftover.title, leftover.points) == (Message("sample.coffee-order"), 5)
    work, shelf = window().restore(leftover)
    assert (work.display, work.step) == (WORK.display, WORK.step)
    assert [*map(contents, (work.experiment, *shelf))] == [
        *map(contents, (WORK.experiment, *SHELF))
    ]


def test_a_folder_on_a_network_share(tmp_path):
    """This is the nearest to one that any machine has: its path starts with two slashes."""
    folder = Path(f"//?/{tmp_path}" if sys.platform == "win32" else f"/{tmp_path}")
    leave(lambda: Recovery(folder))
    (leftover,) = Recovery(folder).left_behind()
    assert Recovery(folder).restore(leftover)[0].step == WORK.step


def test_a_whole_table_comes_back(window):
    leave(window, EVERY_FIELD, EVERY_FIELD.set_aside)
    work, shelf = window().restore(*window().left_behind())
    assert (contents(work.experiment), work.display) == (
        contents(EVERY_FIELD.experiment),
        EVERY_FIELD.display,
    )
    assert [*map(contents, shelf)] == [*map(contents, EVERY_FIELD.set_aside)]


def test_what_version_0_1_0_left_comes_back_and_is_kept_anew(tmp_path):
    shutil.copy(ROOT / "tests/fixtures/recovery-1.sqlite", tmp_path)
    mine = Recovery(tmp_path)
    (leftover,) = mine.left_behind()
    assert (leftover.title, leftover.points) == (EVERY_OLD_FIELD.experiment.source.title, 6)
    work, shelf = mine.restore(leftover)
    assert (work.display, work.step) == (EVERY_OLD_FIELD.display, 12)
    aside = replace(sample("study-and-coffee"), method="gd").with_descent(standardize=False)
    expected = [contents(EVERY_OLD_FIELD.experiment), contents(aside)]
    assert [*map(contents, (work.experiment, *shelf))] == expected
    mine.keep(work, shelf)
    mine.close()
    assert not leftover.path.exists()
    work, shelf = Recovery(tmp_path).restore(*Recovery(tmp_path).left_behind())
    assert [*map(contents, (work.experiment, *shelf))] == expected


def test_running_windows_neither_see_nor_overwrite_each_other(window):
    first, second = window(), window()
    first.keep(WORK, ())
    second.keep(Work(sample("three-points")), ())
    assert first.left_behind() == second.left_behind() == []
    first.close()
    second.close()
    assert sorted(leftover.points for leftover in window().left_behind()) == [3, 5]


def test_saved_or_empty_work_is_not_offered(window):
    saved, emptied = window(), window()
    saved.keep(WORK, ())
    saved.forget()
    emptied.keep(WORK, ())
    emptied.keep(Work(), ())
    saved.close()
    emptied.close()
    saved.keep(WORK, ())  # a worker that came late
    assert window().left_behind() == []


def test_keeping_goes_on_after_a_save_and_a_shelf_alone_counts(window):
    mine = window()
    mine.keep(WORK, SHELF)
    mine.forget()
    mine.keep(Work(), SHELF)
    mine.close()
    (leftover,) = window().left_behind()
    assert contents(window().restore(leftover)[1][0]) == contents(SHELF[0])


def test_a_leftover_goes_only_once_all_of_it_is_kept_again(window):
    leave(window)
    mine = window()
    work, shelf = mine.restore(*mine.left_behind())
    assert mine.left_behind() == []
    mine.keep(work, ())
    assert len(window().left_behind()) == 1
    mine.keep(work, shelf)
    assert window().left_behind() == []
    mine.close()
    assert len(window().left_behind()) == 1


def test_an_edit_writes_one_block_and_a_setting_none(window, monkeypatch):
    mine, experiment, written = window(), generate(Recipe(size=50_000)), []
    mine.keep(Work(experiment), ())
    add = recovery._add
    monkeypatch.setattr(recovery, "_add", lambda *args: written.append(args) or add(*args))
    mine.keep(Work(experiment, step=3), (experiment,))
    assert not written
    moved = move_point(experiment, 20_000, [1, 2])
    mine.keep(Work(moved), ())
    assert len(written) == 1
    mine.close()
    (leftover,) = window().left_behind()
    assert contents(window().restore(leftover)[0].experiment) == contents(moved)
    assert leftover.path.stat().st_size < 1.1 * 50_000 * (16 + 9)  # cells, then id, line and reason


def test_only_what_is_both_old_and_outnumbered_is_pruned(window, monkeypatch):
    monkeypatch.setattr(recovery, "KEPT_COUNT", 2)
    now = time.time()

    def sizes_after(*ages):
        for days in ages:
            with monkeypatch.context() as patch:
                patch.setattr(time, "time", lambda days=days: now - days * 86_400)
                leave(window, Work(generate(Recipe(size=days))))
        return [leftover.points for leftover in window().left_behind()]

    assert sizes_after(900, 800) == [800, 900]
    assert sizes_after(3, 300, 2) == [2, 3, 300]


def test_a_full_disk_is_refused_and_the_last_copy_stands(window):
    mine = window()
    mine.keep(WORK, ())
    mine._database.execute("PRAGMA max_page_count = 20")
    with pytest.raises(Refusal, match="not_kept"):
        mine.keep(Work(generate(Recipe(size=50_000))), ())
    mine.keep(replace(WORK, step=9), ())
    mine.close()
    work, _ = window().restore(*window().left_behind())
    assert (contents(work.experiment), work.step) == (contents(WORK.experiment), 9)


def test_a_folder_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    mine = Recovery(tmp_path / "file/recovery")
    assert mine.left_behind() == []
    with pytest.raises(Refusal, match="not_kept"):
        mine.keep(WORK, ())


def test_a_damaged_leftover_hides_no_other(window):
    leave(window)
    (leftover,) = window().left_behind()
    leftover.path.with_stem("junk").write_text("junk" * 100)
    sqlite3.connect(leftover.path.with_stem("empty")).close()
    assert window().left_behind() == [leftover]
    leftover.path.unlink()
    with pytest.raises(Refusal, match="not_restored"):
        window().restore(leftover)


STALLING_KEEP = """
import sys
from pathlib import Path
from engine.files import recovery
from engine.teaching.generator import Recipe, generate

def stall(record):
    print("half written", flush=True)
    sys.stdin.read()

mine = recovery.Recovery(Path(sys.argv[1]))
mine.keep(recovery.Work(generate(Recipe(size=30))), ())
recovery.as_json = stall
mine.keep(recovery.Work(generate(Recipe(size=300_000))), ())
"""


def left_by_the_dead(recovery, count):
    """On Windows a venv's python is a launcher, which the real process briefly outlives."""
    deadline = time.monotonic() + 10
    while len(found := recovery.left_behind()) < count and time.monotonic() < deadline:
        time.sleep(0.05)
    return found


def test_work_survives_a_process_killed_while_keeping_the_next_change(tmp_path):
    command, pipe = [sys.executable, "-c", STALLING_KEEP, tmp_path], subprocess.PIPE
    root, mine = Path(__file__).parents[2], Recovery(tmp_path)
    with subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe, text=True) as process:
        assert process.stdout.readline() == "half written\n"
        assert mine.left_behind() == []
        process.kill()
        process.wait()
    work, _ = mine.restore(*left_by_the_dead(mine, 1))
    assert contents(work.experiment) == contents(generate(Recipe(size=30)))
