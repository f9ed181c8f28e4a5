"""Saved work: which file the experiment belongs to, and keeping whatever is not in one."""

import os
import tkinter as tk
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from engine.files import saved_work, shared_file
from engine.files.preferences import with_recent
from engine.files.recovery import Leftover, Recovery
from engine.files.shared_file import Version
from engine.messages import Message, Refusal
from engine.state.experiment import Experiment
from engine.state.shelf import Shelf
from engine.state.workspace import Work
from gui.actions.memory import Memory
from gui.commands import Command
from gui.dialogs.files import ask_where_to_save
from gui.kit import Kit
from gui.widgets.menus import Item

_KEEP_AFTER_SECONDS = 0.3
_MOST_OFFERED = 15
_NOTHING = Work()


def _is_same_file(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)


def _changed_among(files: dict[object, Version]) -> list[object]:
    return [lineage for lineage, version in files.items() if not version.looks_current()]


class Documents:
    def __init__(self, kit: Kit, memory: Memory) -> None:
        self._kit, self._memory, self._workspace = kit, memory, kit.workspace
        self._recovery = Recovery()
        self.leftovers = self._recovery.left_behind()
        # By lineage, so that Save can never write one data set over another's file.
        self._files: dict[object, Version] = {}
        self._kept: tuple[object, ...] = ()
        self._warned_of: tuple[object, ...] = ()  # the work for which closing was last refused
        self._surprises = 0  # saves that found their file changed
        kit.commands.add(
            Command("save", self.save, keys=("Mod-s",), in_text=True),
            Command("save_as", partial(self.save, ask=True), keys=("Mod-Shift-s",), in_text=True),
            Command("restore", lambda: self.restore(self.leftovers[0]), lambda: self.leftovers),
        )
        kit.follow(kit.root, self._title, lambda words: kit.root.title(words))
        kit.root.bind("<FocusIn>", self._came_to_the_front, add=True)

    @property
    def _shelf(self) -> Shelf:
        """The learner's own, also during a lesson."""
        return self._workspace.own_work[1]

    def _title(self) -> str:
        experiment, say = self._workspace.experiment, self._kit.look.say
        file = self._files.get(experiment.table.lineage)
        name = file.path.name if file else say.text(experiment.source.title)
        unsaved = self._shelf.is_unsaved(experiment) and not self._workspace.is_parked
        return f"{name}{' •' * unsaved} — Regression Lab"

    def opened(self, experiment: Experiment, path: Path, version: Version | None = None) -> None:
        """`version` is given for a file that Save may write."""
        self._shelf.mark_safe(experiment)
        self._memory.change(lambda old: with_recent(old, path))
        if version:
            self._files[experiment.table.lineage] = version

    def save(self, *, ask: bool = False) -> None:
        kit = self._kit
        kit.worker.wait("save")
        work = self._workspace.work
        own = self._files.get(lineage := work.experiment.table.lineage)
        path = (
            own.path
            if own and not ask
            else ask_where_to_save(kit, {"experiment": saved_work.SUFFIX})
        )
        if path is None:
            return
        # The dialog has asked about replacing any other file, but not about changes to this one.
        known = own if own and _is_same_file(own.path, path) else None

        def done(result: tuple[Version, Message]) -> None:
            version, sentence = result
            self._surprises += (moved := version.path != path)
            self._workspace.notice.tell(sentence, refusing=moved)
            self._disown(version.path)
            self.opened(work.experiment, version.path, version)

        def refused(refusal: Refusal) -> None:
            if known and not known.looks_current():
                self._shelf.mark_lost(lineage)
            kit.refuse(refusal)

        kit.worker.drop("check")
        writing = partial(shared_file.save, path, work, known)
        kit.worker.start("save", writing, done, title=Message("busy.saving"), refused=refused)

    def _disown(self, path: Path) -> None:
        """Whatever was in this file has been written over, so it is in no file now."""
        for lineage, own in list(self._files.items()):
            if _is_same_file(own.path, path):
                del self._files[lineage]
                self._shelf.mark_lost(lineage)

    def _came_to_the_front(self, event: tk.Event) -> None:
        worker = self._kit.worker
        if event.widget is self._kit.root and self._files and "save" not in worker.jobs:
            files = dict(self._files)  # on the worker, since a network drive may be slow to answer
            worker.start("check", lambda _: _changed_among(files), self._mark_lost)

    def _mark_lost(self, lineages: list[object]) -> None:
        shown = self._workspace.experiment
        for lineage in lineages:
            if lineage is shown.table.lineage and not self._shelf.is_unsaved(shown):
                self._workspace.notice.tell(Message("file.changed_elsewhere"))
            self._shelf.mark_lost(lineage)
            self._kit.changed()

    # Unsaved work

    def watch(self) -> None:
        """Call after each change."""
        if self._state() != self._kept:
            self._kit.clock.after(_KEEP_AFTER_SECONDS, self._keep_soon)

    def _state(self) -> tuple[object, ...]:
        work, shelf = self._unsaved()
        return work.experiment, work.display, self._workspace.playhead.playing or work.step, shelf

    def _unsaved(self) -> tuple[Work, tuple[Experiment, ...]]:
        work, shelf = self._workspace.own_work
        aside = tuple(filter(shelf.is_unsaved, shelf.experiments))
        if shelf.is_unsaved(work.experiment):
            return work, aside
        return (Work.of(aside[-1]), aside[:-1]) if aside else (_NOTHING, ())

    def _unsaved_experiments(self) -> tuple[Experiment, ...]:
        work, shelf = self._unsaved()
        return work.experiment, *shelf

    def _keep_soon(self) -> None:
        if "keep" in self._kit.worker.jobs:
            self.watch()
            return
        self._kept, unsaved = self._state(), self._unsaved()
        self._kit.worker.start("keep", lambda _: self._recovery.keep(*unsaved))

    def close(self) -> bool:
        """False if that would lose work, unless that very work has been warned of."""
        surprises = self._surprises
        for name in "save", "export", "keep":
            self._kit.worker.wait(name)
        if self._surprises > surprises:  # the sentence that says where the work went must be seen
            return False
        self._mark_lost(_changed_among(self._files))
        try:
            self._recovery.keep(*self._unsaved())
        except Refusal as refusal:
            if self._warned_of != (at_risk := self._unsaved_experiments()):
                self._warned_of = at_risk
                self._workspace.notice.tell(refusal.message, Message("window.close_again"))
                return False
        self._recovery.close()
        return True

    def leftover_entries(self) -> Iterator[Item]:
        for leftover in self.leftovers[:_MOST_OFFERED]:
            facts = {"title": leftover.title, "count": leftover.points}
            label = self._kit.say(
                "window.leftover", time=f"{leftover.time:%Y-%m-%d %H:%M}", **facts
            )
            yield Item(label, partial(self.restore, leftover))

    def restore(self, leftover: Leftover) -> None:
        self.leftovers = [other for other in self.leftovers if other is not leftover]
        work, shelf = self._recovery.restore(leftover)
        workspace = self._workspace
        workspace.unpark()
        workspace.shelf.add_recovered(*shelf, work.experiment)
        workspace.open(work)
