"""All that the lesson card shows, in one language."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Card:
    title: str
    number: int  # of the step, from 1
    count: int
    text: str
    choices: tuple[str, ...]  # none for a task
    chosen: int | None
    is_right: bool | None  # None until a choice is made
    feedback: str  # why the choice is right or wrong, or what the task just showed
    hint: str  # empty while it is hidden
    done: bool
