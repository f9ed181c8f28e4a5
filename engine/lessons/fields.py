"""Reading one field of a lesson file, and saying where and how it is wrong."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import Annotated, Any

import msgspec
from msgspec import Meta
from msgspec import inspect as kinds

from engine.messages import Message, Refusal, Text

LARGEST = 1e12
Number = Annotated[float, Meta(ge=-LARGEST, le=LARGEST)]
_MOST_NAMES_LISTED = 16


class Mistakes(Refusal):
    """Everything that is wrong with a lesson, in the order of its steps."""

    def __init__(self, found: Iterable[Message]) -> None:
        self.all = sorted(dict.fromkeys(found), key=lambda each: each.facts.get("step", 0))
        super().__init__(self.all[0].key, **self.all[0].facts)


class Findings:
    def __init__(self) -> None:
        self.messages: list[Message] = []
        self.places: set[tuple[int | None, str]] = set()

    @contextmanager
    def at(self, field: str, step: int | None = None) -> Iterator[None]:
        """Notes a Refusal raised inside, with the field and the step of that index, and goes on."""
        try:
            yield
        except Refusal as refusal:
            facts = {"field": field, "problem": refusal.message}
            self.places.add((step, field))
            self.messages.append(
                Message("lesson.in_field", **facts)
                if step is None
                else Message("lesson.in_step", step=step + 1, **facts)
            )


def require_known(name: str, known: Collection[str]) -> str:
    if name in known:
        return name
    name = name[:40]
    if len(known) <= _MOST_NAMES_LISTED:
        raise Refusal("lesson.unknown", name=name, allowed=list(known))
    nearest = get_close_matches(name, known, 5, cutoff=0)
    raise Refusal("lesson.unknown_of_many", name=name, nearest=nearest)


def read_as(kind: Any, value: Any, name: str) -> Any:
    try:
        return msgspec.convert(value, kind)
    except msgspec.ValidationError, OverflowError:
        key = "lesson.missing" if value is None else "lesson.wrong_kind"
        raise Refusal(key, name=name, allowed=_describe(kinds.type_info(kind))) from None


def _describe(kind: kinds.Type) -> Text:
    match kind:
        case kinds.LiteralType():
            return " / ".join(f'"{value}"' for value in kind.values)
        case kinds.BoolType():
            return "true / false"
        case kinds.IntType():
            return Message("lesson.kind.whole", least=kind.ge, most=kind.le)
        case kinds.FloatType():
            if kind.gt is not None:
                return Message("lesson.kind.positive", most=kind.le)
            return Message("lesson.kind.number", least=kind.ge, most=kind.le)
        case kinds.VarTupleType():
            sizes = {"least": kind.min_length or 0, "most": kind.max_length}
            key = "exact_list" if sizes["least"] == sizes["most"] else "list"
            return Message(f"lesson.kind.{key}", item=_describe(kind.item_type), **sizes)
        case kinds.StructType():
            parts = [
                Message("lesson.kind.entry", name=field.name, kind=_describe(field.type))
                for field in kind.fields
            ]
            return Message("lesson.kind.table_of", entries=parts)
        case kinds.UnionType():
            first, *others = [_describe(one) for one in kind.types if one != kinds.NoneType()]
            for other in others:
                first = Message("lesson.kind.either", one=first, other=other)
            return first
        case kinds.DictType():
            return Message("lesson.kind.table")
    return Message("lesson.kind.text")
