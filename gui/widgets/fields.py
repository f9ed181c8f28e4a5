"""Typed fields and drop-down choices that follow the workspace."""

import math
import tkinter as tk
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from engine.messages import Refusal
from engine.teaching.numbers import MINUS, Range, show_exact
from gui.kit import Kit
from gui.systems import take_held_syllable
from gui.widgets.menus import Item, menu_button
from gui.widgets.typing_in import FINISH

_PAUSE_SECONDS = 0.9  # a value applies by itself once the typing stops
_MOST_LETTERS = 25  # room for any number; a longer name scrolls


class Field(ttk.Entry):
    """Takes what is typed, or says what it wants and shows the last good value again."""

    def __init__(
        self,
        kit: Kit,
        parent: tk.Misc,
        shown: Callable[[], str],
        take: Callable[[str], object],
        **options: Any,
    ) -> None:
        super().__init__(parent, **options)
        self._kit, self._shown, self._take = kit, shown, take
        self._put_there = self._taken = ""
        self._least_width = int(self["width"])
        kit.follow(self, lambda: kit.scale, lambda _: self._fit())
        kit.sizing.follow(self, self._show_all)
        kit.follow(self, shown, lambda _: None if self._is_being_typed_in() else self._restore())
        self.bind("<KeyRelease>", lambda _: self._wait())
        self.bind("<Button-1>", self._clicked)
        self.bind("<FocusOut>", lambda _: self.commit())
        self.bind(FINISH, lambda _: self._give_up_typing())
        self.bind("<Return>", lambda _: self._finish())
        self.bind("<KP_Enter>", lambda _: self._finish())
        self.bind("<Escape>", self._escape)
        self.bind("<Destroy>", lambda _: kit.clock.cancel(self._try))

    def take_focus(self) -> None:
        """With its number selected, so that typing replaces it."""
        self.focus_set()
        self.selection_range(0, "end")
        self.icursor("end")

    def _clicked(self, _: tk.Event) -> str | None:
        if str(self.tk.call("focus")) == str(self):
            return None
        self.take_focus()
        return "break"

    def _is_being_typed_in(self) -> bool:
        return self.get() != self._put_there

    def _restore(self) -> None:
        self._put_there = self._taken = self._shown()
        self.delete(0, "end")
        self.insert(0, self._put_there)
        self._fit()

    def _fit(self) -> None:
        """It widens for a long number, whose end would otherwise be cut off unnoticed."""
        letters = math.ceil(self._kit.measure(self.get()) / self._kit.measure("0")) + 1
        width = max(self._least_width, min(letters, _MOST_LETTERS))
        if width != int(self["width"]):
            self._kit.changed()
        self.configure(width=width)  # even if the same: only this makes Tk measure a new font

    def _show_all(self) -> None:
        if self.winfo_width() >= self.winfo_reqwidth() and len(self.get()) < _MOST_LETTERS:
            self.xview_moveto(0)

    def _wait(self) -> None:
        self._fit()
        self._kit.clock.cancel(self._try)
        if self.get() != self._taken:
            self._kit.clock.after(_PAUSE_SECONDS, self._try)

    def _try(self) -> None:
        if self.get() != self._taken and self.get().strip():
            with suppress(Refusal):  # it may be only half typed
                self._take(self.get())
                self._taken = self.get()
                self._kit.changed()

    def _give_up_typing(self) -> None:
        take_held_syllable(self)
        if self._is_being_typed_in():
            self.commit()

    def commit(self) -> None:
        take_held_syllable(self)
        self._kit.clock.cancel(self._try)
        try:
            if self.get() != self._taken:
                self._kit.workspace.notice.clear()  # an earlier complaint no longer holds
                self._take(self.get())
        except Refusal as refusal:
            self._kit.refuse(refusal)
        self._restore()
        self._kit.changed()

    def _escape(self, _: tk.Event) -> str | None:
        """With no typing to take back, it is left to close the dialog that the field is in."""
        in_dialog = self.winfo_toplevel() is not self._kit.root
        return None if in_dialog and not self._is_being_typed_in() else self._finish(self._restore)

    def _finish(self, how: Callable[[], None] | None = None) -> str:
        (how or self.commit)()
        self.master.focus_set()  # so that Space plays, and Tab still goes on from here
        return "break"


def number_field(
    kit: Kit,
    parent: tk.Misc,
    value: Callable[[], float | None],
    change: Callable[[Any], object],
    allowed: Range,
    *,
    optional: bool = False,
    write: Callable[[float], str] = show_exact,
    width: int = 9,
) -> Field:
    """An optional one can be left empty, which gives None."""

    def shown() -> str:
        now = value()
        return "" if now is None else write(now).replace(MINUS, "-")

    def take(text: str) -> None:
        blank = text.strip().casefold() in ("", "auto", kit.say("settings.auto").casefold())
        change(None if optional and blank else allowed.read(text))

    return Field(kit, parent, shown, take, width=width, justify="right")


def choice(
    kit: Kit,
    parent: tk.Misc,
    options: Callable[[], Iterable[Any]],
    label: Callable[[Any], str],
    value: Callable[[], Any],
    change: Callable[[Any], object],
    **looks: object,
) -> ttk.Menubutton:
    def entries() -> list[Item]:
        return [Item(label(each), partial(change, each), each == value()) for each in options()]

    return menu_button(kit, parent, lambda: label(value()), entries, **looks)


class Segments(ttk.Frame):
    """A row of buttons of which one is down."""

    def __init__(
        self,
        kit: Kit,
        parent: tk.Misc,
        names: Iterable[str],
        prefix: str,
        value: Callable[[], str | None],
        change: Callable[[Any], object],
        *,
        small: bool = False,
        tips: str = "tip.",
    ) -> None:
        super().__init__(parent)
        self._value, self._change = value, change
        self.buttons: dict[str, ttk.Checkbutton] = {}
        padding = (kit.gap(7), kit.gap(2)) if small else (kit.gap(10), kit.gap(4))
        for column, name in enumerate(names):
            button = kit.check(
                self,
                f"{prefix}{name}",
                partial(self._is_down, name),
                partial(self._press, name),
                bootstyle="primary-outline-toolbutton",
                padding=padding,
            )
            button.grid(row=0, column=column, padx=(0, kit.gap(2)))
            self.buttons[name] = kit.tip(button, tips + name)

    def _is_down(self, name: str) -> bool:
        return self._value() == name

    def _press(self, name: str, _on: bool) -> None:
        self._change(name)
