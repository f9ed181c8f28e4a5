"""A quadratic loss along its steepest and its flattest direction: two parabolas that never move."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from engine.maths.bowl import Bowl
from engine.maths.closed_form import gaps_by_direction
from engine.maths.dataset import Array
from engine.maths.runs import Run

_ROUND = 1 - 1e-6  # two curvatures in this ratio make a round bowl


@dataclass(frozen=True, eq=False)
class Valley:
    """The loss along one eigenvector of the Hessian."""

    bowl: Bowl
    direction: Array  # what a move along it does to ŷ on the reduced rows; of length 1
    curvature: float

    def offsets(self, theta: Array) -> Array:
        """From the bottom, in y's units: the square is what this direction adds to the MSE."""
        return self.bowl.gaps(theta) @ self.direction

    def factor(self, rate: float) -> float:
        """What a batch step multiplies the offset by."""
        return 1 - rate * self.curvature


def is_round(bowl: Bowl) -> bool:
    return bool(bowl.curvatures[-1] > _ROUND * bowl.curvatures[0])


@lru_cache(maxsize=8)
def valleys(run: Run) -> tuple[Valley, ...]:
    """Across, then along if there are two parameters. The start is on the negative side."""
    bowl = run.objective.bowl
    directions, curvatures = bowl.svd[0].T, bowl.curvatures
    gaps = gaps_by_direction(bowl, run.start)
    if len(gaps) == 2 and is_round(bowl) and gaps.any():
        # Every direction is an eigenvector, so take two that share the error evenly.
        a, b = gaps / np.hypot(*gaps) / np.sqrt(2)
        directions, gaps = np.array([[a - b, a + b], [a + b, b - a]]) @ directions, np.ones(2)
    # Where columns repeat, the flattest direction is level and no step moves along it.
    flattest = max(np.flatnonzero(gaps[1:]) + 1, default=len(gaps) - 1)
    return tuple(
        Valley(bowl, directions[k] * (-1 if gaps[k] > 0 else 1), float(curvatures[k]))
        for k in sorted({0, flattest})
    )
