"""What a diagnosis is made of: sentences, and remedies that are one click each."""

from dataclasses import dataclass
from typing import Any

from engine.messages import Message, Text


@dataclass(frozen=True)
class Remedy:
    label: Message
    changes: dict[str, Any]  # to the Descent
    replays: bool = False  # whether the changed run then plays from its start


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


def run_for(epochs: int) -> Remedy:
    return Remedy(Message("remedy.epochs", count=epochs), {"epochs": epochs})
