"""A lesson file's steps, with every field checked."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, TypeVar

from msgspec import Meta, Struct

from engine.lessons.actions import Action, read_actions
from engine.lessons.checks import Check, read_checks
from engine.lessons.fields import located, read_as, require_known
from engine.lessons.placeholders import placeholders
from engine.messages import Refusal
from engine.state.lesson_view import CONTROLS

MAX_LESSON_STEPS = 30
T = TypeVar("T")
Table = dict[str, Any]
Words = Annotated[str, Meta(pattern=r"\S")]
_Tables = Annotated[tuple[Table, ...], Meta(min_length=1, max_length=MAX_LESSON_STEPS)]
_Controls = Annotated[tuple[str, ...], Meta(max_length=len(CONTROLS))]
_LESSON_FIELDS = ("title", "show", "step")
_TEXT_FIELDS = ("text", "hint", "success")
_VIEW_FIELDS = ("show", "point_at", "point_at_code")
_STEP_FIELDS = (*_TEXT_FIELDS, *_VIEW_FIELDS, "setup", "needs", "check", "choice", "show_me")


class Choice(Struct, frozen=True, forbid_unknown_fields=True):
    text: Words
    why: Words  # shown when it is chosen
    right: bool = False


_Choices = Annotated[tuple[Choice, ...], Meta(min_length=2, max_length=5)]


@dataclass(frozen=True)
class Step:
    """A task with checks, or a question with choices. Its words come from `Lesson.wording`."""

    setup: tuple[Action, ...]
    needs: tuple[Check, ...]  # what the learner's own work must meet, to be kept for this step
    controls: frozenset[str]
    point_at: str | None
    point_at_code: str  # the Code tab marks the first line that holds this
    checks: tuple[Check, ...]
    choices: tuple[Choice, ...]
    show_me: tuple[Action, ...]  # solves a task; shows a question's answer once one is given

    @property
    def right_choice(self) -> int | None:
        return next((at for at, choice in enumerate(self.choices) if choice.right), None)


def read_steps(document: Table) -> tuple[Step, ...]:
    for name in document:
        with located(name[:40]):
            require_known(name, _LESSON_FIELDS)
    with located("title"):
        read_as(Words, document.get("title"), "title")
    with located("show"):
        controls = _read_controls(document.get("show", ()))
    with located("[[step]]"):
        tables = read_as(_Tables, document.get("step"), "step")
    return tuple(_read_step(table, index, controls) for index, table in enumerate(tables))


def _read_controls(names: Any) -> frozenset[str]:
    return frozenset(map(_read_control, read_as(_Controls, names, "show")))


def _read_control(name: Any) -> str:
    return require_known(read_as(str, name, "point_at"), CONTROLS)


def _read_choices(tables: Any) -> tuple[Choice, ...]:
    choices: tuple[Choice, ...] = read_as(_Choices, tables, "choice")
    for choice in choices:
        placeholders(choice.text)
        placeholders(choice.why)
    if sum(choice.right for choice in choices) != 1:
        raise Refusal("lesson.one_right")
    return choices


def _read_step(table: Table, index: int, lesson_controls: frozenset[str]) -> Step:
    def optional(name: str, read: Callable[[Any], T], default: T) -> T:
        with located(name, index):
            return read(table[name]) if name in table else default

    def entries(name: str, read: Callable[[Table], tuple[T, ...]]) -> tuple[T, ...]:
        return optional(name, lambda value: read(read_as(Table, value, name)), ())

    for name in table:
        with located(name[:40], index):
            require_known(name, _STEP_FIELDS)
    point_at = optional("point_at", _read_control, None)
    controls = lesson_controls | optional("show", _read_controls, frozenset[str]())
    step = Step(
        setup=entries("setup", read_actions),
        needs=entries("needs", read_checks),
        controls=controls | {point_at} if point_at else controls,
        point_at=point_at,
        point_at_code=optional("point_at_code", lambda v: read_as(Words, v, "point_at_code"), ""),
        checks=entries("check", read_checks),
        choices=optional("choice", _read_choices, ()),
        show_me=entries("show_me", read_actions),
    )
    with located("check", index):
        if bool(step.checks) == bool(step.choices):
            raise Refusal("lesson.check_or_choice")
    for name in _TEXT_FIELDS:
        if name in table or name != "success" or step.checks:  # a question's `why` can do instead
            with located(name, index):
                placeholders(read_as(Words, table.get(name), name))
    return step
