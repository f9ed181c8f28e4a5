"""The data plot with its equation, and the side plots that the method uses."""

import tkinter as tk
from functools import partial

import ttkbootstrap as ttk

from engine.teaching.equation import equation
from gui.actions.columns import Columns
from gui.kit import Kit
from gui.panels.class_picker import ClassPicker
from gui.panels.coefficient_table import CoefficientTable, shows_table
from gui.panels.column_pickers import ColumnPickers, has_pickers
from gui.panels.pair_pickers import PairPickers
from gui.panels.pins import PinTable
from gui.plots.gallery import SLOTS, arrangement, choices
from gui.widgets.plot_view import PlotView
from gui.widgets.tabs import WrappingTabs


def _slots(kit: Kit) -> tuple[str, ...]:
    shows = kit.workspace.lesson.shows
    return tuple(slot for slot in SLOTS if slot == "main" or shows(f"{slot}_plot"))


def _arranged(kit: Kit) -> dict[str, str]:
    return arrangement(kit.workspace.scene, _slots(kit))


def _fill_button(kit: Kit, parent: tk.Misc, slot: str) -> ttk.Button:
    workspace = kit.workspace

    def is_filled() -> bool:
        return workspace.display.filled == slot

    button = kit.button(
        parent,
        lambda: "↙" if is_filled() else "↗",
        lambda: workspace.show(filled="" if is_filled() else slot),
        padding=(kit.gap(6), kit.gap(1)),
        width=0,
    )
    kit.controls[f"fill.{slot}"] = button
    return kit.tip(button, lambda: kit.say("tip.unfill" if is_filled() else "tip.fill"))


class _Slot(ttk.Frame):
    """One side plot under its title, or under a row of buttons if there is a choice."""

    def __init__(self, kit: Kit, parent: tk.Misc, slot: str) -> None:
        super().__init__(parent)
        self._kit, self._slot = kit, slot
        self.columnconfigure(0, weight=1)
        self.rowconfigure(2, weight=1)
        self._tabs: WrappingTabs | None = None
        title = kit.label(self, lambda: kit.say(f"view.{self.name() or 'curve'}"), font="Strong")
        title.grid(row=0, column=0, sticky="w", padx=kit.gap(12), pady=kit.gap(2))
        kit.tip(title, lambda: kit.say(f"tip.view.{self.name() or 'curve'}"))
        kit.shown_if(title, lambda: len(self._choices()) == 1)
        kit.follow(self, self._choices, self._offer)
        kit.once(self, self.name, self._add_fill_button)
        kit.once(self, self._has_pairs, self._add_pair_pickers)
        self.view = PlotView(kit, self, self.name)
        self.view.grid(row=2, column=0, columnspan=2, sticky="nsew")

    def _choices(self) -> list[str]:
        scene, name = self._kit.workspace.scene, self.name()
        if name and "plot_tabs" in scene.hidden:
            return [name]
        return choices(scene, self._slot) if name else []

    def name(self) -> str | None:
        return _arranged(self._kit).get(self._slot)

    def _offer(self, names: list[str]) -> None:
        kit = self._kit
        if self._tabs:
            kit.forget(self._tabs)
        self._tabs = None
        if len(names) > 1:
            prefix = "view.crowded." if self._slot == "lower" and len(names) > 2 else "view."
            self._tabs = WrappingTabs(
                kit, self, names, prefix, self.name, self._show, small=True, tips="tip.view."
            )
            self._tabs.grid(row=0, column=0, sticky="ew", padx=(kit.gap(12), 0))
            self._tabs.lower()
            for name, button in self._tabs.buttons.items():
                is_twin = (self._slot, name) == ("lower", "map")
                kit.controls[f"view.{'lower_map' if is_twin else name}"] = button

    def _show(self, name: str) -> None:
        self._kit.workspace.show(**{f"{self._slot}_plot": name})

    def _add_fill_button(self) -> None:
        button = _fill_button(self._kit, self, self._slot)
        button.grid(row=0, column=1, padx=(0, self._kit.gap(10)))
        button.lower(self.view)

    def _has_pairs(self) -> bool:
        where = self._kit.workspace.scene.analysis.objective
        return (
            self.name() in ("map", "bowl", "slice") and where is not None and len(where.minimum) > 2
        )

    def _add_pair_pickers(self) -> None:
        kit = self._kit
        row = PairPickers(kit, self, lambda: self.name() != "slice")
        row.grid(row=1, column=0, columnspan=2, sticky="ew", padx=kit.gap(12), pady=(kit.gap(2), 0))
        row.lower(self.view)
        kit.shown_if(row, self._has_pairs)


