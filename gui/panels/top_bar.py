"""The data set, the method, undo and the lessons."""

import tkinter as tk
from collections.abc import Callable, Iterable
from typing import get_args

import ttkbootstrap as ttk

from engine.state.experiment import Method
from gui.kit import Kit
from gui.widgets.fields import Segments
from gui.widgets.menus import Entry, menu_button


class TopBar(ttk.Frame):
    def __init__(
        self,
        kit: Kit,
        parent: tk.Misc,
        data_sets: Callable[[], Iterable[Entry]],
        lessons: Callable[[], Iterable[Entry]],
    ) -> None:
        super().__init__(parent, padding=(kit.gap(12), kit.gap(7)))
        workspace, commands = kit.workspace, kit.commands

        self._room = 0  # for the data set's name

        def title() -> str:
            return kit.fitted(
                kit.look.say.text(workspace.experiment.source.title), self._room - kit.px(44)
            )

        picker = kit.tip(menu_button(kit, self, title, data_sets), "tip.data_picker")
        picker.grid(row=0, column=0, sticky="ew", padx=(0, kit.gap(14)))
        kit.control("data_picker", picker)
        heading = kit.label(self, title)
        heading.grid(row=0, column=0, sticky="w", padx=(0, kit.gap(14)))
        kit.shown_if(heading, lambda: not workspace.lesson.shows("data_picker"))

        self.methods = Segments(
            kit,
            self,
            get_args(Method),
            "command.",
            lambda: workspace.experiment.method,
            commands.run,
        )
        self.methods.grid(row=0, column=1)
        kit.control("method", self.methods)

        def best_fit() -> str:
            return "ols" if workspace.experiment.model.is_plain else "best_fit"

        kit.options(self.methods.buttons["ols"], text=lambda: kit.say(f"command.{best_fit()}"))
        kit.tip(self.methods.buttons["ols"], lambda: kit.say(f"tip.{best_fit()}"))
        kit.options(
            self.methods.buttons["mine"],
            state=lambda: "normal" if commands["mine"].enabled() else "disabled",
        )

        history = ttk.Frame(self)
        history.grid(row=0, column=3, padx=kit.gap(6))
        kit.control("history", history)
        for name in "undo", "redo", "clear":
            kit.controls[name] = kit.command_button(
                history, name, "ghost", padding=(kit.gap(6), kit.gap(4))
            )
            kit.controls[name].pack(side="left")
        course = menu_button(
            kit, self, kit.words("menu.lessons"), lessons, bootstyle="primary-outline"
        )
        kit.controls["lessons"] = kit.tip(course, "tip.lessons")
        course.grid(row=0, column=4)
        self.columnconfigure(2, weight=1)

        def fit_picker() -> None:
            others = sum(part.winfo_reqwidth() for part in (self.methods, history, course))
            room = self.winfo_width() - others - kit.gap(40)
            self._room = max(min(kit.px(260), room), 0)
            self.columnconfigure(0, minsize=self._room)
            kit.changed()

        for part in self, self.methods:
            kit.sizing.follow(part, fit_picker)
