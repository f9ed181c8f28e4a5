"""The data on offer in menus: own points, built-in sets, recent files and the generator."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from engine.messages import Message, Text
from engine.state.experiment import Experiment, Source
from engine.teaching import samples
from engine.teaching.numbers import show_exact
from gui.actions.imports import Imports
from gui.actions.memory import Memory
from gui.commands import Command
from gui.dialogs.generator import GeneratorDialog
from gui.kit import Kit
from gui.widgets.menus import Entry, Item, Submenu

_MOST_SETTINGS_SHOWN = 3  # data sets with settings set aside, before the rest go in a submenu


def _what_was_done(experiment: Experiment) -> Iterator[Text]:
    """Enough to tell apart versions of one data set."""
    descent, model = experiment.descent, experiment.model
    done = {
        "line": bool(experiment.guess),
        "pins": bool(experiment.pinned_runs or experiment.pinned_guesses),
        "degree": model.degree > 1 and str(model.degree),
        "rate": descent.rate and show_exact(descent.rate),
        "epochs": descent.epochs and f"{descent.epochs:,}",
    }
    return (Message(f"aside.{what}", value=value) for what, value in done.items() if value)


class Sources:
    def __init__(self, kit: Kit, memory: Memory, imports: Imports) -> None:
        self._kit, self._memory, self._imports = kit, memory, imports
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
        yield from map(self._set_aside_entry, self._at_hand())
        if self._earlier_entries():
            yield Submenu("earlier", self._earlier_entries)
        if not any(kept.source.kind == "drawn" for kept in workspace.shelf.experiments):
            drawing = workspace.experiment.source.kind == "drawn"
            yield Item(
                say("source.drawn"), (lambda: None) if drawing else self._load_blank, drawing
            )
        yield None
        yield from self._sample_entries("course")
        yield Submenu("more_data", partial(self._sample_entries, "more"))
        yield Submenu("presets", partial(self._preset_entries, "course"))
        yield Submenu("model_data", self._model_entries)
        yield from (None, "generate", "open", "paste")

    def _at_hand(self) -> list[Experiment]:
        """All own points, but of mere settings only the latest for each of the last data sets."""
        aside = self._workspace.shelf.experiments
        latest = {kept.source: kept for kept in aside if not kept.holds_own_points}
        recent = [kept for kept in aside if latest.get(kept.source) is kept][-_MOST_SETTINGS_SHOWN:]
        return [kept for kept in aside if kept.holds_own_points or kept in recent]

    def _earlier_entries(self) -> list[Item]:
        aside, at_hand = self._workspace.shelf.experiments, self._at_hand()
        return [self._set_aside_entry(kept) for kept in reversed(aside) if kept not in at_hand]

    def _set_aside_entry(self, kept: Experiment) -> Item:
        say, title = self._kit.look.say, kept.source.title
        done = ", ".join([*map(say.text, _what_was_done(kept))][:2])
        if kept.holds_own_points or not (done or kept.source.kind in ("sample", "file")):
            label = say("window.shelved", title=title, count=kept.table.n)
        else:
            label = say("aside.entry", title=title, what=done or Message("aside.settings"))
        return Item(label, partial(self._load, kept))

    def _sample_entries(self, group: str) -> Iterator[Item]:
        source = self._workspace.experiment.source
        for name in (name for name, entry in samples.SAMPLES.items() if entry.group == group):
            shown = source == Source("sample", name)
            yield Item(self._kit.say(f"sample.{name}"), partial(self.load_sample, name), shown)

    def _model_entries(self) -> Iterator[Entry]:
        yield from (*self._sample_entries("models"), None, *self._preset_entries("models"))

    def _preset_entries(self, group: str) -> Iterator[Item]:
        for name in (name for name, entry in samples.PRESETS.items() if entry.group == group):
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
        self._worker.start(
            "open", lambda _: samples.preset(name), self._load, title=Message("busy.opening")
        )
        self._worker.wait("open", 0.05)
