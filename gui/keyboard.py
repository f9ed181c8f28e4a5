"""Shortcuts work wherever the focus is, once. In a text field, keys edit only that field."""

import tkinter as tk
from contextlib import suppress
from functools import partial

from gui.commands import Command
from gui.kit import Kit
from gui.widgets.ring import Ring

_PRESSED_BY_KEY = ("TButton", "TCheckbutton", "Button")


def _is_text_field(widget: object) -> bool:
    return isinstance(widget, tk.Entry) or (
        isinstance(widget, tk.Text) and bool(widget.tag_ranges("sel"))
    )


def bind_keys(kit: Kit) -> None:
    root = kit.root

    def pressed(command: Command, event: tk.Event) -> str | None:
        if isinstance(event.widget, str | tk.Menu):
            return None
        if _is_text_field(event.widget) and not command.in_text:
            return None
        kit.commands.run(command.name)
        return "break"

    for command in kit.commands:
        for sequence in command.sequences():
            root.bind(sequence, partial(pressed, command))

    def press(event: tk.Event) -> None:
        """Enter presses the focused control. So does Space, except where it plays."""
        widget = event.widget
        plays = kit.commands["play"].enabled() and widget.winfo_toplevel() is root
        if event.keysym != "space" or not plays:
            if widget.winfo_class() == "TMenubutton":
                root.tk.call("ttk::menubutton::Popdown", widget)
            else:
                root.tk.call(widget, "invoke")

    def press_if_ours(event: tk.Event) -> None:
        if isinstance(event.widget, str):  # in one of Tk's own dialogs
            root.tk.call("catch", f"{event.widget} invoke")
        else:
            press(event)

    for kind in (*_PRESSED_BY_KEY, "TMenubutton"):
        for key in "space", "Return", "KP_Enter":
            root.bind_class(kind, f"<Key-{key}>", press_if_ours)

    def leave_text_field(event: tk.Event) -> None:
        """A click anywhere else ends the typing, as it would on a web page."""
        if isinstance(event.widget, tk.Widget) and not isinstance(event.widget, tk.Entry | tk.Text):
            focused = str(root.tk.call("focus"))
            if focused and root.tk.call("winfo", "class", focused) == "TEntry":
                event.widget.focus_set()

    root.bind("<Button-1>", leave_text_field, add=True)

    # A ring follows the focus for as long as the keyboard is what moves it.
    ring = Ring(kit, "text", 2)
    for key in "<KeyRelease-Tab>", "<KeyRelease-ISO_Left_Tab>":
        with suppress(tk.TclError):  # only X11 has the second
            root.bind(key, lambda event: ring.surround(event.widget), add=True)
    root.bind("<FocusOut>", lambda event: ring.leave(event.widget), add=True)
