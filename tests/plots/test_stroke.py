"""A Stroke is only a quicker Line2D."""

import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gui.plots.stroke import Stroke
from tests.plots.common import LOOK

STYLES = {
    **{meaning: LOOK.line(meaning) for meaning in ("gd", "ols", "mine", "mean", "mae")},
    "translucent": {"color": "red", "alpha": 0.5, "solid_capstyle": "butt"},
    "dots": LOOK.dots(),
    "hollow": LOOK.dots(hollow=True),
    "star": LOOK.star(),
    "rings": LOOK.rings("blue"),
    "last marked": LOOK.pin(0) | {"markevery": [-1]},
    "some marked": LOOK.pin(1) | {"markevery": slice(1, None, 3)},
}


def canvas_with(line):
    figure = Figure((2, 1.5), 100)
    figure.add_axes((0.1, 0.1, 0.8, 0.8), frameon=False, xticks=[], yticks=[]).add_artist(line)
    return FigureCanvasAgg(figure)


def pixels(canvas):
    canvas.draw()
    return np.array(canvas.buffer_rgba())


@pytest.mark.parametrize("style", STYLES)
def test_a_stroke_gives_the_pixels_of_a_line(style):
    rng, stroke, line = np.random.default_rng(1), Stroke(**STYLES[style]), Line2D([], [])
    line.set(**STYLES[style])
    ours, theirs = canvas_with(stroke), canvas_with(line)
    stroke.set_visible(True)
    broken = rng.uniform(0, 1, (9, 2))
    broken[3] = np.nan
    level, beyond = [[0.1, 0.333], [0.9, 0.333]], rng.uniform(-0.5, 1.5, (30, 2))
    for change in {}, {"color": "green", "linewidth": 4, "markersize": 4}:
        stroke.set(**change)
        line.set(**change)
        for points in rng.uniform(0, 1, (5, 2)), broken, np.array(level), beyond:
            stroke.points = points
            line.set_data(*points.T)
            assert (pixels(theirs) < 255).any()
            assert np.array_equal(pixels(ours), pixels(theirs))
