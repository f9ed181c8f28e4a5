"""Edits of the table and of what is fitted. Columns are its positions, and rows are its ids.

Each keeps the settings, and refuses with a sentence rather than leave nothing to plot.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from engine.limits import MAX_FEATURES
from engine.maths.dataset import Column
from engine.messages import Refusal
from engine.state.experiment import Experiment
from engine.table import Question, Spec, Table, corrections
from engine.table.choosing import check_loggable
from engine.table.table import Rows


def with_spec(experiment: Experiment, spec: Spec) -> Experiment:
    if experiment.model.function.classifies:
        spec = structs.replace(spec, categories=(*spec.categories, spec.y))
    return experiment.following(replace(experiment, spec=spec.settled(experiment.table)))


def _with(experiment: Experiment, **changes: Any) -> Experiment:
    return with_spec(experiment, structs.replace(experiment.spec, **changes))


def _swapped(experiment: Experiment, place: int, column: int) -> Experiment:
    """A column that is already in use changes places with the one that it replaces."""
    used = list(experiment.spec.used)
    if column in used:
        used[used.index(column)] = used[place]
    used[place] = column
    *x, y = used
    categories = tuple(at for at in experiment.spec.categories if at != y or y == experiment.spec.y)
    if (held := experiment.table.fields[y]).kind == "text" and len(held.levels) == 2:
        categories += (y,)  # 0 and 1
    return _with(experiment, x=tuple(x), y=y, categories=categories)


def choose_x(experiment: Experiment, column: int, feature: int = 0) -> Experiment:
    """In place of the x at position `feature`."""
    return _swapped(experiment, feature, column)


def choose_y(experiment: Experiment, column: int) -> Experiment:
    return _swapped(experiment, -1, column)


def add_feature(experiment: Experiment, column: int) -> Experiment:
    spec = experiment.spec
    if column in spec.used:
        raise Refusal("terms.in_use", column=experiment.table.columns[column].title)
    if len(spec.x) == MAX_FEATURES:
        raise Refusal("data.too_many_features", most=MAX_FEATURES)
    return _with(experiment, x=(*spec.x, column))


def remove_feature(experiment: Experiment, column: int) -> Experiment:
    x = tuple(at for at in experiment.spec.x if at != column)
    if not x:
        raise Refusal("terms.last_x")
    return _with(experiment, x=x)


def _toggled(columns: tuple[int, ...], column: int, on: bool) -> tuple[int, ...]:
    return (*(at for at in columns if at != column), *[column] * on)


def set_log(experiment: Experiment, column: int, on: bool) -> Experiment:
    if on:
        check_loggable(experiment.table, experiment.spec, column)
    return _with(experiment, logged=_toggled(experiment.spec.logged, column, on))


def set_category(experiment: Experiment, column: int, on: bool) -> Experiment:
    return _with(experiment, categories=_toggled(experiment.spec.categories, column, on))


def set_colour(experiment: Experiment, column: int | None) -> Experiment:
    return _with(experiment, colour=column)


def rename(experiment: Experiment, column: int, named: Column) -> Experiment:
    return experiment.with_table(experiment.table.renaming(column, named))


def set_cell(
    experiment: Experiment, row: int, column: int, value: float | str | None
) -> Experiment:
    return experiment.with_table(experiment.table.writing(row, column, value))


def leave_out(experiment: Experiment, rows: Rows) -> Experiment:
    return experiment.with_table(experiment.table.leaving_out(rows))


def take_back(experiment: Experiment, rows: Rows) -> Experiment:
    return experiment.with_table(experiment.table.taking_back(rows))


def answer(experiment: Experiment, question: Question, said: str) -> Experiment:
    """For an answer that needs no file."""
    return _mended(experiment, corrections.answered(experiment.table, question, said))


def mark_missing(experiment: Experiment, column: int, text: str) -> Experiment:
    return _mended(experiment, corrections.as_missing(experiment.table, column, text))


def _mended(experiment: Experiment, table: Table) -> Experiment:
    """A file that is read rightly has not been edited."""
    is_read = experiment.source.kind in ("file", "pasted")
    return (
        experiment.following(replace(experiment, table=table))
        if is_read
        else experiment.with_table(table)
    )


def add_empty_row(experiment: Experiment) -> Experiment:
    return experiment.with_table(experiment.table.adding({0: np.nan}))


def columns_for(experiment: Experiment, rows: Table) -> Sequence[int]:
    """Where bare rows of numbers would go: in all the columns, or else in each x and then y."""
    fields = experiment.table.fields
    columns = range(len(fields)) if len(rows.fields) == len(fields) else experiment.spec.used
    kinds = [held.kind for held in rows.fields if not held.unread]
    fit = kinds == [fields[at].kind for at in columns] == ["number"] * len(rows.fields)
    return columns if fit else ()


def add_rows(experiment: Experiment, rows: Table) -> Experiment:
    """`rows` has numbers in the data's own units, for the columns that `columns_for` gives."""
    kept = np.concatenate([np.empty(0, bool), *(page.left_out == 0 for page in rows.pages)])
    columns = columns_for(experiment, rows)
    values = {column: rows.values(at)[kept] for at, column in enumerate(columns)}
    return experiment.with_table(experiment.table.adding(values))


def remove_rows(experiment: Experiment, rows: Rows) -> Experiment:
    return experiment.with_table(experiment.table.without(rows))
