"""Plots with no window, and the loss worked out on the points to hold them against."""

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Text

from engine.state.analysis import analyse
from engine.state.display import Display, fitted_viewport
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from gui.plots.gallery import PLOTS
from gui.plots.look import Look
from tests.engine.references import cloud, descent_terms, plain_loop

LOOK = Look(Catalog())


def limit_of(rows, **model):
    terms = descent_terms(rows, **model)
    return float(len(terms) / np.linalg.eigvalsh(terms.T @ terms)[-1])


ROWS = cloud(1) + np.array([0, 12])  # high enough that most of the error is across the valley
LIMIT = limit_of(ROWS)


def scene_at(experiment, step=0, **display):
    view = {"viewport": fitted_viewport(experiment)} | display
    return Scene(analyse(experiment), Display(**view), step)


def drawn(name, scene, size=(6, 4)):
    figure = Figure(size, 100)
    FigureCanvasAgg(figure)
    plot = PLOTS[name](LOOK, figure)
    plot.update(scene)
    return plot


def pixels(plot):
    plot.figure.canvas.draw()
    return np.array(plot.figure.canvas.buffer_rgba())


def strokes(plot, **style):
    """The points of each line on show, inside the axes, that has this style."""
    shown = (a for layer in plot.layers[1:] for a in layer.artists if a.get_visible())
    return [
        line.points
        for line in shown
        if isinstance(line, Line2D)
        and all(getattr(line, f"get_{name}")() == value for name, value in style.items())
    ]


def texts(plot):
    return [text.get_text() for text in plot.figure.findobj(Text) if text.get_visible()]


def path_of(rows, descent, epochs=None):
    """b and then W after each step, in the units that it descends in."""
    terms = descent_terms(rows, standardize=descent.standardize)
    epochs = epochs or descent.epochs
    return plain_loop(terms, rows[:, -1], 0 * terms[0], descent, descent.rate, epochs)[0]


def mse_of(rows, coefs, *, standardize=False):
    terms = descent_terms(rows, standardize=standardize)
    return np.mean((coefs @ terms.T - rows[:, -1]) ** 2, axis=-1)


def best_of(rows, *, standardize=False):
    return np.linalg.lstsq(descent_terms(rows, standardize=standardize), rows[:, -1])[0]
