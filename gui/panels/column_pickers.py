"""The axis titles of a table's plot, which are pickers, and the few controls beside them."""

import tkinter as tk
from collections.abc import Callable, Iterable
from functools import partial

import ttkbootstrap as ttk

from engine.messages import Message, Text
from engine.teaching.equation import equation
from gui.actions.columns import Columns
from gui.kit import Kit
from gui.plots.groups import shows_group_lines
from gui.widgets.flow import Flow
from gui.widgets.menus import Entry, menu_button

_MOST_APART = 2  # more features than this share one picker
_ROOM = 190


def has_pickers(kit: Kit, columns: Columns) -> bool:
    is_wanted = columns.is_table or kit.workspace.display.locked
    return is_wanted and kit.workspace.lesson.shows("columns") and not kit.screen.presenting


class ColumnPickers:
    """`above` goes over the y axis, and `below` under the x axis."""

    def __init__(self, kit: Kit, parent: tk.Misc, columns: Columns) -> None:
        self._kit, self._workspace, self._columns = kit, kit.workspace, columns
        self.above, self.below = above, below = Flow(kit, parent), Flow(kit, parent, 0.5)
        kit.controls["columns"] = above
        self._small = (kit.gap(7), kit.gap(2))

        def has_more() -> bool:
            return len(self._workspace.experiment.table.fields) > 2

        above.add(self._picker(above, "y", self._y_title, columns.y_entries))
        colour = self._picker(above, "colour", self._colour_title, columns.colour_entries, "ghost")
        above.add(kit.tip(colour, self._colour_tip), has_more, far=True)
        kit.controls["locked"] = above.add(kit.command_check(above, "locked"))

        for feature in range(_MOST_APART):
            title, entries = partial(self._x_title, feature), partial(columns.x_entries, feature)
            picker = self._picker(below, f"x.{feature}", title, entries)
            below.add(picker, partial(self._is_apart, feature))
        together = self._picker(below, "x", self._features_title, columns.feature_entries)
        below.add(together, lambda: not self._is_apart(0))
        adding = kit.words("menu.add_feature")
        below.add(self._picker(below, "add", adding, columns.add_entries, "ghost"), has_more)
        looks = {"bootstyle": "primary-outline-toolbutton", "padding": self._small}
        kit.controls["gallery"] = below.add(kit.command_check(below, "gallery", **looks), has_more)

    def _picker(
        self,
        parent: tk.Misc,
        name: str,
        title: Callable[[], str],
        entries: Callable[[], Iterable[Entry]],
        style: str = "neutral",
    ) -> ttk.Menubutton:
        kit = self._kit

        def words() -> str:
            return kit.fitted(title(), kit.px(_ROOM))

        picker = menu_button(
            kit, parent, words, entries, padding=self._small, width=0, bootstyle=style
        )
        kit.controls[f"pick.{name}"] = picker
        return kit.tip(picker, f"tip.pick_{name.partition('.')[0]}")

    def _label(self, column: int) -> Text:
        experiment = self._workspace.experiment
        held = experiment.table.fields[column]
        term = next((term for term in experiment.design.terms if term.column == column), None)
        return term.named(held).label if term and term.level is None else held.column.label

    def _y_title(self) -> str:
        return self._kit.say("pick.y", name=self._label(self._workspace.experiment.spec.y))

    def _is_apart(self, feature: int) -> bool:
        return feature < len(self._workspace.experiment.spec.x) <= _MOST_APART

    def _x_title(self, feature: int) -> str:
        experiment = self._workspace.experiment
        if not self._is_apart(feature):
            return ""
        is_flat = experiment.data.d == 1  # then a category of two levels is a 0/1 axis
        name = (
            experiment.data.columns[0].label if is_flat else self._label(experiment.spec.x[feature])
        )
        return self._kit.say("pick.x", name=name)

    def _features_title(self) -> str:
        count = len(self._workspace.experiment.spec.x)
        return self._kit.say("pick.x", name=Message("pick.features", count=count))

    def _colour_title(self) -> str:
        colour, say = self._workspace.experiment.spec.colour, self._kit.say
        if colour is None:
            return say("menu.colour")
        return say("pick.colour", name=self._columns.name(colour))

    def _colour_tip(self) -> str:
        """Each group's own line."""
        scene, say = self._workspace.scene, self._kit.look.say
        lines = [say("tip.pick_colour")]
        for group in scene.analysis.groups if shows_group_lines(scene) else ():
            fitted = equation(group.best, say) if group.best else group.problem or ""
            facts = {"name": group.name, "count": group.data.n, "line": fitted}
            r2 = group.best.r2 if group.best else None
            lines.append(
                say("pick.group", **facts) + ("" if r2 is None else f",  R² {say.number(r2)}")
            )
        return "\n".join(lines)
