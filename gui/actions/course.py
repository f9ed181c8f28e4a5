"""Opening and leaving lessons, and remembering how far each has got."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from engine import lessons
from engine.files.preferences import Preferences
from engine.messages import Message
from gui.actions.memory import Memory
from gui.commands import Command
from gui.dialogs.files import ask_what_to_open
from gui.kit import Kit
from gui.widgets.menus import Entry, Item

if TYPE_CHECKING:
    from engine.lessons import LessonPlayer


class Course:
    def __init__(self, kit: Kit, memory: Memory) -> None:
        self._kit, self._memory = kit, memory
        self._player: LessonPlayer | None = None
        kit.commands.add(
            Command("open_lesson", self._ask_and_open),
            Command("leave_lesson", self.leave, lambda: self.player),
        )

    @property
    def player(self) -> "LessonPlayer | None":
        if not self._kit.workspace.is_parked:  # opening a file ends a lesson too
            self._player = None
        return self._player

    def _finished(self, lesson: lessons.Lesson) -> tuple[int, ...]:
        return self._memory.now.lesson_progress.get(lesson.id, ())

    def entries(self) -> Iterator[Entry]:
        for number, lesson in enumerate(lessons.course(self._kit.look.say.language), 1):
            done, count = len(self._finished(lesson)), lesson.step_count
            progress = "" if not done else "   ✓" if done >= count else f"   {done}/{count}"
            yield Item(f"{number}. {lesson.title}{progress}", partial(self.open, lesson))
        yield from (None, "open_lesson", "leave_lesson")

    def following(self) -> lessons.Lesson | None:
        """The lesson after the open one."""
        course = lessons.course(self._kit.look.say.language)
        present = self.player and self.player.lesson.id
        return next((b for a, b in pairwise(course) if a.id == present), None)

    def open(self, lesson: lessons.Lesson) -> None:
        self._kit.worker.drop("open")
        self._player = lessons.LessonPlayer(self._kit.workspace, lesson, self._finished(lesson))

    def _ask_and_open(self) -> None:
        if path := ask_what_to_open(self._kit, {"lesson": ".toml"}):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        title = Message("busy.opening")
        self._kit.worker.start("open", lambda _: lessons.read_lesson(path), self.open, title=title)

    def leave(self) -> None:
        if self.player:
            self.player.leave()

    def observe(self) -> None:
        if not (player := self.player):
            return
        player.observe()
        if not player.finished <= set(self._finished(player.lesson)):

            def record(old: Preferences) -> Preferences:
                known = old.lesson_progress.get(player.lesson.id, ())
                steps = {player.lesson.id: tuple(sorted({*known, *player.finished}))}
                return structs.replace(old, lesson_progress=old.lesson_progress | steps)

            self._memory.change(record)
