"""The mark command: a folder of hand-ins becomes one spreadsheet."""

import sys
from argparse import Namespace
from pathlib import Path

from engine.lessons import Lesson, course, read_lesson
from engine.lessons.fields import Mistakes
from engine.lessons.mark_sheet import as_csv, write_sheet
from engine.lessons.marking import mark
from engine.messages import Refusal
from engine.teaching.catalog import Catalog


def _lesson(name: str, say: Catalog) -> Lesson:
    """A file, or the number of one in the course."""
    numbered = {str(number): each for number, each in enumerate(course(say.language), 1)}
    return numbered[name] if name in numbered and not Path(name).is_file() else read_lesson(name)


def mark_folder(arguments: Namespace, say: Catalog) -> int:
    try:
        lesson = _lesson(arguments.lesson, say)
    except Mistakes as mistakes:
        print(*map(say.text, mistakes.all), sep="\n", file=sys.stderr)
        return 1
    marks = mark(lesson, arguments.folder, out=arguments.out)
    for problem in marks.problems:
        print(say.text(problem), file=sys.stderr)
    if not marks.papers:
        raise Refusal("mark.none", name=str(arguments.folder))
    if arguments.out:
        write_sheet(arguments.out, marks, say)
        print(say("mark.written", count=len(marks.papers), name=str(arguments.out)), flush=True)
    else:
        print(as_csv(marks, say).replace("\r\n", "\n"), end="", flush=True)
    return 0
