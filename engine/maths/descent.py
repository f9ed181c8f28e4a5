"""Gradient descent: the loop from class. Every optimizer runs through it."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from engine.maths.dataset import Array
from engine.maths.objective import Objective
from engine.maths.optimizer import Memory, Optimizer
from engine.maths.schedule import Schedule


class State(NamedTuple):
    """All that is needed to go on from a step."""

    step: int
    theta: Array  # the parameters: b, then W
    memory: Memory  # what the optimizer keeps of earlier gradients


def descend(
    objective: Objective, optimizer: Optimizer, schedule: Schedule, start: State
) -> Iterator[State]:
    """The state after each step, for as long as you ask.

    >>> import numpy as np
    >>> from engine.maths import dataset, line, losses, models, optimizers
    >>> points = dataset.Dataset.of([[0, 3], [1, 3.5], [2, 5.5]])
    >>> straight = models.Linear(line.Basis(centre=(0.0,), scale=(1.0,)))
    >>> objective = Objective(points, straight, losses.LOSSES["mse"])
    >>> steps = descend(objective, optimizers.Batch(), Schedule(0.01), State(0, np.zeros(2), ()))
    >>> next(steps).theta.round(4).tolist()
    [0.08, 0.0967]
    """
    theta, memory = start.theta, start.memory
    for step in count(start.step):
        rows = schedule.rows(step)  # the points to learn from: all of them, or a batch
        gradient = objective.gradient(theta, rows)  # which way is uphill, and how steeply
        direction, memory = optimizer.direction(gradient, memory, step)  # plain: the gradient
        rate = schedule.rate_at(step)
        theta = theta - rate * direction  # W ← W − rate × gradient, and the same for b
        if not objective.penalty.is_smooth:  # the lasso then pulls each weight toward 0
            theta = objective.shrink(theta, rate * optimizer.gain(memory, step), rows)
        yield State(step + 1, theta, memory)
