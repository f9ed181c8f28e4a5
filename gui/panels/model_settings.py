"""The settings of the model: its shape, its penalty, its intercept and the points held out."""

from collections.abc import Iterator
from functools import partial
from typing import get_args

from engine.limits import MAX_DEGREE
from engine.maths.settings import MAX_SEED
from engine.state import model_edits
from engine.state.experiment import MAX_HOLDOUT, Model
from engine.teaching.numbers import Range
from gui.kit import Kit
from gui.panels.descent_settings import add_standardize
from gui.panels.penalty_settings import PenaltySettings
from gui.widgets.fields import choice, number_field
from gui.widgets.form import Form


def model_changes(kit: Kit) -> Iterator[str]:
    """What is not at its default, in words."""
    model, say = kit.workspace.experiment.model, kit.say
    if model.is_penalised:
        yield say("settings.set_to", name=say(f"penalty.{model.penalty}"), value=model.strength)
    if not model.intercept:
        yield say("settings.intercept")
    if model.holdout:
        yield say("settings.set_to", name=say("settings.holdout"), value=100 * model.holdout)


def add_shape(form: Form) -> None:
    """The model's picker, and under it a curve's degree."""
    kit, workspace = form.kit, form.kit.workspace

    def shape() -> str:
        return model_edits.shape_of(workspace.experiment)

    def has_degree() -> bool:
        """A lesson may offer the degree without the picker."""
        is_alone = shape() == "line" and not workspace.lesson.shows("shape")
        return workspace.experiment.data.d == 1 and (shape() == "curve" or is_alone)

    picker = partial(
        choice,
        kit,
        options=lambda: get_args(model_edits.Shape),
        label=lambda name: kit.say(f"model.{name}"),
        value=shape,
        change=lambda new: workspace.edit(model_edits.set_shape(workspace.experiment, new)),
    )
    form.labelled("shape", picker, lambda: workspace.experiment.data.n > 1 or shape() != "line")
    degree = partial(
        choice,
        kit,
        options=lambda: range(1, MAX_DEGREE + 1),
        label=str,
        value=lambda: workspace.experiment.model.degree,
        change=lambda new: workspace.edit(model_edits.set_degree(workspace.experiment, new)),
        width=3,
    )
    form.labelled("degree", degree, has_degree)


class ModelSettings:
    def __init__(self, form: Form) -> None:
        self._workspace = workspace = form.kit.workspace
        kit = form.kit
        PenaltySettings(form)
        if workspace.experiment.method == "ols":  # descent has the switch among its own settings
            add_standardize(form, lambda: self._model.is_penalised)
        origin = kit.check(
            form,
            "settings.intercept",
            lambda: not self._model.intercept,
            lambda on: self._change(intercept=not on),
        )
        form.add("intercept", kit.tip(origin, "tip.intercept"))
        form.add("hold_out", kit.command_check(form, "hold_out"))
        percent = partial(
            number_field,
            kit,
            value=lambda: round(100 * self._model.holdout, 9),
            change=self._hold_out,
            allowed=Range(0, 100 * MAX_HOLDOUT),
            optional=True,
        )
        form.labelled(
            "holdout",
            percent,
            lambda: self._model.holdout or not workspace.lesson.shows("hold_out"),
        )
        seed = partial(
            number_field,
            kit,
            value=lambda: self._model.holdout_seed,
            change=lambda new: self._change(holdout_seed=new),
            allowed=Range(0, MAX_SEED, whole=True),
        )
        form.labelled("holdout_seed", seed, lambda: self._model.holdout)

    @property
    def _model(self) -> Model:
        return self._workspace.experiment.model

    def _change(self, **values: object) -> None:
        self._workspace.edit(self._workspace.experiment.with_model(**values))

    def _hold_out(self, percent: float | None) -> None:
        self._change(holdout=(percent or 0) / 100)
