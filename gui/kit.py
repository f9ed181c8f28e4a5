"""What every view is built with: the workspace, the look, and widgets that follow them.

A view says what a widget shows as a function of the workspace. `refresh` calls those functions
and touches only the widgets whose value has changed.
"""

import re
import tkinter as tk
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import platformdirs
import ttkbootstrap as ttk

from engine.messages import Refusal
from engine.state.workspace import Workspace
from gui.clock import Clock
from gui.commands import Commands
from gui.plots.look import Look, Palette
from gui.screen import Screen
from gui.sizing import Sizing
from gui.theme import screen_scale
from gui.tooltip import Tooltip
from gui.worker import Worker

Words = str | Callable[[], str]  # a catalog key, or the words themselves as they are now
_UNSET = object()
_GAPS = re.compile(r"[^\S\xa0]+")  # a no-break space holds a number together
_NUMBER = re.compile(r"[−-]?\d([.,]?\d)*(e[−+-]?\d+|\xa0×\xa010|\xa0\w+|[만억조경])?[⁻⁰¹²³⁴-⁹]*")


@dataclass(eq=False)
class _Binding:
    owner: tk.Misc
    value: Callable[[], Any]
    apply: Callable[[Any], object]
    shown: Any = _UNSET


@lru_cache(maxsize=4096)
def _measured(root: tk.Misc, text: str, font: str, _scale: float) -> int:
    return int(root.tk.call("font", "measure", font, "-displayof", root, text))


@lru_cache(maxsize=256)
def _fitted(root: tk.Misc, text: str, room: int, font: str, scale: float) -> str:
    def overflows(words: str) -> bool:
        return _measured(root, words, font, scale) > room

    if not overflows(text):
        return text
    keep = bisect_left(range(len(text)), True, key=lambda length: overflows(text[:length] + "…"))
    keep = max(keep - 1, 1)
    split = (each.start() for each in _NUMBER.finditer(text) if each.start() < keep < each.end())
    return text[: next(split, keep)].rstrip() + "…"


