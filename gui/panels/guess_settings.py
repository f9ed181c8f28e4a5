"""The settings of the learner's own line."""

from dataclasses import replace

from engine.maths.line import Line
from engine.rounding import round_to_about
from engine.teaching.numbers import Range, show
from gui.widgets.fields import number_field
from gui.widgets.form import Form
from gui.widgets.slider import Slider

_STEEPEST = 2.5  # times the view's diagonal


class GuessSettings:
    def __init__(self, form: Form) -> None:
        kit = self._kit = form.kit
        self._workspace = kit.workspace
        self._add(form, "guess_w", 0)
        self._add(form, "guess_b", 1)
        form.add("reveal", kit.command_check(form, "reveal", bootstyle="round-toggle"), gap=5)
        form.add("pin", kit.command_button(form, "pin"))
        form.add("descend_from_guess", kit.command_button(form, "descend_from_guess"))

    def _values(self) -> list[float]:
        """W and b."""
        guesses = self._workspace.analysis.guesses
        return [guesses[0].weights[0], guesses[0].intercept] if guesses else [0.0, 0.0]

    def _span(self, which: int) -> tuple[float, float]:
        """Taken from the view and not from the fit, so that the middle gives nothing away."""
        view = self._workspace.display.viewport
        diagonal = (view.top - view.bottom) / (view.right - view.left)
        if which == 0:
            return -_STEEPEST * diagonal, _STEEPEST * diagonal
        swing = diagonal * max(abs(view.left + view.right) * 0.75, (view.right - view.left) / 2)
        return view.bottom - swing, view.top + swing / 2

    def _add(self, form: Form, name: str, which: int) -> None:
        kit, workspace = self._kit, self._workspace

        def change(new: float) -> None:
            values = self._values()
            values[which] = new
            workspace.edit(replace(workspace.experiment, guess=Line.of(values[:1], values[1])))

        def share() -> float:
            low, high = self._span(which)
            return (self._values()[which] - low) / (high - low)

        def slide(to: float) -> None:
            low, high = self._span(which)
            change(round_to_about(low + to * (high - low), (high - low) / 250))

        def nudge(way: int) -> None:
            slide(share() + way / 250)

        row = form.row(name, lambda: which == 0 or workspace.experiment.model.intercept)
        field = number_field(
            kit,
            row,
            lambda: self._values()[which],
            change,
            Range(),
            write=lambda v: show(v, 6, trim=True),
        )
        field.grid(row=0, column=2)
        slider = Slider(kit, row, share, slide, nudge=nudge)
        slider.grid(row=1, column=0, columnspan=3, sticky="ew")
        kit.controls[f"{name}.field"] = kit.tip(field, f"tip.{name}")
        kit.controls[f"{name}.slider"] = kit.tip(slider, f"tip.{name}")
