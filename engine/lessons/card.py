"""All that the lesson card shows, in one language."""

from dataclasses import dataclass
from typing import Literal

from engine.lessons.library import Lesson
from engine.lessons.placeholders import fill
from engine.lessons.stage import Stage
from engine.lessons.visit import Visit
from engine.messages import Message
from engine.teaching.catalog import Catalog

Tone = Literal["", "right", "shown", "near", "wrong"]


@dataclass(frozen=True, kw_only=True)
class Card:
    title: str
    number: int  # of the step, from 1
    count: int
    kind: str  # task, choice, number, click or words
    text: str
    choices: tuple[str, ...]
    chosen: int | None
    typed: str  # the latest answer, if it was a number or words
    feedback: str  # why the answer is right or wrong, a nudge, or what the task just showed
    tone: Tone
    hint: str  # empty while it is hidden
    done: bool


def card_of(lesson: Lesson, visit: Visit, on_screen: Stage, say: Catalog) -> Card:
    step, answer = lesson.steps[visit.index], visit.answer

    def words(stage: Stage, *path: str | int) -> str:
        return fill(lesson.wording(say.language, "step", visit.index, *path), stage, say)

    # A prediction is still about the scene that it was put on, after that has changed.
    asked = visit.opening if step.rules.waits else on_screen
    result = (
        visit.solution.answered(answer)
        if step.works_out_its_answer or step.rules.waits
        else on_screen
    )
    chosen = answer if isinstance(answer, int) else None
    parts = [] if chosen is None else [words(result, "choice", chosen, "why")]
    if visit.success:
        parts.append(words(visit.success if step.checks else result, "success"))
    elif isinstance(visit.nudge, Message):
        parts.append(say.text(visit.nudge))
    elif visit.nudge is not None:
        parts.append(words(result, "nudge", visit.nudge, "text"))
    tone: Tone = "near" if parts else ""
    if visit.success:
        tone = "shown" if visit.shown else "right"
    elif visit.verdict and visit.verdict.kind == "wrong":
        tone = "wrong"
    return Card(
        title=lesson.wording(say.language, "title"),
        number=visit.index + 1,
        count=len(lesson.steps),
        kind=step.kind,
        text=words(asked, "text"),
        choices=tuple(words(asked, "choice", at, "text") for at in range(len(step.choices))),
        chosen=chosen,
        typed=f"{answer:.15g}"
        if isinstance(answer, float)
        else answer
        if isinstance(answer, str)
        else "",
        feedback=" ".join(filter(None, parts)),
        tone=tone,
        hint=words(asked, "hint") if visit.hint_shown else "",
        done=visit.success is not None,
    )
