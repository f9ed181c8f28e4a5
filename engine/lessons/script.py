"""A lesson file's steps, with every field checked."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from engine.lessons.actions import (
    COLUMN_ACTIONS,
    LOADERS,
    POINT_ACTIONS,
    Action,
    data_first,
    read_action,
)
from engine.lessons.asks import Ask, read_ask
from engine.lessons.checks import Check, all_hold, read_check
from engine.lessons.fields import Findings, Mistakes, read_as, require_known
from engine.lessons.folder import Folder
from engine.lessons.placeholders import placeholders
from engine.lessons.stage import Stage
from engine.lessons.values import NUMBERS
from engine.maths.settings import Seed
from engine.messages import Message, Refusal
from engine.state.lesson_view import CONTROLS, GROUPS, Rules

MAX_LESSON_STEPS = 30
Table = dict[str, Any]
Names = frozenset[str]
Words = Annotated[str, Meta(pattern=r"\S")]
_Tables = Annotated[tuple[Table, ...], Meta(min_length=1, max_length=MAX_LESSON_STEPS)]
_Controls = Annotated[tuple[str, ...], Meta(max_length=len(CONTROLS))]
_Seeds = Annotated[tuple[Seed, ...], Meta(min_length=1, max_length=20)]
_Place = Annotated[int, Meta(ge=1, le=MAX_LESSON_STEPS)]
_LESSON_FIELDS = ("title", "show", "hide", "seeds", "step")
_STEP_FIELDS = (
    *("text", "hint", "success", "setup", "needs", "check", "choice", "ask", "nudge", "show_me"),
    *("show", "hide", "introduce", "then_show", "point_at", "point_at_code"),
    *("edit_points", "predict_first", "optional", "least", "was"),
)
_ABOUT_POINTS = ("points", "points_changed", "edited")


class Choice(Struct, frozen=True, forbid_unknown_fields=True):
    text: Words
    why: Words  # shown when it is chosen
    right: bool | Table = False  # or the checks under which it is


class _Nudge(Struct, frozen=True, forbid_unknown_fields=True):
    when: Table
    text: Words


_Choices = Annotated[tuple[Choice, ...], Meta(min_length=2, max_length=5)]
_Nudges = Annotated[tuple[_Nudge, ...], Meta(max_length=10)]


@dataclass(frozen=True, kw_only=True)
class Step:
    """A task with checks, or a question with choices or an ask. `Lesson.wording` has its words."""

    setup: tuple[Action, ...]
    needs: tuple[Check, ...]  # what the learner's own work must meet, to be kept for this step
    rules: Rules  # as it opens
    then_show: Names  # hidden until it is answered or done
    point_at: str | None
    point_at_code: str  # the Code tab marks the first line that holds this
    checks: tuple[Check, ...]
    choices: tuple[Choice, ...]
    right_when: tuple[tuple[Check, ...], ...]  # for each choice, if the data decides among them
    ask: Ask | None
    nudges: tuple[tuple[Check, ...], ...]  # when each of the teacher's own is given
    show_me: tuple[Action, ...]  # solves a task; shows a question's answer once one is given
    least: str  # a number that the learner tries to make small
    own_points: bool = False  # whether the learner has had a hand in the points by now

    @property
    def kind(self) -> str:
        return self.ask.kind if self.ask else "choice" if self.choices else "task"

    @property
    def right_choice(self) -> int | None:
        return next((at for at, choice in enumerate(self.choices) if choice.right is True), None)

    def right_choice_at(self, solution: Stage) -> int | None:
        if not self.right_when:
            return self.right_choice
        right = [at for at, when in enumerate(self.right_when) if when and all_hold(when, solution)]
        if len(right) != 1:
            raise Refusal("lesson.one_holds", count=len(right))
        return right[0]

    @property
    def works_out_its_answer(self) -> bool:
        return bool(self.right_when or (self.ask and not self.ask.words))

    @property
    def loads_data(self) -> bool:
        return any(action.name in LOADERS for action in self.setup)

    @property
    def is_fixed(self) -> bool:
        """Whether it opens the same for everyone, so that its answer is the same too."""
        return (self.works_out_its_answer or self.rules.waits) and not self.needs

    def rules_when(self, *, answered: bool) -> Rules:
        if not answered:
            return self.rules
        shown, hidden = (self.rules.shown or Names()) | self.then_show, self.rules.hidden
        return replace(self.rules, shown=shown, hidden=hidden - self.then_show, waits=False)


class Misread(Mistakes):
    """With the steps as far as they could be read, so that a rehearsal can find the rest."""

    def __init__(
        self, found: list[Message], steps: tuple[Step, ...], seed: int | None, unsound: set[Any]
    ) -> None:
        super().__init__(found)
        self.steps, self.seed, self.unsound = steps, seed, unsound


class _Reader:
    """Reads the fields of the file's top, or of one step. What is wrong is noted and left out."""

    def __init__(self, table: Table, known: Iterable[str], found: Findings, index: int | None):
        self.table, self.at = table, partial(found.at, step=index)
        for name in table:
            with self.at(name[:40]):
                require_known(name, tuple(known))

    def field[T](self, name: str, read: Callable[[Any], T], default: T) -> T:
        with self.at(name):
            return read(self.table[name]) if name in self.table else default
        return default

    def plain(self, name: str, kind: Any, default: Any) -> Any:
        return self.field(name, lambda value: read_as(kind, value, name), default)

    def each[T](self, name: str, read: Callable[..., Iterable[T]], items: Iterable[Any]) -> list[T]:
        found: list[T] = []
        for item in items:
            with self.at(name):
                found += read(*item)
        return found

    def checks(self, name: str) -> tuple[Check, ...]:
        return tuple(self.each(name, read_check, self.plain(name, Table, {}).items()))

    def actions(self, name: str, folder: Folder) -> tuple[Action, ...]:
        entries = self.plain(name, Table, {}).items()
        return data_first(self.each(name, lambda k, v: [read_action(k, v, folder)], entries))

    def controls(self, name: str) -> Names:
        def read(one: str) -> tuple[str, ...]:
            return GROUPS.get(one) or (require_known(one, CONTROLS),)

        return frozenset(self.each(name, read, zip(self.plain(name, _Controls, ()))))

    def words(self, name: str, texts: Iterable[Any]) -> None:
        for text in texts:
            with self.at(name):
                placeholders(read_as(Words, text, name))


