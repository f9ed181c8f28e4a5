"""Each lesson's attempt, kept from one start to the next in the format of a hand-in."""

import zlib
from contextlib import suppress
from pathlib import Path

from engine.files.atomic import writing
from engine.files.folders import folder
from engine.lessons import hand_in
from engine.lessons.attempt import Attempt
from engine.lessons.library import Lesson
from engine.messages import Refusal


def _path(lesson: Lesson) -> Path:
    """Teachers' lessons are told apart by file name and title."""
    key = f"{lesson.id}\n{lesson.document['title']}".encode(errors="replace")
    name = lesson.id if lesson.built_in else f"file-{zlib.crc32(key):08x}"
    return folder("config") / "progress" / f"{name}.json"


class Attempts:
    """They hold for this run even if they cannot be written."""

    def __init__(self) -> None:
        self._unwritten: dict[Path, tuple[Lesson, Attempt]] = {}

    def of(self, lesson: Lesson) -> Attempt | None:
        path, signature, attempt = _path(lesson), lesson.signature, None
        if path in self._unwritten:
            taken, attempt = self._unwritten[path]
            signature = taken.signature
        else:
            with suppress(Refusal):
                kept = hand_in.read(path)
                signature, attempt = kept.signature, kept.attempt
        suits = attempt and attempt.seed in lesson.seeds and lesson.is_edition_of(signature)
        return attempt if suits else None

    def keep(self, lesson: Lesson, attempt: Attempt) -> None:
        self._unwritten[_path(lesson)] = lesson, attempt

    def write(self) -> None:
        """May refuse."""
        for path, (lesson, attempt) in list(self._unwritten.items()):
            with writing(path):
                path.parent.mkdir(parents=True, exist_ok=True)
            hand_in.write(path, lesson, attempt, "")
            del self._unwritten[path]
