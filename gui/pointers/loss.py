"""On the side plots, the pointer sets the start, the playhead, the degree or the strength."""

from abc import ABC, abstractmethod
from dataclasses import replace

import numpy as np

from engine.limits import MAX_DEGREE
from engine.maths.dataset import Array
from engine.maths.landscape import Landscape
from engine.messages import Refusal
from engine.rounding import round_to_about
from engine.state import edits, model_edits
from gui.plots.loss_curve import LossCurve
from gui.plots.loss_map import LossMap
from gui.plots.loss_space import chosen_pair
from gui.pointers.pointer import Drag, Pointer

_NUDGES = 40


class _Setter(Pointer, ABC):
    """Acts on the press, and goes on acting through the drag."""

    @abstractmethod
    def set_to(self, at: Array) -> None: ...

    def grab(self, at: Array) -> Drag:
        self.set_to(at)
        return self.set_to

    def click(self, at: Array) -> None: ...

    def hover(self, at: Array) -> str:
        return "crosshair" if self.is_inside(at) else ""


class _StartSetter(_Setter):
    """Moves the start of the run, or the learner's own line."""

    @abstractmethod
    def moved(self, where: Landscape, coefs: Array, value: Array) -> Array: ...

    @abstractmethod
    def place_of(self, where: Landscape, coefs: Array) -> Array: ...

    def _present(self) -> tuple[Landscape, Array] | None:
        found = self.workspace.analysis
        if found.objective is None or found.problem:
            return None
        line = self.workspace.scene.scores[0].line
        return found.objective, found.run.start if found.run else found.objective.model.theta_of(
            line
        )

    def set_to(self, at: Array) -> None:
        workspace = self.workspace
        if workspace.lesson.hides("drag_start"):
            raise Refusal("step.start_fixed")
        if present := self._present():
            line = present[0].model.line_of(self.moved(*present, self.value_at(at)))
            if workspace.experiment.method == "mine":
                workspace.edit(replace(workspace.experiment, guess=line))
            else:
                workspace.edit(edits.start_from(workspace.experiment, line))
                workspace.playhead.seek(0)

    def nudge(self, way: Array) -> None:
        if present := self._present():
            stride = way * self.plot.axes.bbox.size / _NUDGES
            self.set_to(self.plot.to_pixels(self.place_of(*present)) + stride)


class MapPointer(_StartSetter):
    plot: LossMap

    def moved(self, where: Landscape, coefs: Array, value: Array) -> Array:
        return self.plot.surface.placed(value, coefs) if self._is_current(where) else coefs

    def place_of(self, where: Landscape, coefs: Array) -> Array:
        return self.plot.surface.project(coefs) if self._is_current(where) else np.zeros(2)

    def _is_current(self, where: Landscape) -> bool:
        return len(where.minimum) == len(self.plot.surface.objective.minimum)


class SlicePointer(_StartSetter):
    def _position(self, where: Landscape) -> int:
        return chosen_pair(self.workspace.scene, where)[0] - where.model.free_terms.start

    def moved(self, where: Landscape, coefs: Array, value: Array) -> Array:
        return np.where(np.arange(len(coefs)) == self._position(where), value[0], coefs)

    def place_of(self, where: Landscape, coefs: Array) -> Array:
        return np.array([coefs[self._position(where)], 0])


class CurvePointer(_Setter):
    plot: LossCurve

    def set_to(self, at: Array) -> None:
        self.workspace.playhead.seek(self.plot.step_at(float(self.plot.from_pixels(at)[0])))


class DegreePointer(_Setter):
    def _what_is_shown(self) -> tuple[object, ...]:
        return (self.workspace.experiment.data,)

    def set_to(self, at: Array) -> None:
        degree = min(max(round(self.value_at(at)[0]), 1), MAX_DEGREE)
        if self.workspace.experiment.data.d == 1:
            self.workspace.edit(model_edits.set_degree(self.workspace.experiment, degree))


class StrengthPointer(_Setter):
    def _what_is_shown(self) -> tuple[object, ...]:
        return (self.workspace.experiment.data,)

    def set_to(self, at: Array) -> None:
        strength = 10 ** float(
            np.clip(self.plot.from_pixels(at)[0], self.plot.x.low, self.plot.x.high)
        )
        experiment = self.workspace.experiment
        self.workspace.edit(experiment.with_model(strength=round_to_about(strength, strength / 10)))
