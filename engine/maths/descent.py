"""Gradient descent as it is taught: the losses, the gradient and the update rule."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.limits import MAX_MAGNITUDE, MAX_ROWS, MAX_STEPS
from engine.maths.dataset import Array
from engine.maths.line import Line

MAX_SEED, MAX_MOMENTUM = 2**32 - 1, 0.999
Loss = Literal["mse", "half-mse", "half-sse"]
OptimizerName = Literal["batch", "stochastic", "mini-batch", "momentum", "adam"]
Start = Literal["zero", "random", "chosen"]
Positive = Annotated[float, Meta(gt=0, le=MAX_MAGNITUDE)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]


class Descent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Everything that, with the data, decides a run. None is Auto, or for `tol`, no threshold."""

    loss: Loss = "mse"
    rate: Positive | None = None
    epochs: Annotated[int, Meta(ge=1, le=MAX_STEPS)] | None = None
    tol: Positive | None = None
    standardize: bool = False
    start: Start = "zero"
    start_line: Line | None = None  # for a chosen start
    seed: Seed = 1
    optimizer: OptimizerName = "batch"
    batch_size: Annotated[int, Meta(ge=1, le=MAX_ROWS)] = 4
    momentum: Annotated[float, Meta(ge=0, le=MAX_MOMENTUM)] = 0.9


def loss_weight(loss: Loss, n: int) -> float:
    """What multiplies mean(e·x) in the derivative of the loss over n points."""
    return {
        "mse": 2,  # mean(e²)     →  2·mean(e·x)
        "half-mse": 1,  # ½·mean(e²)   →  mean(e·x)
        "half-sse": n,  # ½·sum(e²)    →  sum(e·x)
    }[loss]


def gradient(terms: Array, y: Array, coefs: Array, weight: float) -> Array:
    """∂loss/∂b and ∂loss/∂W together: b's term is always 1, and W's is x."""
    errors = terms @ coefs - y
    return errors @ terms * (weight / len(y))


def step(coefs: Array, direction: Array, rate: float) -> Array:
    """W ← W − rate × gradient, and the same for b."""
    return coefs - rate * direction
