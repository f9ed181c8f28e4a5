"""Predict: a field for each feature, the answer, and a warning if it is an extrapolation."""

import tkinter as tk
from functools import partial

from engine.state.probing import predict_at
from engine.state.uncertainty import intervals_at, is_asked
from engine.table.points import Value, own_columns, terms_at
from engine.teaching.coefficients import show_ends
from engine.teaching.meanings import amount, chance
from engine.teaching.numbers import Range, show
from gui.widgets.fields import Field, choice, number_field
from gui.widgets.form import Form

_MOST_NAMED = 3


class PredictionSettings:
    def __init__(self, form: Form) -> None:
        self._kit, self._workspace = kit, workspace = form.kit, form.kit.workspace
        self._box = form.add("predict", kit.command_check(form, "predict"), gap=2)
        self._holder = form.add("", Form(kit, form), self._is_on, gap=0)
        kit.follow(form, self._kinds, self._build_fields)

        answer = kit.paragraph(form, self._answer, font="Strong", anchor="e", justify="right")
        kit.options(answer, foreground=lambda: kit.look.line(workspace.experiment.method)["color"])
        kit.controls["prediction"] = form.add("", answer, self._is_on, gap=1)
        intervals = kit.paragraph(
            form, self._intervals, "ols", font="Small", anchor="e", justify="right"
        )
        kit.controls["intervals"] = form.add(
            "", kit.tip(intervals, "tip.intervals"), self._intervals, gap=0
        )
        warning = kit.paragraph(form, self._warning, "alarm", font="Small")
        form.add("", warning, lambda: self._is_on() and self._warning(), gap=0)
        kit.controls["extrapolation"] = kit.tip(warning, "tip.extrapolation")

    def _is_on(self) -> bool:
        return (
            self._workspace.lesson.shows("predict") and self._workspace.scene.prediction is not None
        )

    def _kinds(self) -> tuple[bool, ...]:
        """For each x, whether it is a category."""
        made = self._workspace.analysis.design
        return tuple(column in made.levels for column in made.spec.x) if self._is_on() else ()

    def _build_fields(self, kinds: tuple[bool, ...]) -> None:
        kit = self._kit
        for old in self._holder.winfo_children():
            kit.forget(old)
        fields = Form(kit, self._holder)
        fields.grid(row=0, column=0, sticky="ew")
        for feature, is_category in enumerate(kinds):
            make = partial(self._level_picker if is_category else self._field, feature)
            field = fields.labelled("", make, words=partial(self._name, feature), tip="predict")
            kit.controls[f"predict.{feature}"] = field
            is_just_ticked = feature == 0 and str(kit.root.tk.call("focus")) == str(self._box)
            if is_just_ticked and isinstance(field, Field):
                kit.clock.after(0, partial(self._go_to, field))  # so an x comes next

    def _field(self, feature: int, parent: tk.Misc) -> tk.Widget:
        def value() -> float | None:
            return None if isinstance(own := self._value(feature), str) else own

        return number_field(self._kit, parent, value, partial(self._change, feature), Range())

    def _level_picker(self, feature: int, parent: tk.Misc) -> tk.Widget:
        kit = self._kit

        def levels() -> list[str]:
            made = self._workspace.analysis.design
            column = made.spec.x[feature]
            return list(map(made.table.fields[column].text, made.levels[column]))

        def label(level: Value | None) -> str:
            return kit.fitted(str(level or ""), kit.px(110))

        value, change = partial(self._value, feature), partial(self._change, feature)
        return choice(kit, parent, levels, label, value, change, width=0)

    def _go_to(self, field: Field) -> None:
        if field.winfo_exists():
            field.take_focus()

    def _values(self) -> tuple[Value, ...]:
        guess = self._workspace.scene.prediction
        return guess.own_x if guess else ()

    def _value(self, feature: int) -> Value | None:
        return next(iter(self._values()[feature:]), None)

    def _change(self, feature: int, new: Value) -> None:
        if feature < len(own := self._values()):
            values = *own[:feature], new, *own[feature + 1 :]
            predict_at(self._workspace, terms_at(self._workspace.analysis.design, values))

    def _name(self, feature: int) -> str:
        kit, columns = self._kit, own_columns(self._workspace.analysis.design)
        label = columns[min(feature, len(columns) - 1)].label
        return kit.fitted(kit.look.say.text(label), kit.px(160))

    def _answer(self) -> str:
        scene = self._workspace.scene
        if scene.prediction is None:
            return ""
        if classes := scene.experiment.classes:
            return self._kit.look.say.text(chance(scene.prediction.y, classes))
        predicted = amount(scene.prediction.own_y, own_columns(scene.analysis.design)[-1], 6)
        if (spec := scene.experiment.spec).y in spec.logged:
            name = scene.experiment.table.columns[spec.y].title
            return self._kit.say(
                "settings.unlogged", log=scene.prediction.y, name=name, own=predicted
            )
        return f"ŷ = {self._kit.look.say.text(predicted)}"

    def _intervals(self) -> str:
        scene, say = self._workspace.scene, self._kit.say
        guess = scene.prediction if self._is_on() and is_asked(scene) else None
        if not (guess and (intervals := intervals_at(scene, guess))):
            return ""
        both = intervals._asdict().items()
        return "\n".join(say(f"sure.{name}", **show_ends(*ends)) for name, ends in both)

    def _warning(self) -> str:
        scene = self._workspace.scene
        if not (scene.prediction and scene.prediction.outside and scene.score):
            return ""
        seen, made, sentences = scene.score.fit.data, scene.analysis.design, []
        for feature in scene.prediction.outside[:_MOST_NAMED]:
            term = made.terms[feature]
            ends = term.unlogged(seen.low[feature]), term.unlogged(seen.high[feature])
            low, high = (show(float(end), 6, trim=True) for end in ends)
            name = (made.table.columns[term.column] if term.log else seen.columns[feature]).title
            sentences.append(self._kit.say("settings.extrapolation", name=name, low=low, high=high))
        return "\n".join(sentences)
