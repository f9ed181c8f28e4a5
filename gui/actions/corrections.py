"""How the table was read: its questions, and mending it by pointing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec import structs

from engine.files.rereading import reread
from engine.messages import Message, Text
from engine.state import table_edits
from engine.state.experiment import Experiment
from engine.table import Question, Reading, ReadOptions, notes
from engine.table.corrections import needs_file
from gui.kit import Kit
from gui.widgets.menus import Entry, Item, Submenu

_CHOICES: dict[str, tuple[str, ...]] = {
    "encoding": ("utf-8", "cp949", "cp1252", "utf-16"),
    "separator": (",", ";", "\t", "|", " "),
    "decimal": (".", ","),
    "date_order": ("ymd", "dmy", "mdy"),
}
_MARKS = {",": "comma", ";": "semicolon", "\t": "tab", "|": "bar", " ": "space", ".": "point"}


@dataclass(frozen=True)
class Asked:
    sentences: tuple[Text, ...]
    answers: tuple[tuple[Text, Callable[[], None]], ...]


class Corrections:
    def __init__(self, kit: Kit) -> None:
        self._kit, self._workspace = kit, kit.workspace
        self._aside: tuple[Experiment, Asked] | None = None
        kit.follow(kit.root, lambda: self.question, self._point_at)

    @property
    def reading(self) -> Reading:
        return self._workspace.experiment.table.reading or Reading()

    @property
    def has_file(self) -> bool:
        """Saved work does not hold the file that its table came from."""
        return bool(self.reading.content)

    # Questions

    @property
    def question(self) -> Question | None:
        return self._workspace.experiment.question

    def _point_at(self, question: Question | None) -> None:
        """Whenever one arises, so also after another column is chosen."""
        if question:
            self._kit.screen.show_side()
            self._workspace.show(tab="data")
            rows = self._workspace.experiment.table.existing(question.rows)
            self._workspace.selection.select_rows(rows)

    def ask_aside(self, asked: Asked | None) -> None:
        """About rows that are not in the table yet. It lapses at the next edit."""
        self._aside = (self._workspace.experiment, asked) if asked else None
        self._kit.changed()

    @property
    def asked(self) -> Asked | None:
        if self._aside and self._aside[0] is self._workspace.experiment:
            return self._aside[1]
        if (question := self.question) is None:
            return None
        answers = tuple(
            (words, partial(self._answer, question, answer))
            for answer, words in question.answers
            if self.has_file or not needs_file(question, answer)
        )
        regret = [Message("reading.file_gone")] * (len(answers) < len(question.answers))
        return Asked((question.message, *regret), answers)

    def _answer(self, question: Question, answer: str) -> None:
        if needs_file(question, answer):
            self._read_again(question.answered(self.reading.options, answer))
        else:
            self._take(table_edits.answer(self._workspace.experiment, question, answer))

    def _take(self, mended: Experiment) -> None:
        self._workspace.edit(mended)
        if not (mended.question or mended.problem):
            self._workspace.notice.tell(*notes(mended.design))

    # Pointing

    def _read_again(self, options: ReadOptions) -> None:
        experiment = self._workspace.experiment

        def done(mended: Experiment) -> None:
            if self._workspace.experiment is experiment:
                self._take(mended)
            elif self._workspace.experiment.table.lineage is experiment.table.lineage:
                self._read_again(options)  # it was edited meanwhile

        work = partial(reread, experiment, options)
        self._kit.worker.start("open", work, done, title=Message("busy.opening"))

    def read_with(self, **options: Any) -> None:
        self._read_again(structs.replace(self.reading.options, **options))

    @property
    def is_swapped(self) -> bool:
        return bool(self.reading.options.transpose)

    def swap(self, on: bool) -> None:
        self.read_with(transpose=on)

    def can_be_header(self, line: int) -> bool:
        """Once swapped, a row's line is a column of the file."""
        return self.has_file and not self.is_swapped and line not in (0, self.reading.header_line)

    def make_header(self, line: int) -> None:
        self.read_with(header_line=line, header=None)

    def make_missing(self, row: int, column: int) -> None:
        """Without its word for a missing value, a column of text may turn out to be numbers."""
        experiment = self._workspace.experiment
        text = experiment.table.text(row, column)
        if self.has_file and experiment.table.fields[column].kind == "text":
            self.read_with(missing=(*self.reading.options.missing, text))
        else:
            self._take(table_edits.mark_missing(experiment, column, text))

    def entries(self) -> Iterator[Entry]:
        """The rarer options."""
        reading, say = self.reading, self._kit.say
        names = partial(self.read_with, header=not reading.has_header, header_line=None)
        yield Item(say("reading.has_header"), names, reading.has_header)
        keeps = bool(reading.options.keep_all_rows)
        keep = partial(self.read_with, keep_all_rows=None if keeps else True)
        yield Item(say("reading.keep_all_rows"), keep, keeps)
        for option in _CHOICES:
            applies = {"encoding": reading.encoding, "separator": not reading.sheets}
            if applies.get(option, True):
                yield Submenu(f"read_{option}", partial(self._values, option))

    def _values(self, option: str) -> Iterator[Entry]:
        reading, say = self.reading, self._kit.say
        now = getattr(reading.options, option)
        automatic = say("settings.auto")
        if option == "encoding" and now is None:
            automatic += f" ({reading.encoding})"
        yield Item(automatic, partial(self.read_with, **{option: None}), now is None)
        for value in _CHOICES[option]:
            label = value if option == "encoding" else say(f"reading.as.{_MARKS.get(value, value)}")
            yield Item(label, partial(self.read_with, **{option: value}), value == now)
