"""Lets a widget follow its own size, in a way that always comes to rest.

Following a size can change a size. So each follower has only so many turns, and only a cause from
outside the layout gives it more: a change in the workspace, or in a window's size.
"""

import tkinter as tk
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from gui.clock import Clock

TURNS = 20  # a sound layout takes a handful


class Sizing:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._depth = clock, 0
        self.turns: Counter[Callable[[], None]] = Counter()  # asked for since the last cause

    def follow(self, widget: tk.Misc, react: Callable[[], object]) -> None:
        """Calls `react` when the widget comes into view, and when its size changes."""

        def turn() -> None:
            self.turns[turn] += 1
            if self.turns[turn] <= TURNS and widget.winfo_exists():
                with self.laying_out():
                    react()

        _listen(widget, turn)

    def watch(self, window: tk.Misc) -> None:
        """For a window whose contents cannot make it both grow and shrink."""
        _listen(window, self.renew)

    @contextmanager
    def laying_out(self) -> Iterator[None]:
        """Nothing that happens in here counts as a cause from outside."""
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def renew(self) -> None:
        if not self._depth:
            for turn, count in self.turns.items():
                if count > TURNS:  # it has missed its last size
                    self._clock.after(0, turn)
            self.turns.clear()


def _listen(widget: tk.Misc, act: Callable[[], None]) -> None:
    last_size = 0, 0

    def heard(event: tk.Event, *, mapped: bool) -> None:
        nonlocal last_size
        if event.widget is widget:  # a window hears of all that is in it
            size = widget.winfo_width(), widget.winfo_height()
            if mapped or size != last_size:
                last_size = size
                act()

    widget.bind("<Configure>", partial(heard, mapped=False), add=True)
    widget.bind("<Map>", partial(heard, mapped=True), add=True)
