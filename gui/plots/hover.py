"""The row under the pointer: its name, its values and its residual."""

from collections.abc import Iterator

import numpy as np

from engine.maths.dataset import Array
from engine.state.scene import Scene
from engine.state.uncertainty import without_hovered
from engine.teaching.meanings import chance
from engine.teaching.numbers import show
from engine.teaching.table_words import cell_texts, reason_name
from engine.teaching.uncertainty_diagnosis import about_omission
from gui.plots.cloud import Locate
from gui.plots.plot import Plot, shortened, text_width

_ROOM = 220  # points, for a row's name
_MOST_VALUES = 3


class Hover:
    """It lies on the side toward the middle of the plot."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        plate = {"facecolor": plot.palette.background, "edgecolor": plot.palette.border, "pad": 2}
        self.label = plot.add_live_text(plot.moving, plate=plate)  # it changes all through a drag

    def show(self, scene: Scene, locate: Locate) -> None:
        plot, row = self._plot, scene.hovered_row
        terms = self._terms(scene)
        if row is None or not len(terms):
            plot.write(self.label, "")
            return
        with np.errstate(all="ignore"):
            words, place = "\n".join(self._lines(scene, row, terms)), locate(terms)[0]
        if not np.isfinite(place).all():
            plot.write(self.label, "")
            return
        right, high = place > (plot.low + plot.high) / 2
        self.label.set(ha="right" if right else "left", va="top" if high else "bottom", text=words)
        point, box = plot.figure.dpi / 72, plot.axes.bbox
        x, y = plot.to_pixels(place) + np.where([right, high], -9, 9) * point
        width = (self.label.width(plot.figure.dpi) + 3) * point
        x = max(x, min(box.x0 + width, box.x1)) if right else min(x, max(box.x1 - width, box.x0))
        plot.write(self.label, words, plot.from_pixels([x, y]).tolist())

    def _terms(self, scene: Scene) -> Array:
        if scene.hovered is not None:
            return scene.data.take([scene.hovered])
        rows, terms = scene.left_out
        return terms[:0] if scene.hovered_row is None else terms[rows == scene.hovered_row]

    def _lines(self, scene: Scene, row: int, terms: Array) -> Iterator[str]:
        say, table, spec = self._plot.say, scene.experiment.table, scene.experiment.spec

        def value(column: int) -> str:
            name = shortened(say.text(table.fields[column].column.title), _ROOM / 2.5)
            return f"{name} = {shortened(cell_texts(table, [row], column)[0], _ROOM / 2)}"

        if name := table.name_of(row):
            yield shortened(name, _ROOM)
        elif line := int(table.lines_of([row])[0]):
            yield say("sheet.line_number", line=str(line))
        values = [*map(value, spec.used if len(spec.used) <= _MOST_VALUES else [spec.y])]
        yield from values if text_width("".join(values)) > _ROOM * 0.8 else [",  ".join(values)]
        if spec.colour is not None and spec.colour not in spec.used:
            yield value(spec.colour)
        if scene.hovered is None:
            yield say("plot.left_out_as", why=reason_name(scene.analysis.design.reasons([row])[0]))
        elif (score := scene.score) and (classes := scene.experiment.classes):
            yield say.text(chance(float(score.line.predict(terms[:, :-1])[0]), classes))
        elif score:
            predicted, gap = score.line.predict(terms[:, :-1])[0], score.line.residuals(terms)[0]
            key = "plot.hover_logged" if spec.y in spec.logged else "plot.hover"
            yield say(key, predicted=show(predicted), residual=show(gap))
        if omission := without_hovered(scene):
            yield from map(say.text, about_omission(omission))
        if scene.display.locked:
            yield say("plot.to_take_back" if scene.hovered is None else "plot.to_leave_out")
