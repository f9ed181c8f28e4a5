"""The command speaks the system's language, in the encoding that its reader expects."""

import os
import subprocess
import sys

import pytest

from engine.paths import ASSETS
from engine.system_locale import system_locale

STUDY = ASSETS / "data" / "study-hours.csv"


def printed(encoding, *words, **settings):
    """Standard output and error, from a pipe that Python takes to be in `encoding`."""
    return subprocess.run(
        [sys.executable, ASSETS.parent / "main.py", *words],
        env=os.environ | {"PYTHONIOENCODING": encoding, "LC_ALL": "ko_KR.UTF-8"} | settings,
        input=b"",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ).stdout


def hangul(text):
    return [letter for letter in text if "가" <= letter <= "힣"]


@pytest.mark.parametrize(
    "words",
    [
        ("fit", STUDY, "--degree", "5", "--predict", "-7"),
        ("fit", STUDY, "--method", "gd", "--lr", "1"),
        ("fit", "없는 파일.csv"),
        ("fit", "--help"),
    ],
    ids=["curve", "diverged", "error", "help"],
)
def test_korean_is_readable_in_cp949(words):
    whole, legacy = printed("utf-8", *words).decode(), printed("cp949", *words).decode("cp949")
    assert hangul(legacy) == hangul(whole) != []
    assert "\\u" not in legacy
    assert legacy.count("-") >= whole.count("-") + whole.count("−")
    assert legacy.count("^5") == whole.count("⁵")


def test_any_other_pipe_gets_utf_8():
    assert "ŷ" in printed("cp1252", "fit", STUDY).decode()


@pytest.mark.parametrize(
    ("settings", "name"),
    [
        ({"LANG": "ko_KR.UTF-8"}, "ko_KR.UTF-8"),
        ({"LANG": "ko_KR.UTF-8", "LC_CTYPE": "UTF-8"}, "ko_KR.UTF-8"),  # macOS's Terminal
        ({"LANG": "ko_KR.UTF-8", "LC_MESSAGES": "en_GB"}, "en_GB"),
    ],
)
def test_the_language_is_read_as_other_programs_read_it(settings, name, monkeypatch):
    monkeypatch.setattr(os, "environ", settings)
    assert system_locale() == name


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has this call")
def test_windows_is_asked_for_its_display_language(monkeypatch):
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.setattr("ctypes.windll.kernel32.GetUserDefaultUILanguage", lambda: 0x412)
    assert system_locale() == "ko_KR"
