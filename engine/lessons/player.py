"""One lesson being taken, on a borrowed workspace."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from engine.lessons.arrival import arrive, is_same_data_set
from engine.lessons.card import Card
from engine.lessons.checks import all_hold
from engine.lessons.library import Lesson
from engine.lessons.placeholders import fill
from engine.lessons.rehearsal import rehearse, solved
from engine.lessons.script import Step
from engine.lessons.stage import Stage
from engine.messages import Refusal
from engine.state.workspace import Work, Workspace
from engine.teaching.catalog import Catalog


class LessonPlayer:
    """Opens at the first unfinished step. Steps are indexed from 0, in `finished` too."""

    def __init__(self, workspace: Workspace, lesson: Lesson, finished: Iterable[int] = ()) -> None:
        self.workspace, self.lesson = workspace, lesson
        self._rehearsed = rehearse(lesson.steps)
        indices = range(len(lesson.steps))
        self.finished = set(indices).intersection(finished)
        self._done_this_visit: set[int] = set()
        self._watching = False  # not while the workspace is half changed, nor after leaving
        first = next((index for index in indices if index not in self.finished), 0)
        self._open(first, self._rehearsed[first])

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def done(self) -> bool:
        """Whether the present step has been done since arriving at it."""
        return self._success is not None

    @property
    def is_complete(self) -> bool:
        return len(self.finished) == len(self.lesson.steps)

    # Moving about

    def go_to(self, index: int) -> None:
        index = min(max(index, 0), len(self.lesson.steps) - 1)
        step, rehearsed = self.lesson.steps[index], self._rehearsed[index]
        follows = self.done and index == self.index + 1
        redo = index in self._done_this_visit
        self._open(index, arrive(step, rehearsed, self._present(), follows=follows, redo=redo))

    def next(self) -> None:
        if self.index + 1 < len(self.lesson.steps):
            self.go_to(self.index + 1)

    def back(self) -> None:
        if self.index:
            self.go_to(self.index - 1)

    def leave(self) -> None:
        self._watching = False
        self.workspace.unpark()

    def _open(self, index: int, opening: Stage) -> None:
        self.index: int = index
        self._opening = opening
        self._success: Stage | None = None  # the last moment at which the checks held
        self._chosen: int | None = None
        self._hint_shown = False
        workspace, step = self.workspace, self.step
        with self._changing():
            workspace.lesson.begin_step(step.controls, step.point_at, step.point_at_code)
            workspace.begin_afresh(Work(opening.experiment, opening.display, opening.step))
            self._put(opening)

    # Doing a step

    def answer(self, choice: int) -> None:
        """The first answer, right or wrong, also shows what really happens."""
        if not 0 <= choice < len(self.step.choices):
            return
        is_first, self._chosen = self._chosen is None, choice
        with self._changing():
            if is_first:
                self._put(self._solution())
            if choice == self.step.right_choice:
                self._succeed(self._present())

    def toggle_hint(self) -> None:
        self._hint_shown = not self._hint_shown
        self.workspace.on_change()

    def show_me(self) -> None:
        """An edit like any other, so Undo takes it back."""
        if (right := self.step.right_choice) is not None:
            self._chosen = None
            self.answer(right)
        else:
            with self._changing():
                self._put(self._solution())

    def observe(self) -> None:
        """Marks the step done if its checks hold. It changes no data and calls nobody back."""
        workspace = self.workspace
        # A drag counts once it is let go: sweeping past the goal is not finding it.
        if (
            self._watching
            and self.step.checks
            and workspace.is_analysed
            and not workspace.analysis.unfinished
            and not workspace.history.held
        ):
            present = self._present()
            if all_hold(self.step.checks, present):
                self._succeed(present)

    def _succeed(self, stage: Stage) -> None:
        self._success = stage
        self.finished.add(self.index)
        self._done_this_visit.add(self.index)
        self.workspace.lesson.stop_pointing()

    def _solution(self) -> Stage:
        """From the learner's state if the step can be done there, else from its opening."""
        step, present, rehearsed = self.step, self._present(), self._rehearsed[self.index]
        if step.checks and self.workspace.is_analysed and all_hold(step.checks, present):
            return present
        for start in (present, self._opening):
            with suppress(Refusal):
                if is_same_data_set(start, rehearsed) and all_hold(step.needs, start):
                    solution = solved(step, start)
                    if solution.scene.score:
                        return solution
        return solved(step, rehearsed)

    # The workspace

    def _present(self) -> Stage:
        workspace = self.workspace
        return Stage(
            workspace.experiment,
            workspace.display,
            int(workspace.playhead.position),
            workspace.playhead.playing,
            workspace.lesson.used,
            self._opening.opening_table,
            workspace.analysis,
        )

    def _put(self, stage: Stage) -> None:
        workspace = self.workspace
        workspace.edit(stage.experiment)
        # The results are at hand, so a window that defers them need not be waited for.
        workspace.accept(stage.but(experiment=workspace.experiment).analysis)
        workspace.resume(stage.display, stage.scene.step, playing=stage.playing)
        workspace.lesson.note_use(*stage.used)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        self._watching = False
        try:
            yield
        finally:
            self._watching = True
        self.observe()
        self.workspace.on_change()

    # Words

    def card(self, say: Catalog) -> Card:
        workspace = self.workspace
        on_screen = self._present().but(experiment=workspace.analysis.experiment)

        def words(*path: str | int, stage: Stage = on_screen) -> str:
            return fill(self.lesson.wording(say.language, "step", self.index, *path), stage, say)

        chosen, feedback = self._chosen, ""
        is_right = None if chosen is None else chosen == self.step.right_choice
        if chosen is not None:
            closing = words("success") if is_right else ""
            feedback = f"{words('choice', chosen, 'why')} {closing}".strip()
        elif self._success:
            feedback = words("success", stage=self._success)
        return Card(
            title=self.lesson.wording(say.language, "title"),
            number=self.index + 1,
            count=len(self.lesson.steps),
            text=words("text"),
            choices=tuple(words("choice", at, "text") for at in range(len(self.step.choices))),
            chosen=chosen,
            is_right=is_right,
            feedback=feedback,
            hint=words("hint") if self._hint_shown else "",
            done=self.done,
        )
