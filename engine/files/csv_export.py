"""The points and the steps of a run, as text for a spreadsheet."""

import codecs
import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec
import numpy as np

from engine.files.atomic import atomic_write
from engine.maths.dataset import Column, Indices
from engine.maths.line import conversion, settled
from engine.maths.runs import Run
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.table import Reason, Table
from engine.table.terms import Term
from engine.teaching.catalog import Catalog
from engine.teaching.naming import term_name
from engine.teaching.table_words import reason_name

_PIECE_CELLS = 30_000
# What a spreadsheet would take for a formula, or a reader for a row of data or a comment.
_NOT_A_NAME = re.compile(r"[=+\-@#＝＋－＠].*|[\d.,]+(e[+-]?\d+)?%?", re.IGNORECASE)
_NOT_A_CELL = re.compile(r"'*[=+\-@#＝＋－＠\t\r]")


class Exported(NamedTuple):
    """A column of the data export."""

    column: int  # in the table
    term: Term | None = None  # for numbers; without one, the cells are written as words

    @classmethod
    def of(cls, term: Term) -> Exported:
        return cls(term.column, term if term.level is None else None)


def exported(experiment: Experiment) -> list[Exported]:
    """The row's label, each x, the colour, then y: in the data's own units, before any log."""
    made, colour, label = experiment.design, experiment.spec.colour, experiment.table.label
    *x, y = (Exported.of(made.terms[places.start]) for places in made.places)
    colours = [Exported(colour)] if colour is not None and Exported(colour) not in (*x, y) else []
    is_labelled = label is not None and label not in (colour, *made.spec.used)
    labels = [Exported(label or 0)] * is_labelled
    return [*labels, *x, *colours, y]


def as_cell(text: str) -> str:
    """A user's text, which no spreadsheet will run."""
    return f"'{text}" if _NOT_A_CELL.match(text) else text


def _header(names: Iterable[str], separator: str, ending: str) -> bytes:
    plain = [" ".join(name.split()) for name in names]
    cells = [f"'{name}" if _NOT_A_NAME.fullmatch(name) else name for name in plain]
    # Where a semicolon parts the columns, an unquoted one would start a cell of its own.
    quote_all = any(";" in cell for cell in cells)
    line = io.StringIO()
    csv.writer(
        line,
        delimiter=separator,
        lineterminator=ending,
        quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL,
    ).writerow(cells)
    return line.getvalue().encode(errors="replace")


def _lines(rows: Sequence[Sequence[float]], separator: str, ending: str) -> bytes:
    """JSON's numbers are the shortest that read back exactly, and msgspec writes them quickly."""
    text = msgspec.json.encode(rows)[2:-2] + b"],["
    return text.replace(b"],[", ending.encode()).replace(b",", separator.encode())


