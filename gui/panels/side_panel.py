"""The right-hand column: the tabs, under the lesson card while a lesson is open."""

import tkinter as tk
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any

import ttkbootstrap as ttk

from gui.actions.columns import Columns
from gui.actions.corrections import Corrections
from gui.actions.course import Course
from gui.commands import Command
from gui.kit import Kit
from gui.widgets.ring import Box, Ring

_TABS = {"settings": "SettingsTab", "data": "DataTab", "maths": "MathsTab", "code": "CodeTab"}
_WIDTH, _LESSON_WIDTH, _CODE_WIDTH, _LEFT_FOR_PLOTS = 310, 350, 480, 660
_LEFT_FOR_TABS = 150  # of the height, however long a lesson's card is


class SideHandle(ttk.Frame):
    """The strip along the side panel, which folds it away and brings it back."""

    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        screen = kit.screen

        def toggle() -> None:
            if screen.side_folded or screen.presenting:
                screen.show_side()
            else:
                screen.side_folded = True

        kit.commands.add(
            Command(
                "side_panel",
                toggle,
                keys=("Mod-b",),
                checked=lambda: not (screen.side_folded or screen.presenting),
                in_text=True,
            )
        )
        button = kit.command_button(
            self,
            "side_panel",
            "neutral",
            lambda: "‹" if screen.side_folded else "›",
            padding=0,
            width=1,
        )
        button.grid(sticky="nsew")
        # The strip keeps its width without the button, so that the first point moves no plot.
        self.grid_propagate(False)
        self.columnconfigure(0, weight=1)
        kit.options(self, width=lambda: kit.px(18), height=lambda: kit.px(56))
        self.rowconfigure(0, weight=1)
        kit.controls["side_panel"] = kit.shown_if(
            button, lambda: screen.side_folded or kit.workspace.experiment.data.n
        )


