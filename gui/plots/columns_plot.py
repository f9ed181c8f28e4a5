"""A small plot of y against each column, to choose an x from. The rest are on further pages."""

import math

import numpy as np

from engine.maths.dataset import Array
from engine.maths.sampling import evenly
from engine.state.scene import Scene
from engine.table.overview import can_be_x, glimpse
from gui.plots.cloud import Dots, groups_of
from gui.plots.label import Label
from gui.plots.look import Look
from gui.plots.plot import NOWHERE, Paper, PointPlot, shortened

_MOST_POINTS = 400
_SMALLEST = 105, 85  # points, as are all lengths here
_TOP, _NAME, _GAP, _PAGER = 20, 14, 7, 110
_OUTLINE = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0], [np.nan, np.nan]])


def _grid(count: int, width: float, height: float) -> tuple[int, int]:
    """How many across and down: the largest cells that hold them all, or else the most that fit."""
    most = max(int(width / _SMALLEST[0]), 1), max(int(height / _SMALLEST[1]), 1)
    ways = [(across, math.ceil(count / across)) for across in range(1, most[0] + 1)]
    fitting = [way for way in ways if 0 < way[1] <= most[1]]
    return max(fitting, key=lambda way: min(width / way[0], 1.2 * height / way[1]), default=most)


class ColumnsPlot(PointPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self.page, self.pages, self.across = 0, 1, 1
        self.pointed: int | None = None  # a column
        self.boxes: dict[int, Array] = {}  # by column: the bottom left and the top right
        palette, still = self.palette, self.still
        self._outlines = self.add_line(still, color=palette.border, linewidth=0.8)
        self._in_use = self.add_line(still, color=palette.text, linewidth=1.8)
        self.dots = Dots(self, still)
        self._title = self.add_text(still, color=palette.muted, va="center")
        self._pager = self.add_text(still, 10, weight="bold", ha="center", va="center")
        self._names: list[Label] = []
        self._ring = self.add_line(self.moving, color=palette.descent, linewidth=2.6)

    def update(self, scene: Scene) -> None:
        self.fit_figure()
        if self.still.changed(
            self.framing, scene.analysis.design, scene.experiment.spec, self.page
        ):
            self._lay_out(scene)
            self._draw(scene)
        if self.moving.changed(self.framing, self.page, self.pointed, scene.analysis.design):
            self.place(self._ring, self._outline([self.pointed]))

    def column_at(self, pixel: Array) -> int | None:
        at = self.from_pixels(pixel)
        inside = (
            column
            for column, (low, high) in self.boxes.items()
            if (low <= at).all() and (at <= np.add(high, [0, _NAME])).all()
        )
        return next(inside, None)

    def turn_at(self, pixel: Array) -> int:
        """1 or -1 on either half of the page number, and 0 elsewhere."""
        x, y = np.subtract(self.size, self.from_pixels(pixel))
        return 0 if self.pages < 2 or y > _TOP or x > _PAGER else 1 if x < _PAGER / 2 else -1

    def _lay_out(self, scene: Scene) -> None:
        table, y = scene.experiment.table, scene.experiment.spec.y
        columns = [at for at in range(len(table.fields)) if at != y and can_be_x(table, at)]
        width, height = self.size[0] - _GAP, self.size[1] - _TOP
        self.across, down = _grid(len(columns), width, height)
        cell, each = np.array([width / self.across, height / down]), self.across * down
        self.pages = max(math.ceil(len(columns) / each), 1)
        self.page = min(self.page, self.pages - 1)
        self.boxes = {}
        for place, column in enumerate(columns[self.page * each :][:each]):
            corner = cell * [place % self.across, down - 1 - place // self.across]
            self.boxes[column] = np.array([corner + _GAP, corner + cell - [0, _NAME]])

    def _outline(self, columns: list[int | None]) -> Array:
        boxes = [box for column, box in self.boxes.items() if column in columns]
        return np.concatenate([NOWHERE, *(low + _OUTLINE * (high - low) for low, high in boxes)])

    def _draw(self, scene: Scene) -> None:
        made, say, (width, height) = scene.analysis.design, self.say, self.size
        sample = evenly(made.data.n, _MOST_POINTS)
        places, points = [NOWHERE], [sample[:0]]
        for _ in range(len(self.boxes) - len(self._names)):
            self._names.append(self.add_text(self.still, va="bottom"))
        for name in self._names:
            name.set_visible(False)
        for name, (column, (low, high)) in zip(self._names, self.boxes.items(), strict=False):
            seen = glimpse(made, column, sample)
            places.append(low + (0.06 + 0.88 * seen.shares) * (high - low))
            points.append(seen.points)
            title = made.table.fields[column].column.title
            words = say("term.log", name=title) if column in made.spec.logged else say.text(title)
            words = f"x: {words}" if column in made.spec.x else words
            self.write(name, shortened(words, high[0] - low[0]), (low[0], high[1] + 1))
        groups = groups_of(scene, np.concatenate(points))
        self.dots.show(np.concatenate(places), size=3 if len(sample) > 60 else 5, groups=groups)
        self.place(self._outlines, self._outline([*self.boxes]))
        self.place(self._in_use, self._outline([*made.spec.x]))
        key = "plot.columns" if len(sample) == made.data.n else "plot.columns_sampled"
        y = shortened(say.text(made.data.columns[-1].title), 90)
        room, middle = width - _PAGER * (self.pages > 1), height - _TOP / 2
        title = say(key, y=y, count=len(sample))
        self.write(self._title, shortened(title, room, 200), (_GAP, middle))
        pager = f"◀   {self.page + 1} / {self.pages}   ▶" if self.pages > 1 else ""
        self.write(self._pager, pager, (width - _PAGER / 2, middle))
