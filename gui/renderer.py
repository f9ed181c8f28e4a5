"""Turns changes in the workspace into frames: many events, one render."""

import time
from collections.abc import Callable, Sequence

from gui.clock import FRAME_SECONDS
from gui.kit import Kit
from gui.widgets.plot_view import PlotView

_WIDGET_SECONDS = 1 / 10  # while a run plays, numbers change no faster than they can be read
_BUDGET_SECONDS = 0.03  # past this, side plots wait a turn so that events are heard
_DRAG_SHARE = 6  # in a drag, widgets get one part in so many of the time
_LONGEST_TICK = 0.25


class Renderer:
    def __init__(
        self, kit: Kit, views: Sequence[PlotView], watchers: Sequence[Callable[[], None]]
    ) -> None:
        self._kit, self._views, self._watchers = kit, views, watchers
        self._changed, self._is_painted = True, True
        self._ticked: float | None = None
        self._refreshed = self._next_frame = self._widgets_due = 0.0
        self._turn = 0
        self._waiting: PlotView | None = None
        kit.workspace.on_change = self.request

    @property
    def is_current(self) -> bool:
        """Whether every change that was asked for has been drawn."""
        return not self._changed and (self._kit.workspace.playhead.playing or not self._waiting)

    def request(self) -> None:
        self._changed = True
        self._kit.sizing.renew()
        self._kit.clock.after(0, self.frame)

    def frame(self) -> None:
        kit, workspace, now = self._kit, self._kit.workspace, time.perf_counter()
        was_playing = workspace.playhead.playing
        if was_playing and self._ticked is not None:
            workspace.playhead.tick(min(now - self._ticked, _LONGEST_TICK), workspace.display.speed)
        playing = workspace.playhead.playing
        self._ticked = now if playing else None
        if playing:
            kit.sizing.renew()
            if now >= self._next_frame - 0.002:
                self._next_frame = max(self._next_frame + FRAME_SECONDS, now + FRAME_SECONDS / 3)
            kit.clock.after(self._next_frame - time.perf_counter(), self.frame)

        if self._changed and not playing:
            # The plot is under the hand, so it is painted before the widgets are even asked.
            self._views[0].render(workspace.scene)
            if self._is_painted or self._is_slow_drag():
                kit.root.update_idletasks()
            else:
                self._is_painted = True
                kit.clock.after(0, self.frame)
                return
        self._is_painted = False
        stale = playing != was_playing or (playing and now - self._refreshed > _WIDGET_SECONDS)
        undisturbed = playing and not self._changed
        if workspace.history.held and self._changed and now < self._widgets_due:
            kit.clock.after(self._widgets_due - now, self.frame)
        elif self._changed or stale:
            self._refresh(now)
        self._draw(now + _BUDGET_SECONDS, in_turns=undisturbed)

    def _is_slow_drag(self) -> bool:
        """Hearing the next move before the side plots are drawn would then halve their rate."""
        workspace = self._kit.workspace
        where, is_rate = workspace.analysis.objective, workspace.playhead.looks_ahead
        return bool(workspace.history.held and where and not (where.is_quick or is_rate))

    def _refresh(self, now: float) -> None:
        self._changed, self._refreshed, began = False, now, time.perf_counter()
        for watch in self._watchers:
            watch()
        self._kit.refresh()
        self._kit.root.update_idletasks()  # so that no plot is drawn at a size that it has lost
        self._widgets_due = began + min(
            _DRAG_SHARE * (time.perf_counter() - began), _WIDGET_SECONDS
        )

    def _draw(self, deadline: float, *, in_turns: bool) -> None:
        """The main plot every time. A side plot that has had to wait goes first, however late."""
        (main, *side), scene = self._views, self._kit.workspace.scene
        main.render(scene)
        side = [view for view in side if view.name()]
        self._turn = (self._turn + 1) % max(len(side), 1)
        overdue, self._waiting = self._waiting, None
        for view in sorted(side, key=lambda view: view is not overdue):
            if view is not overdue and time.perf_counter() > deadline:
                self._waiting = view
                self._kit.clock.after(0, self.frame)
                return
            if not (in_turns and view.is_flat and view is not side[self._turn]):
                view.render(scene)  # a flat side plot moves too little in a frame to need them all
