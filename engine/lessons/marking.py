"""Marking a folder of hand-ins. No file's own word on whether a step was solved is taken."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from engine.files.records import DAMAGE
from engine.lessons import hand_in
from engine.lessons.attempt import FINISHED, Attempt, Outcome, Record, outcome_of
from engine.lessons.checks import all_hold
from engine.lessons.hand_in import HandIn
from engine.lessons.judging import judge
from engine.lessons.library import HAND_IN_SUFFIX, Lesson
from engine.lessons.rehearsal import solved
from engine.lessons.script import Step
from engine.lessons.stage import Stage
from engine.lessons.values import NUMBERS, read_value
from engine.messages import Message, Refusal
from engine.progress import Progress, unwatched

Values = tuple[tuple[str, float], ...]


@dataclass(frozen=True)
class Paper:
    """One learner's file, marked."""

    file: str  # within the folder
    handed: HandIn
    attempt: Attempt  # with the outcomes that marking found
    values: tuple[Values, ...]  # for each task, the numbers that it checks
    notes: list[Message] = field(default_factory=list)

    @property
    def learner(self) -> str:
        return self.handed.learner


@dataclass(frozen=True)
class Marks:
    lesson: Lesson
    papers: list[Paper]  # by name
    problems: list[Message]  # one for each file that was left out, or that needs a look


class _Marker:
    def __init__(self, lesson: Lesson) -> None:
        self._lesson = lesson
        self._solutions: dict[tuple[int | None, int], Stage] = {}
        self._latest: dict[tuple[int | None, int], Stage] = {}  # a class leaves many steps alike

    def paper(self, file: str, handed: HandIn) -> Paper:
        lesson, claimed = self._lesson, handed.attempt
        if not lesson.is_edition_of(handed.signature) or claimed.seed not in lesson.seeds:
            is_namesake = handed.title == lesson.document["title"]
            key = "mark.other_edition" if is_namesake else "mark.other_lesson"
            raise Refusal(key, name=file, title=" ".join(handed.title.split())[:80])
        if not handed.learner.strip():
            raise Refusal("mark.nameless", name=file)
        attempt, values, doubted = claimed, [], []
        for index, record in enumerate(claimed.records):
            outcome, numbers = self._step(claimed.seed, index, record)
            attempt = attempt.with_record(index, replace(record, outcome=outcome))
            values.append(numbers)
            if record.outcome in FINISHED and outcome not in (record.outcome, "solved"):
                doubted.append(index + 1)
        notes = [Message("mark.doubted", steps=doubted)] * bool(doubted)
        return Paper(file, handed, attempt, tuple(values), notes)

    def _step(self, seed: int | None, index: int, record: Record) -> tuple[Outcome, Values]:
        failed: Outcome = "shown" if record.shown else "wrong" if record.outcome else ""
        try:
            if self._lesson.steps[index].checks:
                is_done, values = self._task(seed, index, record)
                if is_done and not record.shown:
                    return "solved", values
                return "corrected" if is_done and record.outcome in FINISHED else failed, values
            solution = self._solution(seed, index, record)
            verdicts = (judge(self._lesson, index, solution, each) for each in record.answers)
            return outcome_of(verdicts, shown=record.shown), ()
        except (Refusal, *DAMAGE):  # a state that does not suit the teacher's lesson
            return failed, ()

    def _restored(self, seed: int | None, index: int, record: Record) -> Stage:
        step, rehearsed = self._lesson.steps[index], self._lesson.openings(seed)[index]
        if record.state is None:
            raise ValueError("no state")
        stage = record.state.stage(rehearsed)
        if not _keeps_the_rules(step, stage, rehearsed):
            raise ValueError("not the lesson's data")
        stage = replace(stage, known=self._latest.get((seed, index), rehearsed).results_so_far)
        self._latest[seed, index] = stage
        return stage

    def _task(self, seed: int | None, index: int, record: Record) -> tuple[bool, Values]:
        step, stage = self._lesson.steps[index], self._restored(seed, index, record)
        names = [step.least] if step.least else [check.name for check in step.checks]
        found = (
            (name, read_value(name, stage)) for name in dict.fromkeys(names) if name in NUMBERS
        )
        return all_hold(step.checks, stage), tuple(each for each in found if each[1] is not None)

    def _solution(self, seed: int | None, index: int, record: Record) -> Stage:
        step = self._lesson.steps[index]
        if step.works_out_its_answer and not step.is_fixed and record.answers:
            return solved(step, self._restored(seed, index, record)).settled()
        if (seed, index) not in self._solutions:
            opening = self._lesson.openings(seed)[index]
            self._solutions[seed, index] = solved(step, opening).settled()
        return self._solutions[seed, index]


