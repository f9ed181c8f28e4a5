"""The file that a learner hands in, as docs/teachers.md describes it."""

import codecs
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

from msgspec import Meta, Raw, Struct
from msgspec.json import decode, encode

from engine.files import saved_work
from engine.files.atomic import atomic_write
from engine.files.records import DAMAGE, Playhead, Setup, as_json
from engine.lessons.asks import MAX_ANSWER_LETTERS
from engine.lessons.attempt import MAX_ANSWERS, Attempt, Outcome, Record, Snapshot
from engine.lessons.library import HAND_IN_SUFFIX, Lesson
from engine.messages import Refusal
from engine.state.display import Display
from engine.table import Table

KIND = "Regression Lab hand-in"
FORMAT = 1
MAX_NAME_LETTERS = 80
MAX_BYTES = 30_000_000
_MOST = 10**9
_Count = Annotated[int, Meta(ge=0, le=_MOST)]
# No bounds here: msgspec mixes up those of a union that holds a fixed tuple. `_Step` checks them.
_Answer = int | float | tuple[float, float] | str


@dataclass(frozen=True)
class HandIn:
    learner: str
    time: datetime
    title: str  # of the lesson
    signature: tuple[int, ...]  # likewise
    attempt: Attempt


class _Stamp(Struct):
    kind: Any = None
    format: Any = None


class _State(Struct, kw_only=True, forbid_unknown_fields=True):
    experiment: Setup
    display: Display
    playhead: Playhead
    used: tuple[str, ...]
    points_changed: bool
    table: _Count | None  # its place in `tables`, or null for the lesson's own


class _Step(Struct, kw_only=True, forbid_unknown_fields=True):
    outcome: Outcome
    answers: Annotated[tuple[_Answer, ...], Meta(max_length=MAX_ANSWERS)]
    tries: _Count
    hint: bool
    show_me: bool
    state: _State | None

    def __post_init__(self) -> None:
        for answer in self.answers:
            if isinstance(answer, int) and not 0 <= answer <= _MOST:
                raise ValueError("no such choice")
            if isinstance(answer, str) and len(answer) > MAX_ANSWER_LETTERS:
                raise ValueError("too long an answer")


class _File(Struct, kw_only=True, forbid_unknown_fields=True):
    kind: str
    format: Annotated[int, Meta(ge=FORMAT, le=FORMAT)]
    learner: Annotated[str, Meta(max_length=MAX_NAME_LETTERS)]
    time: Annotated[datetime, Meta(tz=True)]
    lesson: str
    signature: tuple[int, ...]
    attempt: str
    seed: int | None
    steps: tuple[_Step, ...]
    tables: tuple[Raw, ...]


def clean_name(typed: str) -> str:
    name = " ".join(typed.encode(errors="replace").decode().split())
    if not 0 < len(name) <= MAX_NAME_LETTERS:
        raise Refusal("hand_in.name_wanted", most=MAX_NAME_LETTERS)
    return name


def write(path: Path, lesson: Lesson, attempt: Attempt, learner: str) -> None:
    tables: dict[int, tuple[int, Table]] = {}

    def state(of: Snapshot) -> _State:
        held = (
            None if of.table is None else tables.setdefault(id(of.table), (len(tables), of.table))
        )
        return _State(
            experiment=of.setup,
            display=of.display,
            playhead=of.step,
            used=tuple(sorted(of.used)),
            points_changed=of.points_changed,
            table=held[0] if held else None,
        )

    steps = [
        _Step(
            outcome=each.outcome,
            answers=each.answers,
            tries=each.tries,
            hint=each.hint,
            show_me=each.shown,
            state=state(each.state) if each.state else None,
        )
        for each in attempt.records
    ]
    content = {
        "kind": KIND,
        "format": FORMAT,
        "learner": learner,
        "time": datetime.now().astimezone(),
        "lesson": lesson.document["title"],
        "signature": lesson.signature,
        "attempt": attempt.id,
        "seed": attempt.seed,
        "steps": [Raw(as_json(step)) for step in steps],
        "tables": [saved_work.packed(table) for _, table in tables.values()],
    }
    with atomic_write(path) as file:
        file.writelines([encode(content), b"\n"])


def read(path: Path) -> HandIn:
    name = path.name
    try:
        with path.open("rb") as file:
            text = file.read(MAX_BYTES).removeprefix(codecs.BOM_UTF8)
        _require_ours(text, path)
        return _unfolded(decode(text, type=_File))
    except OSError:
        raise Refusal("file.not_read", name=name) from None
    except (*DAMAGE, IndexError):
        raise Refusal("hand_in.damaged", name=name) from None


def _require_ours(text: bytes, path: Path) -> None:
    try:
        stamp = decode(text, type=_Stamp)
    except DAMAGE:
        if encode(KIND) in text or path.suffix.lower() == HAND_IN_SUFFIX:
            raise
        stamp = _Stamp()
    if stamp.kind != KIND:
        raise Refusal("hand_in.foreign", name=path.name)
    if isinstance(stamp.format, int) and stamp.format > FORMAT:
        raise Refusal("file.newer", name=path.name)


def _unfolded(saved: _File) -> HandIn:
    if len(saved.steps) + 1 != len(saved.signature):
        raise ValueError("a record for each step")
    tables = [*map(saved_work.unpacked, saved.tables)]

    def snapshot(of: _State) -> Snapshot:
        table = None if of.table is None else tables[of.table]
        used = frozenset(of.used)
        return Snapshot(of.experiment, of.display, of.playhead, used, of.points_changed, table)

    records = tuple(
        Record(
            k.outcome, k.answers, k.tries, k.hint, k.show_me, snapshot(k.state) if k.state else None
        )
        for k in saved.steps
    )
    attempt = Attempt(records, saved.seed, saved.attempt)
    return HandIn(saved.learner, saved.time, saved.lesson, saved.signature, attempt)
