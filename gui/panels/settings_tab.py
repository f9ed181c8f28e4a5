"""The Settings tab. A control appears when it applies, and all but six at most are folded away."""

import tkinter as tk
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from engine.state.display import Display
from gui.kit import Kit
from gui.panels.descent_settings import DescentSettings
from gui.panels.guess_settings import GuessSettings
from gui.panels.model_settings import ModelSettings, add_shape, model_changes
from gui.panels.prediction_settings import PredictionSettings
from gui.panels.uncertainty_settings import add_uncertainty
from gui.widgets.form import Form
from gui.widgets.scrolling import Scrolling

_ON_THE_PLOT = (
    *("residuals", "squares", "ols_line", "mean_line", "mae_line", "residual_plot"),
    "predict",
)


class _Page(NamedTuple):
    own: Callable[[Form], object]  # adds the method's own settings
    in_view: tuple[str, ...]  # of _ON_THE_PLOT; the others are folded


_PAGES = {
    "mine": _Page(GuessSettings, ("residuals",)),
    "ols": _Page(lambda _: None, ("residuals", "squares", "residual_plot", "predict")),
    "gd": _Page(DescentSettings, ()),
}


class SettingsTab(Scrolling):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(kit, parent, padding=(kit.gap(12), kit.gap(6), kit.gap(4), kit.gap(6)))
        self._kit, self._workspace = kit, workspace = kit, kit.workspace
        self.form = Form(kit, self.body)
        kit.follow(self, self._predicts_in_fold, self._unfold_for_prediction)
        # A presentation takes the rate control for itself.
        kit.follow(
            self,
            lambda: None if kit.screen.presenting else _PAGES[workspace.experiment.method],
            self._build,
        )
        hint = kit.paragraph(self.body, self._why_empty, "muted")
        hint.grid(row=1, column=0, sticky="ew", pady=kit.gap(6))
        kit.shown_if(hint, lambda: not self.form.has_rows())
        invitation = kit.paragraph(self.body, "course.invitation", font="Strong")
        invitation.grid(row=2, column=0, sticky="ew", pady=(kit.gap(14), kit.gap(6)))
        first = kit.controls["first_lesson"] = kit.command_button(
            self.body, "first_lesson", "primary-outline"
        )
        first.grid(row=3, column=0, sticky="w")
        for part in invitation, first:
            kit.shown_if(part, lambda: not (self.form.has_rows() or workspace.is_parked))

    def _why_empty(self) -> str:
        in_lesson = self._workspace.is_parked
        return self._kit.say("settings.empty_in_lesson" if in_lesson else "settings.empty")

    def _build(self, page: _Page | None) -> None:
        self._kit.forget(self.form)
        self.form = form = Form(self._kit, self.body)
        form.grid(row=0, column=0, sticky="ew")
        if page is None:
            return
        if self._workspace.experiment.method != "mine":
            add_shape(form)
        page.own(form)
        self._add_switches(form.section(), page.in_view)
        if self._workspace.experiment.method == "ols":
            add_uncertainty(form)
        folded = [name for name in _ON_THE_PLOT if name not in page.in_view]

        def add_folded(inside: Form) -> None:
            self._add_switches(inside, folded)
            ModelSettings(inside.section())

        def changes() -> list[str]:
            return [*model_changes(self._kit), *self._switched(folded)]

        def applies() -> bool:
            return self._workspace.experiment.data.n > 1 or any(model_changes(self._kit))

        form.section(applies, ruled=bool(page.in_view)).fold("more_model", add_folded, changes)

    def _add_switches(self, form: Form, names: Iterable[str]) -> None:
        kit = self._kit
        for name in names:
            if name == "predict":
                PredictionSettings(form.section(lambda: kit.workspace.analysis.fit, ruled=False))
            else:
                form.add(name, kit.command_check(form, name), kit.commands[name].enabled, gap=2)

    def _switched(self, names: Iterable[str]) -> Iterator[str]:
        kit, usual = self._kit, Display()
        for name in names:
            command, words = kit.commands[name], kit.say(f"command.{name}")
            is_on = bool(command.checked and command.checked())
            if is_on != getattr(usual, name, False) and command.enabled():
                yield words if is_on else kit.say("settings.hidden", name=words)

    def _predicts_in_fold(self) -> bool:
        workspace = self._workspace
        is_folded = "predict" not in _PAGES[workspace.experiment.method].in_view
        return is_folded and workspace.display.probe is not None and not workspace.is_parked

    def _unfold_for_prediction(self, is_needed: bool) -> None:
        """Its answer is written there."""
        if is_needed:
            self._kit.screen.unfolded.add("more_model")
