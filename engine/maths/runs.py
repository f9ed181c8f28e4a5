"""A run: descent with its settings resolved, how far it has been computed, and why it stopped."""

import math
import threading
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property, partial
from typing import Literal

import numpy as np

from engine.limits import MAX_MAGNITUDE, MAX_STEPS
from engine.maths.auto import Auto
from engine.maths.closed_form import AT_LIMIT, ClosedForm
from engine.maths.dataset import Array, Indices
from engine.maths.descent import State, descend
from engine.maths.landscape import Landscape
from engine.maths.least_squares import Fit
from engine.maths.measures import Measures
from engine.maths.metrics import Score
from engine.maths.schedule import Schedule
from engine.maths.settings import Descent
from engine.maths.starts import starting_point
from engine.maths.task import PLAIN, Task, landscape
from engine.maths.trajectory import LANDMARKS, Trajectory
from engine.messages import Refusal
from engine.progress import Progress, unwatched

Status = Literal["running", "converged", "finished", "diverged"]
Ending = Literal["lands", "short", "diverges"]
BLOWN_UP = 1e12  # times the starting MSE
_LARGEST_MSE = 1e300
_WATCHED_STEPS = 32  # the loop takes these even where a closed form can jump to any step
_A_MOMENT = 100_000  # numbers that take about a millisecond
_MOST_TRIED = 3000  # points: on more, no whole run is tried just to see whether it lands


