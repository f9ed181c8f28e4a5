"""What is to be learned, apart from how: a model, a penalty, and any points to test on."""

from dataclasses import dataclass
from functools import lru_cache

from engine.maths.landscape import Landscape, units
from engine.maths.least_squares import Fit
from engine.maths.models import Linear
from engine.maths.penalties import NO_PENALTY, Penalty
from engine.maths.quadratic import Quadratic
from engine.maths.reduction import Reduction


@dataclass(frozen=True)
class Task:
    model: type[Linear] = Linear
    penalty: Penalty = NO_PENALTY
    test: Reduction | None = None

    @classmethod
    def of(cls, objective: Landscape) -> Task:
        return cls(type(objective.model), objective.penalty, objective.test)

    @property
    def is_plain(self) -> bool:
        """Whether its best fit is least squares."""
        return self.model.is_linear and not self.penalty.strength

    def standardizes(self, asked: bool | None) -> bool:
        """A penalty on raw weights would fall hardest on the features with the smallest units."""
        return bool(self.penalty.strength) if asked is None else asked


PLAIN = Task()


@lru_cache(maxsize=12)
def landscape(fit: Fit, task: Task, loss_name: str, standardized: bool) -> Landscape:
    model, loss = task.model.of(fit, units(fit, standardized)), task.model.loss(loss_name)
    kind = Quadratic if model.is_linear and loss.is_squared else Landscape
    penalty = task.penalty if task.penalty.strength else NO_PENALTY
    return kind(fit.data, model, loss, penalty, fit=fit, standardized=standardized, test=task.test)
