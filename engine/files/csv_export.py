"""The points and the steps of a run, as text for a spreadsheet."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import msgspec
import numpy as np

from engine.files.atomic import atomic_write
from engine.files.saved_work import pieces
from engine.maths.dataset import Dataset, Indices
from engine.maths.line import conversion, settled
from engine.maths.runs import Run
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.naming import term_name

_PIECE_CELLS = 30_000
# What a spreadsheet would take for a formula, or a reader for a row of data or a comment.
_NOT_A_NAME = re.compile(r"[=+\-@#＝＋－＠].*|[\d.,]+(e[+-]?\d+)?%?", re.IGNORECASE)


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


def _labels(data: Dataset, say: Catalog) -> list[str]:
    return [say.text(column.label) for column in data.columns]


def data_csv(data: Dataset, say: Catalog, progress: Progress = unwatched) -> Iterator[bytes]:
    return _csv(_labels(data, say), (rows.tolist() for rows in pieces(data, progress)))


def export_data(
    path: Path | str, scene: Scene, say: Catalog, progress: Progress = unwatched
) -> None:
    with atomic_write(path) as file:
        file.writelines(data_csv(scene.data, say, progress))


def clipboard_text(
    data: Dataset,
    indices: Sequence[int] | Indices | None,
    say: Catalog,
    progress: Progress = unwatched,
) -> str:
    """The chosen rows, or all for None, under their header and parted by tabs."""
    chosen = data if indices is None else Dataset.of(data.take(indices), data.columns)
    lines = (_lines(rows.tolist(), "\t", "\n") for rows in pieces(chosen, progress))
    return b"".join([_header(_labels(data, say), "\t", "\n"), *lines]).decode()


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
    with atomic_write(path) as file:
        file.writelines(_csv([*counters, *map(say.text, terms), "MSE"], _steps(run, progress)))


def _steps(run: Run, progress: Progress) -> Iterator[Sequence[Sequence[float]]]:
    model = run.objective.model
    size = _PIECE_CELLS // (model.basis.size + 3)
    with np.errstate(all="ignore"):
        to_units = conversion(model.basis, model.basis.raw)[:, model.free_terms.start :].T
    for first in range(0, run.steps + 1, size):
        progress(first / (run.steps + 1))
        steps = np.arange(first, min(first + size, run.steps + 1))
        with np.errstate(all="ignore"):
            coefs, mse = run.theta_at(steps), run.mse_at(steps)
            b, *weights = settled(coefs @ to_units, np.abs(coefs) @ np.abs(to_units)).T
        epochs = -(-steps // run.steps_per_epoch)  # the one that the step is part of
        columns = [epochs, *[steps] * (run.steps_per_epoch > 1), *weights, b, mse]
        yield list(zip(*(column.tolist() for column in columns), strict=True))
