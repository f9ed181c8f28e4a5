"""Where data comes from: samples, files, the clipboard and the generator."""

import tkinter as tk
from argparse import Namespace
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from engine.command_line.options import configured, read_options
from engine.files import saved_work
from engine.files.opening import Opened, from_table, is_saved_work
from engine.files.tables.options import ReadOptions
from engine.messages import Message, Refusal
from engine.progress import Progress
from engine.state import edits
from engine.state.experiment import Experiment, Source
from engine.teaching import samples
from gui.actions.appearance import Memory
from gui.actions.documents import Documents
from gui.commands import Command
from gui.dialogs.columns import ColumnsDialog
from gui.dialogs.files import ask_what_to_open
from gui.dialogs.generator import GeneratorDialog
from gui.kit import Kit
from gui.menus import Entry, Item, Submenu

if TYPE_CHECKING:
    from engine.files.tables import Table

Read = Callable[[ReadOptions, Progress], "Table"]
_OPENS = f".csv .tsv .txt .dat .xlsx .xlsm .xls .ods {saved_work.SUFFIX}"
_OPENING = Message("busy.opening")


def _file_reader(path: Path) -> Read:
    def read(options: ReadOptions, progress: Progress) -> "Table":
        from engine.files.tables import read_table  # slow, so on the worker and only if needed

        return read_table(path, options, progress)

    return read


def _text_reader(text: str) -> Read:
    def read(options: ReadOptions, progress: Progress) -> "Table":
        from engine.files.tables import parse_text

        return parse_text(text, options, progress)

    return read


