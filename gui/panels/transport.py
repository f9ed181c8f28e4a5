"""Reset, back, play, step, end, the timeline and the speed."""

import tkinter as tk

import ttkbootstrap as ttk

from engine.state.playback import timeline_share, timeline_step
from gui.kit import Kit
from gui.widgets.fields import choice
from gui.widgets.slider import Slider, Stretch

_SPEEDS = (None, 1, 3, 10, 30, 100, 1000, 10_000, 100_000)


class Transport(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        workspace = kit.workspace

        def play_words() -> str:
            return kit.say("button.pause" if workspace.playhead.playing else "button.play")

        for column, name in enumerate(("reset", "back", "play", "step", "end")):
            looks = (
                {"style": "primary", "words": play_words, "width": -7}
                if name == "play"
                else {"width": -4}
            )
            button = kit.command_button(self, name, padding=(kit.gap(7), kit.gap(5)), **looks)
            button.grid(row=0, column=column, rowspan=2, padx=(0, kit.gap(3)))
            kit.control(name, button)

        def position() -> str:
            words = kit.look.say.text(workspace.scene.position)
            return kit.fitted(words, self.position.winfo_width(), "Small")

        self.position: ttk.Label = kit.label(self, position, font="Small", width=1)
        kit.follow_size(self.position)
        self.position.grid(row=0, column=5, sticky="ew", padx=(kit.gap(16), 0))
        kit.tip(
            self.position,
            lambda: kit.say("tip.draw" if workspace.experiment.is_drawing else "tip.epochs"),
        )

        def computed() -> list[Stretch]:
            found, palette = workspace.analysis, kit.palette
            share = timeline_share(found.computed_step, found.last_step) if found.unfinished else 1
            return [Stretch(float(share), palette.unfinished), Stretch(1, palette.grid)]

        timeline = Slider(
            kit,
            self,
            lambda: float(timeline_share(workspace.playhead.step, workspace.analysis.last_step)),
            lambda share: workspace.playhead.seek(
                timeline_step(share, workspace.analysis.last_step)
            ),
            nudge=lambda way: workspace.playhead.seek(workspace.playhead.step + way),
            stretches=computed,
        )
        timeline.grid(row=1, column=5, sticky="ew", padx=kit.gap(8))
        kit.control("timeline", kit.tip(timeline, "tip.timeline"))
        kit.shown_if(self.position, lambda: workspace.lesson.shows("timeline"))
        self.columnconfigure(5, weight=1)

        def speed_words(speed: float | None) -> str:
            if speed is None:
                return kit.say("window.auto_speed")
            return kit.say("window.speed", count=int(speed) if speed == int(speed) else speed)

        speed = choice(
            kit,
            self,
            lambda: _SPEEDS,
            speed_words,
            lambda: workspace.display.speed,
            lambda new: workspace.show(speed=new),
        )
        speed.grid(row=0, column=6, rowspan=2)
        kit.control("speed", kit.tip(speed, "tip.speed"))
