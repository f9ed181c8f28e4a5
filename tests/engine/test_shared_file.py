"""Saving over a file that something else has changed."""

import errno
import os
from unittest import mock

import pytest

from engine.files import saved_work, shared_file
from engine.messages import Message, Refusal
from engine.state.workspace import Work
from engine.teaching.samples import sample


def version(epochs):
    return Work.of(sample("three-points").with_descent(epochs=epochs))


def epochs_by_name(folder):
    return {p.stem: saved_work.load(p).experiment.descent.epochs for p in folder.iterdir()}


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "수업 1" / "a.reglab"
    path.parent.mkdir()
    saved_work.save(path, version(10))
    return path


@pytest.fixture
def known(path):
    return shared_file.load(path)[1]


def test_one_window_saves_in_place_again_and_again(path, known):
    for epochs in 11, 12:
        known, said = shared_file.save(path, version(epochs), known)
        assert said == Message("window.saved", name="a.reglab")
        assert epochs_by_name(path.parent) == {"a": epochs}


def test_three_windows_lose_no_version(path, known):
    saves = [shared_file.save(path, version(epochs), known) for epochs in (11, 12, 13)]
    assert epochs_by_name(path.parent) == {"a": 11, "a (2)": 12, "a (3)": 13}
    assert saves[1][1] == Message("file.saved_beside", name="a.reglab", copy="a (2).reglab")
    for epochs, (own, _) in enumerate(saves, start=21):
        shared_file.save(own.path, version(epochs), own)
    assert epochs_by_name(path.parent) == {"a": 21, "a (2)": 22, "a (3)": 23}


def test_a_change_that_keeps_the_size_and_the_time_is_noticed(path, known):
    before = path.stat()
    saved_work.save(path, version(11))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert known.looks_current()
    shared_file.save(path, version(12), known)
    assert epochs_by_name(path.parent) == {"a": 11, "a (2)": 12}


def test_a_new_time_alone_is_no_change(path, known):
    os.utime(path, (1e9, 1e9))
    shared_file.save(path, version(12), known)
    assert epochs_by_name(path.parent) == {"a": 12}


@pytest.mark.parametrize("content", [b"", b"another program's notes", None])
def test_whatever_took_the_files_place_stays(path, known, content):
    path.unlink()
    path.mkdir() if content is None else path.write_bytes(content)
    own, _ = shared_file.save(path, version(12), known)
    assert saved_work.load(own.path).experiment.descent.epochs == 12
    assert path.is_dir() if content is None else path.read_bytes() == content


def test_a_file_that_was_moved_away_is_written_again(path, known):
    path.rename(path.with_stem("b"))
    _, said = shared_file.save(path, version(12), known)
    assert said == Message("file.saved_again", name="a.reglab")
    assert epochs_by_name(path.parent) == {"a": 12, "b": 10}


def test_a_change_during_the_writing_is_noticed(path, known):
    others = [version(111)]

    def another_window_saves(_):
        if others:
            saved_work.save(path, others.pop())

    shared_file.save(path, version(12), known, another_window_saves)
    assert epochs_by_name(path.parent) == {"a": 111, "a (2)": 12}


def test_a_copy_that_fails_leaves_nothing_behind(path, known):
    saved_work.save(path, version(11))
    with mock.patch("os.fsync", side_effect=OSError(errno.ENOSPC, "")), pytest.raises(Refusal):
        shared_file.save(path, version(12), known)
    assert epochs_by_name(path.parent) == {"a": 11}
