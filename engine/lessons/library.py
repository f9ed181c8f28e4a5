"""Where lessons come from: the built-in course with its translations, or a teacher's file."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.messages import Refusal
from engine.paths import ASSETS

if TYPE_CHECKING:
    from engine.lessons.script import Step

MAX_LESSON_BYTES = 200_000
Document = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    title: str  # in the language that it was listed in
    document: Document = field(repr=False)
    built_in: bool = False

    @property
    def step_count(self) -> int:
        return len(self.document["step"])

    @cached_property
    def steps(self) -> "tuple[Step, ...]":
        from engine.lessons.script import read_steps

        return read_steps(self.document)

    def wording(self, language: str, *path: str | int) -> str:
        """The text at `path` in the file: translated if it has been, else as written."""
        translation = _translation(self.id, language) if self.built_in else {}
        return _text_at(translation, path) or _text_at(self.document, path)


def _text_at(found: Any, path: tuple[str | int, ...]) -> str:
    try:
        for key in path:
            found = found[key]
    except LookupError:
        return ""
    return found


@cache
def _built_in(path: Path) -> Document:
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}


def _translation(lesson_id: str, language: str) -> Document:
    return _built_in(ASSETS / "locale" / language / "lessons" / f"{lesson_id}.toml")


def course(language: str) -> list[Lesson]:
    """The lessons of assets/lessons, in the order of their file names."""
    lessons = []
    for path in sorted((ASSETS / "lessons").glob("*.toml")):
        document = _built_in(path)
        title = _translation(path.stem, language).get("title") or document["title"]
        lessons.append(Lesson(path.stem, title, document, built_in=True))
    return lessons


def read_lesson(path: Path | str) -> Lesson:
    """A teacher's lesson, played through once unseen so that it cannot fail in front of a class."""
    from engine.lessons.rehearsal import rehearse

    path = Path(path)
    document = _parse(_read(path))
    lesson = Lesson(f"file:{path.name}", document.get("title", ""), document)
    rehearse(lesson.steps)
    return lesson


def _read(path: Path) -> str:
    try:
        if not path.is_file():
            raise Refusal("lesson.unreadable", name=path.name)
        with path.open("rb") as file:
            content = file.read(MAX_LESSON_BYTES + 1)
    except OSError:
        raise Refusal("lesson.unreadable", name=path.name) from None
    if len(content) > MAX_LESSON_BYTES:
        raise Refusal("lesson.too_large", most=MAX_LESSON_BYTES)
    try:
        return content.decode("utf-8").removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise Refusal("lesson.not_utf8", line=content.count(b"\n", 0, error.start) + 1) from None


def _parse(text: str) -> Document:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        reason, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        raise Refusal("lesson.not_toml", line=line, reason=reason) from None
    except (RecursionError, ValueError):  # endless brackets, or a number of endless digits
        raise Refusal("lesson.too_tangled") from None
