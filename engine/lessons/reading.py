"""Opening a teacher's lesson file."""

import re
import tomllib
from pathlib import Path

from engine.lessons.fields import Mistakes
from engine.lessons.library import Document, Lesson, course
from engine.lessons.rehearsal import rehearse
from engine.lessons.script import Misread
from engine.messages import Refusal
from engine.progress import Progress, unwatched

MAX_LESSON_BYTES = 200_000


def read_lesson(path: Path | str, progress: Progress = unwatched) -> Lesson:
    """Played through unseen, so that it cannot fail in front of a class. Raises all Mistakes."""
    path = Path(path)
    document = _parse(_read(path))
    for own in (each for each in course("en") if each.document == document):
        return own
    lesson = Lesson(f"file:{path.name}", document.get("title", ""), document, path)
    try:
        lesson.steps  # noqa: B018
    except Misread as misread:
        try:
            rehearse(misread.steps, misread.seed, misread.unsound)
        except Mistakes as more:
            raise Mistakes([*misread.all, *more.all]) from None
        raise
    for done, seed in enumerate(lesson.seeds):
        progress(done / len(lesson.seeds))
        lesson.openings(seed)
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
    except RecursionError, ValueError:  # endless brackets, or a number of endless digits
        raise Refusal("lesson.too_tangled") from None
