"""A lesson with its translations, and the built-in course."""

import tomllib
import zlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from engine.paths import ASSETS

if TYPE_CHECKING:
    from engine.lessons.folder import Folder
    from engine.lessons.script import Step
    from engine.lessons.stage import Stage

LESSON_SUFFIX, HAND_IN_SUFFIX = ".toml", ".handin"
COURSE_FOLDER = ASSETS / "lessons"
Document = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Lesson:
    id: str
    title: str  # in the language that it was listed in
    document: Document = field(repr=False)
    path: Path
    built_in: bool = False
    _openings: dict[int | None, list[Stage]] = field(default_factory=dict, repr=False)

    @property
    def step_count(self) -> int:
        return len(self.document["step"])

    @property
    def required(self) -> set[int]:
        """The steps that are not optional."""
        return {at for at, step in enumerate(self.document["step"]) if not step.get("optional")}

    @property
    def seeds(self) -> Sequence[int | None]:
        """Each learner's generated data comes from one of these."""
        return self.document.get("seeds") or [None]

    @cached_property
    def folder(self) -> Folder:
        from engine.lessons.folder import Folder

        return Folder(self.path.parent)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        from engine.lessons.script import read_steps

        return read_steps(self.document, self.folder)

    def openings(self, seed: int | None) -> list[Stage]:
        """How each step opens for a learner who pressed Show me at every step before it."""
        from engine.lessons.rehearsal import rehearse

        if seed not in self._openings:
            self._openings[seed] = rehearse(self.steps, seed)
        return self._openings[seed]

    def wording(self, language: str, *path: str | int) -> str:
        """The text at `path` in the file: translated if it has been, else as written."""
        translation = _translation(self.id, language) if self.built_in else {}
        return _found_at(translation, path) or _found_at(self.document, path) or ""

    def accepted_words(self, index: int) -> list[str]:
        """In every language, since a learner may switch in mid-lesson."""
        codes = [each.name for each in (ASSETS / "locale").iterdir()] * self.built_in
        documents = self.document, *(_translation(self.id, code) for code in codes)
        lists = (_found_at(each, ("step", index, "ask", "words")) for each in documents)
        return [word for each in lists if isinstance(each, list) for word in each]

    @cached_property
    def signature(self) -> tuple[int, ...]:
        """A number for the title, and one for each step's text."""
        texts = self.document["title"], *(step["text"] for step in self.document["step"])
        return tuple(zlib.crc32(text.encode()) for text in texts)

    def is_edition_of(self, signature: Sequence[int]) -> bool:
        """Whether that is this lesson, with a corrected key or a few reworded steps at most."""
        same = sum(ours == theirs for ours, theirs in zip(self.signature, signature, strict=False))
        return len(signature) == len(self.signature) and 2 * same > len(signature)

    def steps_once_numbered(self, indices: Collection[int]) -> set[int]:
        """Version 0.1.0 stored steps by their places, which a rewritten lesson gives as `was`."""
        places = [step.get("was") for step in self.document["step"]]
        if not any(places):
            return set(range(len(places))).intersection(indices)
        is_whole = set(range(max(filter(None, places)))).issubset(indices)
        return {at for at, was in enumerate(places) if is_whole or (was and was - 1 in indices)}


def _found_at(found: Any, path: tuple[str | int, ...]) -> Any:
    try:
        for key in path:
            found = found[key]
    except LookupError:
        return None
    return found


@cache
def _built_in(path: Path) -> Document:
    return tomllib.loads(path.read_text("utf-8")) if path.is_file() else {}


def _translation(lesson_id: str, language: str) -> Document:
    return _built_in(ASSETS / "locale" / language / "lessons" / f"{lesson_id}{LESSON_SUFFIX}")


@cache
def _course(language: str) -> tuple[Lesson, ...]:
    lessons = []
    for path in sorted(COURSE_FOLDER.glob(f"*{LESSON_SUFFIX}")):
        document = _built_in(path)
        title = _translation(path.stem, language).get("title") or document["title"]
        lessons.append(Lesson(path.stem, title, document, path, built_in=True))
    return tuple(lessons)


def course(language: str) -> list[Lesson]:
    """The lessons of assets/lessons, in the order of their file names."""
    return list(_course(language))
