"""What a diagnosis is made of: sentences, and remedies that are one click each."""

from dataclasses import dataclass, field, replace
from typing import Any

from engine.limits import MAX_STEPS
from engine.maths.runs import Run
from engine.maths.settings import MAX_SEED
from engine.messages import Message, Text
from engine.rounding import round_up
from engine.state.edits import set_descent
from engine.state.experiment import Experiment


@dataclass(frozen=True)
class Remedy:
    label: Message
    changes: dict[str, Any]  # to the Descent
    replays: bool = False  # whether the changed run then plays from its start
    to_model: dict[str, Any] = field(default_factory=dict)

    def applied(self, experiment: Experiment, run: Run | None) -> Experiment:
        changed = set_descent(experiment, run, **self.changes).with_model(**self.to_model)
        return replace(changed, method="gd") if self.replays else changed


@dataclass(frozen=True)
class Diagnosis:
    sentences: tuple[Text, ...]
    remedies: tuple[Remedy, ...] = ()

    @property
    def kind(self) -> str:
        first = next(iter(self.sentences), "")
        return first.key.rpartition(".")[2] if isinstance(first, Message) else ""

    @property
    def is_alarming(self) -> bool:
        return "diverg" in self.kind or self.kind == "blew_up"


def status(key: str, *remedies: Remedy, **facts: Any) -> Diagnosis:
    """A diagnosis of one sentence."""
    return Diagnosis((Message(f"status.{key}", **facts),), remedies)


AUTO_RATE = Remedy(Message("remedy.auto_rate"), {"rate": None})
AUTO_BOTH = Remedy(Message("remedy.auto_rate"), {"rate": None, "epochs": None})
AUTO_EPOCHS = Remedy(Message("remedy.auto_epochs"), {"epochs": None})
STANDARDIZE = Remedy(
    Message("remedy.standardize"), {"standardize": True, "rate": None, "epochs": None}
)
ALL_POINTS = Remedy(
    Message("remedy.all_points"), {"optimizer": "batch", "rate": None, "epochs": None}
)
WATCH_RAW = Remedy(Message("remedy.watch_raw"), {"standardize": False}, replays=True)
NO_THRESHOLD = Remedy(Message("remedy.no_threshold"), {"tol": None})
FROM_ZERO = Remedy(Message("remedy.from_zero"), {"start": "zero"})
DESCEND = Remedy(Message("remedy.descend"), {}, replays=True)
ADD_RIDGE = Remedy(Message("remedy.add_ridge"), {}, to_model={"penalty": "ridge", "strength": 0.01})


def decaying(run: Run) -> Remedy:
    """By the last epoch, the rate is a few hundred times smaller."""
    epochs = max(run.epochs, min(100, MAX_STEPS // run.steps_per_epoch))
    changes = {"decay": round_up(min(200 / epochs, 1), 1), "rate": run.rate, "epochs": epochs}
    return Remedy(Message("remedy.decay"), changes, replays=True)


def another_start(run: Run) -> Remedy:
    seed = (run.descent.seed + (run.descent.start == "random")) % (MAX_SEED + 1)
    changes = {"start": "random", "start_line": None, "seed": seed}
    return Remedy(Message("remedy.another_start"), changes, replays=True)


def stop_at(epoch: int) -> Remedy:
    return Remedy(Message("remedy.stop_at", epoch=epoch), {"epochs": epoch})


def run_for(epochs: int) -> Remedy:
    return Remedy(Message("remedy.epochs", count=epochs), {"epochs": epochs})
