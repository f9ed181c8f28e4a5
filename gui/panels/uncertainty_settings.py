"""The fold "How sure is the line?": first the draws, then the bands, and the table last."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from engine.maths.inference import distributions
from engine.maths.settings import MAX_SEED
from engine.state import uncertainty
from engine.state.display import UNCERTAINTY_SWITCHES
from engine.teaching.coefficients import name_of
from engine.teaching.numbers import Range
from gui.kit import Kit
from gui.widgets.fields import choice, number_field
from gui.widgets.form import Fold, Form

_DRAWS = "resample", "fresh_samples"


def add_uncertainty(form: Form) -> None:
    kit, workspace = form.kit, form.kit.workspace

    def applies() -> bool:
        return workspace.experiment.may_ask_how_sure and workspace.experiment.data.n > 1

    def toggle() -> None:
        if not workspace.display.how_sure:  # ready by the time that a switch is reached
            kit.worker.start("distributions", lambda _: distributions())
        workspace.show(how_sure=not workspace.display.how_sure)

    state = Fold(lambda: workspace.display.how_sure, toggle)
    form.section(applies).fold("how_sure", _add_controls, partial(_switched_on, kit), state)


def _switched_on(kit: Kit) -> Iterator[str]:
    for command in (kit.commands[name] for name in (*_DRAWS, *UNCERTAINTY_SWITCHES)):
        if command.checked and command.checked() and command.enabled():
            yield kit.say(f"command.{command.name}")


def _add_controls(form: Form) -> None:
    kit, workspace = form.kit, form.kit.workspace

    def add_switches(names: tuple[str, ...]) -> None:
        for name in names:
            form.add(name, kit.command_check(form, name), kit.commands[name].enabled, gap=2)

    def why_not() -> str:
        why = None if workspace.is_parked else uncertainty.why_not(workspace.scene)
        return kit.look.say.text(why) if why else ""

    def weights() -> range:
        return range(1, workspace.analysis.draws.basis.size if workspace.analysis.draws else 1)

    def weight() -> int:
        return workspace.display.drawn_weight if workspace.display.drawn_weight in weights() else 1

    reason = kit.paragraph(form, why_not, "muted", font="Small")
    kit.controls["no_interval"] = form.add("", reason, why_not, gap=1)
    add_switches(_DRAWS)
    seed = partial(
        number_field,
        kit,
        value=lambda: workspace.experiment.draw_seed,
        change=lambda new: workspace.edit(replace(workspace.experiment, draw_seed=new)),
        allowed=Range(0, MAX_SEED, whole=True),
    )
    form.labelled("draw_seed", seed, lambda: workspace.experiment.is_drawing)
    picker = partial(
        choice,
        kit,
        options=weights,
        label=lambda term: kit.fitted(
            kit.look.say.text(name_of(workspace.scene, term)), kit.px(120)
        ),
        value=weight,
        change=lambda term: workspace.show(drawn_weight=term),
        width=0,
    )
    form.labelled("drawn_weight", picker, lambda: len(weights()) > 1)
    add_switches(UNCERTAINTY_SWITCHES)