class Kit:
    def __init__(self, root: ttk.App, look: Look) -> None:
        self.root, self.look, self.text_scale = root, look, 1.0
        self._screen_scale = screen_scale(root)
        self.least_scale = 0.0  # a presentation raises it
        self.workspace, self.clock = Workspace(), Clock(root)
        self.screen = Screen()
        self.sizing = Sizing(self.clock)
        self.sizing.watch(root)
        self.follow_size(root)
        self.tooltip = Tooltip(root, self.clock, lambda: self.px(340))
        self.worker = Worker(self.clock, self.refuse, self.changed)
        self.commands = Commands(self.attempt, self.workspace.lesson.admit_command)
        self.controls: dict[str, tk.Widget] = {}  # by the names that lessons and tests use
        documents = platformdirs.user_documents_path()
        self.folder = documents if documents.is_dir() else Path.home()  # where file dialogs open
        self._bindings: list[_Binding] = []

    # Look

    def say(self, key: str, /, **facts: Any) -> str:
        return self.look.say(key, **facts)

    @property
    def palette(self) -> Palette:
        return self.look.palette

    @property
    def scale(self) -> float:
        return max(self._screen_scale * self.text_scale, self.least_scale)

    def px(self, size: float) -> int:
        """For what grows with the text."""
        return round(size * self.scale)

    def gap(self, size: float) -> int:
        """For spacing, which does not."""
        return round(size * self._screen_scale)

    # Following the workspace

    def changed(self) -> None:
        self.workspace.on_change()

    def refuse(self, refusal: Refusal) -> None:
        self.workspace.notice.tell(refusal.message, refusing=True)

    def attempt(self, action: Callable[[], object]) -> None:
        """Does what the user asked, or says why not."""
        try:
            action()
        except Refusal as refusal:
            self.refuse(refusal)
        self.changed()

    def follow[T](
        self, owner: tk.Misc, value: Callable[[], T], apply: Callable[[T], object]
    ) -> None:
        self._bindings.append(_Binding(owner, value, apply))

    def follow_size(self, widget: tk.Misc) -> None:
        """For a widget whose size, or whether it is in view, is read by something followed."""
        self.sizing.follow(widget, self.changed)

    def once(
        self, owner: tk.Misc, condition: Callable[[], object], act: Callable[[], object]
    ) -> None:
        """For building what is rarely needed, the first time that it is."""
        binding: _Binding = _Binding(
            owner, lambda: binding.shown or bool(condition()), lambda _: act(), False
        )
        self._bindings.append(binding)

    def forget(self, parent: tk.Misc) -> None:
        """Destroys `parent`, and stops following for all that was in it."""
        inside = f"{parent}."
        gone = [b for b in self._bindings if f"{b.owner}.".startswith(inside)]
        self._bindings = [binding for binding in self._bindings if binding not in gone]
        for binding in gone:
            binding.value, binding.shown = lambda: None, None  # a refresh may be under way
        self.controls = {n: w for n, w in self.controls.items() if not f"{w}.".startswith(inside)}
        parent.destroy()

    def refresh(self) -> None:
        with self.sizing.laying_out():
            self._apply_bindings()

    def _apply_bindings(self) -> None:
        bindings, count = None, 0
        while bindings is not self._bindings or count != len(bindings):  # views build others
            bindings, count = self._bindings, len(self._bindings)
            for binding in bindings:
                try:
                    if (value := binding.value()) != binding.shown:
                        binding.shown = value
                        binding.apply(value)
                except Exception as error:  # the others must go on, or it could never be shown
                    self.root.report_callback_exception(type(error), error, error.__traceback__)

    def options[W: tk.Widget](self, widget: W, **values: Callable[[], Any]) -> W:
        """Keeps each of the widget's options equal to its function."""
        for name, value in values.items():
            self.follow(widget, value, lambda new, name=name: widget.configure(**{name: new}))  # type: ignore[misc]
        return widget

    def shown_if[W: tk.Widget](self, widget: W, condition: Callable[[], object]) -> W:
        """For a widget that has been placed with `grid`."""
        self.follow(
            widget,
            lambda: bool(condition()),
            lambda on: widget.grid() if on else widget.grid_remove(),
        )
        return widget

    def control[W: tk.Widget](
        self, name: str, widget: W, applies: Callable[[], object] = lambda: True
    ) -> W:
        """Names a gridded widget, which then shows only where it applies and a lesson wants it."""
        self.controls[name] = widget
        return self.shown_if(widget, lambda: self.workspace.lesson.shows(name) and applies())

    # Widgets

    def words(self, words: Words) -> Callable[[], str]:
        return (lambda: self.say(words)) if isinstance(words, str) else words

    def measure(self, text: str, font: str = "TkDefaultFont") -> int:
        """Its width in pixels."""
        return _measured(self.root, text, font, self.scale)

    def fitted(self, text: str, room: float, font: str = "TkDefaultFont") -> str:
        """Cut short with an ellipsis if it is wider than `room` pixels, but never in a number."""
        return _fitted(self.root, _GAPS.sub(" ", text).strip()[:200], int(room), font, self.scale)

    def label(
        self, parent: tk.Misc, words: Words, color: str = "text", **options: Any
    ) -> ttk.Label:
        label = ttk.Label(parent, **options)
        ink = lambda: getattr(self.palette, color)  # noqa: E731
        return self.options(label, text=self.words(words), foreground=ink)

    def paragraph(
        self, parent: tk.Misc, words: Words, color: str = "text", **options: Any
    ) -> ttk.Label:
        """A label that wraps to whatever width it is given."""
        label = self.label(parent, words, color, width=1, wraplength=self.px(280), **options)
        return self.wrapping(label, 6)

    def wrapping[W: tk.Widget](self, widget: W, margin: int) -> W:
        """For a widget that asks for a width of 1, so that wrapping changes only its height."""
        self.sizing.follow(
            widget, lambda: widget.configure({"wraplength": widget.winfo_width() - margin})
        )
        return widget

    def tip[W: tk.Widget](self, widget: W, words: Words) -> W:
        self.tooltip.explain(widget, self.words(words))
        return widget

    def button(
        self,
        parent: tk.Misc,
        words: Words,
        action: Callable[[], object],
        style: str = "neutral",
        **options: Any,
    ) -> ttk.Button:
        options.setdefault("padding", (self.gap(9), self.gap(4)))
        button = ttk.Button(
            parent, command=lambda: self.attempt(action), bootstyle=style, **options
        )
        return self.options(button, text=self.words(words))

    def command_button(
        self, parent: tk.Misc, name: str, style: str = "neutral", words: Words = "", **options: Any
    ) -> ttk.Button:
        command = self.commands[name]
        short = f"button.{name}" if f"button.{name}" in self.look.say else f"command.{name}"
        button = self.button(
            parent, words or short, lambda: self.commands.run(name), style, **options
        )
        self.options(button, state=lambda: "normal" if command.enabled() else "disabled")
        keys = f"  ({command.shortcut})" if command.keys else ""
        return self.tip(button, lambda: self.say(f"tip.{name}") + keys)

    def check(
        self,
        parent: tk.Misc,
        words: Words,
        value: Callable[[], object],
        change: Callable[[bool], object],
        **options: Any,
    ) -> ttk.Checkbutton:
        box = ttk.Checkbutton(parent, **options)
        variable = f"{box}.on"  # a plain Tcl variable: a Python one may be freed on another thread

        def toggle() -> None:
            self.attempt(lambda: change(not value()))
            box.setvar(variable, str(int(bool(value()))))

        box.configure({"variable": variable, "command": toggle})
        self.follow(box, lambda: bool(value()), lambda on: box.setvar(variable, str(int(on))))
        return self.options(box, text=self.words(words))

    def command_check(self, parent: tk.Misc, name: str, **options: Any) -> ttk.Checkbutton:
        checked = self.commands[name].checked
        assert checked is not None
        box = self.check(
            parent, f"command.{name}", checked, lambda _: self.commands.run(name), **options
        )
        return self.tip(box, f"tip.{name}")
