"""The plots on screen as one picture, or as an animation of the run."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from engine.files.atomic import atomic_write
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.state.playback import timeline_step
from engine.state.scene import NO_POINTS, Scene
from engine.teaching.comparison import comparison
from engine.teaching.equation import equation
from engine.teaching.numbers import show
from engine.teaching.readouts import shown, value
from gui.plots.compositor import Compositor
from gui.plots.gallery import PLOTS, arrangement
from gui.plots.lanes_plot import LanesPlot
from gui.plots.look import PIN_GLYPHS, Look
from gui.plots.plot import Plot

IMAGE_SUFFIXES = (".png", ".svg", ".pdf")
_MOST_FRAMES, _FRAME_MS, _SLOW_MS, _LAST_MS = 90, 70, 260, 1800


class Sheet:
    """The equation and the readouts above the same plots as the window shows."""

    def __init__(self, scene: Scene, look: Look, dpi: float) -> None:
        self._look = look
        names = list(arrangement(scene).values())
        size = (10, 6) if len(names) > 1 or "lanes" in names else (7.5, 5.6)
        self.figure = Figure(size, dpi, facecolor=look.palette.background)
        cells = self.figure.add_gridspec(3, 2, height_ratios=[1.15, 6, 4.4])
        places = (
            [cells[1:, 0], cells[1, 1], cells[2, 1]]
            if len(names) > 2
            else [cells[1:, 0], cells[1:, 1]]
        )
        places = places if len(names) > 1 else [cells[1:, :]]
        self.plots: list[Plot] = [
            PLOTS[name](look, self.figure.add_subfigure(place, facecolor="none"))
            for name, place in zip(names, places, strict=True)
        ]
        main, color = self.plots[0], look.line(scene.experiment.method)["color"]
        anywhere = {"transform": self.figure.transFigure, "clip_on": False}
        self._equation = main.add_text(main.moving, 13, color=color, weight="bold", **anywhere)
        self._readouts = main.add_text(main.moving, 10, **anywhere)

    def show(self, scene: Scene) -> None:
        scene, say, main = (
            replace(
                scene, selection=NO_POINTS, hovered=None, selected_rows=NO_POINTS, hovered_row=None
            ),
            self._look.say,
            self.plots[0],
        )
        for plot in self.plots:
            plot.update(scene)
        if score := scene.score:
            readouts = [
                f"{say(f'readout.{shown(scene, place)}')} {show(value(scene, score, place))}"
                for place in ("mse", "r2", *["test_mse"] * bool(scene.analysis.split))
            ]
            if scene.analysis.run or scene.analysis.draws:
                readouts.append(say.text(scene.position))
            if len(scene.scores) > 1 and not isinstance(
                main, LanesPlot
            ):  # the window has a table for these
                (heading, *_), *rows = comparison(scene)
                named = (
                    f"{glyph} {say.text(row[0])}"
                    for glyph, row in zip(f"●{PIN_GLYPHS}", rows, strict=False)
                )
                readouts.append(f"{say.text(heading)}:  {'   '.join(named)}")
            main.write(self._equation, equation(score, say), (0.02, 0.955))
            main.write(self._readouts, "     ".join(readouts), (0.02, 0.912))


def save_image(path: Path, scene: Scene, look: Look, progress: Progress = unwatched) -> None:
    if path.suffix.lower() not in IMAGE_SUFFIXES:
        raise Refusal("export.suffix", suffixes=IMAGE_SUFFIXES)
    sheet = Sheet(scene, look, dpi=200 if path.suffix.lower() == ".png" else 72)
    sheet.show(scene)
    progress(0.5)
    with atomic_write(path) as file:
        sheet.figure.savefig(file, format=path.suffix[1:].lower(), dpi=200)
        progress(1)


def save_animation(path: Path, scene: Scene, look: Look, progress: Progress = unwatched) -> None:
    """Paced like the timeline: the first steps one by one, then ever faster."""
    scene.analysis.compute(progress)
    last = scene.analysis.last_step
    steps = sorted({timeline_step(share, last) for share in np.linspace(0, 1, _MOST_FRAMES)})
    sheet = Sheet(scene, look, dpi=90)
    compositor = Compositor(sheet.figure, sheet.plots)

    def picture(step: int) -> Image.Image:
        sheet.show(replace(scene, step=step))
        compositor.draw()
        return Image.fromarray(compositor.pixels).convert("RGB")

    # From the whole run, since a valley turns green or red only late in it.
    samples = [picture(steps[(len(steps) - 1) * quarter // 4]) for quarter in range(5)]
    strip = Image.fromarray(np.vstack([np.asarray(sample) for sample in samples]))
    colours = strip.quantize(255, Image.Quantize.FASTOCTREE)

    def frames() -> Iterator[Image.Image]:
        for done, step in enumerate(steps):
            progress(done / len(steps))
            yield picture(step).quantize(palette=colours, dither=Image.Dither.NONE)

    durations = [_SLOW_MS if step < 10 else _FRAME_MS for step in steps[:-1]] + [_LAST_MS]
    rest = frames()
    with atomic_write(path) as file:
        next(rest).save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0)
