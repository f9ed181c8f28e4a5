"""Questions that take a number, a click or a few words, and how near an answer comes."""

import math
import unicodedata
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Annotated, Any, Literal, NamedTuple

from msgspec import Meta, Struct

from engine.lessons.fields import LARGEST, Number, read_as, require_known
from engine.lessons.stage import Stage
from engine.lessons.values import NUMBERS, read_value
from engine.messages import Message, Refusal

MAX_ANSWER_LETTERS = 300
Answer = int | float | tuple[float, float] | str  # a choice's index, a number, a click, or words
Quantity = Number | str | None  # a number, or the name of one
_NEAR = 3  # times the tolerance
_USUAL_SHARE = 0.01
_SPELLED_ALIKE = 0.72
_Accepted = Annotated[tuple[str, ...], Meta(min_length=1, max_length=30)]


class Verdict(NamedTuple):
    kind: Literal["right", "near", "wrong", "open"]  # open: for a teacher to read
    remark: Message | None = None


class Ask(Struct, frozen=True, forbid_unknown_fields=True):
    number: Quantity = None
    click: Literal["data", "steps", "map", "slice"] | None = None
    x: Quantity = None
    y: Quantity = None
    within: Annotated[float, Meta(ge=0, le=LARGEST)] | str | None = None
    words: bool | _Accepted = False

    @property
    def kind(self) -> str:
        return "click" if self.click else "words" if self.words else "number"

    @property
    def quantities(self) -> tuple[Quantity, ...]:
        return (self.x, self.y) if self.click else (self.number,)

    def truth(self, solution: Stage) -> tuple[float | None, ...]:
        """None for a direction of a click that does not count."""
        found = [read_value(q, solution) if isinstance(q, str) else q for q in self.quantities]
        for name, value in zip(self.quantities, found, strict=True):
            if value is None and name is not None:
                raise Refusal("lesson.no_answer", name=str(name))
        return tuple(found)

    def tolerance(self, truth: float) -> float:
        if isinstance(self.within, str):
            return abs(truth) * float(self.within.removesuffix("%")) / 100
        return abs(truth) * _USUAL_SHARE if self.within is None else self.within


def read_ask(table: Any) -> Ask:
    for name in read_as(dict[str, Any], table, "ask"):
        require_known(name, Ask.__struct_fields__)
    for name, kind in Ask.__annotations__.items():
        if name in table:
            read_as(kind, table[name], name)
    ask: Ask = read_as(Ask, table, "ask")
    is_placed = (ask.x, ask.y) != (None, None)
    if (ask.number is not None) + bool(ask.click) + bool(ask.words) != 1:
        raise Refusal("lesson.one_ask")
    if bool(ask.click) != is_placed or (ask.click and ask.within is None):
        raise Refusal("lesson.click_needs")
    if ask.click == "steps" and ask.y is not None:
        raise Refusal("lesson.steps_only_x")
    if isinstance(ask.within, str):
        digits = ask.within.removesuffix("%")
        if digits == ask.within or not digits.replace(".", "", 1).isdecimal():
            raise Refusal("lesson.within")
    if not isinstance(ask.words, bool) and not all(map(_letters, ask.words)):
        raise Refusal("lesson.empty_word")
    for name in ask.quantities:
        if isinstance(name, str):
            require_known(name, NUMBERS)
    return ask


def _misses(ask: Ask, truth: float, given: float) -> float:
    """In tolerances; positive where the answer is too large."""
    return (given - truth) / (ask.tolerance(truth) * (1 + 1e-9) + 1e-12 * max(abs(truth), 1e-3))


def judge_number(ask: Ask, truth: float, given: float) -> Verdict:
    miss = _misses(ask, truth, given)
    if abs(miss) <= 1:
        return Verdict("right")
    way = "high" if miss > 0 else "low"
    if abs(miss) <= _NEAR:
        return Verdict("near", Message(f"answer.little_{way}"))
    if abs(_misses(ask, truth, -given)) <= 1:
        return Verdict("near", Message("answer.sign"))
    if given and any(abs(_misses(ask, truth, given * 10.0**k)) <= 1 for k in (-2, -1, 1, 2)):
        return Verdict("near", Message("answer.decimal_point"))
    return Verdict("wrong", Message(f"answer.too_{way}"))


def judge_click(ask: Ask, truth: Sequence[float | None], given: tuple[float, float]) -> Verdict:
    across, up = (
        0.0 if wanted is None else _misses(ask, wanted, at)
        for wanted, at in zip(truth, given, strict=True)
    )
    miss = max(abs(across), abs(up))
    if miss <= 1:
        return Verdict("right")
    ways = ("left", "right") if abs(across) == miss else ("down", "up")
    way = ways[math.copysign(1, across if abs(across) == miss else up) < 0]
    kind: Literal["near", "wrong"] = "near" if miss <= _NEAR else "wrong"
    return Verdict(kind, Message(f"answer.click_{kind}", way=Message(f"answer.way.{way}")))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def _likeness(one: str, other: str) -> float:
    """Hangul is compared letter by letter, and not by syllables."""
    one, other = (unicodedata.normalize("NFD", each) for each in (one, other))
    return SequenceMatcher(None, one, other).ratio()


def judge_words(accepted: Sequence[str], given: str) -> Verdict:
    """Right if it holds an accepted word, whatever the case and spacing."""
    if not accepted:
        return Verdict("open")
    keys, whole = [*map(_letters, accepted)], _letters(given)
    if any(key in whole for key in keys):
        return Verdict("right")
    parts = {whole, *map(_letters, given.split())}
    if any(_likeness(key, part) >= _SPELLED_ALIKE for key in keys for part in parts):
        return Verdict("near", Message("answer.spelling"))
    return Verdict("wrong", Message("answer.other_word"))
