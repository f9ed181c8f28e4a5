"""The data plot with its equation, and the side plots that the method uses."""

import tkinter as tk

import ttkbootstrap as ttk

from engine.teaching.equation import equation
from gui.kit import Kit
from gui.panels.pair_pickers import PairPickers
from gui.panels.pins import PinTable
from gui.plots.gallery import choices, chosen
from gui.widgets.fields import Segments
from gui.widgets.plot_view import PlotView


class _Slot(ttk.Frame):
    """One side plot under its title, or under a row of buttons if there is a choice."""

    def __init__(self, kit: Kit, parent: tk.Misc, slot: str) -> None:
        super().__init__(parent)
        self._kit, self._slot = kit, slot
        self.columnconfigure(0, weight=1)
        self.rowconfigure(2, weight=1)
        self._tabs: Segments | None = None
        title = kit.label(self, lambda: kit.say(f"view.{self.name() or 'curve'}"), font="Strong")
        title.grid(row=0, column=0, sticky="w", padx=kit.gap(12), pady=kit.gap(2))
        kit.tip(title, lambda: kit.say(f"tip.view.{self.name() or 'curve'}"))
        kit.shown_if(title, lambda: len(self._choices()) == 1)
        kit.follow(self, self._choices, self._offer)
        if slot == "upper":
            kit.once(self, self._has_pairs, self._add_pair_pickers)
        self.view = PlotView(kit, self, self.name)
        self.view.grid(row=2, column=0, sticky="nsew")

    def _choices(self) -> list[str]:
        workspace = self._kit.workspace
        return (
            choices(workspace.scene, self._slot)
            if workspace.lesson.shows(f"{self._slot}_plot")
            else []
        )

    def name(self) -> str | None:
        workspace = self._kit.workspace
        return (
            chosen(workspace.scene, self._slot)
            if workspace.lesson.shows(f"{self._slot}_plot")
            else None
        )

    def _offer(self, names: list[str]) -> None:
        kit = self._kit
        if self._tabs:
            kit.forget(self._tabs)
        self._tabs = None
        if len(names) > 1:
            prefix = "view.crowded." if self._slot == "lower" and len(names) > 2 else "view."
            self._tabs = Segments(
                kit, self, names, prefix, self.name, self._show, small=True, tips="tip.view."
            )
            self._tabs.grid(row=0, column=0, sticky="w", padx=(kit.gap(12), 0))
            self._tabs.lower(self.view)
            kit.controls |= {f"view.{name}": button for name, button in self._tabs.buttons.items()}

    def _show(self, name: str) -> None:
        self._kit.workspace.show(**{f"{self._slot}_plot": name})

    def _has_pairs(self) -> bool:
        where = self._kit.workspace.scene.analysis.objective
        return (
            self.name() in ("map", "bowl", "slice") and where is not None and len(where.minimum) > 2
        )

    def _add_pair_pickers(self) -> None:
        kit = self._kit
        row = PairPickers(kit, self, lambda: self.name() != "slice")
        row.grid(row=1, column=0, sticky="ew", padx=kit.gap(12), pady=(kit.gap(2), 0))
        row.lower(self.view)
        kit.shown_if(row, self._has_pairs)


class PlotArea(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        self._kit, workspace = kit, kit.workspace
        left, right = ttk.Frame(self), ttk.Frame(self)
        self.equation = ttk.Label(left, width=1)
        self.equation.grid(row=0, column=0, sticky="ew", padx=(kit.gap(12), 0))
        kit.options(
            self.equation,
            text=self._equation,
            font=lambda: "Title" if workspace.scene.experiment.is_straight else "Strong",
            foreground=lambda: kit.look.line(workspace.scene.experiment.method)["color"],
        )
        kit.tip(self.equation, "tip.y_hat")
        self.main = PlotView(kit, left, lambda: chosen(workspace.scene, "main"))
        self.main.grid(row=1, column=0, sticky="nsew")
        kit.controls["data_plot"] = self.main
        self.pins = PinTable(kit, left)
        self.pins.grid(row=2, column=0, sticky="ew", padx=(kit.gap(12), 0))
        kit.shown_if(self.pins, lambda: len(workspace.scene.scores) > 1)
        left.rowconfigure(1, weight=1)
        for frame in left, right:
            frame.columnconfigure(0, weight=1)
            frame.grid_propagate(False)

        self.slots = {slot: _Slot(kit, right, slot) for slot in ("upper", "lower")}
        for row, (slot, frame) in enumerate(self.slots.items()):
            frame.grid(row=row, column=0, sticky="nsew")
            frame.grid_propagate(False)
            kit.control(f"{slot}_plot", frame, frame.name)

        def share_out(shown: list[bool]) -> None:
            for row, weight in enumerate((11, 9)):
                right.rowconfigure(row, weight=weight * shown[row])
            width = 0.6 if any(shown) else 1
            left.place(relwidth=width, relheight=1)
            right.place(relx=width, relwidth=1 - width, relheight=1)

        kit.follow(self, lambda: [bool(frame.name()) for frame in self.slots.values()], share_out)

    @property
    def views(self) -> list[PlotView]:
        return [self.main, *(frame.view for frame in self.slots.values())]

    def _equation(self) -> str:
        """With as many terms as there is room for."""
        kit, score = self._kit, self._kit.workspace.scene.score
        if score is None:
            return ""
        for most in range(min(len(score.weights), 6), 0, -1):
            words = equation(score, kit.look.say, most)
            if (
                most == 1
                or self.tk.call("font", "measure", "Strong", words) < self.equation.winfo_width()
            ):
                break
        return words
