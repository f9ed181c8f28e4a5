"""The settings of the model: its degree, its intercept and the points held out."""

from collections.abc import Iterator
from functools import partial

from engine.limits import MAX_DEGREE
from engine.maths.settings import MAX_SEED
from engine.state import edits
from engine.state.experiment import MAX_HOLDOUT, Model
from engine.teaching.numbers import Range
from gui.kit import Kit
from gui.widgets.fields import choice, number_field
from gui.widgets.form import Form


def model_changes(kit: Kit) -> Iterator[str]:
    """What is not at its default, in words."""
    model, say = kit.workspace.experiment.model, kit.say
    if model.degree > 1:
        yield say("settings.set_to", name=say("settings.degree"), value=model.degree)
    if not model.intercept:
        yield say("settings.intercept")
    if model.holdout:
        yield say("settings.set_to", name=say("settings.holdout"), value=100 * model.holdout)


class ModelSettings:
    def __init__(self, form: Form) -> None:
        self._workspace = workspace = form.kit.workspace
        kit = form.kit
        degree = partial(
            choice,
            kit,
            options=lambda: range(1, MAX_DEGREE + 1),
            label=str,
            value=lambda: self._model.degree,
            change=lambda new: workspace.edit(edits.set_degree(workspace.experiment, new)),
            width=3,
        )
        form.labelled("degree", degree, lambda: workspace.experiment.data.d == 1)
        origin = kit.check(
            form,
            "settings.intercept",
            lambda: not self._model.intercept,
            lambda on: self._change(intercept=not on),
        )
        form.add("intercept", kit.tip(origin, "tip.intercept"))
        percent = partial(
            number_field,
            kit,
            value=lambda: round(100 * self._model.holdout, 9),
            change=self._hold_out,
            allowed=Range(0, 100 * MAX_HOLDOUT),
            optional=True,
        )
        form.labelled("holdout", percent)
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
        self._workspace.show(lower_plot="degrees" if percent else "")
