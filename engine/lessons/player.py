"""One lesson being taken, on a borrowed workspace."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from engine.files.records import DAMAGE
from engine.lessons.arrival import arrive, is_same_data_set
from engine.lessons.asks import MAX_ANSWER_LETTERS, Answer, Verdict
from engine.lessons.attempt import FINISHED, MAX_ANSWERS, Attempt, Record, Snapshot, outcome_of
from engine.lessons.card import Card, card_of
from engine.lessons.checks import all_hold
from engine.lessons.judging import judge
from engine.lessons.library import Lesson
from engine.lessons.nudges import first_unmet, is_mistake, nudge
from engine.lessons.rehearsal import solved
from engine.lessons.script import Step
from engine.lessons.stage import Stage
from engine.lessons.values import read_value
from engine.lessons.visit import Visit
from engine.messages import Message, Refusal
from engine.state.lesson_view import Aim, Rules
from engine.state.workspace import Work, Workspace
from engine.teaching.catalog import Catalog
from engine.teaching.numbers import read_number


class LessonPlayer:
    """Opens at the first step that is neither finished nor shown. Steps are indexed from 0.

    `finished` has the steps that are known to be so, but of which `attempt` has no record.
    """

    def __init__(
        self,
        workspace: Workspace,
        lesson: Lesson,
        finished: Iterable[int] = (),
        attempt: Attempt | None = None,
    ) -> None:
        self.workspace, self.lesson = workspace, lesson
        self.attempt = attempt or Attempt.at(lesson)
        self._rehearsed = lesson.openings(self.attempt.seed)
        self._earlier = set(range(lesson.step_count)).intersection(finished)
        self._done_this_time: set[int] = set()
        self._watching = False  # not while the workspace is half changed, nor after leaving
        self._begin()

    def _begin(self) -> None:
        first = min(self.lesson.required - self.finished - self.shown, default=0)
        self._open(first, self._rehearsed[first])

    @property
    def index(self) -> int:
        return self.visit.index

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.index]

    @property
    def record(self) -> Record:
        return self.attempt.records[self.index]

    @property
    def done(self) -> bool:
        """Whether the present step has been done, or shown, since arriving at it."""
        return self.visit.success is not None

    @property
    def finished(self) -> set[int]:
        return self._earlier | self.attempt.finished

    @property
    def shown(self) -> set[int]:
        return self.attempt.steps_that_are("shown") - self._earlier

    @property
    def is_complete(self) -> bool:
        return self.lesson.required <= self.finished

    def card(self, say: Catalog) -> Card:
        on_screen = self._present().but(experiment=self.workspace.analysis.experiment)
        return card_of(self.lesson, self.visit, on_screen, say)

    # Moving about

    def go_to(self, index: int) -> None:
        index = min(max(index, 0), len(self.lesson.steps) - 1)
        step, rehearsed = self.lesson.steps[index], self._rehearsed[index]
        follows = self.done and index == self.index + 1
        redo = index in self._done_this_time and index in self.finished
        self._open(index, arrive(step, rehearsed, self._present(), follows=follows, redo=redo))

    def next(self) -> None:
        if self.index + 1 < len(self.lesson.steps):
            self.go_to(self.index + 1)

    def back(self) -> None:
        if self.index:
            self.go_to(self.index - 1)

    def try_again(self) -> None:
        """As the step opened, after it has been shown."""
        self._open(self.index, self.visit.opening)

    def leave(self) -> None:
        self._watching = False
        self.workspace.unpark()

    def _open(self, index: int, opening: Stage) -> None:
        workspace, step = self.workspace, self.lesson.steps[index]
        solution = opening if step.checks else solved(step, opening).settled()
        self.visit: Visit = Visit(index, opening, solution)
        with self._changing():
            workspace.lesson.begin_step(step.point_at, step.point_at_code)
            workspace.begin_afresh(Work(opening.experiment, opening.display, opening.step))
            self._put(opening)
            self.visit.seen = self._reading(self._present())

    # Help

    def toggle_hint(self) -> None:
        if self.workspace.lesson.shows("hint"):
            self.visit.hint_shown = not self.visit.hint_shown
            self._note(hint=True)
            self.workspace.on_change()

    def show_me(self) -> None:
        """An edit like any other, so Undo takes it back. The step is then shown, and not solved."""
        if self.done or self.workspace.lesson.hides("show_me"):
            return
        visit = self.visit
        with self._changing():
            visit.shown = True
            visit.answer, visit.verdict = self.step.right_choice_at(visit.solution), None
            left = self._present() if self.step.checks else visit.opening
            self._note(outcome="shown", shown=True, state=self._snapshot(left))
            self._reveal()
            if not self.step.checks:
                self._succeed(self._present())

    # Questions

    def type_answer(self, text: str) -> None:
        """What cannot be an answer is said so, and is no try."""
        text = " ".join(text.split())
        try:
            if not text:
                raise Refusal(f"answer.type_{self.step.kind}")
            if len(text) > MAX_ANSWER_LETTERS:
                raise Refusal("answer.too_long", most=MAX_ANSWER_LETTERS)
            answer = text if self.step.kind == "words" else read_number(text.removesuffix("%"))
        except Refusal as refusal:
            self.visit.nudge, self.visit.verdict = refusal.message, None
            self.visit.hint_shown = False
            self.workspace.on_change()
        else:
            self.answer(answer)

    def answer(self, answer: Answer) -> None:
        """The first answer that is not a near miss also shows what really happens."""
        step, visit, record = self.step, self.visit, self.record
        if step.checks or (isinstance(answer, int) and not 0 <= answer < len(step.choices)):
            return
        with self._changing():
            verdict = self._take(answer)
            if verdict.kind != "near" and not visit.revealed:
                self._reveal()
            if verdict.kind in ("right", "open"):
                self._succeed(self._present())
            if not visit.shown:
                answers = (*record.answers[: MAX_ANSWERS - 1], answer)
                outcome = outcome_of(map(self._judge, answers), shown=record.shown)
                state = self._snapshot(visit.opening)
                self._note(outcome=outcome, answers=answers, tries=record.tries + 1, state=state)

    def _judge(self, answer: Answer) -> Verdict:
        return judge(self.lesson, self.index, self.visit.solution, answer)

    def _take(self, answer: Answer) -> Verdict:
        visit, verdict = self.visit, self._judge(answer)
        visit.answer, visit.verdict, visit.hint_shown, visit.success = answer, verdict, False, None
        own = self._own_nudge(visit.solution.answered(answer))
        visit.nudge = verdict.remark if own is None else own
        return verdict

    def _own_nudge(self, stage: Stage) -> int | None:
        return next((at for at, when in enumerate(self.step.nudges) if all_hold(when, stage)), None)

    def _reveal(self) -> None:
        self.visit.revealed = True
        self._put(self._solution())

    def _solution(self) -> Stage:
        """From the learner's state if the step can be done there, else from its opening."""
        step, present, rehearsed = self.step, self._present(), self._rehearsed[self.index]
        if step.checks and self.workspace.is_analysed and all_hold(step.checks, present):
            return present
        is_as_put = step.rules.waits or step.works_out_its_answer
        for start in (present, self.visit.opening)[is_as_put:]:
            with suppress(Refusal):
                if is_same_data_set(start, rehearsed) and all_hold(step.needs, start):
                    solution = solved(step, start)
                    if solution.scene.score:
                        return solution
        return solved(step, rehearsed)

    # Tasks

    def observe(self) -> None:
        """Sees whether a task is done, or how near. It changes no data and calls nobody back."""
        workspace, step, visit = self.workspace, self.step, self.visit
        # A drag counts once it is let go: sweeping past the goal is not finding it.
        is_ready = workspace.is_analysed and not workspace.analysis.unfinished
        if not (self._watching and step.checks and is_ready and not workspace.history.held):
            return
        present = self._present()
        if all_hold(step.checks, present):
            self._solve(present)
        elif present.playing:
            visit.nudge = None
        elif not self.done and (reading := self._reading(present)) != visit.seen:
            is_try, visit.seen = reading[1:] != visit.seen[1:], reading
            self._miss(present, is_try=is_try)

    def _reading(self, stage: Stage) -> tuple[object, ...]:
        values = (read_value(check.name, stage) for check in self.step.checks)
        return stage.step, stage.experiment, *values

    def _miss(self, present: Stage, *, is_try: bool = False) -> None:
        visit, record, unmet = self.visit, self.record, first_unmet(self.step.checks, present)
        assert unmet
        own = self._own_nudge(present)
        said: Message | int = nudge(unmet, present, visit.opening) if own is None else own
        visit.nudge, visit.hint_shown = said, False
        tries, outcome = record.tries + (is_try and is_mistake(unmet)), record.outcome or "wrong"
        self._note(outcome=outcome, tries=tries, state=self._snapshot(present))

    def _solve(self, present: Stage) -> None:
        record, is_first = self.record, not self.done
        self._succeed(present)
        if self.visit.shown:
            return
        if is_first:
            outcome = "corrected" if record.shown else "solved"
            self._note(outcome=outcome, tries=record.tries + 1, state=self._snapshot(present))
        if self.step.least and self._beats_record(present):
            self._keep(replace(self.record, state=self._snapshot(present)))

    def _beats_record(self, present: Stage) -> bool:
        now, before = read_value(self.step.least, present), self.best
        return now is not None and (before is None or now < before)

    @property
    def best(self) -> float | None:
        """The smallest that the learner has made the step's `least`."""
        state = self.record.state
        if not (self.step.least and state and self.record.outcome in FINISHED):
            return None
        if self.visit.best[0] is not state:
            self.visit.best = state, None
            with suppress(Refusal, *DAMAGE):
                stage = state.stage(self._rehearsed[self.index])
                self.visit.best = state, read_value(self.step.least, stage)
        return self.visit.best[1]

    def _succeed(self, stage: Stage) -> None:
        self.visit.success = stage
        self._done_this_time.add(self.index)
        self.workspace.lesson.stop_pointing()
        self._impose()

    # The record

    def _snapshot(self, stage: Stage) -> Snapshot:
        return Snapshot.of(stage, self._rehearsed[self.index])

    def _note(self, **changes: Any) -> None:
        """Once a step is finished, going over it again changes nothing but a written answer."""
        is_rewritten = self.record.outcome == changes.get("outcome") == "answered"
        if self.record.outcome not in FINISHED or is_rewritten:
            self._keep(replace(self.record, **changes))

    def _keep(self, record: Record) -> None:
        self.attempt = self.attempt.with_record(self.index, record)

    # The workspace

    def _present(self) -> Stage:
        workspace = self.workspace
        return replace(
            self.visit.opening,
            experiment=workspace.experiment,
            display=workspace.display,
            step=int(workspace.playhead.position),
            playing=workspace.playhead.playing,
            used=workspace.lesson.used,
            known=workspace.analysis,
        )

    def _put(self, stage: Stage) -> None:
        workspace = self.workspace
        workspace.edit(stage.experiment)
        # The results are at hand, so a window that defers them need not be waited for.
        workspace.accept(stage.but(experiment=workspace.experiment).analysis)
        workspace.resume(stage.display, stage.scene.step, playing=stage.playing)
        workspace.lesson.note_use(*stage.used)

    def _impose(self) -> None:
        step, visit, aim = self.step, self.visit, None
        if step.ask and step.ask.click:
            marked = visit.answer if isinstance(visit.answer, tuple) else None
            aim = Aim(step.ask.click, None if self.done else self.answer, marked)
        self.workspace.lesson.impose(step.rules_when(answered=self.done or visit.revealed), aim)

    @contextmanager
    def _changing(self) -> Iterator[None]:
        """The lesson itself is bound by no rule."""
        self._watching = False
        self.workspace.lesson.impose(Rules())
        try:
            yield
        finally:
            self._watching = True
            self._impose()
        self.observe()
        self.workspace.on_change()


class Review(LessonPlayer):
    """A learner's handed-in steps, each as it was left. Nothing done here is recorded."""

    def __init__(
        self, workspace: Workspace, lesson: Lesson, attempt: Attempt, learner: str, index: int
    ) -> None:
        self.learner, self._first = learner, index
        super().__init__(workspace, lesson, attempt=attempt)

    def _begin(self) -> None:
        self.go_to(self._first)

    def go_to(self, index: int) -> None:
        record, left = self.attempt.records[index], self._rehearsed[index]
        with suppress(Refusal, *DAMAGE):
            if record.state and not self.lesson.steps[index].is_fixed:
                restored = record.state.stage(left)
                if not self.lesson.steps[index].checks:
                    solved(self.lesson.steps[index], restored)
                restored.scene  # noqa: B018
                left = restored
        self._open(index, left)
        for answer in record.answers:
            self.answer(answer)
        if self.step.checks and record.tries and not self.done:
            self._miss(self._present())

    def _keep(self, record: Record) -> None: ...
