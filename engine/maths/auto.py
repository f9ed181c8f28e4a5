"""The rate and the epochs that Auto chooses."""

import math
from dataclasses import dataclass
from functools import cached_property

from engine.maths.dataset import Array
from engine.maths.landscape import Landscape
from engine.maths.optimizer import Optimizer
from engine.maths.schedule import Schedule
from engine.rounding import round_down, round_up

_FEWEST_STEPS = 20
_MOST_LOOPED = {False: 20_000, True: 200_000}  # steps with no closed form: raw, and standardized
_MOST_READ, _MOST_AT_ANY_SIZE = 400_000_000, 2000  # points in a whole run, and steps
_CALMED = 100  # times smaller that a decaying rate gets, where its steps jitter


@dataclass(frozen=True, eq=False)
class Auto:
    objective: Landscape
    optimizer: Optimizer
    start: Array
    decay: float

    @cached_property
    def _outset(self) -> tuple[Array, float]:
        return self.objective.outset(self.start)

    @cached_property
    def rate(self) -> float:
        return round_down(self.optimizer.auto_rate(self.objective.bowl, self._outset[0]), 2)

    @cached_property
    def _schedule(self) -> Schedule:
        n = self.objective.data.n
        return Schedule(self.rate, n, self.optimizer.points_a_step(n), decay=self.decay)

    @cached_property
    def epochs(self) -> int:
        """Worked out at the Auto rate, so that they never follow the slider."""
        objective, optimizer, (start, slowness) = self.objective, self.optimizer, self._outset
        pace, most = self._schedule.steps_per_epoch, optimizer.most_auto_steps
        steps = slowness * optimizer.auto_steps(objective.bowl, start, self.rate)
        steps = self._schedule.steps_worth(steps)
        if self.decay and (objective.loss.has_corners or optimizer.keeps_jittering(objective.bowl)):
            steps = max(steps, pace * _CALMED / self.decay)
        if (self.decay or not objective.is_bowl) and most > _MOST_LOOPED[True]:
            most = _MOST_LOOPED[objective.standardized]
        if not objective.is_quick:
            most = min(most, max(_MOST_READ // self._schedule.batch_size, _MOST_AT_ANY_SIZE))
        return int(round_up(math.ceil(min(max(steps, _FEWEST_STEPS), most) / pace), 2))

    def steps_to_within(self, rate: float, gap: float) -> float:
        """Exact for batch descent in a bowl, and elsewhere an estimate or nan."""
        (start, slowness), bowl = self._outset, self.objective.bowl
        steps = self.optimizer.steps_to_within(bowl, start, rate, gap)
        return self._schedule.steps_worth(slowness * steps)
