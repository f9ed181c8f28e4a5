"""Work as plain records, for the .reglab file and for recovery, and the checks on reading them.

Whatever does not fit raises ValueError or one of msgspec's errors; DAMAGE has them all.
"""

import json
from collections.abc import Iterable
from typing import Annotated, Any, Self

import msgspec
import numpy as np
from msgspec import Meta, Struct, structs

from engine.limits import MAX_FEATURES, MAX_MAGNITUDE, MAX_PINS, MAX_ROWS, MAX_STEPS
from engine.maths.dataset import Column
from engine.maths.line import Line
from engine.maths.settings import Descent, Seed
from engine.messages import Message, Refusal, Text
from engine.state.display import Display, Viewport, fitted_viewport
from engine.state.experiment import DrawKind, Experiment, Method, Model, Source
from engine.state.workspace import Work
from engine.table import Field, Kind, Question, Reading, Reason, Spec, Table
from engine.table.spec import Position
from engine.table.table import Page
from engine.teaching.catalog import Catalog

FORMAT = 2
DAMAGE = (ValueError, RecursionError, OverflowError, msgspec.MsgspecError)
Playhead = Annotated[int, Meta(ge=0, le=MAX_STEPS * MAX_ROWS)]
RowId = Annotated[int, Meta(ge=0, le=2**31 - 1 - MAX_ROWS)]
_STORED_REASONS = [reason for reason in Reason if reason < Reason.MISSING]


def _plain(value: Any) -> Any:
    return {"key": value.key, "facts": value.facts} if isinstance(value, Message) else value.item()


def as_json(record: object) -> bytes:
    """Unlike msgspec's own, this takes numpy's scalars and a file name that is not valid text."""
    plain = msgspec.to_builtins(record, enc_hook=_plain)
    return json.dumps(plain, ensure_ascii=False).encode(errors="replace")


def _fact(plain: Any) -> Any:
    if isinstance(plain, dict):
        return Message(plain["key"], **{name: _fact(v) for name, v in plain["facts"].items()})
    return list(map(_fact, plain)) if isinstance(plain, list) else plain


def _sayable(plain: Any) -> Text | None:
    """The Text that was saved, or None if this version has no such words."""
    try:
        text = plain if isinstance(plain, Message) else _fact(plain)
        Catalog().text(text)
    except KeyError, TypeError, AttributeError, ValueError:
        return None
    return text


def _require(holds: object, what: str) -> None:
    if not holds:
        raise ValueError(what)


