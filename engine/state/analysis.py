"""Everything that follows from an Experiment."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from engine.maths.dataset import Array, Dataset
from engine.maths.draws import Draws, FreshSamples, Resamples
from engine.maths.holdout import Split, errors_by_degree, split
from engine.maths.inference import Inference, why_no_interval
from engine.maths.landscape import Landscape
from engine.maths.least_squares import Fit, least_squares
from engine.maths.line import Line
from engine.maths.mae_line import least_absolute
from engine.maths.metrics import Score
from engine.maths.reduction import Reduction, reduce
from engine.maths.runs import Run, start_run
from engine.maths.settings import Descent
from engine.maths.strengths import StrengthPath, strength_path
from engine.maths.swarm import Swarm
from engine.maths.task import Task, landscape
from engine.messages import Message, Refusal
from engine.progress import Progress, unwatched
from engine.rounding import round_to_about
from engine.state.experiment import MANY_STARTS, Experiment, Method, Model
from engine.table import Design

Stream = Run | Swarm | Draws  # what the timeline plays, and a worker computes meanwhile


@dataclass(frozen=True, eq=False)
class Group:
    """The points of one colour, with their own best fit."""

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
    objective: Landscape | None = None  # for all but plain least squares, which shows none
    runs: tuple[Run, ...] = ()  # the present one, then those pinned
    guesses: tuple[Score, ...] = ()  # likewise
    groups: tuple[Group, ...] = ()
    swarm: Swarm | None = None
    by_strength: StrengthPath | None = None
    draws: Draws | None = None
    design: Design = field(init=False)  # held, so that it stays the experiment's own

    def __post_init__(self) -> None:
        object.__setattr__(self, "design", self.experiment.design)

    @property
    def run(self) -> Run | None:
        return self.runs[0] if self.runs else None

    @cached_property
    def best(self) -> Score | None:
        """None also where classes can be told apart perfectly."""
        if self.objective or not self.experiment.model.is_plain:
            return self.objective.best if self.objective else None
        return Score.of(self.fit, self.fit.line) if self.fit else None

    @cached_property
    def aim(self) -> Score | None:
        """What views are framed around: the best fit, or failing that a fit far along the way."""
        if self.best or not (where := self.objective):
            return self.best
        return where.score_of(where.model.line_of(where.minimum))

    @property
    def task(self) -> Task:
        model = self.experiment.model
        return Task(model.function, model.applied_penalty, self.test)

    @property
    def unpenalised(self) -> Landscape | None:
        """In the units that a penalty applies to, whatever its strength."""
        experiment, function = self.experiment, self.experiment.model.function
        if not (self.fit and function.is_convex):
            return None
        task, standardized = Task(function, test=self.test), experiment.descent.standardize
        return landscape(self.fit, task, experiment.loss_name, standardized is not False)

    @cached_property
    def no_interval(self) -> Message | None:
        """Why there is no `inference`."""
        if why := why_no_inference(self.experiment.model, self.experiment.method):
            return why
        return why_no_interval(self.fit) if self.fit else self.problem

    @cached_property
    def inference(self) -> Inference | None:
        return Inference(self.fit) if self.fit and not self.no_interval else None

    @property
    def steps_per_epoch(self) -> int:
        return self.runs[0].steps_per_epoch if self.runs else 1

    @property
    def _streams(self) -> tuple[Stream, ...]:
        return tuple(each for each in (*self.runs, self.swarm, self.draws) if each)

    @property
    def last_step(self) -> int:
        """The timeline counts the present run's steps, until the longest run has ended."""
        pace = self.steps_per_epoch
        ends = (math.ceil(run.steps * pace / run.steps_per_epoch) for run in self._streams)
        return max(ends, default=0)

    def _computed_of(self, run: Stream) -> int:
        return run.computed * self.steps_per_epoch // run.steps_per_epoch

    @property
    def unfinished(self) -> list[Stream]:
        return [run for run in self._streams if run.status == "running"]

    @property
    def computed_step(self) -> int:
        """How far along the timeline every run can be read."""
        return min(map(self._computed_of, self.unfinished), default=self.last_step)

    def compute(self, progress: Progress = unwatched, until: float = math.inf) -> None:
        """Takes the runs on side by side. Another thread may read them meanwhile."""
        while (runs := self.unfinished) and self.computed_step < until:
            progress(self.computed_step / max(self.last_step, 1))
            min(runs, key=self._computed_of).advance()

    def step_of(self, run: Stream, step: int) -> int:
        """Runs race epoch by epoch, however many steps each takes to an epoch."""
        return min(step * run.steps_per_epoch // self.steps_per_epoch, run.computed)


def fitted(
    experiment: Experiment, known: Analysis | None = None, progress: Progress = unwatched
) -> Analysis:
    """As far as least squares, on which all else builds."""
    data, model = experiment.data, experiment.model
    if question := experiment.question:
        return Analysis(experiment, question.message)
    if problem := experiment.problem:
        return Analysis(experiment, problem)
    was = known and (known.design.data, known.experiment.model.fitting)
    if known and known.fit and was == (data, model.fitting):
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
    if data.d == 1 and model.function.is_linear:
        by_degree = errors_by_degree(parts, intercept=model.intercept, progress=progress)
    return Analysis(experiment, None, parts, fit, test, by_degree)


def best_objective(found: Analysis, fit: Fit, progress: Progress = unwatched) -> Landscape:
    """The one whose minimum is the best fit to these points, or a Refusal."""
    task, asked = found.task, found.experiment.descent.standardize
    objective = landscape(
        fit, task, "mse", bool(task.penalty.strength) and task.standardizes(asked)
    )
    if not task.is_plain:
        objective.solve(progress)
    if objective.best is None:
        raise Refusal("model.separable")
    return objective


def _groups(found: Analysis, known: Analysis | None, progress: Progress) -> tuple[Group, ...]:
    parted, model = found.experiment.grouping, found.experiment.model
    if parted is None:
        return ()

    def asked(of: Analysis) -> tuple[object, ...]:
        return of.fit, of.experiment.spec, of.task, of.experiment.descent.standardize

    if known and asked(known) == asked(found):
        return known.groups

    def alone(code: int, name: str) -> Group:
        data = parted.data[code]
        if found.split:
            held = np.zeros(found.design.data.n, dtype=bool)
            held[found.split.test_indices] = True
            data = data.without(np.flatnonzero(held[parted.codes == code]))
        try:
            fit = least_squares(
                data, degree=model.degree, intercept=model.intercept, progress=progress
            )
            return Group(name, data, best_objective(found, fit, progress).best)
        except Refusal as refusal:
            return Group(name, data, problem=refusal.message)

    return tuple(alone(code, name) for code, name in enumerate(parted.names))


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


def _runs(found: Analysis, fit: Fit, known: Analysis | None, progress: Progress) -> Analysis:
    experiment, task = found.experiment, found.task
    earlier = known if known and known.fit is fit and known.task == task else Analysis(experiment)
    done = {run.descent: run for run in earlier.runs}

    def run(descent: Descent) -> Run:
        try:
            return done.get(descent) or start_run(fit, descent, progress, task)
        except Refusal as refusal:
            if descent is experiment.descent:
                raise
            raise Refusal("descent.pinned", why=refusal.message) from None

    runs, swarm = tuple(map(run, (experiment.descent, *experiment.pinned_runs))), None
    if experiment.many_starts and runs[0].objective.overview:
        is_known = earlier.swarm and earlier.swarm.run is runs[0]
        swarm = earlier.swarm if is_known else Swarm(runs[0], MANY_STARTS)
    return replace(found, runs=runs, objective=runs[0].objective, swarm=swarm)


def _learned(found: Analysis, fit: Fit, known: Analysis | None, progress: Progress) -> Analysis:
    experiment = found.experiment
    if experiment.model.function.classifies and not experiment.classes:
        raise Refusal("terms.y_levels", column=fit.data.columns[-1].title)
    if experiment.method == "gd":
        return _runs(found, fit, known, progress)
    if experiment.method == "ols" and experiment.model.is_plain:
        return found
    objective = best_objective(found, fit, progress)
    objective.solve(progress)  # refuses here, not in the middle of drawing
    guesses = _guesses(experiment, fit) if experiment.method == "mine" else ()
    return replace(found, objective=objective, guesses=guesses)


def _by_strength(found: Analysis, known: Analysis | None, progress: Progress) -> Analysis:
    model = found.experiment.model
    if not (model.is_penalised and (plain := found.unpenalised)):
        return found
    is_alike = known and known.by_strength and known.experiment.model.penalty == model.penalty
    if known and is_alike and known.unpenalised is plain:
        return replace(found, by_strength=known.by_strength)
    return replace(found, by_strength=strength_path(plain, type(model.applied_penalty), progress))


def why_no_inference(model: Model, method: Method) -> Message | None:
    """Whatever the points are."""
    if not model.function.is_linear:
        return Message("no_interval.model")
    if model.is_penalised:
        return Message("no_interval.penalty")
    return None if method == "ols" else Message("no_interval.method")


def _with_draws(found: Analysis, known: Analysis | None) -> Analysis:
    def asked(of: Analysis) -> tuple[object, ...]:
        return of.fit, of.experiment.draws, of.experiment.draw_seed

    experiment = found.experiment
    if not (experiment.is_drawing and (inference := found.inference)):
        return found
    if known and known.draws and asked(known) == asked(found):
        return replace(found, draws=known.draws)
    if experiment.draws == "resample":
        return replace(found, draws=Resamples(inference, experiment.draw_seed))
    if truth := experiment.truth:
        return replace(found, draws=FreshSamples(inference, experiment.draw_seed, truth))
    return found


def analyse(
    experiment: Experiment,
    known: Analysis | None = None,
    progress: Progress = unwatched,
    *,
    pictured: bool = True,
) -> Analysis:
    """With every run computed to its end."""
    found = begin_analysis(experiment, known, progress, pictured=pictured)
    found.compute(progress)
    return found


def begin_analysis(
    experiment: Experiment, known: Analysis | None, progress: Progress, *, pictured: bool = True
) -> Analysis:
    """Its runs may still have to be computed. Whatever in `known` still holds is used again.

    What only a picture needs is left out unless it is `pictured`.
    """
    if not pictured:
        experiment = replace(
            experiment, pinned_runs=(), pinned_guesses=(), mae_line=False, many_starts=False
        )
    with np.errstate(all="ignore"):
        found = fitted(experiment, known, progress)
        if (fit := found.fit) is None:
            return found
        found = replace(found, groups=_groups(found, known, progress))
        if not (experiment.mae_line and experiment.is_straight and fit.has_intercept):
            found = replace(found, mae_line=None)
        elif found.mae_line is None:
            found = replace(found, mae_line=least_absolute(fit, progress))
        try:
            found = _learned(found, fit, known, progress)
            return _with_draws(_by_strength(found, known, progress), known) if pictured else found
        except Refusal as refusal:
            return replace(found, problem=refusal.message)