def _csv(names: Iterable[str], parts: Iterable[Sequence[Sequence[float]]]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _header(names, ",", "\r\n")  # without the mark, Excel garbles Hangul
    for rows in parts:
        yield _lines(rows, ",", "\r\n")


def named(experiment: Experiment, each: Exported) -> Column:
    held = experiment.table.fields[each.column]
    return each.term.source(held) if each.term else held.column


def cells(experiment: Experiment, each: Exported, rows: Indices) -> list[float] | list[str]:
    """Only a user's text is guarded: −1 as a category is still a number."""
    table = experiment.table
    if each.term:
        return each.term.counted(table.take(rows, each.column)).tolist()
    held = table.fields[each.column]
    words = list(map(held.text, table.take(rows, each.column).tolist()))
    return list(map(as_cell, words)) if held.kind == "text" else words


def _points(
    experiment: Experiment, points: Indices, say: Catalog, marks: str, progress: Progress
) -> Iterator[bytes]:
    """`marks` is the separator and then the line's ending."""
    columns, (separator, ending) = exported(experiment), (marks[0], marks[1:])
    yield _header((say.text(named(experiment, each).label) for each in columns), separator, ending)
    size = _PIECE_CELLS // len(columns)
    for at in range(0, len(points), size):
        progress(at / len(points))
        rows = experiment.design.rows_of(points[at : at + size])
        piece = list(zip(*(cells(experiment, each, rows) for each in columns), strict=True))
        if all(each.term for each in columns):
            yield _lines(piece, separator, ending)
        else:
            text = io.StringIO()
            csv.writer(
                text, delimiter=separator, lineterminator=ending, quoting=csv.QUOTE_NONNUMERIC
            ).writerows(piece)
            yield text.getvalue().encode(errors="replace")


def data_csv(
    experiment: Experiment, say: Catalog, progress: Progress = unwatched
) -> Iterator[bytes]:
    yield codecs.BOM_UTF8
    yield from _points(experiment, np.arange(experiment.data.n), say, ",\r\n", progress)


def export_data(
    path: Path | str, scene: Scene, say: Catalog, progress: Progress = unwatched
) -> None:
    with atomic_write(path) as file:
        file.writelines(data_csv(scene.experiment, say, progress))


def export_table(
    path: Path | str, scene: Scene, say: Catalog, progress: Progress = unwatched
) -> None:
    """Every column and row, in the file's order. A last column says why a row is left out."""
    made = scene.analysis.design
    table, ids, has_reasons = made.table, made.table.ids, made.data.n < made.table.n
    names = [say.text(column.label) for column in table.columns]
    size = _PIECE_CELLS // len(names) + 1
    words = {reason: say.text(reason_name(reason)) if reason else "" for reason in Reason}
    with atomic_write(path) as file:
        header = [*names, *[say("sheet.left_out")] * has_reasons]
        file.write(codecs.BOM_UTF8 + _header(header, ",", "\r\n"))
        for at in range(0, len(ids), size):
            progress(at / len(ids))
            rows, text = ids[at : at + size], io.StringIO()
            columns = [_whole_cells(table, rows, column) for column in range(len(names))]
            reasons = [[words[reason] for reason in made.reasons(rows)]] if has_reasons else []
            writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
            writer.writerows(zip(*columns, *reasons, strict=True))
            file.write(text.getvalue().encode(errors="replace"))


def _whole_cells(table: Table, rows: Indices, column: int) -> list[float | str]:
    held = table.fields[column]
    if held.kind != "number":
        return list(map(as_cell, table.texts(rows, column)))
    pairs = zip(rows.tolist(), table.take(rows, column).tolist(), strict=True)
    return [
        as_cell(held.unread.get(row, "")) if math.isnan(cell) else _shortest(cell)
        for row, cell in pairs
    ]


def _shortest(cell: float) -> float:
    return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell


def clipboard_text(
    experiment: Experiment,
    indices: Sequence[int] | Indices | None,
    say: Catalog,
    progress: Progress = unwatched,
) -> str:
    """The chosen points, or all for None, under their header and parted by tabs."""
    points = np.arange(experiment.data.n) if indices is None else np.asarray(indices, np.intp)
    return b"".join(_points(experiment, points, say, "\t\n", progress)).decode()


def export_epochs(
    path: Path | str, scene: Scene, say: Catalog, progress: Progress = unwatched
) -> None:
    """Every step of the present run, wherever the playhead is."""
    run = scene.analysis.run
    if run is None:
        raise Refusal("file.no_run")
    run.finish(progress)
    basis = run.objective.model.basis
    counters = [say("file.epoch"), *[say("file.step")] * (run.steps_per_epoch > 1)]
    terms = (term_name(scene.data.columns, basis.degree, t) for t in [*range(1, basis.size), 0])
    measure = say(f"measure.{run.objective.loss.measure}")
    with atomic_write(path) as file:
        file.writelines(_csv([*counters, *map(say.text, terms), measure], _steps(run, progress)))


def _steps(run: Run, progress: Progress) -> Iterator[Sequence[Sequence[float]]]:
    model = run.objective.model
    size = _PIECE_CELLS // (model.basis.size + 3) if run.objective.is_quick else 16
    with np.errstate(all="ignore"):
        to_units = conversion(model.basis, model.basis.raw)[:, model.free_terms.start :].T
    for first in range(0, run.steps + 1, size):
        progress(first / (run.steps + 1))
        steps = np.arange(first, min(first + size, run.steps + 1))
        with np.errstate(all="ignore"):
            coefs, mse = run.theta_at(steps), run.measure_at(steps)
            b, *weights = settled(coefs @ to_units, np.abs(coefs) @ np.abs(to_units)).T
        epochs = -(-steps // run.steps_per_epoch)  # the one that the step is part of
        columns = [epochs, *[steps] * (run.steps_per_epoch > 1), *weights, b, mse]
        yield list(zip(*(column.tolist() for column in columns), strict=True))