class SidePanel(ttk.Frame):
    def __init__(
        self, kit: Kit, parent: tk.Misc, course: Course, data: tuple[Columns, Corrections]
    ) -> None:
        super().__init__(parent)
        self._needs = {"data": data}  # what a tab is built with, besides the kit
        self._kit, self._course, workspace = kit, course, kit.workspace
        self.grid_propagate(False)
        self.columnconfigure(0, weight=1)
        self.card: Any = None
        self._built: dict[str, Any] = {}
        self.notebook = notebook = ttk.Notebook(self, width=1, height=1)
        self._pages = {name: ttk.Frame(notebook) for name in _TABS}
        for name in _TABS:
            self._add_page(name)
        notebook.grid(row=1, column=0, sticky="nsew")
        notebook.bind("<<NotebookTabChanged>>", self._tab_clicked)
        kit.follow(self, self._offered, self._offer)
        kit.follow(self, self._shown, self._show)
        kit.follow(self, lambda: course.player, self._replace_card)
        kit.follow(self, self._card_height, self._share_out)
        kit.options(self, width=self._width)
        kit.follow_size(self)
        self._come_back_when_needed()

        self.ring = Ring(kit, "points", 3)
        kit.follow(self, self._pointed, lambda pointed: self._point(*pointed))
        kit.commands.add(Command("check_sklearn", self._check, lambda: workspace.scene.score))
        kit.commands.add(
            Command(
                "wide_table",
                self._widen,
                lambda: "data" in self._offered() and not self.card,
                checked=self.is_wide,
            )
        )
        kit.follow(
            self,
            lambda: (self._shown(), self.card, kit.screen.side_folded, kit.screen.presenting),
            self._narrow,
        )
        for number, name in enumerate(_TABS, 4):
            kit.commands.add(self._tab_command(name, f"Mod-{number}"))

    def _pointed(self) -> tuple[tk.Widget | None, str | None]:
        """A widget, and the tab of it that is meant. A tab that is open needs no pointing at."""
        name = self._kit.workspace.lesson.pointed_control or ""
        tab = name.removesuffix("_tab") if name.endswith("_tab") else None
        if tab and tab == self._shown():
            return self._kit.controls.get("code_style" if tab == "code" else ""), None
        return self._kit.controls.get(name), tab

    def _point(self, widget: tk.Widget | None, tab: str | None) -> None:
        self.ring.surround(widget, partial(self.tab_box, tab) if tab else None)

    def tab_box(self, name: str) -> Box:
        """Tk says only which tab is at a place."""
        notebook, wanted = self.notebook, str(list(_TABS).index(name))

        def is_on(x: int, y: int) -> bool:
            return str(notebook.tk.call(notebook, "identify", "tab", x, y)) == wanted

        xs = [x for x in range(0, notebook.winfo_width(), 2) if is_on(x, self._kit.px(12))] or [0]
        ys = [y for y in range(self._kit.px(60)) if is_on(xs[len(xs) // 2], y)] or [0]
        return xs[0], ys[0], xs[-1] + 2, ys[-1] + 1

    def _add_page(self, name: str) -> None:
        kit, page = self._kit, self._pages[name]
        self.notebook.add(page)
        page.pack_propagate(False)
        kit.follow(self, kit.words(f"tab.{name}"), lambda text: self.notebook.tab(page, text=text))
        kit.controls[f"{name}_tab"] = self.notebook

    def _tab_command(self, name: str, key: str) -> Command:
        return Command(
            f"{name}_tab",
            lambda: self._open(name),
            lambda: name in self._offered(),
            (key,),
            lambda: self._shown() == name,
            in_text=True,
        )

    def tab(self, name: str) -> Any:
        """Built, and even imported, when first wanted: that keeps the start quick."""
        if name not in self._built:
            build = getattr(import_module(f"gui.panels.{name}_tab"), _TABS[name])
            self._built[name] = build(self._kit, self._pages[name], *self._needs.get(name, ()))
            self._built[name].pack(fill="both", expand=True)
        return self._built[name]

    def _open(self, name: str) -> None:
        self._kit.screen.show_side()
        self._kit.workspace.show(tab=name)

    def is_wide(self) -> bool:
        return self._kit.screen.table_wide

    def _widen(self) -> None:
        was_wide = self.is_wide()
        self._open("data")
        self._kit.screen.table_wide = not was_wide

    def _narrow(self, state: tuple[object, ...]) -> None:
        """Whatever else is asked for needs the plots back."""
        tab, *others = state
        if self.is_wide() and (tab != "data" or any(others)):
            self._kit.screen.table_wide = False
            self._kit.changed()

    def _come_back_when_needed(self) -> None:
        kit, screen, course = self._kit, self._kit.screen, self._course

        def follow(need: Callable[[], object], show: Callable[[], None]) -> None:
            def meet(needed: object) -> None:
                if needed:
                    show()
                    kit.changed()

            kit.follow(self, need, meet)

        def unfold() -> None:
            screen.side_folded = False

        follow(lambda: course.player and (course.player, course.player.index), screen.show_side)
        follow(lambda: kit.workspace.display.tab, unfold)
        follow(lambda: kit.workspace.display.probe is not None, unfold)

    def _check(self) -> None:
        self._open("code")
        self.tab("code").check()

    def _offered(self) -> list[str]:
        shows = self._kit.workspace.lesson.shows
        return [
            name
            for name in _TABS
            if (self._has_settings() if name == "settings" else shows(f"{name}_tab"))
        ]

    def _has_settings(self) -> bool:
        player = self._course.player
        if player is None or self.tab("settings").form.has_rows():
            return True
        # A step that asks for a tab to be opened needs another to start from.
        asks = any(action.name == "tab" for action in player.step.show_me)
        return asks and self._kit.workspace.display.tab == "settings"

    def _shown(self) -> str | None:
        offered, wanted = self._offered(), self._kit.workspace.display.tab
        return wanted if wanted in offered else next(iter(offered), None)

    def _offer(self, names: list[str]) -> None:
        for name, page in self._pages.items():
            self.notebook.tab(page, state="normal" if name in names else "hidden")
        if names:
            self.notebook.grid()
            self._show(self._shown())
        else:
            self.notebook.grid_remove()

    def _show(self, name: str | None) -> None:
        if name:
            self.tab(name)
            self.notebook.select(self._pages[name])

    def _tab_clicked(self, _: tk.Event) -> None:
        selected = self.notebook.select()
        name = next((name for name, page in self._pages.items() if str(page) == selected), None)
        if name and name != self._shown():
            self._kit.workspace.show(tab=name)

    def _replace_card(self, player: Any) -> None:
        if self.card:
            self._kit.forget(self.card)
        self.card = None
        if player:
            from gui.panels.lesson_card import LessonCard

            self.card = LessonCard(self._kit, self, self._course, player)
            self.card.grid(row=0, column=0, sticky="nsew", pady=(0, self._kit.gap(6)))
            self.card.lower(self.notebook)
            self._kit.follow_size(self.card.page.body)

    def _card_height(self) -> int:
        """All that it wants, and a little more for its answer, but never all of the tabs' room."""
        if not self.card:
            return 0
        whole, offered = self.winfo_height(), self._offered()
        most = max(whole - self._kit.px(_LEFT_FOR_TABS), whole / 2) if offered else whole
        least = 0
        if offered == ["settings"]:  # room for the answer, so that no control moves when it comes
            spare = whole - self.tab("settings").body.winfo_reqheight() - self._kit.px(36)
            most, least = max(most, spare), min(self._kit.px(340), spare)
        return round(min(max(self.card.wanted_height + self._kit.gap(8), least), most))

    def _share_out(self, card_height: int) -> None:
        self.rowconfigure(0, minsize=card_height)
        self.rowconfigure(1, weight=1)

    def _width(self) -> int:
        kit = self._kit
        wanted = _CODE_WIDTH if self._shown() == "code" else _LESSON_WIDTH if self.card else _WIDTH
        spare = kit.root.winfo_width() - kit.px(_LEFT_FOR_PLOTS)
        return max(min(kit.px(wanted), spare), kit.px(_WIDTH - (0 if self.card else 20)))