class Sources:
    def __init__(self, kit: Kit, memory: Memory, documents: Documents) -> None:
        self._kit, self._memory, self._documents = kit, memory, documents
        self._workspace, self._worker = kit.workspace, kit.worker
        self._readers: WeakKeyDictionary[Table, Read] = WeakKeyDictionary()  # to read one again
        kit.commands.add(
            Command("new", lambda: self._own(Experiment()), keys=("Mod-n",), in_text=True),
            Command("open", self._ask_and_open, keys=("Mod-o",), in_text=True),
            Command("paste", self._paste, keys=("Mod-v",)),
            Command("generate", self._generate),
            Command("columns", self._choose_columns, lambda: kit.workspace.experiment.data.n),
        )

    def _own(self, experiment: Experiment) -> None:
        self._workspace.unpark()  # or it would vanish with the lesson
        self._workspace.load_data(experiment)

    def _generate(self) -> None:
        self._workspace.unpark()
        GeneratorDialog(self._kit)

    # Menus

    def picker_entries(self) -> Iterator[Entry]:
        workspace, say = self._workspace, self._kit.look.say
        present = workspace.experiment
        for kept in workspace.shelf:
            label = say("window.shelved", title=kept.source.title, count=kept.data.n)
            yield Item(label, partial(workspace.load, kept))
        if not any(kept.source.kind == "drawn" for kept in workspace.shelf):
            drawing = present.source.kind == "drawn"
            blank = partial(workspace.load_data, Experiment())
            yield Item(say("source.drawn"), (lambda: None) if drawing else blank, drawing)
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

    # Built in

    def load_sample(self, name: str) -> None:
        def show(experiment: Experiment) -> None:
            self._workspace.load_data(experiment)
            if credit := samples.SAMPLES[name].credit:
                self._workspace.tell(Message(f"credit.{credit}"))

        self._worker.start("open", lambda _: samples.sample(name), show, title=_OPENING)
        self._worker.wait("open", 0.05)

    def load_preset(self, name: str) -> None:
        self._worker.drop("open")
        self._workspace.load(samples.preset(name))
        self._documents.opened(self._workspace.experiment)

    # Files and the clipboard

    def launch(self, arguments: Namespace) -> None:
        """What the command line asked for."""

        def set_up() -> None:
            workspace = self._workspace
            experiment = workspace.experiment
            if arguments.degree and experiment.data.d == 1:
                experiment = edits.set_degree(experiment, arguments.degree)
            notice = workspace.notice
            workspace.amend(configured(experiment, arguments))
            self._documents.opened(workspace.experiment)
            workspace.show(speed=arguments.speed or workspace.display.speed)
            if arguments.play:
                workspace.play()
            workspace.tell(*notice)

        if arguments.file:
            self.open(
                arguments.file, read_options(arguments), arguments.x or [], arguments.y, set_up
            )
        else:
            self._kit.attempt(set_up)

    def _ask_and_open(self) -> None:
        if path := ask_what_to_open(self._kit, {"data": _OPENS}):
            self.open(path)

    def open(
        self,
        path: Path,
        options: ReadOptions | None = None,
        x: list[str] | None = None,
        y: str | None = None,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        def show(opened: Opened) -> None:
            self._workspace.unpark()
            if is_saved_work(path):
                self._workspace.open(opened.work)
            else:
                self._show(opened)
            self._documents.opened(self._workspace.experiment, path)
            self._kit.attempt(then)

        if is_saved_work(path):
            self._worker.start(
                "open", lambda p: Opened(saved_work.load(path, p)), show, title=_OPENING
            )
        else:
            source = Source("file", path.name)
            self._import(_file_reader(path), options or ReadOptions(), source, show, x or [], y)

    def _show(self, opened: Opened) -> None:
        self._own(opened.work.experiment)
        self._workspace.tell(*opened.notes)

    def _import(
        self,
        reader: Read,
        options: ReadOptions,
        source: Source,
        show: Callable[[Opened], None],
        x: list[str],
        y: str | None,
    ) -> None:
        """Opens what is clear at once, and shows a preview of the rest."""

        def read(options: ReadOptions, progress: Progress) -> "Table":
            table = reader(options, progress)
            self._readers[table] = read
            return table

        def work(progress: Progress) -> "Opened | Table":
            table = read(options, lambda share: progress(0.6 * share))
            if not (table.is_clear or x or y):
                return table
            try:
                columns = table.choose(x, y)
                return from_table(
                    table, *columns, source, lambda share: progress(0.6 + 0.4 * share)
                )
            except Refusal:
                if x or y:
                    raise
                return table  # the preview says why, and can mend it

        def done(found: "Opened | Table") -> None:
            if isinstance(found, Opened):
                show(found)
            else:
                ColumnsDialog(self._kit, found, source, read, show)

        self._worker.start("open", work, done, title=_OPENING)

    def _paste(self) -> None:
        try:
            text = self._kit.root.clipboard_get()
        except tk.TclError:
            raise Refusal("window.nothing_to_paste") from None
        workspace, read = self._workspace, _text_reader(text)
        if workspace.display.tab != "data" or not workspace.experiment.data.n:
            self._import(read, ReadOptions(), Source("pasted"), self._show, [], None)
            return

        def add_or_load(table: "Table") -> None:
            """Bare rows pasted into the table are more of the same data."""
            d = workspace.experiment.data.d
            if table.has_header or table.kinds != ("number",) * (d + 1):
                self._import(read, ReadOptions(), Source("pasted"), self._show, [], None)
            else:
                self._worker.start(
                    "open",
                    partial(from_table, table, range(d), d, Source("pasted")),
                    add,
                    title=_OPENING,
                )

        def add(opened: Opened) -> None:
            rows = opened.work.experiment.data.rows
            if rows.shape[1] == len(workspace.experiment.data.columns):
                self._kit.attempt(
                    lambda: workspace.edit(edits.add_points(workspace.experiment, rows))
                )
                workspace.tell(*workspace.notice, *opened.notes)

        self._worker.start("open", partial(read, ReadOptions()), add_or_load, title=_OPENING)

    def _choose_columns(self) -> None:
        experiment = self._workspace.experiment
        source = experiment.source
        whole = source.kind == "sample" and not source.edited

        def work(_: Progress) -> "Table":
            from engine.files.tables import Table

            if experiment.table and not source.edited:
                return experiment.table
            return Table.of(samples.sample_table(source.name) if whole else experiment.data)

        def choose(table: "Table") -> None:
            read = self._readers.get(table)
            ColumnsDialog(self._kit, table, source, read, self._show, experiment.data.columns)

        self._worker.start("open", work, choose, title=_OPENING)
