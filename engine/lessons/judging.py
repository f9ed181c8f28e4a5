"""Whether an answer is right: the same rule on the card and in marking."""

from engine.lessons.asks import Answer, Verdict, judge_click, judge_number, judge_words
from engine.lessons.library import Lesson
from engine.lessons.stage import Stage


def judge(lesson: Lesson, index: int, solution: Stage, answer: Answer) -> Verdict:
    """An answer of another kind than the step takes is wrong."""
    step = lesson.steps[index]
    match step.kind, step.ask, answer:
        case "choice", _, int() if answer == step.right_choice_at(solution):
            return Verdict("right")
        case "words", _, str(words):
            return judge_words(lesson.accepted_words(index), words)
        case "number", ask, float(number) if ask:
            return judge_number(ask, ask.truth(solution)[0] or 0.0, number)
        case "click", ask, tuple(place) if ask:
            return judge_click(ask, ask.truth(solution), place)
    return Verdict("wrong")
