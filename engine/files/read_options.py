"""What the user can tell the reader, and how the reader asks.

It lies outside `tables`, so that naming an option does not import the reader's libraries.
"""

from dataclasses import dataclass
from typing import Any

from engine.messages import Message, Refusal


@dataclass(frozen=True)
class ReadOptions:
    """None means: work it out."""

    sheet: str | None = None  # a name, or a position from 1
    encoding: str | None = None
    decimal: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy", "mdy" or "ymd"
    header: bool | None = None
    separator: str | None = None  # one ASCII character; "\n" for a single column


AUTOMATIC = ReadOptions()


class Ambiguous(Refusal):
    """A question. Read again with the ReadOptions field `option` set to one of the `answers`."""

    def __init__(
        self, key: str, option: str, answers: list[tuple[str, Message]], /, **facts: Any
    ) -> None:
        super().__init__(key, **facts)
        self.option, self.answers = option, answers
