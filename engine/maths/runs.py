"""A run: descent with its settings resolved, how far it has been computed, and why it stopped."""

import math
import threading
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property, partial
from typing import Literal

import numpy as np

from engine.limits import MAX_MAGNITUDE, MAX_STEPS
from engine.maths.closed_form import AT_LIMIT, ClosedForm
from engine.maths.dataset import Array, Indices
from engine.maths.descent import State, descend
from engine.maths.least_squares import Fit
from engine.maths.losses import LOSSES
from engine.maths.metrics import Score
from engine.maths.quadratic import Quadratic, quadratic
from engine.maths.schedule import Schedule
from engine.maths.settings import Descent
from engine.maths.trajectory import LANDMARKS, Trajectory
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.rounding import round_down, round_up

Status = Literal["running", "converged", "finished", "diverged"]
Ending = Literal["lands", "short", "diverges"]
BLOWN_UP = 1e12  # times the starting MSE
_LARGEST_MSE = 1e300
_FEWEST_AUTO_STEPS = 20
_WATCHED_STEPS = 32  # the loop takes these even where a closed form can jump to any step


class Run:
    """Step 0 is the start, and any step up to `computed` can be read.

    `steps` is the last: as planned while the status is "running", and final after that.
    """

    def __init__(self, objective: Quadratic, descent: Descent) -> None:
        self.objective, self.descent, n = objective, descent, objective.data.n
        self.optimizer = descent.make_optimizer().on(n)
        self.start = starting_point(objective, descent)
        self.auto_rate = round_down(self.optimizer.auto_rate(objective, self.start), 2)
        if not 0 < self.auto_rate <= MAX_MAGNITUDE / 10:  # no useful rate could be typed or saved
            raise Refusal("descent.overflow")
        self._first = Score.of(objective.fit, objective.model.line_of(self.start))
        if not self._first.is_finite or self._first.mse > _LARGEST_MSE / BLOWN_UP:
            raise Refusal("fit.overflow")
        self.rate = descent.rate or self.auto_rate
        self.limit, self.zones = self.optimizer.limit(objective), self.optimizer.zones(objective)
        self.schedule = Schedule(self.rate, n, self.optimizer.points_a_step(n), descent.seed)
        self.steps_per_epoch = self.schedule.steps_per_epoch
        self.epochs = descent.epochs or self.auto_epochs
        self.steps = self.planned_steps = self.epochs * self.steps_per_epoch
        if self.planned_steps > MAX_STEPS:
            raise Refusal("descent.too_many_steps", steps=self.planned_steps, most=MAX_STEPS)

        self.status: Status = "running"
        self.computed, self._turn = 0, threading.Lock()
        self._last_away = 0 if objective.excess(self.start) > objective.fit.landing_gap**2 else -1
        self.closed_form = self.optimizer.closed_form(objective, self.start, self.rate)
        if self.closed_form:
            self._jump_to_end(self.closed_form)

    @cached_property
    def auto_epochs(self) -> int:
        steps = self.optimizer.auto_steps(self.objective, self.start, self.auto_rate)
        steps = min(max(steps, _FEWEST_AUTO_STEPS), self.optimizer.most_auto_steps)
        return int(round_up(math.ceil(steps / self.steps_per_epoch), 2))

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
            first, bowl = self.computed, self.objective
            work = len(self.start) * (self.schedule.batch_size if self.steps_per_epoch > 1 else 1)
            count = min(max(100_000 // work, 1), 100, self.steps - first)
            stretch = np.vstack([self.theta_at(np.array([first])), self._trajectory.extend(count)])
            blown = ~(bowl.mse(stretch) <= self.highest_mse)
            flat = np.abs(bowl.gradient(stretch)).max(axis=1) < (self.descent.tol or 0)
            flat[-1] = False  # the threshold is tested before a step
            stop = int(min(np.flatnonzero(blown | flat), default=count))
            away = np.flatnonzero(~(bowl.excess(stretch[: stop + 1]) <= bowl.fit.landing_gap**2))
            self._last_away = first + int(away[-1]) if len(away) else self._last_away
            if blown[stop] or flat[stop]:
                self._stop(first + stop, "diverged" if blown[stop] else "converged")
            elif first + count == self.steps:
                self._stop(self.steps, "finished")
            else:
                self.computed = first + count

    def finish(self, progress: Progress = unwatched) -> None:
        while self.status == "running":
            progress(self.computed / self.steps)
            self.advance()

    def _jump_to_end(self, shortcut: ClosedForm) -> None:
        def is_blown(step: int) -> bool:
            return not self.mse_at(np.array([step]))[0] <= self.highest_mse

        end = self.planned_steps
        if shortcut.grows:  # the MSE is convex in the step, so it passes the mark only once
            end = bisect_left(range(end), True, key=is_blown)
        flat = shortcut.first_flat_step(self.descent.tol, end) if self.descent.tol else None
        self._stop(end if flat is None else flat, "finished" if flat is None else "converged")

    @cached_property
    def highest_mse(self) -> float:
        """Past this it has diverged, and is stopped."""
        start, usual = self._first.mse, self.objective.fit.y_scale**2
        if start and self.zones and self.rate > self.zones[-2].below:
            return BLOWN_UP * start
        return BLOWN_UP * max(start, usual)  # Adam leaves a near-perfect start, and comes back

    def _stop(self, steps: int, status: Status) -> None:
        status = "diverged" if status == "finished" and self.grows else status
        while steps and not self.score_at(steps).is_finite:
            steps, status = steps - 1, "diverged"
        self.computed = self.steps = steps
        self.status = status

    # Reading

    def theta_at(self, steps: Indices) -> Array:
        if not self.closed_form:
            return self._trajectory.theta_at(steps)
        if steps.max() <= _WATCHED_STEPS and steps.max() <= self._trajectory.taken:
            return self._trajectory.theta_at(steps)
        return self.closed_form.theta_at(steps)

    def mse_at(self, steps: Indices) -> Array:
        if self.closed_form:
            return self.objective.fit.mse_with(np.sum(self.closed_form.gaps_at(steps) ** 2, axis=1))
        return self.objective.mse(self.theta_at(steps))

    def state_at(self, step: int) -> State:
        if self.closed_form:
            return State(step, self.theta_at(np.array([step]))[0], ())
        return self._trajectory.state_at(step)

    def gradient_at(self, step: int) -> Array:
        """The gradient that the step from `step` uses."""
        return self.objective.gradient(self.state_at(step).theta, self.schedule.rows(step))

    def score_at(self, step: int) -> Score:
        steps = np.array([step])
        line = self.objective.model.line_of(self.theta_at(steps)[0])
        return Score(self.objective.fit, line, float(self.mse_at(steps)[0]))

    def landmarks(self, until: int = MAX_STEPS) -> Indices:
        """Steps enough to draw the path as far as `until`, or as far as it is computed."""
        last = min(until, self.computed)
        return np.append(LANDMARKS[: np.searchsorted(LANDMARKS, last)], last)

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

    def steps_to_within(self, gap: float) -> float:
        return self.optimizer.steps_to_within(self.objective, self.start, self.rate, gap)

    @cached_property
    def _steps_to_land(self) -> float:
        return self.steps_to_within(self.objective.fit.landing_gap)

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
        if self.optimizer.keeps_jittering(self.objective):
            return False
        if not math.isnan(self._steps_to_land):
            return (1 if self.closed_form else 1.1) * self._steps_to_land <= self.planned_steps
        self.finish(progress)  # nothing is known of this optimizer, so it is tried
        return self.landing <= self.steps


def starting_point(objective: Quadratic, descent: Descent) -> Array:
    model, fit, line = objective.model, objective.fit, descent.start_line
    if descent.start == "chosen" and line and line.basis.raw == model.basis.raw:
        return model.theta_of(line)
    if descent.start == "random":  # any line that crosses the cloud, whatever its units
        theta = np.random.default_rng(descent.seed).uniform(-2, 2, len(model.free_terms))
        theta *= fit.y_scale / model.basis.degree**2
        theta[0] += fit.reduction.means[-1] if model.has_intercept else 0
        return model.theta_of(quadratic(fit, objective.loss, True).model.line_of(theta))
    return np.zeros(len(model.free_terms))


def start_run(fit: Fit, descent: Descent, progress: Progress = unwatched) -> Run:
    """With everything on Auto, x is standardized if the run would not otherwise land.

    >>> from engine.maths.dataset import Dataset
    >>> from engine.maths.least_squares import least_squares
    >>> fit = least_squares(Dataset.of([[0, 3], [1, 3.5], [2, 5.5]]))
    >>> run = start_run(fit, Descent(rate=0.01, epochs=5000, tol=0.001))
    >>> run.status, run.steps, round(run.score_at(1).intercept, 9)
    ('converged', 1165, 0.08)
    """
    objective = partial(quadratic, fit, LOSSES[descent.loss])
    with np.errstate(all="ignore"):  # a diverging run overflows on purpose
        if (descent.standardize, descent.rate, descent.epochs) != (None, None, None):
            return Run(objective(bool(descent.standardize)), descent)
        with suppress(Refusal):
            if (raw := Run(objective(False), descent)).will_land(progress):
                return raw
        return Run(objective(True), descent)
