"""What a user's own matplotlib has left on the machine does not reach the plots."""

import os
import subprocess
import sys

import pytest

from engine.paths import ASSETS
from gui.plots.fonts import hangul_font

SCREEN_DIGEST = """
import hashlib, sys
import gui.app  # first, as when the program starts
from tests.window.driver import Driver
window = Driver(size=(900, 560))
window.add_points((1, 2), (5, 4))
print(hashlib.sha256(window.screen_pixels()).hexdigest())
window.close()
assert "matplotlib.pyplot" not in sys.modules
"""
LOUD_SETTINGS = "text.usetex: True\nlines.antialiased: False\nfont.weight: bold\nfigure.dpi: 300\n"
FONT_NAME = "from gui.plots.fonts import hangul_font; print(hangul_font())"


def output_of(program, folder, **environment):
    ended = subprocess.run(
        [sys.executable, "-c", program],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(ASSETS.parent)} | environment,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert ended.returncode == 0, ended.stderr
    return ended.stdout.strip()


def test_the_users_settings_change_no_pixel(tmp_path):
    plain = output_of(SCREEN_DIGEST, tmp_path)
    # As Notepad once saved it on a Korean Windows. matplotlib will not load with such a file.
    korean = tmp_path / "korean"
    korean.write_text("font.family: 맑은 고딕\n", "cp949")
    assert output_of(SCREEN_DIGEST, tmp_path, MATPLOTLIBRC=str(korean), MPLBACKEND="?") == plain
    (tmp_path / "matplotlibrc").write_text(LOUD_SETTINGS)
    assert output_of(SCREEN_DIGEST, tmp_path) == plain


def test_a_font_installed_after_the_first_run_is_found(tmp_path):
    if not hangul_font():
        pytest.skip("no Hangul font is installed")
    own_list = {"MPLCONFIGDIR": str(tmp_path)}
    hidden = own_list | {"MPL_IGNORE_SYSTEM_FONTS": "1"}
    before = output_of(FONT_NAME, tmp_path, **hidden)
    if before != "None":
        pytest.skip("this matplotlib cannot hide the system's fonts")
    assert output_of(FONT_NAME, tmp_path, **own_list) == hangul_font()
    assert output_of(FONT_NAME, tmp_path, **hidden) == hangul_font()  # from the mended list
