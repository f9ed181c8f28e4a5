"""Plots use every pixel of a high-density screen."""

import shutil
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from gui.theme import make_root
from tests.window.test_processes import ROOT

# macOS's image type, as its manual describes it. This one keeps the file's pixels as they are.
NSIMAGE = """
rename image real_image
proc image {args} {
    if {$args eq "types"} { return [list {*}[real_image types] nsimage] }
    if {[lrange $args 0 1] ne "create nsimage"} { return [real_image {*}$args] }
    set ::asked [lrange $args 2 end]
    real_image create photo -file [dict get $::asked -source]
}
"""


@pytest.fixture
def retina(launch, monkeypatch):
    def root_with_nsimage():
        root = make_root()
        root.tk.eval(NSIMAGE)
        return root

    monkeypatch.setattr("tests.window.driver.make_root", root_with_nsimage)
    return launch()


def still_pixels(window):
    surface = window.view().surface
    window.wait(lambda: surface.still)
    data = window.root.tk.call(surface.still, "data", "-format", "ppm")
    size = 2 * surface.photo.height(), 2 * surface.photo.width(), 3
    assert data.split()[1:3] == [b"%d" % size[1], b"%d" % size[0]]
    return np.frombuffer(data[-int(np.prod(size)) :], np.uint8).reshape(size)


def test_a_plot_at_rest_has_four_pixels_to_each_of_tks(retina):
    view, spot = retina.view(), (411, 233)
    retina.click(view, spot)
    retina.key("Escape")
    still = still_pixels(retina)
    asked = retina.root.tk.eval("dict remove $::asked -source")
    assert asked == f"-as file -width {view.winfo_width()} -height {view.winfo_height()}"
    assert view.itemcget(view.find_all()[-1], "image") == view.surface.still
    orange = np.divide(retina.root.winfo_rgb(retina.kit.palette.points), 257)
    rows, columns = np.nonzero(abs(still - orange).sum(axis=2) < 30)
    assert (columns.mean() / 2, rows.mean() / 2) == pytest.approx(spot, abs=1)
    assert np.ptp(columns) == pytest.approx(20, abs=2.5)
    assert np.array_equal(retina.screen_pixels(), Image.fromarray(still).reduce(2))


def test_no_old_picture_covers_a_moving_plot_or_piles_up(retina):
    retina.preset("coffee-finds-ols")
    view, before = retina.view(), still_pixels(retina)
    for _ in range(3):
        old = view.surface.still
        retina.kit.commands.run("step")
        retina.wait(lambda old=old: view.surface.still != old)
        assert view.itemcget(view.find_all()[-1], "image") == ""
        assert old not in map(str, retina.root.image_names())
        before, earlier = still_pixels(retina), before
        assert not np.array_equal(before, earlier)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("xrdb"), reason="needs xrdb")
def test_a_linux_desktops_scaling_is_followed():
    program = """
import subprocess
from tests.window.screen import use_virtual_screen
use_virtual_screen("2560x1600")
subprocess.run(["xrdb", "-nocpp", "-merge"], input=b"Xft.dpi: 192\\n", check=True)
from tests.window.driver import Driver
window = Driver()
height = window.root.tk.call("font", "metrics", "TkDefaultFont", "-linespace")
print(window.view().figure.dpi, height)
window.close()
"""
    if not shutil.which("Xvfb"):
        pytest.skip("it would change the real desktop")
    said = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT, timeout=60)
    dpi, line_height = map(float, said.split())
    assert dpi == 192
    assert 26 <= line_height <= 38  # of 13-pixel text, doubled once and not twice
