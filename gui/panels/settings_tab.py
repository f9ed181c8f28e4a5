"""The Settings tab. A control appears when it applies, and rare ones are folded away."""

import tkinter as tk
from collections.abc import Callable

from engine.state.experiment import Model
from gui.kit import Kit
from gui.panels.descent_settings import DescentSettings
from gui.panels.guess_settings import GuessSettings
from gui.panels.model_settings import ModelSettings
from gui.panels.prediction_settings import PredictionSettings
from gui.widgets.form import Form
from gui.widgets.scrolling import Scrolling

_OVERLAYS = ("residuals", "squares", "ols_line", "mean_line", "mae_line", "residual_plot")
_BUILDERS: dict[str, Callable[[Form], object]] = {"gd": DescentSettings, "mine": GuessSettings}


class SettingsTab(Scrolling):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(kit, parent, padding=(kit.gap(12), kit.gap(6), kit.gap(4), kit.gap(6)))
        self._kit, self._workspace = kit, workspace = kit, kit.workspace
        self.form = form = Form(kit, self.body)
        form.grid(sticky="ew")
        self._method: Form | None = None
        self._method_holder = form.add(
            "", Form(kit, form), lambda: self._method and self._method.has_rows(), gap=0
        )
        kit.follow(self, lambda: workspace.experiment.method, self._build_method)

        overlays = form.section()
        for name in _OVERLAYS:
            overlays.add(name, kit.command_check(overlays, name), kit.commands[name].enabled, gap=2)
        PredictionSettings(form.section(lambda: workspace.analysis.fit))
        shaping = form.section(lambda: workspace.experiment.data.n > 1 or self._is_shaped())
        shaping.fold("more_model", ModelSettings, self._is_shaped)

        hint = kit.paragraph(self.body, self._why_empty, "muted")
        hint.grid(row=1, column=0, sticky="ew", pady=kit.gap(6))
        kit.shown_if(hint, lambda: not form.has_rows())

    def _why_empty(self) -> str:
        in_lesson = self._workspace.is_parked
        return self._kit.say("settings.empty_in_lesson" if in_lesson else "settings.empty")

    def _build_method(self, method: str) -> None:
        if self._method:
            self._kit.forget(self._method)
        self._method = Form(self._kit, self._method_holder)
        self._method.grid(row=0, column=0, sticky="ew")
        if method in _BUILDERS:
            _BUILDERS[method](self._method)

    def _is_shaped(self) -> bool:
        return self._workspace.experiment.model != Model()
