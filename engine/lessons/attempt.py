"""What one learner has done in one lesson."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Self
from uuid import uuid4

from engine.files.records import Setup, usable_work
from engine.lessons.asks import Answer, Verdict
from engine.lessons.library import Lesson
from engine.lessons.stage import Stage
from engine.state.display import Display
from engine.table import Table

# corrected: right in the end, after a wrong answer or Show me. answered: words for a teacher.
Outcome = Literal["", "wrong", "shown", "corrected", "answered", "solved"]
FINISHED = ("corrected", "answered", "solved")
MAX_ANSWERS = 100


@dataclass(frozen=True)
class Snapshot:
    """A Stage, as it can be saved."""

    setup: Setup
    display: Display
    step: int
    used: frozenset[str]
    points_changed: bool
    table: Table | None  # None for the one that the lesson gives this step

    @classmethod
    def of(cls, stage: Stage, rehearsed: Stage) -> Self:
        table = stage.experiment.table
        own = None if table is rehearsed.experiment.table else table
        changed = table is not stage.opening_table
        return cls(Setup.of(stage.experiment), stage.display, stage.step, stage.used, changed, own)

    def stage(self, rehearsed: Stage) -> Stage:
        """Raises one of DAMAGE if its settings do not suit the table."""
        given = rehearsed.experiment.table
        table = given if self.table is None else self.table
        work = usable_work(self.setup.experiment(table), self.display, self.step)
        return rehearsed.but(
            experiment=work.experiment,
            display=work.display,
            step=work.step,
            playing=False,
            used=self.used,
            opening_table=given if self.points_changed else table,
        )


@dataclass(frozen=True)
class Record:
    """Of one step."""

    outcome: Outcome = ""
    answers: tuple[Answer, ...] = ()
    tries: int = 0
    hint: bool = False
    shown: bool = False
    state: Snapshot | None = None  # a task as it was left; a question as it was put


def outcome_of(verdicts: Iterable[Verdict], *, shown: bool) -> Outcome:
    """Of a question. A near miss shows nothing of the answer, so it does not spoil the next try."""
    kinds = [verdict.kind for verdict in verdicts]
    if "right" in kinds:
        return "corrected" if shown or "wrong" in kinds[: kinds.index("right")] else "solved"
    if "open" in kinds:
        return "corrected" if shown else "answered"
    return "shown" if shown else "wrong" if kinds else ""


@dataclass(frozen=True)
class Attempt:
    records: tuple[Record, ...]
    seed: int | None = None  # of its generated data
    id: str = field(default_factory=lambda: uuid4().hex)  # tells namesakes' files from copies

    @classmethod
    def at(cls, lesson: Lesson, other_than: int | None = None) -> Self:
        seeds = [seed for seed in lesson.seeds if seed != other_than] or lesson.seeds
        return cls((Record(),) * lesson.step_count, random.choice(seeds))

    def with_record(self, index: int, record: Record) -> Self:
        return replace(self, records=(*self.records[:index], record, *self.records[index + 1 :]))

    @property
    def finished(self) -> set[int]:
        return self.steps_that_are(*FINISHED)

    def steps_that_are(self, *outcomes: str) -> set[int]:
        return {at for at, record in enumerate(self.records) if record.outcome in outcomes}
