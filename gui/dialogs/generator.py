"""Makes up data, which follows each change at once."""

from dataclasses import replace
from typing import Any, get_args

from msgspec import structs

from engine.limits import MAX_ROWS
from engine.maths.settings import MAX_SEED
from engine.messages import Message
from engine.state.experiment import Experiment
from engine.teaching.generator import MAX_NOISE, Recipe, Shape, generate
from engine.teaching.numbers import Range
from gui.kit import Kit
from gui.widgets.dialog import Dialog
from gui.widgets.fields import Field, choice, number_field
from gui.widgets.form import Form

_RANGES = {
    "size": Range(2, MAX_ROWS, whole=True),
    "noise": Range(0, MAX_NOISE),
    "seed": Range(0, MAX_SEED, whole=True),
}


class GeneratorDialog(Dialog):
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit, "generator")
        self.recipe = Recipe()
        self._drawn = Experiment()
        form = Form(kit, self.body)
        form.grid(sticky="ew")
        form.columnconfigure(0, minsize=kit.px(270))
        shape = form.labelled(
            "",
            lambda row: choice(
                kit,
                row,
                lambda: get_args(Shape),
                lambda name: kit.say(f"shape.{name}"),
                lambda: self.recipe.shape,
                lambda name: self.change(shape=name),
            ),
            words="generator.shape",
            tip="generator.shape",
        )
        self.fields = {name: self._number(form, name) for name in _RANGES}
        again = kit.button(form, "generator.again", self._draw_again)
        form.add("", kit.tip(again, "tip.generator.again"))
        form.add("", kit.button(form, "window.done", self.close, "primary"))
        self.change()
        self.present(shape, aside=True)

    def _draw_again(self) -> None:
        self.change(seed=(self.recipe.seed + 1) % MAX_SEED)

    def _number(self, form: Form, name: str) -> Field:
        def value() -> float:
            return getattr(self.recipe, name)

        def change(new: float) -> None:
            self.change(**{name: new})

        return form.labelled(
            "",
            lambda row: number_field(self.kit, row, value, change, _RANGES[name]),
            words=f"generator.{name}",
            tip=f"generator.{name}",
        )

    def change(self, **changes: Any) -> None:
        recipe = self.recipe = structs.replace(self.recipe, **changes)
        title = Message("busy.computing")
        self.kit.worker.start("open", lambda _: generate(recipe), self._load, title=title)

    def _load(self, drawn: Experiment) -> None:
        """It replaces the last draw, unless something has been done with that one."""
        workspace = self.kit.workspace
        if workspace.experiment.table is self._drawn.table:
            workspace.shelf.mark_safe(self._drawn)
        if (last := workspace.experiment).source.kind == "generated":  # to compare sizes and noise
            drawn = replace(drawn, draws=last.draws, draw_seed=last.draw_seed)
        self._drawn = drawn
        workspace.load_data(drawn)