class Run:
    """Step 0 is the start, and any step up to `computed` can be read.

    `steps` is the last: as planned while the status is "running", and final after that.
    """

    def __init__(self, objective: Landscape, descent: Descent) -> None:
        self.objective, self.descent, n = objective, descent, objective.data.n
        self.optimizer, bowl = descent.make_optimizer().on(n), objective.bowl
        self.start = starting_point(objective, descent)
        self.auto = Auto(objective, self.optimizer, self.start, descent.decay)
        if not 0 < self.auto.rate <= MAX_MAGNITUDE / 10:  # no useful rate could be typed or saved
            raise Refusal("descent.overflow")
        self._first = Score.of(objective.fit, objective.model.line_of(self.start).plain)
        if not self._first.is_finite or self._first.mse > _LARGEST_MSE / BLOWN_UP:
            raise Refusal("fit.overflow")
        self.rate = descent.rate or self.auto.rate
        is_exact = objective.is_bowl and not descent.decay
        self.limit = self.optimizer.limit(bowl) if is_exact else None
        self.zones = self.optimizer.zones(bowl) if is_exact else ()
        batch_size = self.optimizer.points_a_step(n)
        self.schedule = Schedule(self.rate, n, batch_size, descent.seed, descent.decay)
        self.steps_per_epoch = self.schedule.steps_per_epoch
        self.epochs = descent.epochs or self.auto.epochs
        self.steps = self.planned_steps = self.epochs * self.steps_per_epoch
        if self.planned_steps > MAX_STEPS:
            raise Refusal("descent.too_many_steps", steps=self.planned_steps, most=MAX_STEPS)

        self.status: Status = "running"
        self.computed, self._turn = 0, threading.Lock()
        self.rests = False  # at its end, in the bottom of some valley
        self._measures, self._last_away = Measures(objective), -1
        self.closed_form = (
            self.optimizer.closed_form(bowl, self.start, self.rate) if is_exact else None
        )
        if self.closed_form:
            self._jump_to_end(self.closed_form)
        else:
            self._note(np.array([0]), self.start[None])

    # Computing

    @cached_property
    def _trajectory(self) -> Trajectory:
        start = State(0, self.start, (np.zeros_like(self.start),) * len(self.optimizer.remembers))
        steps_from = partial(descend, self.objective, self.optimizer, self.schedule)
        if not self.closed_form:
            return Trajectory(steps_from, start, self.planned_steps)
        trajectory = Trajectory(steps_from, start, _WATCHED_STEPS)
        if self.closed_form.grows or not self.is_unstable:  # or rounding would spoil a lucky start
            trajectory.extend(_WATCHED_STEPS)
        return trajectory

    def advance(self) -> None:
        """Takes about a millisecond's steps more, or one if that takes longer."""
        with self._turn, np.errstate(all="ignore"):
            if self.status != "running":
                return
            first, objective, tol = self.computed, self.objective, self.descent.tol
            all_points = 1 if objective.is_quick else objective.data.n
            batch = self.schedule.batch_size if self.steps_per_epoch > 1 else all_points
            work = len(self.start) * (max(batch, all_points) if tol else batch)
            count = min(max(_A_MOMENT // work, 1), 100, self.steps - first)
            steps = first + np.arange(count + 1)
            thetas = np.vstack([self.theta_at(steps[:1]), self._trajectory.extend(count)])
            # The threshold is tested before a step.
            flat = np.abs(objective.steepest(thetas[:-1])).max(axis=1) < tol if tol else [False]
            stop = int(min(np.flatnonzero(flat), default=count))
            # Judging a step reads every point, so of many small steps only some are judged.
            judged = (steps % max(all_points // batch // 200, 1) == 0) | np.isin(steps, LANDMARKS)
            judged[-1] |= steps[-1] == self.steps
            judged[0], judged[stop + 1 :] = False, False
            if (blown := self._note(steps[judged], thetas[judged])) is not None:
                self._stop(blown, "diverged")
            elif stop < count:
                self._stop(first + stop, "converged")
            elif first + count == self.steps:
                self._stop(self.steps, "finished")
            else:
                self.computed = first + count

    def _note(self, steps: Indices, thetas: Array) -> int | None:
        """Keeps what these steps show. Returns the first that has blown up, if any has."""
        if not len(steps):
            return None
        measures = self._measures.take(steps, thetas)
        away = steps[~self.objective.has_landed(thetas, measures)]
        self._last_away = int(away[-1]) if len(away) else self._last_away
        blown = steps[~(measures + self.objective.cost(thetas) <= self.highest)]
        return int(blown[0]) if len(blown) else None

    def finish(self, progress: Progress = unwatched) -> None:
        while self.status == "running":
            progress(self.computed / self.steps)
            self.advance()

    def _jump_to_end(self, shortcut: ClosedForm) -> None:
        def is_blown(step: int) -> bool:
            excess = np.sum(shortcut.gaps_at(np.array([step])) ** 2)
            return not self.objective.lowest_height + excess <= self.highest

        end = self.planned_steps
        if shortcut.grows:  # the loss is convex in the step, so it passes the mark only once
            end = bisect_left(range(end), True, key=is_blown)
        flat = shortcut.first_flat_step(self.descent.tol, end) if self.descent.tol else None
        self._stop(end if flat is None else flat, "finished" if flat is None else "converged")

    @cached_property
    def highest(self) -> float:
        """A measure plus penalty past this has diverged, and is stopped."""
        start = self._first.mse + float(self.objective.cost(self.start))
        if start and self.zones and self.rate > self.zones[-2].below:
            return BLOWN_UP * start
        # Adam leaves a near-perfect start, and comes back.
        return BLOWN_UP * max(start, self.objective.fit.y_scale**2, self.objective.fit.y_scale)

    def _stop(self, steps: int, status: Status) -> None:
        status = "diverged" if status == "finished" and self.grows else status
        while steps and not self.score_at(steps).is_finite:
            steps, status = steps - 1, "diverged"
        if not self.objective.model.is_convex:
            self.rests = self.objective.is_a_bottom(self.theta_at(np.array([steps]))[0])
        self.computed = self.steps = steps
        self.status = status

    # Reading

    def theta_at(self, steps: Indices) -> Array:
        if not self.closed_form:
            return self._trajectory.theta_at(steps)
        if steps.max() <= _WATCHED_STEPS and steps.max() <= self._trajectory.taken:
            return self._trajectory.theta_at(steps)
        return self.closed_form.theta_at(steps)

    def measure_at(self, steps: Indices, *, on_test: bool = False) -> Array:
        """The MSE, the MAE or the log loss: what the loss is made of, without any penalty."""
        if self.closed_form and self.objective.is_least_squares and not on_test:
            return self.objective.fit.mse_with(np.sum(self.closed_form.gaps_at(steps) ** 2, axis=1))
        return self._measures.at(steps, self.theta_at, on_test=on_test)

    def state_at(self, step: int) -> State:
        if self.closed_form:
            return State(step, self.theta_at(np.array([step]))[0], ())
        return self._trajectory.state_at(step)

    def gradient_at(self, step: int) -> Array:
        """The gradient that the step from `step` uses."""
        return self.objective.gradient(self.state_at(step).theta, self.schedule.rows(step))

    def score_at(self, step: int) -> Score:
        steps, objective = np.array([step]), self.objective
        line = objective.model.line_of(self.theta_at(steps)[0])
        return objective.score_of(line, lambda: float(self.measure_at(steps)[0]))

    def landmarks(self, until: int = MAX_STEPS) -> Indices:
        """Steps enough to draw the path as far as `until`, or as far as it is computed."""
        last = min(until, self.computed)
        return np.append(LANDMARKS[: np.searchsorted(LANDMARKS, last)], last)

    def best_on_test(self, until: int) -> int:
        """The step so far that does best on the held-out points; of a long run, to within 3%."""
        steps = self.landmarks(until)
        return int(steps[np.nan_to_num(self.measure_at(steps, on_test=True), nan=np.inf).argmin()])

    @property
    def zone(self) -> str:
        return next((zone.name for zone in self.zones if self.rate < zone.below), "")

    @property
    def is_unstable(self) -> bool:
        return self.limit is not None and self.rate > self.limit * (1 + AT_LIMIT)

    @property
    def grows(self) -> bool:
        """Whether the error would grow without bound, given epochs enough."""
        if self.closed_form:
            return self.closed_form.grows
        return self.is_unstable and bool(self.objective.gradient(self.start).any())

    @cached_property
    def _steps_to_land(self) -> float:
        return self.auto.steps_to_within(self.rate, self.objective.bowl.landing_gap)

    @property
    def landing(self) -> float:
        """The step from which it stays on the best fit. It lies past `computed` if none does."""
        if self.grows:
            return math.inf
        return self._steps_to_land if self.closed_form else self._last_away + 1

    @property
    def ending(self) -> Ending | None:
        """None until it is computed."""
        if self.status == "running":
            return None
        if self.status == "diverged":
            return "diverges"
        return "lands" if self.landing <= self.steps else "short"

    def will_land(self, progress: Progress = unwatched) -> bool:
        objective = self.objective
        if self.optimizer.keeps_jittering(objective.bowl):
            return False
        if not math.isnan(self._steps_to_land):
            return (1 if self.closed_form else 1.1) * self._steps_to_land <= self.planned_steps
        if not objective.is_quick and objective.data.n > _MOST_TRIED:
            return False
        self.finish(progress)  # nothing is known of this optimizer, so it is tried
        return self.landing <= self.steps or self.rests


def start_run(
    fit: Fit, descent: Descent, progress: Progress = unwatched, task: Task = PLAIN
) -> Run:
    """On Auto, x is standardized under a penalty, or if the run would not otherwise land.

    >>> from engine.maths.dataset import Dataset
    >>> from engine.maths.least_squares import least_squares
    >>> fit = least_squares(Dataset.of([[0, 3], [1, 3.5], [2, 5.5]]))
    >>> run = start_run(fit, Descent(rate=0.01, epochs=5000, tol=0.001))
    >>> run.status, run.steps, round(run.score_at(1).intercept, 9)
    ('converged', 1165, 0.08)
    """

    def run(standardized: bool) -> Run:
        objective = landscape(fit, task, descent.loss, standardized)
        objective.solve(progress)
        return Run(objective, descent)

    with np.errstate(all="ignore"):  # a diverging run overflows on purpose
        is_free = descent.standardize is descent.rate is descent.epochs is None
        if task.penalty.strength or not is_free:
            return run(task.standardizes(descent.standardize))
        with suppress(Refusal):
            if (raw := run(False)).will_land(progress):
                return raw
        return run(True)