def read_steps(document: Table, folder: Folder) -> tuple[Step, ...]:
    found = Findings()
    top = _Reader(document, _LESSON_FIELDS, found, None)
    with top.at("title"):
        read_as(Words, document.get("title"), "title")
    shown, hidden = top.controls("show"), top.controls("hide")
    seeds = top.plain("seeds", _Seeds, (None,))
    tables: tuple[Table, ...] = ()
    with top.at("[[step]]"):
        tables = read_as(_Tables, document.get("step"), "step")
    steps, own_points = [], False
    for index, table in enumerate(tables):
        reader = _Reader(table, _STEP_FIELDS, found, index)
        introduced = reader.controls("introduce")
        shown, hidden = shown | introduced, hidden - introduced
        step = _read_step(reader, shown, hidden, folder)
        offered = step.rules_when(answered=True).shown or Names()
        is_open = step.rules.points != "locked" or bool({"data_picker", "shape"} & offered)
        own_points = is_open or (own_points and not step.loads_data)
        steps.append(replace(step, own_points=own_points))
    if found.messages:
        raise Misread(found.messages, tuple(steps), seeds[0], found.places)
    return tuple(steps)


def _read_choices(tables: Any) -> tuple[Choice, ...]:
    choices: tuple[Choice, ...] = read_as(_Choices, tables, "choice")
    marked = [choice.right for choice in choices if choice.right]
    if marked != [True] and (True in marked or not marked):
        raise Refusal("lesson.one_right")
    return choices


def _named(known: Iterable[str], field: str) -> Callable[[Any], str]:
    return lambda name: require_known(read_as(str, name, field), tuple(known))


def _read_step(reader: _Reader, shown: Names, hidden: Names, folder: Folder) -> Step:
    table = reader.table
    point_at: str | None = reader.field("point_at", _named(CONTROLS, "point_at"), None)
    own_shown = reader.controls("show") | ({point_at} if point_at else Names())
    then_show = reader.controls("then_show")
    hidden = (hidden - own_shown) | reader.controls("hide") | then_show
    setup, needs = reader.actions("setup", folder), reader.checks("needs")
    checks, show_me = reader.checks("check"), reader.actions("show_me", folder)
    choices: tuple[Choice, ...] = reader.field("choice", _read_choices, ())
    whens = [each.right if isinstance(each.right, dict) else {} for each in choices]
    right_when = tuple(
        tuple(reader.each("choice", read_check, k.items())) for k in whens if any(whens)
    )
    ask = reader.field("ask", read_ask, None)
    nudges: tuple[_Nudge, ...] = reader.plain("nudge", _Nudges, ())
    with reader.at("check"):
        if sum(bool(table.get(name)) for name in ("check", "choice", "ask")) != 1:
            raise Refusal("lesson.check_or_choice")
        if checks and table.get("predict_first"):
            raise Refusal("lesson.task_cannot_wait")
    needed = {"text": True, "hint": "hint" not in hidden, "success": "choice" not in table}
    for name, is_needed in needed.items():
        reader.words(name, [table.get(name)] * (is_needed or name in table))
    reader.words("choice", (text for each in choices for text in (each.text, each.why)))
    reader.words("nudge", (each.text for each in nudges))
    reader.plain("optional", bool, False)
    reader.plain("was", _Place, None)

    done_by = {action.name for action in show_me}
    is_task = "check" in table
    if is_task:
        is_editing = bool(done_by & POINT_ACTIONS) or any(c.name in _ABOUT_POINTS for c in checks)
    else:
        is_editing = point_at == "data_plot" and not ask
    editing = reader.plain("edit_points", bool | Literal["move"], is_editing)
    rules = Rules(
        shown=shown | own_shown,
        hidden=hidden,
        points="move" if editing == "move" else "free" if editing else "locked",
        picks_columns="columns" in shown | own_shown | then_show
        or bool(is_task and done_by & COLUMN_ACTIONS),
        waits=reader.plain("predict_first", bool, bool(ask and not ask.words)),
    )
    return Step(
        setup=setup,
        needs=needs,
        rules=rules,
        then_show=then_show,
        point_at=point_at,
        point_at_code=reader.plain("point_at_code", Words, ""),
        checks=checks,
        choices=choices,
        right_when=right_when,
        ask=ask,
        nudges=tuple(tuple(reader.each("nudge", read_check, k.when.items())) for k in nudges),
        show_me=show_me,
        least=reader.field("least", _named(NUMBERS, "least"), ""),
    )
