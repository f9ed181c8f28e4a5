"""Dialogs of a few typed fields: the axis ranges, and the columns' names."""

from functools import partial

from engine.maths.dataset import Column
from engine.messages import Refusal
from engine.state.display import Viewport
from engine.state.table_edits import rename
from engine.teaching.numbers import Range, show
from gui.kit import Kit
from gui.widgets.dialog import Dialog
from gui.widgets.fields import Field, number_field
from gui.widgets.form import Form
from gui.widgets.scrolling import Scrolling

_LONGEST_NAME = 200


class RangesDialog(Dialog):
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit, "ranges")
        form = Form(kit, self.body)
        form.grid(sticky="ew")
        form.columnconfigure(0, minsize=kit.px(260))
        self.fields = {edge: self._field(form, edge) for edge in Viewport._fields}
        form.add("", kit.command_button(form, "fit_view"))
        form.add("", kit.button(form, "window.done", self.close, "primary"))
        self.present(self.fields["left"], aside=True)

    def _field(self, form: Form, edge: str) -> Field:
        workspace = self.kit.workspace

        def change(value: float) -> None:
            wanted = workspace.display.viewport.with_edge(edge, value)
            if not wanted.is_usable:
                raise Refusal("ranges.too_narrow")
            workspace.look_at(wanted)

        make = partial(
            number_field,
            self.kit,
            value=lambda: getattr(workspace.display.viewport, edge),
            change=change,
            allowed=Range(),
            write=lambda value: show(value, 11, trim=True),
            width=14,
        )
        return form.labelled("", make, words=f"ranges.{edge}", tip="ranges")


class NamesDialog(Dialog):
    def __init__(self, kit: Kit) -> None:
        super().__init__(kit, "names")
        count = len(kit.workspace.experiment.spec.used)
        rows = Scrolling(kit, self.body)
        rows.grid(sticky="nsew")
        self.body.rowconfigure(0, weight=1, minsize=kit.px(26 + 36 * min(count, 9)))
        self.body.columnconfigure(0, minsize=kit.px(380))
        self.fields: list[list[Field]] = [[] for _ in range(count)]
        for column, part in enumerate(("name", "unit")):
            kit.label(rows.body, f"names.{part}", "muted").grid(row=0, column=column, sticky="w")
            for at in range(count):
                field = Field(
                    kit,
                    rows.body,
                    partial(self._shown, at, part),
                    partial(self._take, at, part),
                    width=14,
                )
                field.grid(
                    row=at + 1, column=column, sticky="ew", padx=(0, kit.gap(4)), pady=kit.gap(2)
                )
                self.fields[at].append(kit.tip(field, "tip.rename"))
        kit.button(self.body, "window.done", self.close, "primary").grid(
            sticky="e", pady=(kit.gap(8), 0)
        )
        kit.once(self, lambda: len(kit.workspace.experiment.spec.used) != count, self.close)
        self.present(self.fields[0][0])

    def _shown(self, at: int, part: str) -> str:
        experiment = self.kit.workspace.experiment
        used = experiment.spec.used
        column = experiment.table.columns[used[min(at, len(used) - 1)]]
        return self.kit.look.say.text(column.title if part == "name" else column.unit_text)

    def _take(self, at: int, part: str, text: str) -> None:
        words = {each: self._shown(at, each) for each in ("name", "unit")}
        words[part] = " ".join(text.split())
        if not words["name"] or len(words[part]) > _LONGEST_NAME:
            raise Refusal("names.wanted", most=_LONGEST_NAME)
        workspace = self.kit.workspace
        if at < len(used := workspace.experiment.spec.used):
            workspace.edit(rename(workspace.experiment, used[at], Column(**words)))
