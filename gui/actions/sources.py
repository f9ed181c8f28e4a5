"""The data on offer in menus: own points, built-in sets, recent files and the generator."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from engine.messages import Message
from engine.state.experiment import Experiment, Source
from engine.teaching import samples
from gui.actions.documents import Documents
from gui.actions.imports import Imports
from gui.actions.memory import Memory
from gui.commands import Command
from gui.dialogs.generator import GeneratorDialog
from gui.kit import Kit
from gui.menus import Entry, Item, Submenu


class Sources:
    def __init__(self, kit: Kit, memory: Memory, documents: Documents, imports: Imports) -> None:
        self._kit, self._memory, self._documents, self._imports = kit, memory, documents, imports
        self._workspace, self._worker = kit.workspace, kit.worker
        kit.commands.add(
            Command("new", self._new, keys=("Mod-n",), in_text=True),
            Command("generate", self._generate),
        )

    def _new(self) -> None:
        self._workspace.unpark()  # or the new points would vanish with the lesson
        self._load_blank()

    def _generate(self) -> None:
        self._workspace.unpark()
        GeneratorDialog(self._kit)

    def picker_entries(self) -> Iterator[Entry]:
        workspace, say = self._workspace, self._kit.look.say
        for kept in workspace.shelf.experiments:
            label = say("window.shelved", title=kept.source.title, count=kept.data.n)
            yield Item(label, partial(self._load, kept))
        if not any(kept.source.kind == "drawn" for kept in workspace.shelf.experiments):
            drawing = workspace.experiment.source.kind == "drawn"
            yield Item(
                say("source.drawn"), (lambda: None) if drawing else self._load_blank, drawing
            )
        yield None
        yield from self._sample_entries("course")
        yield Submenu("more_data", partial(self._sample_entries, "more"))
        yield Submenu("presets", self._preset_entries)
        yield from (None, "generate", "open", "paste")

    def _sample_entries(self, group: str) -> Iterator[Item]:
        source = self._workspace.experiment.source
        for name in (name for name, entry in samples.SAMPLES.items() if entry.group == group):
            shown = source == Source("sample", name)
            yield Item(self._kit.say(f"sample.{name}"), partial(self.load_sample, name), shown)

    def _preset_entries(self) -> Iterator[Item]:
        for name in samples.PRESETS:
            yield Item(self._kit.say(f"preset.{name}"), partial(self.load_preset, name))

    def recent_entries(self) -> Iterator[Item]:
        for path in map(Path, self._memory.now.recent):
            yield Item(f"{path.name}  ({path.parent.name})", partial(self.open, path))

    def open(self, path: Path) -> None:
        self._imports.open(path)

    def _load(self, experiment: Experiment) -> None:
        self._worker.drop("open")  # an earlier, slower choice must not land on top of this one
        self._workspace.load(experiment)

    def _load_blank(self) -> None:
        self._worker.drop("open")
        self._workspace.load_data(Experiment())

    def load_sample(self, name: str) -> None:
        def show(experiment: Experiment) -> None:
            self._workspace.load_data(experiment)
            if credit := samples.SAMPLES[name].credit:
                self._workspace.notice.tell(Message(f"credit.{credit}"))

        title = Message("busy.opening")
        self._worker.start("open", lambda _: samples.sample(name), show, title=title)
        self._worker.wait("open", 0.05)

    def load_preset(self, name: str) -> None:
        self._load(samples.preset(name))
        self._documents.opened(self._workspace.experiment)
