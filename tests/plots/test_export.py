"""Which plots a view asks for, and that a picture or an animation holds them."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_rgb
from msgspec import structs
from PIL import Image, ImageSequence

from engine.files import saved_work
from engine.state import edits
from engine.state.analysis import analyse
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from gui.plots.export import save_animation, save_image
from gui.plots.fonts import hangul_font
from gui.plots.gallery import arrangement
from gui.plots.look import DARK, LIGHT, Look
from tests.engine.references import cloud, descending
from tests.plots.common import LIMIT, ROWS, scene_at

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_steps_is_the_default_beside_the_data_and_any_plot_can_fill_the_room():
    for d, main in (1, "data"), (2, "plane"), (5, "predicted"):
        usual = {"main": main, "upper": "steps", "lower": "curve"}
        experiment = descending(cloud(1, d=d), epochs=3)
        assert arrangement(scene_at(experiment)) == usual
        for slot, name in usual.items():
            assert arrangement(scene_at(experiment, filled=slot)) == {slot: name}
    solved = replace(descending(ROWS), method="ols")
    assert arrangement(scene_at(solved, filled="upper", lanes=True)) == {"main": "data"}


@pytest.mark.parametrize(
    ("upper", "lower"), [("map", "curve"), ("bowl", "degrees"), ("slice", "residuals")]
)
def test_a_format_1_view_opens_on_the_plots_that_it_names(tmp_path, upper, lower):
    saved = json.loads((FIXTURES / "format-1.reglab").read_text("utf-8"))
    saved["display"] |= {"upper_plot": upper, "lower_plot": lower}
    (tmp_path / "old.reglab").write_text(json.dumps(saved), "utf-8")
    work = saved_work.load(tmp_path / "old.reglab")
    scene = Scene(analyse(work.experiment), work.display, work.step)
    assert arrangement(scene) == {"main": "data", "upper": upper, "lower": lower}
    save_image(tmp_path / "old.svg", scene, Look(Catalog()))
    assert "<!-- W (x²), standardized x" in (tmp_path / "old.svg").read_text("utf-8")


def test_a_format_2_view_keeps_its_lanes_and_its_filled_plot():
    work = saved_work.load(FIXTURES / "format-2.reglab")
    assert (work.display.lanes, work.display.filled) == (True, "upper")
    race = analyse(edits.race(scene_at(descending(ROWS))))
    assert arrangement(Scene(race, work.display)) == {"main": "columns"}
    display = structs.replace(work.display, gallery=False)
    assert arrangement(Scene(race, display)) == {"main": "lanes"}
    assert arrangement(Scene(race, structs.replace(display, lanes=False))) == {"upper": "steps"}


def where(image, color):
    """The share of the way across at which each pixel of this colour lies, below the heading."""
    shown = np.asarray(image.convert("RGB"), int)[image.height // 8 :]
    near = abs(shown - np.multiply(to_rgb(color), 255)).max(axis=2) < 20
    return np.nonzero(near)[1] / image.width


@pytest.mark.parametrize("view", ["steps", "lanes"])
@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize("language", ["en", "ko"])
def test_exports_hold_the_view(tmp_path, view, palette, language):
    if language == "ko" and not hangul_font():
        pytest.skip("no Hangul font is installed")
    look, experiment = (
        Look(Catalog(language), palette),
        descending(ROWS, rate=0.9 * LIMIT, epochs=4),
    )
    if view == "lanes":
        rates = (share * LIMIT for share in (0.01, 0.3, 1.04))
        pins = tuple(experiment.with_descent(rate=round(rate, 5)).descent for rate in rates)
        experiment = replace(experiment, pinned_runs=pins)
    scene = scene_at(experiment, 4, lanes=True)
    for name in "a.png", "a.svg":
        save_image(tmp_path / name, scene, look)
    save_animation(tmp_path / "a.gif", scene, look)

    words = re.findall("<!-- (.*?) -->", (tmp_path / "a.svg").read_text("utf-8"))
    wanted = {"steps": ["steps.across"], "lanes": ["outcome.diverged", "steps.along_short"]}
    assert {*map(look.say, wanted[view])} <= set(words)
    with Image.open(tmp_path / "a.png") as picture, Image.open(tmp_path / "a.gif") as animation:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(animation)]
        assert len({frame.tobytes() for frame in frames}) == 5
        for image in picture, frames[-1]:
            assert len(where(image, palette.background)) > image.width * image.height / 3
            if view == "steps":
                top_right = image.crop((image.width // 2, 0, image.width, image.height // 2))
                assert len(where(top_right, palette.descent)) > 200
            else:
                colors = palette.pins[1], palette.descent, palette.pins[2]
                quarters = [int(4 * np.median(where(image, color))) for color in colors]
                assert quarters == [1, 2, 3]


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
@pytest.mark.parametrize("rate", [0.25, 1.002], ids=["lands", "diverges"])
def test_an_animation_keeps_the_colours_that_come_only_at_its_end(tmp_path, palette, rate):
    look = Look(Catalog(), palette)
    scene = scene_at(descending(ROWS, standardize=True, rate=rate, epochs=14), 14, filled="upper")
    save_image(tmp_path / "a.png", scene, look)
    save_animation(tmp_path / "a.gif", scene, look)
    with Image.open(tmp_path / "a.png") as picture, Image.open(tmp_path / "a.gif") as animation:
        animation.seek(animation.n_frames - 1)
        still, last = (
            np.asarray(image.convert("RGB").resize((60, 45), Image.Resampling.BOX), int)
            for image in (picture, animation)
        )
    assert np.percentile(abs(still - last).max(axis=2), 90) < 6