def _keeps_the_rules(step: Step, stage: Stage, rehearsed: Stage) -> bool:
    theirs, ours = stage.experiment, rehearsed.experiment
    if step.own_points:
        return True
    is_same_table = theirs.table is ours.table or theirs.table.holds_the_same(ours.table)
    return is_same_table and (step.rules.picks_columns or theirs.spec == ours.spec)


def _files(folder: Path, skipped: Collection[Path], problems: list[Message]) -> Iterator[Path]:
    """In subfolders too, since a school's system often gives each learner one."""

    def unreadable(error: OSError) -> None:
        problems.append(Message("file.not_read", name=_within(folder, Path(error.filename))))

    for parent, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = sorted(name for name in folders if name != "__MACOSX" and name[0] != ".")
        for path in (Path(parent, name) for name in sorted(names)):
            is_clutter = path.name.startswith(".") and path.suffix != HAND_IN_SUFFIX
            if not is_clutter and Path(os.path.realpath(path)) not in skipped:
                yield path


def _within(folder: Path, path: Path) -> str:
    return path.relative_to(folder).as_posix().encode(errors="replace").decode()


def _plain(name: str) -> str:
    return "".join(unicodedata.normalize("NFKC", name).casefold().split())


def _grouped(papers: list[Paper], key: Callable[[Paper], Hashable]) -> list[list[Paper]]:
    groups = defaultdict(list)
    for paper in papers:
        groups[key(paper)].append(paper)
    return list(groups.values())


def _without_duplicates(papers: list[Paper], problems: list[Message]) -> list[Paper]:
    """Of one learner's files the latest counts. Namesakes, and work under two names, all stay."""
    kept = []
    papers = sorted(papers, key=lambda paper: len(paper.file))  # a copy has the longer name
    for same in _grouped(papers, lambda paper: (_plain(paper.learner), paper.attempt.id)):
        kept.append(latest := max(same, key=lambda paper: paper.handed.time))
        for other in (paper for paper in same if paper is not latest):
            problems.append(Message("mark.duplicate", name=other.file, kept=latest.file))
    kept.sort(key=lambda paper: (_plain(paper.learner), paper.handed.time, paper.file))
    alike: dict[str, Callable[[Paper], Hashable]] = {
        "mark.same_name": lambda paper: _plain(paper.learner),
        "mark.same_work": lambda paper: paper.attempt.id,
    }
    for key, read in alike.items():
        for same in (group for group in _grouped(kept, read) if len(group) > 1):
            for paper in same:
                other = same[paper is same[0]]
                paper.notes.append(Message(key, other=other.file))
    return kept


def mark(
    lesson: Lesson, folder: Path, progress: Progress = unwatched, *, out: Path | None = None
) -> Marks:
    """`out` is where the spreadsheet will go, which is no hand-in."""
    if not os.path.isdir(folder):  # noqa: PTH112 - never raises
        raise Refusal("mark.no_folder", name=str(folder))
    lesson.steps  # noqa: B018 - reads the files beside it
    skipped = {Path(os.path.realpath(path)) for path in (lesson.path, out) if path}
    marker, papers, problems = _Marker(lesson), list[Paper](), list[Message]()
    paths = list(_files(folder, skipped | lesson.folder.files, problems))
    for done, path in enumerate(paths):
        progress(done / len(paths))
        name = _within(folder, path)
        try:
            if not os.path.isfile(path):  # noqa: PTH113 - a pipe would never answer
                raise Refusal("file.not_read", name=name)
            papers.append(marker.paper(name, hand_in.read(path)))
        except Refusal as refusal:
            said = refusal.message
            is_named = "name" in said.facts and said.key.startswith(("file.", "hand_in.", "mark."))
            key, facts = (said.key, said.facts) if is_named else ("hand_in.damaged", {})
            problems.append(Message(key, **facts | {"name": name}))
    papers = _without_duplicates(papers, problems)
    problems += [Message("mark.noted", name=k.file, note=note) for k in papers for note in k.notes]
    return Marks(lesson, papers, problems)
