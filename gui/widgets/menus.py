"""The menu bar, and menus whose entries are made afresh each time that they open."""

import tkinter as tk
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from gui.commands import IS_MAC
from gui.kit import Kit
from gui.widgets.typing_in import finish_typing


@dataclass(frozen=True)
class Item:
    label: str
    run: Callable[[], object] | None  # None for one that only says something
    checked: bool = False


@dataclass(frozen=True)
class Submenu:
    key: str  # in the catalog, under menu.
    entries: Callable[[], Iterable[Entry]]
    label: str = ""  # in place of the catalog's


Entry = str | Item | Submenu | None  # a command's name, …, or a separator


class LiveMenu(ttk.Menu):
    def __init__(self, kit: Kit, parent: tk.Misc, entries: Callable[[], Iterable[Entry]]) -> None:
        super().__init__(parent, tearoff=False, postcommand=self.fill)
        self._kit, self._entries = kit, entries
        self._submenus: dict[str, LiveMenu] = {}

    def fill(self) -> None:
        kit = self._kit
        finish_typing(kit.root)
        if self.tk.call("tk", "windowingsystem") == "x11":  # elsewhere the system draws an edge
            self.configure(borderwidth=1, relief="solid")
        self.delete(0, "end")
        for entry in self._entries():
            if entry is None:
                self.add_separator()
            elif isinstance(entry, Submenu):
                self._add_submenu(entry)
            elif isinstance(entry, Item):
                if entry.run is None:
                    self.add("command", label=entry.label, state="disabled")
                    continue
                self._add(entry.label, partial(kit.attempt, entry.run), checked=entry.checked)
            else:
                command = kit.commands[entry]
                self._add(
                    kit.say(f"command.{entry}"),
                    partial(kit.commands.run, entry),
                    checked=bool(command.checked and command.checked()),
                    accelerator=command.shortcut,
                    state="normal" if command.enabled() else "disabled",
                )

    def _add(self, label: str, run: Callable[[], None], *, checked: bool, **options: str) -> None:
        if checked:
            self.setvar("ticked", "1")
            self.add("checkbutton", label=label, command=run, variable="ticked", **options)
        else:
            self.add("command", label=label, command=run, **options)

    def _add_submenu(self, entry: Submenu) -> None:
        if entry.key not in self._submenus:
            self._submenus[entry.key] = LiveMenu(self._kit, self, entry.entries)
        self._submenus[entry.key]._entries = entry.entries
        state = "normal" if any(True for _ in entry.entries()) else "disabled"
        label = entry.label or self._kit.say(f"menu.{entry.key}")
        self.add("cascade", label=label, menu=self._submenus[entry.key], state=state)


def menu_button(
    kit: Kit,
    parent: tk.Misc,
    words: Callable[[], str],
    entries: Callable[[], Iterable[Entry]],
    **options: Any,
) -> ttk.Menubutton:
    options = {"padding": (kit.gap(9), kit.gap(4)), "takefocus": True, **options}
    button = ttk.Menubutton(parent, **options)
    button.configure(menu=LiveMenu(kit, button, entries))
    return kit.options(button, text=words)


def menu_bar(kit: Kit, menus: dict[str, Callable[[], Iterable[Entry]]]) -> None:
    bar = ttk.Menu(kit.root, tearoff=False)

    def relabel(position: int, label: str) -> None:
        bar.entryconfigure(position, label=label)

    for position, (name, entries) in enumerate(menus.items()):
        menu = LiveMenu(kit, bar, entries)
        if IS_MAC and name in ("edit", "view"):  # or the system's own entries would come first
            menu.fill()
        bar.add_cascade(menu=menu, label=kit.say(f"menu.{name}"))
        kit.follow(bar, kit.words(f"menu.{name}"), partial(relabel, position))
    kit.root.configure(menu=bar)