class SavedColumn(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    name: str
    unit: str = ""
    key: str = ""
    kind: Kind = "number"
    levels: tuple[str, ...] = ()
    unread: dict[RowId, str] = {}

    @classmethod
    def of(cls, held: Field) -> Self:
        name, unit, key = held.column.name, held.column.unit, held.column.key
        return cls(name, unit, key, held.kind, tuple(held.levels), dict(held.unread))

    def field(self) -> Field:
        column = Column(self.name, self.unit, self.key)
        _require(_sayable(column.label) is not None, "not a built-in name")
        _require(self.kind == "text" or not self.levels, "only text has levels")
        return Field(column, self.kind, self.levels, self.unread)


class Setup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An Experiment without its table's columns and rows."""

    spec: Spec = Spec()
    source: Source = Source()
    method: Method = "ols"
    model: Model = Model()
    descent: Descent = Descent()
    pinned_runs: Annotated[tuple[Descent, ...], Meta(max_length=MAX_PINS)] = ()
    guess: Line | None = None
    pinned_guesses: Annotated[tuple[Line, ...], Meta(max_length=MAX_PINS)] = ()
    revealed: bool = False
    mae_line: bool = False
    many_starts: bool = False
    draws: DrawKind = "none"
    draw_seed: Seed = 1

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        return cls(**{name: getattr(experiment, name) for name in cls.__struct_fields__})

    @property
    def title(self) -> Text:
        _require(_sayable(self.source.title) is not None, "not a built-in name")
        return self.source.title

    def experiment(self, table: Table) -> Experiment:
        spec, _ = self.spec, self.title
        named = *spec.used, *spec.logged, *spec.categories, spec.colour or 0
        _require(max(named) < len(table.fields), "no such column")
        settled = structs.replace(self, spec=spec.settled(table))
        experiment = Experiment(table=table, **structs.asdict(settled))
        lines = [line for line in (self.guess, *self.pinned_guesses) if line]
        if lines and experiment.data.d == 1:
            _require(all(line.basis.size == 2 for line in lines), "own lines are straight")
        return experiment


class SavedQuestion(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    message: Any
    option: str
    answers: Annotated[tuple[tuple[str, Any], ...], Meta(min_length=1)]
    column: Position | None = None
    rows: tuple[RowId, ...] = ()

    def question(self, columns: int) -> Question:
        """One that cannot be put is damage, since to pass over it would misread the table."""
        words = [_sayable(each) for each in (self.message, *dict(self.answers).values())]
        said = [each for each in words if isinstance(each, Message)]
        _require(len(said) == len(self.answers) + 1, "no such question")
        _require((self.column or 0) < columns, "no such column")
        answers = tuple(zip(dict(self.answers), said[1:], strict=True))
        return Question(said[0], self.option, answers, self.column, self.rows)


class TableNotes(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A Table without its columns and rows. The file that it was read from is not kept."""

    label: Position | None = None
    next_id: RowId = 0
    notes: tuple[Any, ...] = ()  # on how it was read
    questions: tuple[SavedQuestion, ...] = ()  # those that are still open

    @classmethod
    def of(cls, table: Table) -> Self:
        reading = table.reading or Reading()
        asked = ((each, tuple(table.existing(each.rows).tolist())) for each in reading.questions)
        questions = tuple(
            SavedQuestion(each.message, each.option, each.answers, each.column, rows)
            for each, rows in asked
            if rows or not each.rows
        )
        return cls(
            label=table.label, next_id=table.next_id, notes=reading.notes, questions=questions
        )

    def table(self, fields: Iterable[Field], pages: Iterable[Page]) -> Table:
        fields, checked, next_id = tuple(fields), list[Page](), 0
        _require((self.label or 0) < len(fields), "no such column")
        for page in filter(len, pages):
            _check_page(page, fields, next_id)
            checked += page.split()
            next_id = int(page.ids[-1]) + 1
        notes = tuple(note for note in map(_sayable, self.notes) if isinstance(note, Message))
        questions = tuple(each.question(len(fields)) for each in self.questions)
        reading = Reading(notes=notes, questions=questions) if notes or questions else None
        return Table(fields, tuple(checked), self.label, reading, max(self.next_id, next_id))


def _check_page(page: Page, fields: tuple[Field, ...], least_id: int) -> None:
    _require({array.shape for array in page.arrays} == {(len(page),)}, "a cell for each row")
    _require(page.ids[0] >= least_id and (np.diff(page.ids) > 0).all(), "ids ascend")
    _require(np.isin(page.left_out, _STORED_REASONS).all(), "no such reason")
    for held, cells in zip(fields, page.cells, strict=True):
        if (np.abs(cells) > MAX_MAGNITUDE).any():
            raise Refusal("data.too_large", most=MAX_MAGNITUDE)
        _require(held.can_hold(cells), "not a cell of its column")


def usable_work(experiment: Experiment, display: Display, step: int) -> Work:
    """A view that cannot be shown is reset: it is no reason to withhold someone's points."""
    data, default = experiment.data, Display()
    views, probe = (display.viewport, fitted_viewport(experiment), Viewport()), display.probe or ()
    display = structs.replace(
        display,
        viewport=next(view for view in views if view.is_usable),
        probe=probe if len(probe) == data.d and _within(probe, 1000 * MAX_MAGNITUDE) else None,
        camera=display.camera if _within(display.camera, 1e9) else default.camera,
        pair=display.pair if all(0 <= p <= MAX_FEATURES for p in display.pair) else default.pair,
        sort_by=display.sort_by if (display.sort_by or 0) < len(experiment.table.fields) else None,
    )
    return Work(experiment, display, step)


def _within(values: tuple[float, ...], most: float) -> bool:
    return all(abs(value) <= most for value in values)
