"""Shortcuts work wherever the focus is, once. In a text field, keys edit only that field."""

import tkinter as tk
from collections import defaultdict
from functools import partial

from gui.commands import IS_MAC, Command
from gui.kit import Kit
from gui.widgets.ring import Ring
from gui.widgets.typing_in import finish_typing

_PRESSED_BY_KEY = ("TButton", "TCheckbutton", "TMenubutton", "Button")
# macOS's codes for the keys' places. Under a Korean layout, Command+S arrives as Command+ㄴ.
_MAC_LETTERS = dict(
    zip((0, 1, 2, 3, 6, 7, 8, 9, 14, 15, 16, 31, 35, 45), "asdfzxcveryopn", strict=True)
)
_TEXT_EDITS = {"a": "<<SelectAll>>", "c": "<<Copy>>", "v": "<<Paste>>", "x": "<<Cut>>"}


def _is_text_field(widget: object) -> bool:
    return isinstance(widget, tk.Entry) or (
        isinstance(widget, tk.Text) and bool(widget.tag_ranges("sel"))
    )


def bind_keys(kit: Kit) -> None:
    root = kit.root
    sharing = defaultdict(list)
    for command in kit.commands:
        for sequence in command.sequences():
            sharing[sequence].append(command)
    for sequence, commands in sharing.items():
        root.bind_all(sequence, partial(_run_one, kit, commands))
    if IS_MAC:
        root.bind_all("<Command-Key>", partial(run_by_place, kit))
    for kind in _PRESSED_BY_KEY:
        for key in "space", "Return", "KP_Enter":
            root.bind_class(kind, f"<Key-{key}>", partial(_press, kit))
    root.bind_all("<Button-1>", partial(_leave_text_field, root), add=True)

    # A ring follows the focus for as long as the keyboard is what moves it.
    ring = Ring(kit, "text", 2)
    root.bind("<<TraverseIn>>", lambda event: ring.surround(event.widget), add=True)
    root.bind("<Button-1>", lambda _: ring.surround(None), add=True)
    root.bind("<FocusOut>", lambda event: ring.leave(event.widget), add=True)


def _run_one(kit: Kit, commands: list[Command], event: tk.Event) -> None:
    """Of commands that share a key, the last that applies."""
    _run(kit, next((each for each in commands[:0:-1] if each.enabled()), commands[0]), event)


def _run(kit: Kit, command: Command, event: tk.Event) -> None:
    if isinstance(event.widget, str | tk.Menu):  # a string is a part of one of Tk's own dialogs
        return
    keeps_its_keys = _is_text_field(event.widget) or event.widget.winfo_toplevel() is not kit.root
    if command.in_text or not keeps_its_keys:
        finish_typing(kit.root)
        kit.commands.run(command.name)


def run_by_place(kit: Kit, event: tk.Event) -> None:
    """For a Command key whose letter is not a Latin one."""
    letter, held = _MAC_LETTERS.get(event.keycode >> 24), int(event.state)
    if not letter or (event.keysym.isascii() and len(event.keysym) == 1):
        return
    if letter in _TEXT_EDITS and _is_text_field(event.widget):
        event.widget.event_generate(_TEXT_EDITS[letter])
    keys = "Control-" * bool(held & 4) + "Mod-" + "Shift-" * bool(held & 1) + letter
    for command in kit.commands:
        if keys in command.keys:
            _run(kit, command, event)


def _press(kit: Kit, event: tk.Event) -> str | None:
    """Enter presses the focused control. So does Space, except where it plays."""
    widget, call = event.widget, kit.root.tk.call
    in_main_window = str(call("winfo", "toplevel", widget)) == "."
    if event.keysym == "space" and in_main_window and kit.commands["play"].enabled():
        return None
    if not call("winfo", "viewable", widget):  # a control that is hidden keeps the focus
        return None
    if call("winfo", "class", widget) == "TMenubutton":
        call("ttk::menubutton::Popdown", widget)
    else:
        call(widget, "invoke")
    return "break"  # or the Space that chose gradient descent would also play it


def _leave_text_field(root: tk.Misc, event: tk.Event) -> None:
    """A click anywhere else ends the typing, as it would on a web page."""
    widget = event.widget
    if isinstance(widget, tk.Widget) and not isinstance(widget, tk.Entry | tk.Text | tk.Menu):
        focused = str(root.tk.call("focus"))
        if focused and root.tk.call("winfo", "class", focused) == "TEntry":
            widget.focus_set()
