"""How slow work reports, and how it is stopped."""

from collections.abc import Callable

# Called often with the share done, from 0 to 1. It raises Cancelled to stop the work.
Progress = Callable[[float], None]


class Cancelled(Exception):
    """Nobody wants the result any more."""


def unwatched(share: float) -> None:
    """The Progress of work that nobody watches."""
