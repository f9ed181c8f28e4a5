"""One stay at one step."""

from dataclasses import dataclass

from engine.lessons.asks import Answer, Verdict
from engine.lessons.stage import Stage
from engine.messages import Message


@dataclass(eq=False)
class Visit:
    index: int
    opening: Stage
    solution: Stage  # a question's: what happens, once it has finished playing
    success: Stage | None = None  # the last moment at which it was done
    shown: bool = False  # done by Show me
    revealed: bool = False  # a question has shown what happens
    answer: Answer | None = None  # the latest
    verdict: Verdict | None = None
    nudge: Message | int | None = None  # the program's own, or the place of one of the teacher's
    hint_shown: bool = False
    seen: tuple[object, ...] = ()  # what a task's checks last read
    best: tuple[object, float | None] = None, None  # a saved state, and its value of `least`
