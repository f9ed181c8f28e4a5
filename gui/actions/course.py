"""Opening and leaving lessons, and remembering how far each has got."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import structs

from engine import lessons
from engine.files.preferences import Preferences, with_recent
from engine.lessons import Lesson
from engine.lessons.library import LESSON_SUFFIX
from engine.messages import Message, Refusal
from gui.actions.memory import Memory
from gui.commands import Command
from gui.dialogs.files import ask_what_to_open
from gui.kit import Kit
from gui.widgets.menus import Entry, Item

if TYPE_CHECKING:
    from engine.lessons import LessonPlayer
    from engine.lessons.attempt import Attempt
    from engine.lessons.marking import Paper
    from engine.lessons.progress import Attempts

_WRITE_AFTER_SECONDS = 0.5
_AT_ONCE_SECONDS = 0.1  # a lesson that is ready sooner opens with no sign of waiting


class Course:
    """What only a lesson needs is imported when one is first wanted, to keep the start quick."""

    def __init__(self, kit: Kit, memory: Memory) -> None:
        self._kit, self._memory = kit, memory
        self._player: LessonPlayer | None = None
        self._kept: Attempt | None = None
        self._is_review = self._complained = False
        kit.commands.add(
            Command("first_lesson", lambda: self.open(self._course[0])),
            Command("open_lesson", self._ask_and_open),
            Command("leave_lesson", self.leave, lambda: self.player),
            Command("start_over", self._ask_to_start_over, self._is_taking),
            Command("hand_in", self._hand_in, self._is_taking),
            Command("mark", self._mark),
        )

    @property
    def player(self) -> LessonPlayer | None:
        if not self._kit.workspace.is_parked:  # opening a file ends a lesson too
            self._player = None
        return self._player

    def _is_taking(self) -> bool:
        return bool(self.player) and not self._is_review

    @property
    def _course(self) -> list[Lesson]:
        return lessons.course(self._kit.look.say.language)

    # Progress

    @cached_property
    def _attempts(self) -> Attempts:
        from engine.lessons.progress import Attempts

        return Attempts()

    def _earlier(self, lesson: Lesson) -> set[int]:
        return lesson.steps_once_numbered(self._memory.now.lesson_progress.get(lesson.id, ()))

    def _progress(self, lesson: Lesson) -> tuple[set[int], set[int]]:
        """Of the steps that are not optional, those finished and those only shown."""
        attempt, finished = self._attempts.of(lesson), self._earlier(lesson)
        finished |= attempt.finished if attempt else set()
        shown = attempt.steps_that_are("shown") - finished if attempt else set()
        return finished & lesson.required, shown & lesson.required

    def entries(self) -> Iterator[Entry]:
        for number, lesson in enumerate(self._course, 1):
            (done, shown), count = map(len, self._progress(lesson)), len(lesson.required)
            progress = "   ✓" if done == count else f"   {done}/{count}" * bool(done or shown)
            progress += f", {self._kit.say('course.shown', count=shown)}" * bool(shown)
            yield Item(f"{number}. {lesson.title}{progress}", partial(self.open, lesson))
        yield from (None, "open_lesson", "start_over", "leave_lesson", None, "hand_in", "mark")

    def observe(self) -> None:
        if player := self.player:
            player.observe()
        if player and not self._is_review and player.attempt is not self._kept:
            self._keep(player.lesson, player.attempt)

    def _keep(self, lesson: Lesson, attempt: Attempt) -> None:
        self._kept = attempt
        self._attempts.keep(lesson, attempt)
        self._kit.clock.after(_WRITE_AFTER_SECONDS, self.write_progress)

    def write_progress(self) -> None:
        try:
            if self._kept:
                self._attempts.write()
        except Refusal as refusal:
            if not self._complained:
                self._kit.refuse(refusal)
            self._complained = True

    def _ask_to_start_over(self) -> None:
        from gui.dialogs.homework import StartOverDialog

        if self.player:
            StartOverDialog(self._kit, partial(self._start_over, self.player))

    def _start_over(self, player: LessonPlayer) -> None:
        lesson = player.lesson

        def forget(old: Preferences) -> Preferences:
            others = {key: steps for key, steps in old.lesson_progress.items() if key != lesson.id}
            return structs.replace(old, lesson_progress=others)

        if self._earlier(lesson):
            self._memory.change(forget)
        self.open(lesson, player.attempt.at(lesson, other_than=player.attempt.seed))

    # Opening and leaving

    def _when_rehearsed(self, lesson: Lesson, seed: int | None, begin: Callable[[], None]) -> None:
        """On the worker, since a lesson's data may need scikit-learn."""
        worker, title = self._kit.worker, Message("busy.opening")
        worker.start("open", lambda _: lesson.openings(seed), lambda _: begin(), title=title)
        worker.wait("open", _AT_ONCE_SECONDS)

    def open(self, lesson: Lesson, afresh: Attempt | None = None) -> None:
        from engine.lessons.attempt import Attempt

        self.observe()
        attempt = afresh or self._attempts.of(lesson) or Attempt.at(lesson)

        def begin() -> None:
            workspace, earlier = self._kit.workspace, self._earlier(lesson)
            self._player = lessons.LessonPlayer(workspace, lesson, earlier, attempt)
            self._is_review, self._kept = False, None if afresh else attempt

        self._when_rehearsed(lesson, attempt.seed, begin)

    def review(self, lesson: Lesson, paper: Paper, index: int) -> None:
        from engine.lessons.player import Review

        def begin() -> None:
            self._is_review = True
            self._player = Review(self._kit.workspace, lesson, paper.attempt, paper.learner, index)

        self.observe()
        self._when_rehearsed(lesson, paper.attempt.seed, begin)

    def _ask_and_open(self) -> None:
        if path := ask_what_to_open(self._kit, {"lesson": LESSON_SUFFIX}):
            self.open_file(path)

    def open_file(self, path: Path) -> None:
        from gui.dialogs.homework import read_then

        def begin(lesson: Lesson) -> None:
            self._memory.change(lambda old: with_recent(old, path))
            self.open(lesson)

        read_then(self._kit, path, begin)

    def following(self) -> Lesson | None:
        """The lesson after the open one."""
        present = self._is_taking() and self.player and self.player.lesson.id
        return next((b for a, b in pairwise(self._course) if a.id == present), None)

    def finish(self) -> None:
        """On to the next lesson; after the last, says truly how much of the course is done."""
        is_course = self._is_taking() and self.player and self.player.lesson.built_in
        if following := self.following():
            self.open(following)
            return
        self.leave()
        if is_course:
            numbered, tell = [*enumerate(self._course, 1)], self._kit.workspace.notice.tell
            left = [at for at, each in numbered if self._progress(each)[0] != each.required]
            done, count = len(numbered) - len(left), len(numbered)
            still_open = Message("course.still_open", done=done, count=count, numbers=left)
            tell(still_open if left else Message("course.all_finished"))

    def leave(self) -> None:
        self.observe()
        if self.player:
            self.player.leave()

    # Homework

    def _hand_in(self) -> None:
        from gui.dialogs.homework import HandInDialog

        if self.player:
            HandInDialog(self._kit, self.player, lambda: self.player)

    def _mark(self) -> None:
        from gui.dialogs.marking import MarkingDialog

        for waiting in self._kit.root.winfo_children():
            if isinstance(waiting, MarkingDialog) and waiting.is_waiting:
                waiting.come_back()
                return
        MarkingDialog(self._kit, self.player.lesson if self.player else None, self.review)
