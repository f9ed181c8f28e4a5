"""What every optimizer has. A new one needs only its rule: the defaults assume nothing of it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from engine.maths.bowl import Bowl
from engine.maths.closed_form import ClosedForm
from engine.maths.dataset import Array

Memory = tuple[Array, ...]
Worked = tuple[Any, ...]  # a line of arithmetic with {} for each number, then the numbers
OPTIMIZERS: dict[str, type[Optimizer]] = {}


class Zone(NamedTuple):
    """The rates at which a step does what `name` says."""

    name: str
    below: float


@dataclass(frozen=True)
class Optimizer(ABC):
    """It knows gradients, never the model. Its fields are the `Descent` settings that it uses."""

    name: ClassVar[str]
    remembers: ClassVar[tuple[str, ...]] = ()  # a name for each array of its Memory
    most_auto_steps: ClassVar[int] = 1000
    # Its rule in numpy: {theta} is a parameter, {n} its letter, and d{n} its derivative.
    code: ClassVar[tuple[str, ...]]
    gain_code: ClassVar[str] = ""  # likewise what `gain` does to a number before it

    def __init_subclass__(cls) -> None:
        OPTIMIZERS[cls.name] = cls

    @abstractmethod
    def direction(self, gradient: Array, memory: Memory, step: int) -> tuple[Array, Memory]:
        """What the rate multiplies, and the memory for the next step."""

    def gain(self, memory: Memory, step: int) -> Array | float:
        """The direction that a steady gradient of 1 would give. The lasso's pull needs as much."""
        return 1.0

    def worked(self, gradient: float, old: Array, new: Array, step: int) -> Iterator[Worked]:
        """How one parameter's memory went from `old` to `new`, and gave its direction."""
        yield from ()

    def code_constants(self) -> list[str]:
        return []

    def points_a_step(self, n: int) -> int:
        return n

    def on(self, n: int) -> Optimizer:
        """What it amounts to on n points."""
        return self

    # What is known of it in a bowl

    def limit(self, bowl: Bowl) -> float | None:
        """The exact rate above which it diverges, where there is one."""
        return None

    def zones(self, bowl: Bowl) -> tuple[Zone, ...]:
        """In rising order. Only in the last can a run blow up."""
        return ()

    def closed_form(self, bowl: Bowl, start: Array, rate: float) -> ClosedForm | None:
        return None

    def steps_to_within(self, bowl: Bowl, start: Array, rate: float, gap: float) -> float:
        """About how long it takes, on average, to come within `gap` of the best fit; or nan."""
        return np.nan

    def keeps_jittering(self, bowl: Bowl) -> bool:
        """Whether its steps never die down at the minimum."""
        return False

    def auto_rate(self, bowl: Bowl, start: Array) -> float:
        """For a rule that moves each parameter by about the rate: a fiftieth of the longest way."""
        way = float(np.abs(bowl.minimum - start).max())
        room = max(np.linalg.norm(bowl.gaps(start)), bowl.scale)
        most = float(room / bowl.term_sizes.sum())  # more would throw the line out of sight
        return min(way / 50, most) or most / 1000

    def auto_steps(self, bowl: Bowl, start: Array, rate: float) -> float:
        steps = self.steps_to_within(bowl, start, rate, bowl.arrival_gap)
        return self.most_auto_steps if np.isnan(steps) else steps
