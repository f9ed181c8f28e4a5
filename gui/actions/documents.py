"""Saved work: which file the experiment belongs to, and keeping whatever is not in one."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from engine.files import saved_work
from engine.files.preferences import with_recent
from engine.files.recovery import Leftover, Recovery
from engine.messages import Message, Refusal
from engine.state.experiment import Experiment
from engine.state.workspace import Work
from gui.actions.memory import Memory
from gui.commands import Command
from gui.dialogs.files import ask_where_to_save
from gui.kit import Kit
from gui.menus import Item

_KEEP_AFTER_SECONDS = 0.3
_MOST_OFFERED = 15


class Documents:
    def __init__(self, kit: Kit, memory: Memory) -> None:
        self._kit, self._memory, self._workspace = kit, memory, kit.workspace
        self._recovery = Recovery()
        self.leftovers = self._recovery.left_behind()
        # By lineage, so that Save can never write one data set over another's file.
        self._paths: dict[object, Path] = {}
        self._safe: dict[object, Experiment] = {}  # as it was loaded or last saved
        self._kept: tuple[object, ...] = ()
        self._warned_of: tuple[object, ...] = ()  # the work for which closing was last refused
        self._saves = 0
        self._last_seen = kit.workspace.experiment
        kit.commands.add(
            Command("save", self.save, keys=("Mod-s",), in_text=True),
            Command("save_as", partial(self.save, ask=True), keys=("Mod-Shift-s",), in_text=True),
            Command("restore", lambda: self.restore(self.leftovers[0]), lambda: self.leftovers),
        )
        kit.follow(kit.root, self._title, lambda words: kit.root.title(words))

    def _title(self) -> str:
        experiment, say = self._workspace.experiment, self._kit.look.say
        path = self._paths.get(experiment.data.lineage)
        name = path.name if path else say.text(experiment.source.title)
        unsaved = self._is_unsaved(experiment) and not self._workspace.is_parked
        return f"{name}{' •' * unsaved} — Regression Lab"

    def _is_unsaved(self, experiment: Experiment) -> bool:
        safe = self._safe.get(experiment.data.lineage)
        if safe is None and experiment.source.kind == "sample" and not experiment.source.edited:
            safe = Experiment(data=experiment.data, source=experiment.source)  # as it comes
        if safe is None or not experiment.data.n:
            return experiment.data.n > 0
        return replace(safe, method=experiment.method, table=experiment.table) != experiment

    def opened(self, experiment: Experiment, path: Path | None = None) -> None:
        """It is on disk, or built in, just as it is."""
        self._safe[experiment.data.lineage] = experiment
        if path:
            self._memory.change(lambda old: with_recent(old, path))
            if path.suffix.lower() == saved_work.SUFFIX:
                self._paths[experiment.data.lineage] = path

    def save(self, *, ask: bool = False) -> None:
        work, kit = self._workspace.work, self._kit
        path = None if ask else self._paths.get(work.experiment.data.lineage)
        path = path or ask_where_to_save(kit, {"experiment": saved_work.SUFFIX})
        if path is None:
            return
        kit.worker.wait("save")

        def done(_: None) -> None:
            self._workspace.notice.tell(Message("window.saved", name=path.name))
            self._disown(path)
            self.opened(work.experiment, path)
            self._saves += 1

        kit.worker.start(
            "save", partial(saved_work.save, path, work), done, title=Message("busy.saving")
        )

    def _disown(self, path: Path) -> None:
        """Whatever was in this file has been written over, so it is in no file now."""
        written = os.path.realpath(path)
        for lineage, own in list(self._paths.items()):
            if os.path.realpath(own) == written:
                del self._paths[lineage]
                self._safe[lineage] = Experiment()

    # Unsaved work

    def watch(self) -> None:
        """Call after each change."""
        self._shelve_changed_file()
        if self._state() != self._kept:
            self._kit.clock.after(_KEEP_AFTER_SECONDS, self._keep_soon)

    def _shelve_changed_file(self) -> None:
        """The workspace shelves only own points, but a file's unsaved settings matter too."""
        workspace = self._workspace
        if workspace.is_parked:
            return
        left, self._last_seen = self._last_seen, workspace.experiment
        at_hand = {
            each.data.lineage for each in (workspace.experiment, *workspace.shelf.experiments)
        }
        lineage = left.data.lineage
        if lineage in self._paths and lineage not in at_hand and self._is_unsaved(left):
            workspace.shelf.add(left)

    def _state(self) -> tuple[object, ...]:
        work, shelf = self._workspace.own_work
        playing = self._workspace.playhead.playing
        return work.experiment, work.display, playing or work.step, shelf.experiments, self._saves

    def _unsaved(self) -> tuple[Work, tuple[Experiment, ...]]:
        work, aside = self._workspace.own_work
        shelf = tuple(filter(self._is_unsaved, aside.experiments))
        if self._is_unsaved(work.experiment):
            return work, shelf
        return (Work.of(shelf[-1]), shelf[:-1]) if shelf else (Work(), ())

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
        for name in "save", "export", "keep":
            self._kit.worker.wait(name)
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
        workspace.open(work)
        workspace.shelf.add(*shelf)
        for experiment in work.experiment, *shelf:
            self._safe[experiment.data.lineage] = Experiment()  # whatever it is, it is in no file
