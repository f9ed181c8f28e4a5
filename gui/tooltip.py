"""The one tooltip. Its words are chosen as it opens, on hover or on keyboard focus."""

import tkinter as tk
from collections.abc import Callable
from functools import cached_property, partial

import ttkbootstrap as ttk

from gui.clock import Clock

_DELAY_SECONDS = 0.6
_GAP = 4
_TAG = "Explained"  # ahead of a widget's own bindings, which could hide ours or break off


class Tooltip:
    """All widgets share it, so two can never show."""

    def __init__(self, root: tk.Misc, clock: Clock, width: Callable[[], int]) -> None:
        self._root, self._clock, self._width = root, clock, width
        self.words: dict[tk.Misc, Callable[[], str]] = {}
        self._owner: tk.Misc | None = None
        self._is_open = False
        for sequence in "<Enter>", "<<TraverseIn>>":
            root.bind_class(_TAG, sequence, self._wait)
        for sequence in "<Leave>", "<FocusOut>", "<Unmap>":
            root.bind_class(_TAG, sequence, self._left)
        for sequence in "<Button>", "<Key>", "<MouseWheel>":
            root.bind_class(_TAG, sequence, self.close)
        root.bind_class(_TAG, "<Destroy>", self._forget)

    def explain(self, widget: tk.Misc, words: Callable[[], str]) -> None:
        if widget not in self.words:
            widget.bindtags((_TAG, *widget.bindtags()))
        self.words[widget] = words

    def close(self, _: object = None) -> None:
        self._clock.cancel(self._open)
        self._owner = None
        if self._is_open and not self._clock.is_stopped:
            self._is_open = False
            self._label.winfo_toplevel().withdraw()

    def _wait(self, event: tk.Event) -> None:
        self.close()
        if not (isinstance(event.state, int) and event.state & 0x100):  # in mid-click
            self._owner = event.widget
            self._clock.after(_DELAY_SECONDS, self._open)

    def _left(self, event: tk.Event) -> None:
        if event.widget is self._owner:
            self.close()

    def _forget(self, event: tk.Event) -> None:
        self._left(event)
        self.words.pop(event.widget, None)

    @cached_property
    def _label(self) -> ttk.Label:
        window = ttk.Toplevel(
            master=self._root,
            override_redirect=True,
            window_type="tooltip",
            topmost=True,
            iconphoto=None,
        )
        window.withdraw()
        window.bind("<Enter>", self.close)
        for kind in "ButtonPress", "ButtonRelease":
            window.bind(f"<{kind}>", partial(self._pass_on, kind))
        label = ttk.Label(window, style="tooltip.TLabel", padding=7)
        label.pack()
        return label

    def _open(self) -> None:
        owner = self._owner
        if owner is None or not owner.winfo_viewable() or not (words := self.words[owner]()):
            return
        self._label.configure(text=words, wraplength=self._width())
        window = self._label.winfo_toplevel()
        x, y = _place(owner, self._label.winfo_reqwidth(), self._label.winfo_reqheight())
        window.geometry(f"+{x}+{y}")
        window.update_idletasks()  # or it would show for a moment where it last was
        window.deiconify()
        window.lift()
        self._is_open = True

    def _pass_on(self, kind: str, event: tk.Event) -> str:
        """It closes as the pointer arrives. A click that beats that goes to what lies beneath."""
        self.close()
        call = self._root.tk.call
        if beneath := str(call("winfo", "containing", event.x_root, event.y_root)):
            x = event.x_root - int(call("winfo", "rootx", beneath))
            y = event.y_root - int(call("winfo", "rooty", beneath))
            for sequence in "<Enter>", f"<{kind}-{event.num}>":
                details = "-x", x, "-y", y, "-state", event.state, "-time", event.time
                call("event", "generate", beneath, sequence, *details)
        return "break"


def _place(owner: tk.Misc, width: int, height: int) -> tuple[int, int]:
    """Below its owner; or above, if it would leave the screen or lie under the pointer."""
    window = owner.winfo_toplevel()
    # On a second monitor, the window's edges are the only ones that Tk knows to be in view.
    left = min(window.winfo_rootx(), 0)
    right = max(window.winfo_rootx() + window.winfo_width(), owner.winfo_screenwidth())
    bottom = max(window.winfo_rooty() + window.winfo_height(), owner.winfo_screenheight())
    x = max(min(owner.winfo_rootx() + (owner.winfo_width() - width) // 2, right - width), left)
    y = owner.winfo_rooty() + owner.winfo_height() + _GAP
    pointer_x, pointer_y = owner.winfo_pointerxy()
    if y + height > bottom or (0 <= pointer_x - x < width and 0 <= pointer_y - y < height):
        y = owner.winfo_rooty() - height - _GAP
    return x, y
