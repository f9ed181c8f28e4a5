"""The Settings tab. A control appears when it applies, and rare ones are folded away."""

import tkinter as tk
from collections.abc import Callable
from functools import partial

import ttkbootstrap as ttk

from engine.limits import MAX_DEGREE
from engine.maths.descent import MAX_SEED
from engine.state import edits
from engine.state.experiment import MAX_HOLDOUT, Model
from engine.teaching.meanings import amount
from engine.teaching.numbers import Range, show
from gui.kit import Kit
from gui.panels.descent_settings import DescentSettings
from gui.panels.guess_settings import GuessSettings
from gui.widgets.fields import choice, number_field
from gui.widgets.form import Form
from gui.widgets.scrolling import Scrolling

_OVERLAYS = ("residuals", "squares", "ols_line", "mean_line", "mae_line", "residual_plot")
_BUILDERS: dict[str, Callable[[Form], object]] = {"gd": DescentSettings, "mine": GuessSettings}


class SettingsTab(Scrolling):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent, padding=(kit.gap(12), kit.gap(6)))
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
        self._add_prediction(form.section(lambda: workspace.analysis.fit))
        shaping = form.section(lambda: workspace.experiment.data.n > 1 or self._is_shaped())
        shaping.fold("more_model", self._add_model, self._is_shaped)

        hint = kit.paragraph(self.body, "settings.empty", "muted")
        hint.grid(row=1, column=0, sticky="ew", pady=kit.gap(6))
        kit.shown_if(hint, lambda: not form.has_rows() and not workspace.is_parked)

    def _build_method(self, method: str) -> None:
        if self._method:
            self._kit.forget(self._method)
        self._method = Form(self._kit, self._method_holder)
        self._method.grid(row=0, column=0, sticky="ew")
        if method in _BUILDERS:
            _BUILDERS[method](self._method)

    def _is_shaped(self) -> bool:
        return self._workspace.experiment.model != Model()

    def _add_prediction(self, form: Form) -> None:
        kit, workspace = self._kit, self._workspace
        form.add("predict", kit.command_check(form, "predict"), gap=2)

        def is_on() -> bool:
            return workspace.shows("predict") and workspace.scene.prediction is not None

        holder = form.add("", Form(kit, form), is_on, gap=0)

        def build_fields(count: int) -> None:
            for old in holder.winfo_children():
                kit.forget(old)
            fields = Form(kit, holder)
            fields.grid(row=0, column=0, sticky="ew")
            for feature in range(count):
                self._add_probe_field(fields, feature)

        kit.follow(self, lambda: workspace.scene.data.d * is_on(), build_fields)
        self.answer = kit.paragraph(form, self._answer, font="Strong", anchor="e", justify="right")
        kit.options(
            self.answer, foreground=lambda: kit.look.line(workspace.experiment.method)["color"]
        )
        kit.controls["prediction"] = form.add("", self.answer, is_on, gap=1)
        warning = kit.tip(
            kit.paragraph(form, self._warning, "alarm", font="Small"), "tip.extrapolation"
        )
        kit.controls["extrapolation"] = form.add(
            "", warning, lambda: is_on() and self._warning(), gap=0
        )

    def _add_probe_field(self, form: Form, feature: int) -> None:
        kit, workspace = self._kit, self._workspace

        def value() -> float | None:
            probe = workspace.display.probe or ()
            return probe[feature] if feature < len(probe) else None

        def change(new: float) -> None:
            probe = workspace.display.probe or ()
            workspace.predict_at(tuple(new if k == feature else old for k, old in enumerate(probe)))

        def name() -> str:
            columns = workspace.scene.data.columns
            return kit.fitted(
                kit.look.say.say(columns[min(feature, len(columns) - 1)].label), kit.px(160)
            )

        make = partial(number_field, kit, value=value, change=change, allowed=Range())
        kit.controls[f"predict.{feature}"] = kit.tip(
            form.labelled("", make, words=name), "tip.predict"
        )

    def _answer(self) -> str:
        scene = self._workspace.scene
        guess = scene.prediction
        return (
            f"ŷ = {self._kit.look.say.say(amount(guess.y, scene.data.columns[-1], 6))}"
            if guess
            else ""
        )

    def _warning(self) -> str:
        scene = self._workspace.scene
        if not (scene.prediction and scene.prediction.outside and scene.score):
            return ""
        feature, seen = scene.prediction.outside[0], scene.score.fit.data
        low, high = (show(edge[feature], 6, trim=True) for edge in (seen.low, seen.high))
        return self._kit.say(
            "settings.extrapolation", name=seen.columns[feature].title, low=low, high=high
        )

    def _add_model(self, form: Form) -> None:
        kit, workspace = self._kit, self._workspace

        def model() -> Model:
            return workspace.experiment.model

        def change(**values: object) -> None:
            workspace.edit(workspace.experiment.with_model(**values))

        def hold_out(percent: float | None) -> None:
            change(holdout=(percent or 0) / 100)
            workspace.show(lower_plot="degrees" if percent else "")

        degree = partial(
            choice,
            kit,
            options=lambda: range(1, MAX_DEGREE + 1),
            label=str,
            value=lambda: model().degree,
            change=lambda new: workspace.edit(edits.set_degree(workspace.experiment, new)),
            width=3,
        )
        form.labelled("degree", degree, lambda: workspace.experiment.data.d == 1)
        origin: ttk.Checkbutton = kit.check(
            form,
            "settings.intercept",
            lambda: not model().intercept,
            lambda on: change(intercept=not on),
        )
        form.add("intercept", kit.tip(origin, "tip.intercept"))
        percent = partial(
            number_field,
            kit,
            value=lambda: round(100 * model().holdout, 9),
            change=hold_out,
            allowed=Range(0, 100 * MAX_HOLDOUT),
            optional=True,
        )
        form.labelled("holdout", percent)
        seed = partial(
            number_field,
            kit,
            value=lambda: model().holdout_seed,
            change=lambda new: change(holdout_seed=new),
            allowed=Range(0, MAX_SEED, whole=True),
        )
        form.labelled("holdout_seed", seed, lambda: model().holdout)
