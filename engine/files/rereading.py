"""Reading a table's file in another way, without losing what has been done to the table since."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from msgspec import structs

from engine.maths.dataset import Indices
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.state.experiment import Experiment
from engine.table import Reading, ReadOptions, Spec, Table, choose


def reread(
    experiment: Experiment, options: ReadOptions, progress: Progress = unwatched
) -> Experiment:
    """The settings stay. Another sheet, or other columns, make another table with no edits."""
    from engine.files.reader import read_again  # its libraries are slow to import

    present = experiment.table
    after = read_again(present, options, progress)
    if _layout(after) == _layout(present):
        before = read_again(present, _reading(present).options, progress)
        table, source = _with_edits(after, present, before), experiment.source
    else:
        table, source = after, structs.replace(experiment.source, edited=False)
    fresh = replace(experiment, table=table, spec=_spec_for(table, experiment), source=source)
    return experiment.refitted(fresh)


def _reading(table: Table) -> Reading:
    return table.reading or Reading()


def _layout(table: Table) -> tuple[object, ...]:
    reading = _reading(table)
    return reading.sheet, bool(reading.options.transpose), len(table.fields)


def _spec_for(table: Table, old: Experiment) -> Spec:
    """The same columns, if they are still there and give a plot. Dates may start elsewhere now."""
    if table.lineage is old.table.lineage or table.names == old.table.names:
        spec = structs.replace(old.spec, clocks=()).settled(table)
        kept = Experiment(table=table, spec=spec)
        if kept.data.n and not kept.problem:
            return spec
    return choose(table)


def _with_edits(after: Table, present: Table, before: Table) -> Table:
    """`after`, changed as `present` is changed from `before`. Rows are matched by their lines."""
    ids, lines = present.ids, after.lines_of(after.ids)

    def counterparts(rows: Indices) -> Indices:
        """-1 for a line that is no row any more."""
        wanted = before.lines_of(rows)
        places = np.searchsorted(lines, wanted).clip(max=len(lines) - 1)
        return np.where(lines[places] == wanted, places, -1)

    read, added = ids[ids < before.n], ids[ids >= before.n]
    table = after.adding({0: np.full(len(added), np.nan)}) if len(added) else after
    rows = np.concatenate([counterparts(read), after.n + np.arange(len(added))])
    for column, (held, first) in enumerate(zip(present.fields, before.fields, strict=True)):
        now, was = present.values(column), before.take(ids, column)
        changed = (now != was) & ~(np.isnan(now) & np.isnan(was))
        changed |= np.isin(ids, list(first.unread.keys() - held.unread.keys()))
        changed &= rows >= 0
        # A text's number is its place among the levels, which the two tables need not share.
        is_alike = held.kind == table.fields[column].kind != "text"
        as_number = changed & (is_alike | np.isnan(now))
        table = table.filling(rows[as_number], column, now[as_number])
        for at in np.flatnonzero(changed & ~as_number).tolist():
            with suppress(Refusal, ValueError):  # its column now holds another kind of value
                table = table.writing(int(rows[at]), column, held.text(now[at]))
        if held.column != first.column:
            table = table.renaming(column, held.column)
    reasons = present.stored_reasons(ids)
    moved = reasons != before.stored_reasons(ids)
    for reason in set(reasons[moved].tolist()):
        table = table.leaving_out(rows[moved & (reasons == reason)], reason)
    table = table.without(counterparts(np.setdiff1d(before.ids, read, assume_unique=True)))
    reading = _with_answers(*map(_reading, (after, present, before)))
    return replace(table, reading=reading, lineage=present.lineage)


def _with_answers(after: Reading, present: Reading, before: Reading) -> Reading:
    still_open = [question.message for question in present.questions]
    settled = [each.message for each in before.questions if each.message not in still_open]
    return structs.replace(
        after,
        notes=(*after.notes, *(note for note in present.notes if note not in before.notes)),
        questions=tuple(each for each in after.questions if each.message not in settled),
    )