class PlotArea(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc, columns: Columns) -> None:
        super().__init__(parent)
        self._kit, workspace = kit, kit.workspace
        room = ttk.Frame(self)
        room.grid(row=0, column=0, sticky="nsew")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        self.grid_propagate(False)
        kit.once(self, partial(shows_table, kit), self._add_table)
        self._left, self._right = left, right = ttk.Frame(room), ttk.Frame(room)
        self._written: tuple[object, tuple[str, str]] = None, ("", "")
        self.equation = ttk.Label(left, width=1)
        self.equation.grid(row=0, column=0, sticky="ew", padx=(kit.gap(12), 0))
        kit.options(
            self.equation,
            text=lambda: self._equation()[0],
            font=lambda: self._equation()[1],
            foreground=lambda: kit.look.line(workspace.scene.experiment.method)["color"],
        )
        kit.follow_size(self.equation)
        kit.tip(self.equation, "tip.y_hat")
        self.main = PlotView(kit, left, lambda: _arranged(kit).get("main"))
        self.main.has_pickers = partial(has_pickers, kit, columns)
        kit.once(self, self.main.has_pickers, partial(self._add_pickers, columns))
        self.main.grid(row=3, column=0, columnspan=3, sticky="nsew")
        kit.controls["data_plot"] = self.main
        self.pins = PinTable(kit, left)
        self.pins.grid(row=5, column=0, columnspan=3, sticky="ew", padx=(kit.gap(12), 0))
        kit.shown_if(self.pins, lambda: len(workspace.scene.scores) > 1 and not self._has_lanes())
        kit.once(self, self._picks_classes, self._add_class_picker)
        kit.once(self, self._is_race, self._add_race_buttons)
        kit.once(self, self._has_side_plots, self._add_fill_button)
        left.rowconfigure(3, weight=1)
        for frame in left, right:
            frame.columnconfigure(0, weight=1)
            frame.grid_propagate(False)

        self.slots = {slot: _Slot(kit, right, slot) for slot in SLOTS[1:]}
        for row, (slot, frame) in enumerate(self.slots.items()):
            frame.grid(row=row, column=0, sticky="nsew")
            frame.grid_propagate(False)
            kit.control(f"{slot}_plot", frame, frame.name)
        kit.follow(self, lambda: (*_arranged(kit), bool(workspace.analysis.runs)), self._share_out)

    def _share_out(self, shown: tuple[object, ...]) -> None:
        """Descent's pictures get as much room as the data."""
        for row, (slot, weight) in enumerate({"upper": 3, "lower": 2}.items()):
            self._right.rowconfigure(row, weight=weight * (slot in shown))
        beside = "upper" in shown or "lower" in shown
        width = 0 if "main" not in shown else 1 if not beside else 0.5 if shown[-1] else 0.6
        for frame, left, share in (self._left, 0, width), (self._right, width, 1 - width):
            if share:
                frame.place(relx=left, relwidth=share, relheight=1)
            else:
                frame.place_forget()

    def _add_pickers(self, columns: Columns) -> None:
        kit, pickers = self._kit, ColumnPickers(self._kit, self._left, columns)
        for row, part in (1, pickers.above), (4, pickers.below):
            part.grid(row=row, column=0, columnspan=3, sticky="ew", padx=kit.gap(12))
            kit.shown_if(part, self.main.has_pickers)
        pickers.above.lower(self.main)
        pickers.below.lift(self.main)

    def _add_table(self) -> None:
        self.table = self._kit.controls["coefficient_table"] = CoefficientTable(self._kit, self)
        self.table.grid(row=1, column=0, sticky="ew")
        self._kit.shown_if(self.table, partial(shows_table, self._kit))

    def _picks_classes(self) -> bool:
        return self.main.name() == "boundary" and not self._kit.workspace.display.locked

    def _add_class_picker(self) -> None:
        picker = ClassPicker(self._kit, self._left)
        picker.grid(row=2, column=0, columnspan=3, sticky="w", padx=self._kit.gap(8))
        self._kit.shown_if(picker, self._picks_classes).lower(self.main)

    def _is_race(self) -> bool:
        return len(self._kit.workspace.analysis.runs) > 1

    def _has_lanes(self) -> bool:
        return self.main.name() == "lanes"

    def _has_side_plots(self) -> bool:
        return any(choices(self._kit.workspace.scene, slot) for slot in _slots(self._kit)[1:])

    def _add_fill_button(self) -> None:
        button = _fill_button(self._kit, self._left, "main")
        button.grid(row=0, column=2, padx=(0, self._kit.gap(10)))
        self._kit.shown_if(button, self._has_side_plots).lower(self.main)

    def _add_race_buttons(self) -> None:
        kit, row = self._kit, ttk.Frame(self._left)
        row.grid(row=0, column=1, padx=kit.gap(6))
        kit.shown_if(row, self._is_race).lower(self.main)
        small = (kit.gap(7), kit.gap(2))

        def words() -> str:
            return kit.say("button.overlay" if self._has_lanes() else "button.lanes")

        kit.controls["lanes"] = kit.command_button(
            row, "lanes", words=words, padding=small, width=0
        )
        kit.controls["lanes"].grid(row=0, column=0)
        kit.controls["unpin"] = end = kit.command_button(
            row, "unpin", words=kit.words("button.end_race"), padding=small, width=0
        )
        end.grid(row=0, column=1, padx=(kit.gap(4), 0))
        kit.shown_if(end, self._has_lanes)

    @property
    def views(self) -> list[PlotView]:
        return [self.main, *(frame.view for frame in self.slots.values())]

    def _equation(self) -> tuple[str, str]:
        """With as many terms as there is room for, and its font."""
        kit, scene = self._kit, self._kit.workspace.scene
        fonts = ["Title", "Strong"] if scene.experiment.is_straight else ["Strong"]
        score, room = scene.score, self.equation.winfo_width() - kit.gap(4)
        if score is None or "equation" in scene.hidden:
            return "", fonts[0]
        if self._written[0] != (key := (score, room, kit.look, kit.scale)):
            counts = range(min(len(score.weights), 6), 0, -1)
            ways = (
                (equation(score, kit.look.say, most), font) for most in counts for font in fonts
            )
            shortest = equation(score, kit.look.say, 1), fonts[-1]
            shortest = shortest if kit.measure(*shortest) <= room else (shortest[0], "Small")
            self._written = key, next((way for way in ways if kit.measure(*way) <= room), shortest)
        return self._written[1]
