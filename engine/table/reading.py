"""How a table was read from its file, and what is still in doubt."""

from msgspec import Struct

from engine.messages import Message


class ReadOptions(Struct, frozen=True, omit_defaults=True):
    """What the user can tell the reader. None means: work it out."""

    sheet: str | None = None  # a name, or a position from 1
    encoding: str | None = None
    decimal: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy", "mdy" or "ymd"
    header: bool | None = None
    separator: str | None = None  # one ASCII character; "\n" for a single column


AUTOMATIC = ReadOptions()


class Question(Struct, frozen=True, omit_defaults=True):
    """Settled by reading again, with the ReadOptions field `option` set to one of the `answers`."""

    message: Message
    option: str
    answers: tuple[tuple[str, Message], ...]
    column: int | None = None  # None when it concerns the whole table
    rows: tuple[int, ...] = ()


class Reading(Struct, frozen=True, omit_defaults=True):
    options: ReadOptions = AUTOMATIC
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    has_header: bool = True
    notes: tuple[Message, ...] = ()
    questions: tuple[Question, ...] = ()
    content: bytes = b""  # the file, to read it again
