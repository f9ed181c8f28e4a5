"""The settings of gradient descent."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, get_args

import ttkbootstrap as ttk

from engine.limits import MAX_ROWS, MAX_STEPS
from engine.maths.line import Line
from engine.maths.settings import MAX_MOMENTUM, MAX_SEED, Descent, LossName, OptimizerName, Start
from engine.state import edits
from engine.teaching.numbers import Range, show, show_exact
from gui.kit import Kit
from gui.panels.rate_control import RateSlider
from gui.widgets.fields import choice, number_field
from gui.widgets.form import Condition, Form

_POSITIVE = Range(0, above=True)


def _descent(kit: Kit) -> Descent:
    return kit.workspace.experiment.descent


def _reader(kit: Kit, setting: str) -> Callable[[], Any]:
    return lambda: getattr(_descent(kit), setting)


def _writer(kit: Kit, setting: str) -> Callable[[Any], None]:
    workspace = kit.workspace

    def write(value: Any) -> None:
        run = workspace.analysis.run
        workspace.edit(edits.set_descent(workspace.experiment, run, **{setting: value}))

    return write


def _add_automatic(form: Form, setting: str, allowed: Range) -> ttk.Frame:
    """A number that is Auto, and shown as the number that Auto chose, until it is set."""
    kit = form.kit
    given, change = _reader(kit, setting), _writer(kit, setting)

    def in_force() -> float | None:
        run = kit.workspace.analysis.run
        return given() or (getattr(run, setting) if run else None)

    row = form.row(setting)
    auto = kit.check(
        row,
        "settings.auto",
        lambda: given() is None,
        lambda on: change(None if on else in_force()),
    )
    auto.grid(row=0, column=1, padx=kit.gap(8))
    kit.shown_if(auto, lambda: kit.workspace.lesson.shows("auto"))

    def take(value: float | None) -> None:
        if value is None:
            kit.workspace.lesson.admit_command("auto")
        change(value)

    field = number_field(kit, row, in_force, take, allowed, optional=True)
    field.grid(row=0, column=2)
    kit.controls[f"{setting}.auto"] = kit.tip(auto, f"tip.auto_{setting}")
    kit.controls[f"{setting}.field"] = kit.tip(field, f"tip.{setting}")
    return row


def add_rate(form: Form) -> None:
    """The rate's field and slider. The window holds only one such row at a time."""
    kit, row = form.kit, _add_automatic(form, "rate", _POSITIVE)
    slider = kit.controls["rate_slider"] = kit.tip(RateSlider(kit, row), "tip.rate_slider")
    slider.grid(row=1, column=0, columnspan=3, sticky="ew")


def add_standardize(form: Form, applies: Condition = lambda: True) -> None:
    kit = form.kit

    def by_auto() -> bool:
        where = kit.workspace.analysis.objective
        return _descent(kit).standardize is None and bool(where and where.standardized)

    row = form.add(
        "", ttk.Frame(form), lambda: kit.workspace.lesson.shows("standardize") and applies(), gap=5
    )
    row.columnconfigure(0, weight=1)
    switch = kit.check(
        row,
        "settings.standardize",
        lambda: _descent(kit).standardize or by_auto(),
        _writer(kit, "standardize"),
        bootstyle="round-toggle",
    )
    switch.grid(row=0, column=0, sticky="w")
    kit.controls["standardize"] = kit.tip(switch, "tip.standardize")
    note = kit.label(row, "settings.on_by_auto", "descent", font="Strong")
    note.grid(row=0, column=1)
    kit.controls["standardize.auto"] = kit.shown_if(kit.tip(note, "tip.on_by_auto"), by_auto)


class DescentSettings:
    def __init__(self, form: Form) -> None:
        self._kit, self._workspace = form.kit, form.kit.workspace
        add_rate(form)
        _add_automatic(form, "epochs", Range(1, MAX_STEPS, whole=True))
        add_standardize(form)
        form.add("race", form.kit.command_button(form, "race"))
        dropping = form.kit.command_check(form, "many_starts")
        form.add("many_starts", dropping, form.kit.commands["many_starts"].enabled)
        form.fold("more_descent", self._add_rare, self._changes)

    def _changes(self) -> Iterator[str]:
        say, now, usual = self._kit.say, _descent(self._kit), Descent()
        if now.optimizer != usual.optimizer:
            yield say(f"optimizer.{now.optimizer}.name")
        for name in "loss", "start":
            if (value := getattr(now, name)) != getattr(usual, name):
                yield say(
                    "settings.set_to", name=say(f"settings.{name}"), value=say(f"{name}.{value}")
                )
        if now.decay:
            yield say("settings.set_to", name=say("settings.decay"), value=show_exact(now.decay))
        if now.tol:
            yield say("settings.set_to", name=say("settings.threshold"), value=show_exact(now.tol))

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
            value=_reader(self._kit, setting),
            change=_writer(self._kit, setting),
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
        applies: Condition = lambda: True,
    ) -> None:
        make = partial(
            choice,
            self._kit,
            options=lambda: get_args(values),
            label=lambda value: self._kit.say(f"{name}.{value}{suffix}"),
            value=_reader(self._kit, name),
            change=change or _writer(self._kit, name),
        )
        form.labelled(name, make, applies)

    def _add_rare(self, form: Form) -> None:
        def uses(setting: str) -> Condition:
            return lambda: setting in _descent(self._kit).optimizer_settings

        def is_seeded() -> bool:
            is_random = _descent(self._kit).start == "random" or self._workspace.analysis.swarm
            return bool(is_random or uses("seed")())

        form.add("pin", self._kit.command_button(form, "pin"))
        self._choice(form, "loss", LossName, applies=lambda: not self._workspace.experiment.classes)
        self._choice(form, "start", Start, self._choose_start)
        for name in "start_w", "start_b":
            self._add_start_field(form, name)
        form.add("continue", self._kit.command_button(form, "continue"))
        self._number(form, "threshold", "tol", _POSITIVE, lambda: True, optional=True)
        self._number(form, "decay", "decay", Range(0), lambda: True)
        self._choice(form, "optimizer", OptimizerName, suffix=".name")
        self._number(
            form, "batch_size", "batch_size", Range(1, MAX_ROWS, whole=True), uses("batch_size")
        )
        self._number(form, "momentum", "momentum", Range(0, MAX_MOMENTUM), uses("momentum"))
        self._number(form, "seed", "seed", Range(0, MAX_SEED, whole=True), is_seeded)

    def _start_line(self) -> Line | None:
        run = self._workspace.analysis.run
        return run.objective.model.line_of(run.start).plain if run else None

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
            return chosen and experiment.has_one_weight and (is_slope or experiment.model.intercept)

        make = partial(
            number_field,
            self._kit,
            value=value,
            change=change,
            allowed=Range(),
            write=lambda v: show(v, 6, trim=True),
        )
        self._kit.controls[name] = form.labelled("", make, applies, f"settings.{name}", "start")
