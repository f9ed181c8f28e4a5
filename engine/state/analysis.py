"""Everything that follows from an Experiment."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.maths.dataset import Array, Dataset
from engine.maths.holdout import Split, errors_by_degree, split
from engine.maths.least_squares import Fit, least_squares
from engine.maths.line import Line
from engine.maths.losses import LOSSES
from engine.maths.mae_line import least_absolute
from engine.maths.metrics import Score
from engine.maths.quadratic import Quadratic, quadratic
from engine.maths.reduction import Reduction, reduce
from engine.maths.runs import Run, start_run
from engine.maths.settings import Descent
from engine.messages import Message, Refusal
from engine.progress import Progress, unwatched
from engine.rounding import round_to_about
from engine.state.experiment import Experiment
from engine.table import Design


@dataclass(frozen=True, eq=False)
class Group:
    """The points of one colour, fitted alone by least squares."""

    name: str
    data: Dataset  # without those that are held out
    best: Score | None = None
    problem: Message | None = None  # why there is no fit


@dataclass(frozen=True, eq=False)
class Analysis:
    experiment: Experiment
    problem: Message | None = None  # why there is no fit, or no run
    split: Split | None = None
    fit: Fit | None = None
    test: Reduction | None = None
    by_degree: Array | None = None
    mae_line: Line | None = None
    objective: Quadratic | None = None  # for descent and the learner's own line
    runs: tuple[Run, ...] = ()  # the present one, then those pinned
    guesses: tuple[Score, ...] = ()  # likewise
    groups: tuple[Group, ...] = ()
    design: Design = field(init=False)  # held, so that it stays the experiment's own

    def __post_init__(self) -> None:
        object.__setattr__(self, "design", self.experiment.design)

    @property
    def run(self) -> Run | None:
        return self.runs[0] if self.runs else None

    @cached_property
    def best(self) -> Score | None:
        return Score.of(self.fit, self.fit.line) if self.fit else None

    @property
    def steps_per_epoch(self) -> int:
        return self.runs[0].steps_per_epoch if self.runs else 1

    @property
    def last_step(self) -> int:
        """The timeline counts the present run's steps, until the longest run has ended."""
        pace = self.steps_per_epoch
        return max((math.ceil(r.steps * pace / r.steps_per_epoch) for r in self.runs), default=0)

    def _computed_of(self, run: Run) -> int:
        return run.computed * self.steps_per_epoch // run.steps_per_epoch

    @property
    def unfinished(self) -> list[Run]:
        return [run for run in self.runs if run.status == "running"]

    @property
    def computed_step(self) -> int:
        """How far along the timeline every run can be read."""
        return min(map(self._computed_of, self.unfinished), default=self.last_step)

    def compute(self, progress: Progress = unwatched, until: float = math.inf) -> None:
        """Takes the runs on side by side. Another thread may read them meanwhile."""
        while (runs := self.unfinished) and self.computed_step < until:
            progress(self.computed_step / max(self.last_step, 1))
            min(runs, key=self._computed_of).advance()

    def step_of(self, run: Run, step: int) -> int:
        """Runs race epoch by epoch, however many steps each takes to an epoch."""
        return min(step * run.steps_per_epoch // self.steps_per_epoch, run.computed)


def _fitted(experiment: Experiment, known: Analysis | None, progress: Progress) -> Analysis:
    data, model = experiment.data, experiment.model
    if question := experiment.question:
        return Analysis(experiment, question.message)
    if problem := experiment.problem:
        return Analysis(experiment, problem)
    if known and known.fit and (known.design.data, known.experiment.model) == (data, model):
        kept = known.split, known.fit, known.test, known.by_degree
        return Analysis(experiment, None, *kept, mae_line=known.mae_line)
    parts = split(data, model.holdout, model.holdout_seed) if model.holdout else None
    train: Dataset = parts.train if parts else data
    try:
        fit = least_squares(
            train, degree=model.degree, intercept=model.intercept, progress=progress
        )
    except Refusal as refusal:
        return Analysis(experiment, refusal.message, parts)
    if parts is None:
        return Analysis(experiment, fit=fit)
    test, by_degree = reduce(parts.test, model.degree, progress), None
    if data.d == 1:
        by_degree = errors_by_degree(parts, intercept=model.intercept, progress=progress)
    return Analysis(experiment, None, parts, fit, test, by_degree)


def _groups(found: Analysis, known: Analysis | None, progress: Progress) -> tuple[Group, ...]:
    parted, model = found.experiment.grouping, found.experiment.model
    if parted is None:
        return ()
    if known and known.fit is found.fit and known.experiment.spec == found.experiment.spec:
        return known.groups

    def fitted(code: int, name: str) -> Group:
        data = parted.data[code]
        if found.split:
            held = np.zeros(found.design.data.n, dtype=bool)
            held[found.split.test_indices] = True
            data = data.without(np.flatnonzero(held[parted.codes == code]))
        try:
            fit = least_squares(
                data, degree=model.degree, intercept=model.intercept, progress=progress
            )
        except Refusal as refusal:
            return Group(name, data, problem=refusal.message)
        return Group(name, data, Score.of(fit, fit.line))

    return tuple(fitted(code, name) for code, name in enumerate(parted.names))


def _guesses(experiment: Experiment, fit: Fit) -> tuple[Score, ...]:
    too_low = float(fit.reduction.means[-1] - fit.y_scale)  # and flat: plainly improvable
    level = round_to_about(too_low, fit.y_scale / 4)
    lines = [experiment.guess or Line.of([0], level), *experiment.pinned_guesses]
    if not fit.has_intercept:
        lines = [Line.of(line.weights, 0) for line in lines]
    scores = tuple(Score.of(fit, line) for line in lines)
    if not all(score.is_finite for score in scores):
        raise Refusal("fit.overflow")
    return scores


def analyse(
    experiment: Experiment, known: Analysis | None = None, progress: Progress = unwatched
) -> Analysis:
    """With every run computed to its end."""
    found = begin_analysis(experiment, known, progress)
    found.compute(progress)
    return found


def begin_analysis(experiment: Experiment, known: Analysis | None, progress: Progress) -> Analysis:
    """Its runs may still have to be computed. Whatever in `known` still holds is used again."""
    with np.errstate(all="ignore"):
        found = _fitted(experiment, known, progress)
        if (fit := found.fit) is None:
            return found
        found = replace(found, groups=_groups(found, known, progress))
        if not (experiment.mae_line and experiment.is_straight and fit.has_intercept):
            found = replace(found, mae_line=None)
        elif found.mae_line is None:
            found = replace(found, mae_line=least_absolute(fit, progress))
        done = {r.descent: r for r in known.runs} if known and known.fit is fit else {}

        def run(descent: Descent) -> Run:
            try:
                return done.get(descent) or start_run(fit, descent, progress)
            except Refusal as refusal:
                if descent is experiment.descent:
                    raise
                raise Refusal("descent.pinned", why=refusal.message) from None

        try:
            if experiment.method == "gd":
                runs = tuple(map(run, (experiment.descent, *experiment.pinned_runs)))
                return replace(found, runs=runs, objective=runs[0].objective)
            if experiment.method == "mine":
                bowl = quadratic(fit, LOSSES["mse"], False)
                bowl.reduced_terms  # noqa: B018 - refuses here, not in the middle of drawing
                return replace(found, guesses=_guesses(experiment, fit), objective=bowl)
        except Refusal as refusal:
            return replace(found, problem=refusal.message)
        return found
