"""Turns changes in the workspace into frames: many events, one render."""

import time
from collections.abc import Callable, Sequence

from gui.clock import FRAME_SECONDS
from gui.kit import Kit
from gui.widgets.plot_view import PlotView

_WIDGET_SECONDS = 1 / 12  # while a run plays, numbers change no faster than they can be read
_BUDGET_SECONDS = 0.012  # past this, side plots wait a turn so that the main one shows at once
_LONGEST_TICK = 0.25


class Renderer:
    def __init__(
        self, kit: Kit, views: Sequence[PlotView], watchers: Sequence[Callable[[], None]]
    ) -> None:
        self._kit, self._views, self._watchers = kit, views, watchers
        self._changed = True
        self._ticked: float | None = None
        self._refreshed = self._next_frame = 0.0
        self._waiting: PlotView | None = None
        kit.workspace.on_change = self.request

    @property
    def is_current(self) -> bool:
        """Whether every change that was asked for has been drawn."""
        return not (self._changed or self._waiting)

    def request(self) -> None:
        self._changed = True
        self._kit.clock.after(0, self.frame)

    def frame(self) -> None:
        kit, workspace, now = self._kit, self._kit.workspace, time.perf_counter()
        was_playing = workspace.playback.playing
        if was_playing and self._ticked is not None:
            workspace.tick(min(now - self._ticked, _LONGEST_TICK))
        playing = workspace.playback.playing
        self._ticked = now if playing else None
        if playing:
            if now >= self._next_frame - 0.002:
                self._next_frame = max(self._next_frame + FRAME_SECONDS, now + FRAME_SECONDS / 3)
            kit.clock.after(self._next_frame - time.perf_counter(), self.frame)

        if (
            self._changed
            or playing != was_playing
            or (playing and now - self._refreshed > _WIDGET_SECONDS)
        ):
            self._changed, self._refreshed = False, now
            for watch in self._watchers:
                watch()
            kit.refresh()
            kit.root.update_idletasks()  # so that no plot is drawn at a size that it has lost
        main, *side = self._views
        main.render(workspace.scene)
        # Whichever had to wait goes first next time, and goes however late it is.
        for view in sorted(side, key=lambda view: view is not self._waiting):
            if view is not self._waiting and time.perf_counter() - now > _BUDGET_SECONDS:
                self._waiting = view
                kit.clock.after(0, self.frame)
                return
            view.render(workspace.scene)
        self._waiting = None
