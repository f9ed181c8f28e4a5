"""Marks as a spreadsheet: a row for each learner, and a column for each step."""

import codecs
import csv
import io
import os
import re
from pathlib import Path

from engine.files.atomic import atomic_write
from engine.files.csv_export import as_cell
from engine.lessons.asks import Answer
from engine.lessons.attempt import Record
from engine.lessons.library import HAND_IN_SUFFIX, Lesson
from engine.lessons.marking import Marks, Paper
from engine.messages import Refusal
from engine.teaching.catalog import Catalog

# A spreadsheet would turn 007 into 7, 3/4 into a date and TRUE into a truth value.
_READ_AS_A_VALUE = re.compile(r"[\d\s.,:/%e+\-()$₩]*\d[\d\s.,:/%e+\-()]*|true|false", re.IGNORECASE)
_DETAILS = ("answer", "tries", "help")


def _text(words: str) -> str:
    words = " ".join("".join(k if k.isprintable() else " " for k in words).split())
    return f"'{words}" if _READ_AS_A_VALUE.fullmatch(words) else as_cell(words)


def _answer(lesson: Lesson, index: int, answer: Answer, say: Catalog) -> str:
    if isinstance(answer, int):
        words = lesson.wording(say.language, "step", index, "choice", answer, "text")
        return f"{answer + 1}: {words}"
    if isinstance(answer, tuple):
        ask = lesson.steps[index].ask
        counted = zip("xy", answer, ask.quantities if ask and ask.click else "xy", strict=True)
        return ", ".join(f"{name} = {at:.4g}" for name, at, q in counted if q is not None)
    return answer if isinstance(answer, str) else f"{answer:.15g}"


def answer_words(lesson: Lesson, paper: Paper, index: int, say: Catalog) -> str:
    """Every answer in turn; for a task, the numbers that it was left at."""
    answers = paper.attempt.records[index].answers
    if not answers:
        return ", ".join(f"{name} = {value:.6g}" for name, value in paper.values[index])
    return " → ".join(_answer(lesson, index, each, say) for each in answers)


def help_words(record: Record, say: Catalog) -> str:
    used = {"card.hint": record.hint, "card.show_me": record.shown}
    return ", ".join(say(key) for key, is_used in used.items() if is_used)


def outcome_words(record: Record, say: Catalog) -> str:
    return say(f"mark.outcome.{record.outcome}") if record.outcome else ""


def solved_count(paper: Paper) -> int:
    return len(paper.attempt.steps_that_are("solved"))


def rows(marks: Marks, say: Catalog) -> list[list[str]]:
    lesson = marks.lesson
    numbers = range(1, lesson.step_count + 1)
    header = [
        *(say("mark.column.name"), say("mark.column.solved")),
        *(say("mark.column.step", number=number) for number in numbers),
        *(say(f"mark.column.{name}", number=number) for number in numbers for name in _DETAILS),
        *(say(f"mark.column.{name}") for name in ("time", "file", "notes")),
    ]

    def details(paper: Paper, index: int, record: Record) -> list[str]:
        answer = answer_words(lesson, paper, index, say)
        is_number = [*map(type, record.answers)] == [float]
        return [answer if is_number else _text(answer), str(record.tries), help_words(record, say)]

    def row(paper: Paper) -> list[str]:
        records = paper.attempt.records
        return [
            *(_text(paper.learner), str(solved_count(paper))),
            *(outcome_words(record, say) for record in records),
            *(cell for each in enumerate(records) for cell in details(paper, *each)),
            f"{paper.handed.time:%Y-%m-%d %H:%M}",
            _text(paper.file),
            _text(" ".join(map(say.text, paper.notes))),
        ]

    return [header, *map(row, marks.papers)]


def as_csv(marks: Marks, say: Catalog) -> str:
    """Every cell is quoted, so that no other separator can start a cell inside one."""
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows(marks, say))
    return text.getvalue()


def write_sheet(path: Path, marks: Marks, say: Catalog) -> None:
    lesson, target = marks.lesson, Path(os.path.realpath(path))
    is_needed = target in (Path(os.path.realpath(lesson.path)), *lesson.folder.files)
    if is_needed or target.suffix.lower() == HAND_IN_SUFFIX:
        raise Refusal("mark.would_overwrite", name=path.name)
    with atomic_write(path) as file:  # without the mark, Excel garbles Hangul
        file.write(codecs.BOM_UTF8 + as_csv(marks, say).encode(errors="replace"))
