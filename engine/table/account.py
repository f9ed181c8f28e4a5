"""What a design leaves out or assumes, in sentences."""

import math
from collections.abc import Sequence

from engine.limits import MAX_MAGNITUDE
from engine.messages import Message, Refusal
from engine.table.design import Design, place
from engine.table.fields import show_date
from engine.table.reading import Question
from engine.table.table import Reason

LINES_NAMED = 10
_NOTES = {
    Reason.MISSING: "table.skipped",
    Reason.UNREAD: "terms.unread_rows",
    Reason.TOTAL: "table.totals",
    Reason.FOOTNOTE: "terms.footnote_rows",
    Reason.LEARNER: "terms.learner_rows",
    Reason.HIDDEN: "terms.hidden_rows",
    Reason.RAGGED: "terms.ragged_rows",
}


def lines_note(key: str, lines: Sequence[int], count: int | None = None) -> list[Message]:
    """A note that counts the lines and names the first few, or none if there are none."""
    count = len(lines) if count is None else count
    named = [str(line) for line in sorted(lines)[:LINES_NAMED]] + ["…"] * (count > LINES_NAMED)
    return [Message(key, count=count, lines=named)] if count else []


def notes(made: Design) -> list[Message]:
    table, found = made.table, []
    for reason, key in _NOTES.items():
        rows = made.left_out(reason)
        found += lines_note(key, list(map(table.line_of, rows[:LINES_NAMED].tolist())), len(rows))
    unused = set(table.names) - {table.names[column] for column in made.spec.used}
    read = table.reading.notes if table.reading else ()
    found += [note for note in read if note.facts.get("column") not in unused]
    for clock in made.spec.clocks:
        title, date = table.fields[clock.column].column.title, show_date(clock.origin)
        found.append(Message(f"table.since.{clock.unit}", column=title, date=date))
    return found


def open_questions(made: Design) -> list[Question]:
    """Those whose answers could change the fit. Any about the table's very shape come first."""

    def matters(question: Question) -> bool:
        if question.column not in (None, *made.spec.used):
            return False
        rows, out_anyway = question.rows, {Reason.MISSING, Reason.LEARNER}
        pieces = (made.table.existing(rows[at : at + 1000]) for at in range(0, len(rows), 1000))
        return not rows or not all(out_anyway.issuperset(made.reasons(some)) for some in pieces)

    asked = filter(matters, made.table.reading.questions if made.table.reading else ())
    return sorted(asked, key=lambda question: question.option in ("missing", "keep_all_rows"))


def lacks(made: Design, row: int) -> Message:
    """Why a row that nobody left out is still not a point."""
    table = made.table
    column = next(at for at in made.spec.used if math.isnan(table.take([row], at)[0]))
    key = "terms.row_unread" if row in table.fields[column].unread else "terms.row_lacks"
    return Message(key, **place(table, row, column))


def check(made: Design) -> None:
    """Refuses what a fit with nobody to look must not pass over."""
    table = made.table
    for question in open_questions(made):
        raise Refusal(question.message.key, **question.message.facts)
    if made.problem:
        raise Refusal(made.problem.key, **made.problem.facts)
    for row in made.left_out(Reason.UNREAD)[:1].tolist():
        column = next(at for at in made.spec.used if row in table.fields[at].unread)
        key = f"table.not_a_{table.fields[column].kind}"
        key = "table.too_large" if _is_too_large(table.text(row, column)) else key
        raise Refusal(key, most=MAX_MAGNITUDE, **place(table, row, column))
    if table.n and not made.data.n:
        for column in made.spec.used:
            if all(map(math.isnan, table.values(column))):
                raise Refusal("table.empty_column", column=table.fields[column].column.title)
        titles = [table.fields[column].column.title for column in made.spec.used]
        raise Refusal("table.no_complete_row", columns=titles)


def _is_too_large(text: str) -> bool:
    try:
        return abs(float(text)) > MAX_MAGNITUDE and any(map(str.isdigit, text))
    except ValueError:
        return False
