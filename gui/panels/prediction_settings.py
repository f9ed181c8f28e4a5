"""Predict: a field for each feature, the answer, and a warning if it is an extrapolation."""

from functools import partial

from engine.state.probing import predict_at
from engine.teaching.meanings import amount
from engine.teaching.numbers import Range, show
from gui.widgets.fields import Field, number_field
from gui.widgets.form import Form

_MOST_NAMED = 3


class PredictionSettings:
    def __init__(self, form: Form) -> None:
        self._kit, self._workspace = kit, workspace = form.kit, form.kit.workspace
        self._box = form.add("predict", kit.command_check(form, "predict"), gap=2)
        self._holder = form.add("", Form(kit, form), self._is_on, gap=0)
        kit.follow(form, lambda: workspace.scene.data.d * self._is_on(), self._build_fields)

        answer = kit.paragraph(form, self._answer, font="Strong", anchor="e", justify="right")
        kit.options(answer, foreground=lambda: kit.look.line(workspace.experiment.method)["color"])
        kit.controls["prediction"] = form.add("", answer, self._is_on, gap=1)
        warning = kit.paragraph(form, self._warning, "alarm", font="Small")
        form.add("", warning, lambda: self._is_on() and self._warning(), gap=0)
        kit.controls["extrapolation"] = kit.tip(warning, "tip.extrapolation")

    def _is_on(self) -> bool:
        return (
            self._workspace.lesson.shows("predict") and self._workspace.scene.prediction is not None
        )

    def _build_fields(self, count: int) -> None:
        kit = self._kit
        for old in self._holder.winfo_children():
            kit.forget(old)
        fields = Form(kit, self._holder)
        fields.grid(row=0, column=0, sticky="ew")
        for feature in range(count):
            value, change = partial(self._value, feature), partial(self._change, feature)
            make = partial(number_field, kit, value=value, change=change, allowed=Range())
            field = fields.labelled("", make, words=partial(self._name, feature), tip="predict")
            kit.controls[f"predict.{feature}"] = field
            if feature == 0 and str(kit.root.tk.call("focus")) == str(self._box):
                kit.clock.after(0, partial(self._go_to, field))  # ticked, so an x comes next

    def _go_to(self, field: Field) -> None:
        if field.winfo_exists():
            field.take_focus()

    def _value(self, feature: int) -> float | None:
        probe = self._workspace.display.probe or ()
        return probe[feature] if feature < len(probe) else None

    def _change(self, feature: int, new: float) -> None:
        if probe := self._workspace.display.probe:
            predict_at(self._workspace, (*probe[:feature], new, *probe[feature + 1 :]))

    def _name(self, feature: int) -> str:
        kit, columns = self._kit, self._workspace.scene.data.columns
        label = columns[min(feature, len(columns) - 1)].label
        return kit.fitted(kit.look.say.text(label), kit.px(160))

    def _answer(self) -> str:
        scene = self._workspace.scene
        if scene.prediction is None:
            return ""
        predicted = amount(scene.prediction.y, scene.data.columns[-1], 6)
        return f"ŷ = {self._kit.look.say.text(predicted)}"

    def _warning(self) -> str:
        scene = self._workspace.scene
        if not (scene.prediction and scene.prediction.outside and scene.score):
            return ""
        seen, sentences = scene.score.fit.data, []
        for feature in scene.prediction.outside[:_MOST_NAMED]:
            low, high = (show(edge[feature], 6, trim=True) for edge in (seen.low, seen.high))
            name = seen.columns[feature].title
            sentences.append(self._kit.say("settings.extrapolation", name=name, low=low, high=high))
        return "\n".join(sentences)
