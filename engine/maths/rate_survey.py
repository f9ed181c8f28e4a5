"""How a run would fare at other learning rates."""

from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from engine.maths.dataset import Array
from engine.maths.descent import State, descend
from engine.maths.landscape import Landscape
from engine.maths.least_squares import solve
from engine.maths.reduction import reduce
from engine.maths.runs import Ending, Run
from engine.progress import Progress, unwatched

_MOST_TRIED, _STRETCH = 60_000, 100  # steps
_MOST_POINTS, _MOST_ON_POINTS = 200, 20_000  # and steps, where each step reads the points


@dataclass(frozen=True, eq=False)
class Survey:
    rates: Array
    epochs: Array  # to land: infinite where it diverges, and nan where it takes longer than tried

    def endings(self, epochs: int) -> list[Ending]:
        """Of runs that are given this many."""
        return [
            "lands" if needed <= epochs else "diverges" if needed == np.inf else "short"
            for needed in self.epochs.tolist()
        ]


def survey(run: Run, rates: Array, progress: Progress = unwatched) -> Survey:
    with np.errstate(all="ignore"):
        steps = _foreseen(run, rates) if run.closed_form else _tried(run, rates, progress)
    if run.limit and run.objective.gradient(run.start).any():
        steps[rates > run.limit] = np.inf
    return Survey(rates, np.ceil(steps / run.steps_per_epoch))


def _foreseen(run: Run, rates: Array) -> Array:
    bowl, within = run.objective.bowl, run.optimizer.steps_to_within
    steps = np.array([within(bowl, run.start, rate, bowl.landing_gap) for rate in rates], float)
    return np.where(np.isinf(steps), np.nan, steps)


def _small(objective: Landscape, progress: Progress) -> Landscape:
    """The same on a sample of the points, with that sample's own minimum."""
    if (near := objective.sketch(_MOST_POINTS)) is objective:
        return objective
    fit = solve(
        reduce(near.data, objective.model.basis.degree), intercept=objective.fit.has_intercept
    )
    small = replace(objective, data=near.data, fit=fit, population=near.population, test=None)
    small.solve(progress)
    return small


def _tried(run: Run, rates: Array, progress: Progress) -> Array:
    """Descends at all the rates side by side, for as long as the run does."""
    objective, stack = _small(run.objective, progress), np.tile(run.start, (len(rates), 1))
    start = State(0, stack, (np.zeros_like(stack),) * len(run.optimizer.remembers))
    schedule = replace(run.schedule.on(objective.data.n), rate=rates[:, None])
    states = descend(objective, run.optimizer, schedule, start)
    last = min(run.planned_steps, _MOST_TRIED if objective.is_quick else _MOST_ON_POINTS)
    landing, blown = np.zeros(len(rates)), np.zeros(len(rates), dtype=bool)
    for first in range(0, last, _STRETCH):
        thetas = []
        for state in islice(states, min(_STRETCH, last - first)):
            progress(state.step / last)
            thetas.append(state.theta)
        stretch = np.array(thetas)
        measures = objective.measure(stretch)
        away = ~objective.has_landed(stretch, measures)
        after_last_away = first + len(thetas) + 1 - away[::-1].argmax(axis=0)
        landing = np.where(away.any(axis=0), after_last_away, landing)
        blown |= ~(measures + objective.cost(stretch) <= run.highest).all(axis=0)
    return np.where(blown, np.inf, np.where(landing > last, np.nan, landing))
