"""One plain sentence on what is happening, with its remedies; or the progress of slow work."""

import tkinter as tk
from functools import partial

import ttkbootstrap as ttk

from engine.messages import Message, Text
from engine.state.scene import Scene
from engine.teaching.diagnosis import Diagnosis, diagnose
from gui.kit import Kit

_MOST_REMEDIES = 2


class StatusLine(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent, padding=(kit.gap(12), kit.gap(2)))
        self._kit, worker = kit, kit.worker
        self._diagnosed: tuple[Scene, Diagnosis] | None = None
        self.columnconfigure(0, weight=1)
        # Room for two lines, so that the plots keep their size as the sentence changes.
        kit.follow(self, lambda: kit.px(38), lambda height: self.rowconfigure(0, minsize=height))
        self.sentence = kit.paragraph(self, self._words)
        self.sentence.grid(row=0, column=0, sticky="ew")
        kit.controls["status"] = self.sentence
        kit.options(self.sentence, foreground=self._ink)
        self.remedies = [self._remedy_button(place) for place in range(_MOST_REMEDIES)]

        restore = kit.command_button(self, "restore", "primary")
        restore.grid(row=0, column=3, padx=(kit.gap(8), 0))
        kit.controls["restore"] = kit.shown_if(restore, self._offers_restore)
        kit.once(self, lambda: worker.announced, self._add_progress)
        kit.once(self, lambda: kit.screen.presenting, self._add_way_out)

    def _add_way_out(self) -> None:
        kit = self._kit
        button = kit.command_button(self, "stop_presenting", "ghost", width=0)
        button.grid(row=0, column=6, padx=(kit.gap(8), 0))
        kit.controls["stop_presenting"] = kit.shown_if(button, lambda: kit.screen.presenting)

    def _add_progress(self) -> None:
        kit, worker = self._kit, self._kit.worker
        bar = ttk.Progressbar(self, maximum=1, length=kit.px(180))
        kit.options(bar, value=lambda: worker.announced.share if worker.announced else 0)
        kit.controls["cancel"] = kit.button(self, "command.cancel", worker.cancel_announced)
        kit.tip(kit.controls["cancel"], "tip.cancel")
        for column, widget in enumerate((bar, kit.controls["cancel"]), 4):
            widget.grid(row=0, column=column, padx=(kit.gap(8), 0))
            kit.shown_if(widget, lambda: worker.announced)

    def _offers_restore(self) -> bool:
        workspace = self._kit.workspace
        untouched = not workspace.experiment.holds_own_points and len(workspace.history.past) <= 1
        return (
            untouched and not workspace.is_parked and bool(self._kit.commands["restore"].enabled())
        )

    def _diagnosis(self) -> Diagnosis:
        """Of the present scene, unless a notice or slow work has the line."""
        kit = self._kit
        job, scene = kit.worker.announced, kit.workspace.scene
        notice: tuple[Text, ...] = (
            (job.title,) if job and job.title else kit.workspace.notice.sentences
        )
        if notice:
            return Diagnosis(notice)
        if not kit.workspace.lesson.shows("status") and (scene.score or scene.data.n < 2):
            return Diagnosis(())  # it would give a lesson's answers away
        if self._offers_restore() and not scene.data.n:
            return Diagnosis((Message("window.unsaved_waits"),))
        if self._diagnosed is None or self._diagnosed[0] is not scene:
            self._diagnosed = scene, diagnose(scene)
        return self._diagnosed[1]

    def _words(self) -> str:
        return " ".join(map(self._kit.look.say.text, self._diagnosis().sentences))

    def _ink(self) -> str:
        palette = self._kit.palette
        if self._kit.workspace.notice.sentences or self._kit.worker.announced:
            return palette.alarm if self._kit.workspace.notice.is_refusal else palette.text
        return palette.alarm if self._diagnosis().is_alarming else palette.text

    def _remedy_button(self, place: int) -> ttk.Button:
        kit = self._kit

        def words() -> str:
            remedies = self._diagnosis().remedies
            return kit.look.say.text(remedies[place].label) if place < len(remedies) else ""

        button = kit.button(self, words, partial(self._apply, place), "primary-outline")
        button.grid(row=0, column=1 + place, padx=(kit.gap(8), 0))
        return kit.shown_if(kit.tip(button, "tip.remedy"), words)

    def _apply(self, place: int) -> None:
        workspace = self._kit.workspace
        for remedy in self._diagnosis().remedies[place : place + 1]:
            workspace.edit(remedy.applied(workspace.experiment, workspace.analysis.run))
            if remedy.replays:
                workspace.playhead.put(0, playing=True)
