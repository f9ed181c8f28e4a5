"""The ways to descend. Each holds its rule, that rule on paper and in numpy, and its rates."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from engine.limits import MAX_STEPS
from engine.maths.bowl import Bowl
from engine.maths.closed_form import ClosedForm, gaps_by_direction, steps_to_shrink
from engine.maths.dataset import Array
from engine.maths.optimizer import OPTIMIZERS, Memory, Optimizer, Worked, Zone

__all__ = ["OPTIMIZERS", "Batch"]
_AUTO_SHARE = 0.15  # of the limit: the steepest direction then shrinks to 70% a step
_EPSILON = 1e-8  # keeps a division away from 0


class Batch(Optimizer):
    """Every point, every step, straight downhill."""

    name, most_auto_steps = "batch", MAX_STEPS
    code = ("{theta} = {theta} - rate * d{n}",)

    def direction(self, gradient: Array, memory: Memory, step: int) -> tuple[Array, Memory]:
        return gradient, memory

    def limit(self, bowl: Bowl) -> float:
        return bowl.rate_limit

    def zones(self, bowl: Bowl) -> tuple[Zone, ...]:
        shares = {"slow": 1 / 20, "steady": 1 / 2, "zigzags": 1, "diverges": math.inf}
        return tuple(Zone(name, share * bowl.rate_limit) for name, share in shares.items())

    def closed_form(self, bowl: Bowl, start: Array, rate: float) -> ClosedForm:
        return ClosedForm(bowl, start, rate)

    def steps_to_within(self, bowl: Bowl, start: Array, rate: float, gap: float) -> float:
        return ClosedForm(bowl, start, rate).steps_to_within(gap)

    def auto_rate(self, bowl: Bowl, start: Array) -> float:
        return _AUTO_SHARE * bowl.rate_limit


@dataclass(frozen=True)
class Stochastic(Optimizer):
    """Straight downhill, as judged from one point at a time."""

    seed: int
    name, most_auto_steps, code = "stochastic", 20_000, Batch.code

    def direction(self, gradient: Array, memory: Memory, step: int) -> tuple[Array, Memory]:
        return gradient, memory

    def points_a_step(self, n: int) -> int:
        return 1

    def on(self, n: int) -> Optimizer:
        return Batch() if self.points_a_step(n) == n else self

    def _times(self, bowl: Bowl) -> float:
        return bowl.times(self.points_a_step(bowl.n))

    def zones(self, bowl: Bowl) -> tuple[Zone, ...]:
        # In the first, not even a batch of the farthest point can enlarge its own error.
        safe = 1 / (self._times(bowl) * bowl.farthest_point)
        return Zone("safe", safe), Zone("risky", math.inf)

    def steps_to_within(self, bowl: Bowl, start: Array, rate: float, gap: float) -> float:
        batch_rate = rate * (self._times(bowl) / bowl.times_height)  # the same step on average
        return Batch().steps_to_within(bowl, start, batch_rate, gap)

    def keeps_jittering(self, bowl: Bowl) -> bool:
        return not bowl.is_perfect

    def auto_rate(self, bowl: Bowl, start: Array) -> float:
        return _AUTO_SHARE * self.zones(bowl)[0].below

    def auto_steps(self, bowl: Bowl, start: Array, rate: float) -> float:
        steps = super().auto_steps(bowl, start, rate)
        return steps / 2 if self.keeps_jittering(bowl) else steps  # jitter hides the last digits


@dataclass(frozen=True)
class MiniBatch(Stochastic):
    """The same, from a few points at a time."""

    batch_size: int
    name = "mini-batch"

    def points_a_step(self, n: int) -> int:
        return min(self.batch_size, n)


@dataclass(frozen=True)
class Momentum(Optimizer):
    """A share of each step carries into the next."""

    momentum: float
    name, remembers, most_auto_steps = "momentum", ("velocity",), 20_000
    code = (
        "velocity_{n} = momentum * velocity_{n} + d{n}",
        "{theta} = {theta} - rate * velocity_{n}",
    )
    gain_code = " / (1 - momentum)"

    def direction(self, gradient: Array, memory: Memory, step: int) -> tuple[Array, Memory]:
        velocity = self.momentum * memory[0] + gradient
        return velocity, (velocity,)

    def gain(self, memory: Memory, step: int) -> float:
        return 1 / (1 - self.momentum)

    def worked(self, gradient: float, old: Array, new: Array, step: int) -> Iterator[Worked]:
        yield "v ← {} × {} + {} = {}", self.momentum, old[0], gradient, new[0]

    def code_constants(self) -> list[str]:
        return [f"momentum = {float(self.momentum)!r}"]

    def limit(self, bowl: Bowl) -> float:
        return (1 + self.momentum) * bowl.rate_limit

    def zones(self, bowl: Bowl) -> tuple[Zone, ...]:
        steady = Zone("steady", (1 - math.sqrt(self.momentum)) ** 2 * bowl.rate_limit / 2)
        return steady, Zone("swings", self.limit(bowl)), Zone("diverges", math.inf)

    def steps_to_within(self, bowl: Bowl, start: Array, rate: float, gap: float) -> float:
        # Each direction shrinks by the larger root of f² − (1 + β − rate·curvature)·f + β.
        half = np.abs(1 + self.momentum - rate * bowl.curvatures) / 2
        factors = np.clip(np.abs(half + np.sqrt(half**2 - self.momentum + 0j)), 1e-300, 1)
        return steps_to_shrink(gaps_by_direction(bowl, start), np.log(factors), gap)

    def auto_rate(self, bowl: Bowl, start: Array) -> float:
        return Batch().auto_rate(bowl, start)


class Adam(Optimizer):
    """The running mean of the gradient, m, over the root of that of its square, v."""

    name, remembers = "adam", ("m", "v")
    code = (
        "m_{n} = beta1 * m_{n} + (1 - beta1) * d{n}",
        "v_{n} = beta2 * v_{n} + (1 - beta2) * d{n} ** 2",
        "direction = m_{n} / (1 - beta1 ** ({step} + 1))",
        "size = np.sqrt(v_{n} / (1 - beta2 ** ({step} + 1)))",
        "{theta} = {theta} - rate * direction / (size + epsilon)",
    )
    gain_code = " / (size + epsilon)"
    _BETA1, _BETA2 = 0.9, 0.999

    def _corrected(self, m: Array, v: Array, step: int) -> tuple[Array, Array]:
        """Both means start at 0, which makes the early ones too small."""
        return m / (1 - self._BETA1 ** (step + 1)), v / (1 - self._BETA2 ** (step + 1))

    def direction(self, gradient: Array, memory: Memory, step: int) -> tuple[Array, Memory]:
        m = self._BETA1 * memory[0] + (1 - self._BETA1) * gradient
        v = self._BETA2 * memory[1] + (1 - self._BETA2) * gradient**2
        mean, mean_square = self._corrected(m, v, step)
        return mean / (np.sqrt(mean_square) + _EPSILON), (m, v)

    def gain(self, memory: Memory, step: int) -> Array:
        return 1 / (np.sqrt(self._corrected(memory[0], memory[1], step)[1]) + _EPSILON)

    def worked(self, gradient: float, old: Array, new: Array, step: int) -> Iterator[Worked]:
        m, v = self._corrected(new[0], new[1], step)
        yield "m / √v = {} / (√{} + {}) = {}", m, v, _EPSILON, m / (np.sqrt(v) + _EPSILON)

    def code_constants(self) -> list[str]:
        return [f"beta1, beta2, epsilon = {self._BETA1}, {self._BETA2}, {_EPSILON}"]


class RMSProp(Optimizer):
    """The gradient over the root of the running mean of its square, v."""

    name, remembers, most_auto_steps = "rmsprop", ("v",), 50_000
    code = (
        "v_{n} = beta * v_{n} + (1 - beta) * d{n} ** 2",
        "{theta} = {theta} - rate * d{n} / (np.sqrt(v_{n}) + epsilon)",
    )
    gain_code = " / (np.sqrt(v_{n}) + epsilon)"
    _BETA = 0.9

    def direction(self, gradient: Array, memory: Memory, step: int) -> tuple[Array, Memory]:
        v = self._BETA * memory[0] + (1 - self._BETA) * gradient**2
        return gradient / (np.sqrt(v) + _EPSILON), (v,)

    def gain(self, memory: Memory, step: int) -> Array:
        return 1 / (np.sqrt(memory[0]) + _EPSILON)

    def worked(self, gradient: float, old: Array, new: Array, step: int) -> Iterator[Worked]:
        yield "v ← {} × {} + {} × {}² = {}", self._BETA, old[0], 0.1, gradient, new[0]
        direction = gradient / (np.sqrt(new[0]) + _EPSILON)
        yield "{} / (√{} + {}) = {}", gradient, new[0], _EPSILON, direction

    def code_constants(self) -> list[str]:
        return [f"beta, epsilon = {self._BETA}, {_EPSILON}"]

    def keeps_jittering(self, bowl: Bowl) -> bool:
        return True  # each parameter ends up hopping to and fro by the rate

    def auto_rate(self, bowl: Bowl, start: Array) -> float:
        unseen = float(bowl.landing_gap / bowl.term_sizes.sum())
        return max(unseen, self.auto_steps(bowl, start, 1) / self.most_auto_steps)

    def auto_steps(self, bowl: Bowl, start: Array, rate: float) -> float:
        return 1.5 * float(np.abs(bowl.minimum - start).max()) / rate
