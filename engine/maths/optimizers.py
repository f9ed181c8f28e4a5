"""The ways to descend: what each does with a gradient, and what is known about its rates."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.maths.dataset import Array
from engine.maths.descent import Descent, OptimizerName, loss_weight
from engine.maths.landscape import Landscape
from engine.maths.metrics import ARRIVED
from engine.maths.modes import Modes, steps_to_shrink

Steering = Callable[[Array], Array]  # gradient → direction; it may remember earlier gradients
AUTO_SHARE = 0.15  # of the limit: the steepest direction then shrinks to 70% a step
LOOPED_AUTO_STEPS = 20_000  # Auto keeps a run that must be stepped through this short
ADAM_DECAYS, ADAM_EPSILON = (0.9, 0.999), 1e-8


class Zone(NamedTuple):
    name: str
    below: float


class Batch:
    """Every point, every step, straight downhill. The others change one of those."""

    def __init__(self, landscape: Landscape, descent: Descent) -> None:
        self.landscape, self.descent = landscape, descent
        self.start = landscape.start(descent)

    def steering(self) -> Steering:
        return lambda gradient: gradient

    @property
    def batch_size(self) -> int:
        return self.landscape.fit.data.n

    @property
    def steps_per_epoch(self) -> int:
        return math.ceil(self.landscape.fit.data.n / self.batch_size)

    @property
    def limit(self) -> float | None:
        """The exact rate above which it diverges, where there is one."""
        return self.landscape.limit

    @property
    def zones(self) -> tuple[Zone, ...]:
        limit = self.landscape.limit
        return (
            Zone("slow", limit / 20),
            Zone("steady", limit / 2),
            Zone("zigzags", limit),
            Zone("diverges", math.inf),
        )

    def may_diverge(self, rate: float) -> bool:
        """Whether `rate` lies in the last of the zones."""
        return bool(self.zones) and rate > self.zones[-2].below

    def auto_rate(self) -> float:
        return AUTO_SHARE * self.landscape.limit

    def auto_steps(self, rate: float) -> float:
        arrived = ARRIVED * self.landscape.fit.y_scale
        steps = Modes(self.landscape, self.start, rate).steps_to_within(arrived)
        return math.inf if steps is None else steps


class Momentum(Batch):
    def steering(self) -> Steering:
        velocity = np.zeros_like(self.start)

        def steer(gradient: Array) -> Array:
            nonlocal velocity
            velocity = self.descent.momentum * velocity + gradient
            return velocity

        return steer

    @property
    def limit(self) -> float:
        return (1 + self.descent.momentum) * self.landscape.limit

    @property
    def zones(self) -> tuple[Zone, ...]:
        overshoots = (1 - math.sqrt(self.descent.momentum)) ** 2 * self.landscape.limit / 2
        return Zone("steady", overshoots), Zone("swings", self.limit), Zone("diverges", math.inf)

    def auto_steps(self, rate: float) -> float:
        # Each direction shrinks by the larger root of f² − (1 + β − rate·curvature)·f + β.
        beta = self.descent.momentum
        half = (1 + beta - rate * self.landscape.curvatures) / 2
        factors = np.clip(np.abs(half + np.sqrt(half**2 - beta + 0j)), 1e-300, 1)
        amplitudes = Modes(self.landscape, self.start, rate).amplitudes
        arrived = ARRIVED * self.landscape.fit.y_scale
        steps = steps_to_shrink(amplitudes, np.log(factors), arrived)
        return LOOPED_AUTO_STEPS if steps is None else min(steps, LOOPED_AUTO_STEPS)


class Adam(Batch):
    def steering(self) -> Steering:
        (keep, keep_square), count = ADAM_DECAYS, 0
        mean = mean_square = np.zeros_like(self.start)

        def steer(gradient: Array) -> Array:
            nonlocal mean, mean_square, count
            count += 1
            mean = keep * mean + (1 - keep) * gradient
            mean_square = keep_square * mean_square + (1 - keep_square) * gradient**2
            size = np.sqrt(mean_square / (1 - keep_square**count))
            return mean / (1 - keep**count) / (size + ADAM_EPSILON)

        return steer

    @property
    def limit(self) -> None:
        return None  # a step is about one rate long whatever the gradient, so nothing explodes

    @property
    def zones(self) -> tuple[Zone, ...]:
        return ()

    def auto_rate(self) -> float:
        where = self.landscape
        way = float(np.abs(where.minimum - self.start).max())
        # Every coefficient moves by about the rate: that must not throw the line out of sight.
        room = max(np.linalg.norm(where.gaps(self.start)), where.fit.y_scale)
        most = float(room / np.linalg.norm(where.root, axis=0).sum())
        return min(way / 50, most) or most / 1000

    def auto_steps(self, rate: float) -> float:
        return 1000


class MiniBatch(Batch):
    @property
    def batch_size(self) -> int:
        return min(self.descent.batch_size, self.landscape.fit.data.n)

    @property
    def limit(self) -> None:
        return None  # it depends on the order in which the points come

    @property
    def safe_rate(self) -> float:
        """Below this, not even a batch of the farthest points can enlarge its own error."""
        return 2 / (loss_weight(self.descent.loss, self.batch_size) * _reach(self.landscape))

    @property
    def zones(self) -> tuple[Zone, ...]:
        return Zone("safe", self.safe_rate), Zone("risky", math.inf)

    def auto_rate(self) -> float:
        return AUTO_SHARE * self.safe_rate

    def auto_steps(self, rate: float) -> float:
        # On average it follows batch descent; the jitter hides the last digits, so stop sooner.
        return min(super().auto_steps(self.average_rate(rate)) / 2, LOOPED_AUTO_STEPS)

    def average_rate(self, rate: float) -> float:
        """The rate at which batch descent takes the step that this takes on average."""
        return rate * (loss_weight(self.descent.loss, self.batch_size) / self.landscape.weight)


class Stochastic(MiniBatch):
    @property
    def batch_size(self) -> int:
        return 1


@lru_cache(maxsize=8)
def _reach(landscape: Landscape) -> float:
    """The largest squared length of one point's terms."""
    terms = (landscape.terms(block.rows[:, :-1]) for block in landscape.fit.data.blocks)
    return max(float(np.sum(block**2, axis=1).max()) for block in terms)


OPTIMIZERS: dict[OptimizerName, type[Batch]] = {
    "batch": Batch,
    "stochastic": Stochastic,
    "mini-batch": MiniBatch,
    "momentum": Momentum,
    "adam": Adam,
}


def optimizer_for(landscape: Landscape, descent: Descent) -> Batch:
    optimizer = OPTIMIZERS[descent.optimizer](landscape, descent)
    if isinstance(optimizer, MiniBatch) and optimizer.steps_per_epoch == 1:
        return Batch(landscape, descent)  # a batch of every point, so the exact limit holds
    return optimizer
