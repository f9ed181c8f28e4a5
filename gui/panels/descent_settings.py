"""The settings of gradient descent."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

import ttkbootstrap as ttk

from engine.limits import MAX_ROWS, MAX_STEPS
from engine.maths.line import Line
from engine.maths.settings import MAX_MOMENTUM, MAX_SEED, Descent, LossName, OptimizerName, Start
from engine.state import edits
from engine.teaching.numbers import Range, show
from gui.panels.rate_control import RateSlider
from gui.widgets.fields import choice, number_field
from gui.widgets.form import Condition, Form

_POSITIVE = Range(0, above=True)
_RARE = ("loss", "start", "tol", "optimizer")


class DescentSettings:
    def __init__(self, form: Form) -> None:
        self._kit, self._workspace = kit, workspace = form.kit, form.kit.workspace
        row = self._automatic(form, "rate", _POSITIVE)
        self.slider = kit.tip(RateSlider(kit, row), "tip.rate_slider")
        self.slider.grid(row=1, column=0, columnspan=3, sticky="ew")
        kit.controls["rate_slider"] = self.slider
        self._automatic(form, "epochs", Range(1, MAX_STEPS, whole=True))
        switch = kit.check(
            form,
            "settings.standardize",
            self._is_standardized,
            self._writer("standardize"),
            bootstyle="round-toggle",
        )
        form.add("standardize", kit.tip(switch, "tip.standardize"), gap=5)
        buttons = form.add(
            "",
            ttk.Frame(form),
            lambda: workspace.lesson.shows("pin") or workspace.lesson.shows("race"),
        )
        for column, name in enumerate(("pin", "race")):
            button = kit.command_button(buttons, name)
            button.grid(row=0, column=column, sticky="ew", padx=(kit.gap(4) * column, 0))
            buttons.columnconfigure(column, weight=1)
            kit.control(name, button)
        form.fold("more_descent", self._add_rare, self._uses_rare)

    @property
    def _descent(self) -> Descent:
        return self._workspace.experiment.descent

    def _reader(self, setting: str) -> Callable[[], Any]:
        return lambda: getattr(self._descent, setting)

    def _writer(self, setting: str) -> Callable[[Any], None]:
        workspace = self._workspace

        def write(value: Any) -> None:
            run = workspace.analysis.run
            workspace.edit(edits.set_descent(workspace.experiment, run, **{setting: value}))

        return write

    def _is_standardized(self) -> bool:
        run, chosen = self._workspace.analysis.run, self._descent.standardize
        return bool(run and run.objective.standardized) if chosen is None else chosen

    def _uses_rare(self) -> bool:
        return any(getattr(self._descent, name) != getattr(Descent(), name) for name in _RARE)

    def _automatic(self, form: Form, setting: str, allowed: Range) -> ttk.Frame:
        """A number that is Auto, and shown as the number that Auto chose, until it is set."""
        kit, given, change = self._kit, self._reader(setting), self._writer(setting)

        def in_force() -> float | None:
            run = self._workspace.analysis.run
            return given() or (getattr(run, setting) if run else None)

        row = form.row(setting)
        auto = kit.check(
            row,
            "settings.auto",
            lambda: given() is None,
            lambda on: change(None if on else in_force()),
        )
        auto.grid(row=0, column=1, padx=kit.gap(8))
        field = number_field(kit, row, in_force, change, allowed, optional=True)
        field.grid(row=0, column=2)
        kit.controls[f"{setting}.auto"] = kit.tip(auto, f"tip.auto_{setting}")
        kit.controls[f"{setting}.field"] = kit.tip(field, f"tip.{setting}")
        return row

    def _number(
        self,
        form: Form,
        name: str,
        setting: str,
        allowed: Range,
        applies: Condition,
        **options: Any,
    ) -> None:
        make = partial(
            number_field,
            self._kit,
            value=self._reader(setting),
            change=self._writer(setting),
            allowed=allowed,
            **options,
        )
        form.labelled(name, make, applies)

    def _choice(
        self,
        form: Form,
        name: str,
        values: object,
        change: Callable[[Any], None] | None = None,
        suffix: str = "",
    ) -> None:
        make = partial(
            choice,
            self._kit,
            options=lambda: get_args(values),
            label=lambda value: self._kit.say(f"{name}.{value}{suffix}"),
            value=self._reader(name),
            change=change or self._writer(name),
        )
        form.labelled(name, make)

    def _add_rare(self, form: Form) -> None:
        def uses(setting: str) -> Condition:
            return lambda: setting in self._descent.optimizer_settings

        def is_seeded() -> bool:
            return self._descent.start == "random" or bool(uses("seed")())

        self._choice(form, "loss", LossName)
        self._choice(form, "start", Start, self._choose_start)
        for name in "start_w", "start_b":
            self._add_start_field(form, name)
        form.add("continue", self._kit.command_button(form, "continue"))
        self._number(form, "threshold", "tol", _POSITIVE, lambda: True, optional=True)
        self._choice(form, "optimizer", OptimizerName, suffix=".name")
        self._number(
            form, "batch_size", "batch_size", Range(1, MAX_ROWS, whole=True), uses("batch_size")
        )
        self._number(form, "momentum", "momentum", Range(0, MAX_MOMENTUM), uses("momentum"))
        self._number(form, "seed", "seed", Range(0, MAX_SEED, whole=True), is_seeded)

    def _start_line(self) -> Line | None:
        run = self._workspace.analysis.run
        return run.objective.model.line_of(run.start) if run else None

    def _choose_start(self, start: Start) -> None:
        line = self._start_line() if start == "chosen" else None
        self._workspace.edit(self._workspace.experiment.with_descent(start=start, start_line=line))

    def _add_start_field(self, form: Form, name: str) -> None:
        workspace, is_slope = self._workspace, name == "start_w"

        def value() -> float | None:
            line = self._start_line()
            return None if line is None else line.weights[0] if is_slope else line.intercept

        def change(new: float) -> None:
            line = self._start_line() or Line.of([0], 0)
            typed = Line.of([new], line.intercept) if is_slope else Line.of(line.weights, new)
            workspace.edit(edits.start_from(workspace.experiment, typed))

        def applies() -> bool:
            experiment = workspace.experiment
            chosen = experiment.descent.start == "chosen" and workspace.lesson.shows("start")
            return chosen and experiment.is_straight and (is_slope or experiment.model.intercept)

        make = partial(
            number_field,
            self._kit,
            value=value,
            change=change,
            allowed=Range(),
            write=lambda v: show(v, 6, trim=True),
        )
        self._kit.controls[name] = form.labelled("", make, applies, f"settings.{name}", "start")
