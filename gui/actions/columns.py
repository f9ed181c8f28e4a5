"""Choosing what is fitted: the menus of the axis titles, the colour and the table's headings."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from engine.limits import MAX_LEVELS
from engine.state import table_edits as change
from engine.state.display import starts_locked
from engine.state.experiment import Experiment
from engine.table import Reason, Table
from engine.table.account import lacks
from engine.table.overview import can_be_x, can_be_y, has_few_values
from gui.commands import Command
from gui.kit import Kit
from gui.widgets.menus import Entry, Item, Submenu

_LONGEST_MENU = 24  # more columns than this are parted into submenus
_NAME_ROOM = 260


class Columns:
    def __init__(self, kit: Kit) -> None:
        self._kit, self._workspace = kit, workspace = kit, kit.workspace
        kit.commands.add(
            self._switch("gallery", lambda: len(self._now.table.fields) > 2 and self._now.data.n),
            self._switch("locked", lambda: self._now.table.n or workspace.display.locked),
            Command("leave_out", self._leave_out, lambda: len(workspace.selection.indices)),
            Command("take_back", self._take_back_selected, self.has_left_out_selected),
        )

    def _switch(self, name: str, applies: Callable[[], object]) -> Command:
        def is_on() -> bool:
            return bool(getattr(self._workspace.display, name))

        return Command(
            name, lambda: self._workspace.show(**{name: not is_on()}), applies, (), is_on
        )

    @property
    def _now(self) -> Experiment:
        return self._workspace.experiment

    @property
    def is_table(self) -> bool:
        """Clicked points, and samples whose columns are all on the plot, have nothing to pick."""
        on_plot = 3 if self._now.is_plane_of_classes else 2
        return starts_locked(self._now) or len(self._now.table.fields) > on_plot

    def name(self, column: int) -> str:
        title = self._kit.look.say.text(self._now.table.fields[column].column.title)
        return self._kit.fitted(title, self._kit.px(_NAME_ROOM))

    # Rows

    def has_left_out_selected(self) -> bool:
        selection = self._workspace.selection
        return len(selection.rows) > len(selection.indices)

    def _leave_out(self) -> None:
        rows = self._now.design.rows_of(self._workspace.selection.indices)
        self._workspace.edit(change.leave_out(self._now, rows))

    def _take_back_selected(self) -> None:
        self.take_back(self._workspace.selection.rows.tolist())

    def take_back(self, rows: Sequence[int]) -> None:
        """Says so if one of them still lacks a value."""
        self._workspace.edit(change.take_back(self._now, rows))
        self._workspace.bring_into_view(rows)
        made = self._now.design
        if lacking := set(made.left_out(Reason.MISSING, Reason.UNREAD).tolist()) & set(rows):
            self._workspace.notice.tell(lacks(made, min(lacking)))

    # Menus

    def _item(
        self, label: str, edit: Callable[..., Experiment], *facts: Any, checked: bool = False
    ) -> Item:
        return Item(label, lambda: self._workspace.choose(edit(self._now, *facts)), checked)

    def _listed(self, columns: Sequence[int], item: Callable[[int], Item]) -> Iterator[Entry]:
        each = 1
        while len(columns) > each * _LONGEST_MENU:
            each *= _LONGEST_MENU
        for at in range(0, len(columns), each):
            some = columns[at : at + each]
            label = f"{self.name(some[0])} … {self.name(some[-1])}"
            within = partial(self._listed, some, item)
            yield item(some[0]) if each == 1 else Submenu(f"from {at}", within, label)

    def _suited(self, suits: Callable[[Table, int], bool]) -> list[int]:
        table = self._now.table
        return [at for at in range(len(table.fields)) if suits(table, at)]

    def _treatments(self, column: int) -> Iterator[Entry]:
        table, spec, say = self._now.table, self._now.spec, self._kit.say
        is_logged, is_category = column in spec.logged, spec.is_category(table, column)
        if table.fields[column].kind == "text":
            return
        if not is_category:
            log = say("pick.log"), change.set_log, column, not is_logged
            yield self._item(*log, checked=is_logged)
        if column != spec.y and (is_category or has_few_values(table, column)):
            category = say("pick.category"), change.set_category, column, not is_category
            yield self._item(*category, checked=is_category)

    def y_entries(self) -> Iterator[Entry]:
        y = self._now.spec.y

        def item(column: int) -> Item:
            return self._item(self.name(column), change.choose_y, column, checked=column == y)

        yield from self._listed(self._suited(can_be_y), item)
        yield None
        yield from self._treatments(y)

    def x_entries(self, feature: int) -> Iterator[Entry]:
        features = self._now.spec.x
        x = features[feature]

        def item(column: int) -> Item:
            choice = self.name(column), change.choose_x, column, feature
            return self._item(*choice, checked=column == x)

        yield from self._listed(self._suited(can_be_x), item)
        yield None
        yield from self._treatments(x)
        if len(features) > 1:
            yield self._item(self._kit.say("pick.remove"), change.remove_feature, x)

    def feature_entries(self) -> Iterator[Entry]:
        """Those of the one x, or a submenu for each."""
        features = self._now.spec.x
        if len(features) == 1:
            yield from self.x_entries(0)
            return
        for feature, column in enumerate(features):
            yield Submenu(f"x{feature}", partial(self.x_entries, feature), self.name(column))

    def add_entries(self) -> Iterator[Entry]:
        used = self._now.spec.used
        spare = self._suited(lambda table, at: at not in used and can_be_x(table, at))
        yield from self._listed(spare, lambda at: self._item(self.name(at), change.add_feature, at))
        if not spare:
            yield Item(self._kit.say("pick.none_left"), None)

    def colour_entries(self) -> Iterator[Entry]:
        colour, say = self._now.spec.colour, self._kit.say

        def item(column: int | None) -> Item:
            label = say("pick.no_colour") if column is None else self.name(column)
            return self._item(label, change.set_colour, column, checked=column == colour)

        yield item(None)
        yield from self._listed(suited := self._suited(has_few_values), item)
        if not suited:
            yield Item(say("pick.none_to_colour", most=MAX_LEVELS), None)

    def entries(self) -> Iterator[Entry]:
        """All of it, for the menu bar."""
        yield Submenu("pick_y", self.y_entries)
        yield Submenu("pick_x", self.feature_entries)
        yield Submenu("add_feature", self.add_entries)
        yield Submenu("colour", self.colour_entries)
        yield "gallery"

    def heading_entries(self, column: int) -> Iterator[Entry]:
        """What can be done with one column."""
        table, spec, say = self._now.table, self._now.spec, self._kit.say
        if can_be_y(table, column):
            yield self._item(say("pick.as_y"), change.choose_y, column, checked=column == spec.y)
        if can_be_x(table, column):
            yield self._item(say("pick.as_x"), change.choose_x, column, checked=column in spec.x)
            if column not in spec.used:
                yield self._item(say("pick.as_feature"), change.add_feature, column)
        if has_few_values(table, column):
            is_on = column == spec.colour
            colour = say("pick.as_colour"), change.set_colour, None if is_on else column
            yield self._item(*colour, checked=is_on)
        if column in spec.used:
            yield from self._treatments(column)
            yield "rename"
