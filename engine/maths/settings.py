"""Everything that, with the data, decides a run of gradient descent."""

from dataclasses import fields
from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta, Struct

from engine.limits import MAX_MAGNITUDE, MAX_ROWS, MAX_STEPS
from engine.maths.line import Line
from engine.maths.losses import LOSSES
from engine.maths.models import MODELS
from engine.maths.optimizer import Optimizer
from engine.maths.optimizers import OPTIMIZERS
from engine.maths.penalties import PENALTIES

if TYPE_CHECKING:
    LossName = str
    OptimizerName = str
    ModelName = str
    PenaltyName = str
else:
    LossName, OptimizerName = Literal[tuple(LOSSES)], Literal[tuple(OPTIMIZERS)]
    ModelName, PenaltyName = Literal[tuple(MODELS)], Literal[tuple(PENALTIES)]

MAX_SEED, MAX_MOMENTUM = 2**32 - 1, 0.999
Start = Literal["zero", "random", "chosen"]
Positive = Annotated[float, Meta(gt=0, le=MAX_MAGNITUDE)]
NotNegative = Annotated[float, Meta(ge=0, le=MAX_MAGNITUDE)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]


class Descent(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """None is Auto, or for `tol`, no threshold."""

    loss: LossName = "mse"
    rate: Positive | None = None
    epochs: Annotated[int, Meta(ge=1, le=MAX_STEPS)] | None = None
    tol: Positive | None = None
    decay: NotNegative = 0.0
    standardize: bool | None = None
    start: Start = "zero"
    start_line: Line | None = None  # for a chosen start
    seed: Seed = 1
    optimizer: OptimizerName = "batch"
    batch_size: Annotated[int, Meta(ge=1, le=MAX_ROWS)] = 4
    momentum: Annotated[float, Meta(ge=0, le=MAX_MOMENTUM)] = 0.9

    @property
    def optimizer_settings(self) -> list[str]:
        """The names of the settings that the chosen optimizer uses."""
        return [field.name for field in fields(OPTIMIZERS[self.optimizer])]

    def make_optimizer(self) -> Optimizer:
        settings = {name: getattr(self, name) for name in self.optimizer_settings}
        return OPTIMIZERS[self.optimizer](**settings)
