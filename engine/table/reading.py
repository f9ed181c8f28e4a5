"""How a table was read from its file, and what is still in doubt."""

from msgspec import Struct
from msgspec.structs import replace

from engine.messages import Message

NO_CODE = "none"  # among `missing`: no number stands for a missing value, but those named


class ReadOptions(Struct, frozen=True, omit_defaults=True):
    """What the user can tell the reader. None means: work it out."""

    sheet: str | None = None  # a name, or a position from 1
    encoding: str | None = None
    decimal: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy", "mdy" or "ymd"
    header: bool | None = None
    separator: str | None = None  # one ASCII character; "\n" for a single column
    missing: tuple[str, ...] = ()  # numbers and words that stand for a missing value
    real: tuple[str, ...] = ()  # numbers that look like such codes, and are not
    transpose: bool | None = None  # each row is a variable
    header_line: int | None = None
    keep_all_rows: bool | None = None  # no row is a total or a footnote


AUTOMATIC = ReadOptions()


class Question(Struct, frozen=True, omit_defaults=True):
    """Settled by reading again, with the options that `answered` gives."""

    message: Message
    option: str  # the field of ReadOptions that it is about
    answers: tuple[tuple[str, Message], ...]  # the first is how the table was read meanwhile
    column: int | None = None  # None when it concerns the whole table
    rows: tuple[int, ...] = ()

    def answered(self, options: ReadOptions, answer: str) -> ReadOptions:
        if self.option == "missing":
            code = self.message.facts["value"]
            if answer == NO_CODE:
                return replace(options, real=(*options.real, code))
            return replace(options, missing=(*options.missing, code))
        if self.option == "header_line":
            return replace(options, header_line=int(answer))
        return replace(options, **{self.option: {"yes": True, "no": False}.get(answer, answer)})


class Reading(Struct, frozen=True, omit_defaults=True):
    options: ReadOptions = AUTOMATIC
    encoding: str | None = None
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    has_header: bool = True
    header_line: int | None = None
    above: tuple[tuple[int, tuple[str, ...]], ...] = ()  # the lines above the data, and their cells
    notes: tuple[Message, ...] = ()
    questions: tuple[Question, ...] = ()
    content: bytes = b""  # the file, to read it again
