"""A build's check of itself, run on the source: it passes, and fails when a part is lost."""

import os
import re
import subprocess
import sys

import pytest

import trial
from engine.lessons import course
from engine.messages import Refusal
from engine.teaching.catalog import languages
from engine.teaching.samples import PRESETS, SAMPLES
from tests.window.test_processes import ROOT


def check(before="", only=None):
    """`only` is the one part of the tour to take."""
    program = f"""
import sys
sys.path.insert(0, "packaging")
import check_tour, contents, self_check
for part in "tabs", "lessons", "exports", "files", "sklearn", "data", "commands", "plots":
    if {only!r} not in (None, part):
        setattr(check_tour.Tour, part, lambda _: "")
{before}
sys.exit(self_check.self_check(contents.import_lines() if {only!r} is None else []))
"""
    return subprocess.run(
        [sys.executable, "-c", program],
        cwd=ROOT,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
        timeout=1200,
    )


def test_it_goes_through_all_that_there_is(own_profile):
    from gui.plots.gallery import PLOTS

    ended = check()
    assert ended.returncode == 0, ended.stderr
    for language in languages():
        assert f"ok  {language}: {len(course(language))} lessons" in ended.stdout
    assert f"{len(SAMPLES)} data sets, {len(PRESETS)} ready-made runs" in ended.stdout
    drawn = int(re.search(r"(\d+) plots", ended.stdout)[1])
    assert drawn + ended.stdout.count("without data") == len(PLOTS)
    assert not list(own_profile.iterdir())


@pytest.mark.parametrize(
    ("lost", "part", "place"),
    [
        ("gui.panels.maths_tab", "tabs", "the tab"),
        ("engine.lessons.card", "lessons", "01-"),
        ("matplotlib.backends.backend_pdf", "exports", "export_image"),
        ("python_calamine", "files", "점수.xlsx"),
        ("sklearn.datasets", "data", ""),
    ],
)
def test_a_lost_module_fails_it(lost, part, place):
    ended = check(f"sys.modules[{lost!r}] = None", part)
    assert ended.returncode == 1
    assert lost in ended.stderr
    assert f"The self-check failed at: {place}" in ended.stderr


def test_a_build_whose_program_fails_is_refused(tmp_path, monkeypatch):
    def ran(*command, folder):
        is_fit = "fit" in command
        if not is_fit:
            command[-1].write_text("ok  tabs\nKeyError\n")
        return subprocess.CompletedProcess(command, 0, b'{"W": [6], "b": 45}' * is_fit, b"")

    monkeypatch.setattr(trial, "_run", ran)
    told = []
    with pytest.raises(Refusal, match="check_failed"):  # though its exit code was 0
        trial.try_out(tmp_path, told.append)
    assert told[:3] == ["ok  regression-lab fit", "ok  tabs", "KeyError"]
