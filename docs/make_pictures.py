"""Regenerates docs/pictures from the real window: python -m docs.make_pictures (needs Xvfb)."""

import os
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image, ImageGrab

from tests.window.driver import Driver
from tests.window.screen import use_virtual_screen

PICTURES = Path(__file__).with_name("pictures")
TOUR_SIZE = 1100, 640
POINTS = [(1, 3.1), (2, 4.4), (3.1, 3.9), (4, 5.6), (5.2, 5.3), (6.1, 6.9), (7.4, 6.6), (8.8, 8.2)]


def grab(window: Driver) -> Image.Image:
    window.settle()
    began = time.monotonic()
    window.wait(lambda: time.monotonic() - began > 0.12)  # for the last widgets to paint
    root = window.root
    return ImageGrab.grab((0, 0, root.winfo_width(), root.winfo_rooty() + root.winfo_height()))


def tour() -> list[tuple[Image.Image, int]]:
    """Each frame, with its milliseconds."""
    frames: list[tuple[Image.Image, int]] = []
    window = Driver(size=TOUR_SIZE)

    def show(steps: list[int], hold: int) -> None:
        for step in steps:
            window.workspace.playhead.seek(step)
            frames.append((grab(window), hold if step == steps[-1] else 260))

    window.add_points(*POINTS)
    window.method("gd")
    window.type("epochs.field", "1000")
    for share in 0.9, 1.1:
        window.type("rate.field", f"{share * window.workspace.analysis.run.limit:.2g}")
        show([1, 2, 3, 4, 5, 6, 7, 8], 1100)
    window.close()

    os.environ["REGRESSION_LAB_HOME"] += "-again"  # or it would offer to restore those points
    window = Driver(size=TOUR_SIZE)
    frames.append((grab(window), 700))
    for point in POINTS:
        window.click_at(*point)
        frames.append((grab(window), 250))
    window.method("gd")
    show([0, 1, 2, 3, 4, 6, 9, 20, 50, 100, 200, 400, 700, 1200, 10**6], 2500)
    window.close()
    return frames


def race(window: Driver) -> Image.Image:
    window.choose("data_picker", window.kit.say("sample.study-hours"))
    window.method("gd")
    window.click("race")
    window.workspace.playhead.seek(6)
    return grab(window)


def lesson(window: Driver) -> Image.Image:
    window.choose("lessons", "2.")
    return grab(window)


def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    use_virtual_screen("2600x1700", window_manager=False)
    with tempfile.TemporaryDirectory() as home:
        for name, language, take in [
            ("window.png", "en", race),
            ("window-ko.png", "ko", race),
            ("lesson.png", "en", lesson),
        ]:
            os.environ["REGRESSION_LAB_HOME"] = tempfile.mkdtemp(dir=home)
            window = Driver("--lang", language, size=(1180, 700))
            take(window).save(PICTURES / name, optimize=True)
            window.close()
        pictures, durations = zip(*tour(), strict=True)
        both = Image.fromarray(np.vstack([pictures[15], pictures[-1]]))  # exploding, and landed
        colours = both.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
        first, *rest = (p.quantize(palette=colours, dither=Image.Dither.NONE) for p in pictures)
        first.save(
            PICTURES / "tour.gif", save_all=True, append_images=rest, duration=durations, loop=0
        )


if __name__ == "__main__":
    main()
