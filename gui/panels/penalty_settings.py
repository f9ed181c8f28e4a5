"""The penalty: which one, how strong, and a strength chosen by cross-validation."""

from functools import partial

import numpy as np

from engine.maths.penalties import PENALTIES
from engine.rounding import round_to_about
from engine.state import model_edits
from engine.state.experiment import Model
from engine.teaching.numbers import Range
from gui.widgets.fields import choice, number_field
from gui.widgets.form import Form
from gui.widgets.slider import Slider


class PenaltySettings:
    def __init__(self, form: Form) -> None:
        kit = form.kit
        self._workspace = workspace = kit.workspace

        def applies() -> bool:
            return self._model.function.is_convex and workspace.experiment.method != "mine"

        def is_on() -> bool:
            return self._model.is_penalised

        picker = partial(
            choice,
            kit,
            options=lambda: PENALTIES,
            label=lambda name: kit.say(f"penalty.{name}"),
            value=lambda: self._model.penalty,
            change=self._choose,
        )
        form.labelled("penalty", picker, applies)
        row = form.row("strength", is_on)
        field = number_field(kit, row, lambda: self._model.strength, self._use, Range(0))
        field.grid(row=0, column=2, sticky="e")
        slider = Slider(kit, row, self._share, self._slide, nudge=self._nudge)
        slider.grid(row=1, column=0, columnspan=3, sticky="ew")
        for name, widget in ("strength.field", field), ("strength_slider", slider):
            kit.controls[name] = kit.tip(widget, "tip.strength")
        form.add("cross_validate", kit.command_button(form, "cross_validate"), is_on)

    @property
    def _model(self) -> Model:
        return self._workspace.experiment.model

    def _choose(self, name: str) -> None:
        workspace = self._workspace
        workspace.edit(model_edits.set_penalty(workspace.experiment, name, workspace.analysis))

    def _use(self, strength: float) -> None:
        self._workspace.edit(self._workspace.experiment.with_model(strength=strength))

    def _ends(self) -> list[float]:
        path = self._workspace.analysis.by_strength
        return np.log(path.strengths[[0, -1]] if path else [1e-4, 100]).tolist()

    def _share(self) -> float:
        return float(np.interp(np.log(max(self._model.strength, 1e-300)), self._ends(), [0, 1]))

    def _slide(self, share: float) -> None:
        strength = float(np.exp(np.interp(share, [0, 1], self._ends())))
        self._use(round_to_about(strength, strength / 10))

    def _nudge(self, way: int) -> None:
        self._slide(self._share() + way / 40)
