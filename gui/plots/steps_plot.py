"""The textbook's picture of the learning rate: hops across the valley, and the crawl along it."""

import math

import numpy as np

from engine.maths.dataset import Array
from engine.maths.valleys import is_round
from engine.state import motion
from engine.state.scene import Scene
from engine.teaching.step_words import across_sentence, along_sentence
from gui.plots.hops import LATEST
from gui.plots.look import Look
from gui.plots.plot import Paper, PointPlot, text_width, wrapped
from gui.plots.valley_panel import Box, ValleyPanel, offsets_of, scales

_ROOM = 1.3  # the valley's width, in starting distances
_LARGER = 0.64  # of the width
_MARGIN, _TITLE, _ROW = 8, 17, 12.5  # points


class StepsPlot(PointPlot):
    def __init__(self, look: Look, figure: Paper) -> None:
        super().__init__(look, figure)
        self.panels = [ValleyPanel(self, self.palette.descent) for _ in range(2)]
        heading = {"color": self.palette.muted, "ha": "center", "va": "top"}
        self._titles = [self.add_text(self.still, 9, **heading) for _ in self.panels]
        self.sentence = self.add_live_text(self.moving, 9.5, ha="center")
        self._laid_out: tuple[object, ...] = ()

    def update(self, scene: Scene) -> None:
        run = scene.analysis.run
        assert run is not None
        self.fit_figure()
        if not self.moving.changed(self.framing, run, run.computed, *scene.moment):
            return
        ways = offsets_of(run, motion.way(scene, run))[: 1 if "along" in scene.hidden else 2]
        self._start = abs(float(ways[0].past[0])) or 1.0
        # Judged where the latest hops began, so that those are seen large before it swaps.
        # Once no error is left, the picture is of the whole run.
        landed = scene.run_step >= run.landing
        judged = slice(1) if landed else slice(-LATEST - 1, None)
        errors = [np.abs(way.past[judged]).max() for way in ways]
        sized = scales(run, _ROOM)
        is_even = math.isclose(errors[0], errors[-1], rel_tol=0.05) or is_round(run.objective.bowl)
        larger = None if is_even else int(errors[1] > errors[0])
        if (laid_out := (self.framing, run, larger, scene.hidden)) != self._laid_out:
            self._laid_out = laid_out
            says_along = len(ways) == 2 and larger != 0
            sentence = along_sentence(run) if says_along else across_sentence(run)
            words = "" if "step_words" in scene.hidden else self.say.text(sentence)
            self._lay_out(words, len(ways), larger)
        for panel, box, scale, way in zip(self.panels, self._boxes, sized, ways, strict=False):
            panel.show(box, scale, way, landed=landed)

    def share_at(self, x: float) -> float:
        """Across the valley, in starting distances: the start is −1, and the bottom 0."""
        start, bottom = self.spot_of(-1)[0], self.spot_of(0)[0]
        return round(float((x - bottom) / (bottom - start)), 3)

    def spot_of(self, share: float) -> Array:
        return self.panels[0].places(np.array([share * self._start]))[0]

    def _lay_out(self, sentence: str, count: int, larger: int | None) -> None:
        width, height = self.size
        rows = wrapped(sentence, width - 2 * _MARGIN) if sentence else []
        bottom = max(len(rows), 2 if width < 450 else 1) * _ROW + 6
        self.write(self.sentence, "\n".join(rows), (width / 2, bottom / 2))
        parting = width * (0.5 if larger is None else 1 - _LARGER if larger else _LARGER)
        sides = [(_MARGIN, parting - _MARGIN / 2), (parting + _MARGIN / 2, width - _MARGIN)]
        sides = sides if count == 2 else [(_MARGIN, width - _MARGIN)]
        self._boxes = [Box(left, bottom, right, height - _TITLE) for left, right in sides]
        self.still.changed(self.framing, self._boxes)
        self.write(self._titles[1], "")
        for title, box, name in zip(self._titles, self._boxes, ("across", "along"), strict=False):
            words = self.say(f"steps.{name}")
            if text_width(words) > box.right - box.left:
                words = self.say(f"steps.{name}_short")
            self.write(title, words, ((box.left + box.right) / 2, height - 3))
        if count == 1:
            self.panels[1].hide()
