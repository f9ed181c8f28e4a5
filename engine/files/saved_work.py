"""Format 1 of the .reglab file: JSON, with the settings first and then one point to a line."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, Self

import msgspec
import numpy as np
from msgspec import Meta, Struct, structs

from engine.files.atomic import atomic_write
from engine.limits import MAX_FEATURES, MAX_MAGNITUDE, MAX_PINS, MAX_ROWS, MAX_STEPS
from engine.maths.dataset import Array, Column, Dataset
from engine.maths.line import Line
from engine.maths.settings import Descent
from engine.messages import Refusal
from engine.progress import Progress, unwatched
from engine.state.display import Display, Viewport, fitted_viewport
from engine.state.experiment import Experiment, Method, Model, Source
from engine.state.workspace import Work
from engine.teaching.catalog import Catalog

SUFFIX = ".reglab"
FORMAT = 1
PROGRAM = "Regression Lab"
DAMAGE = (ValueError, RecursionError, msgspec.DecodeError)  # what reading bad bytes can raise

_HEAD_BYTES = 4_000_000  # all but the rows must fit in this
_PIECE_BYTES = 250_000  # parsed at a time, so that the window's thread is never kept waiting
_PIECE_CELLS = 30_000
# No text in the file can match these, since a quote in a JSON string is escaped.
_OURS = re.compile(rb'"program"\s*:\s*"%s"' % PROGRAM.encode())
_VERSION = re.compile(rb'"format"\s*:\s*(\d{1,9})\b')
_ROWS = re.compile(rb',\s*"rows"\s*:\s*\[')
_END = re.compile(rb"\s*\]\s*\}\s*")


class Setup(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An Experiment without its rows."""

    columns: Annotated[tuple[Column, ...], Meta(min_length=2, max_length=MAX_FEATURES + 1)]
    source: Source = Source()
    method: Method = "ols"
    model: Model = Model()
    descent: Descent = Descent()
    pinned_runs: Annotated[tuple[Descent, ...], Meta(max_length=MAX_PINS)] = ()
    guess: Line | None = None
    pinned_guesses: Annotated[tuple[Line, ...], Meta(max_length=MAX_PINS)] = ()
    revealed: bool = False
    mae_line: bool = False
    draft: tuple[float | None, ...] = ()

    @classmethod
    def of(cls, experiment: Experiment) -> Self:
        settings = {name: getattr(experiment, name) for name in cls.__struct_fields__[1:]}
        return cls(columns=experiment.data.columns, **settings)

    def experiment(self, data: Dataset) -> Experiment:
        """Raises ValueError for what the types let through but the engine could not use."""
        guesses = filter(None, (self.guess, *self.pinned_guesses))
        if data.d == 1 and any(line.basis.size != 2 for line in guesses):
            raise ValueError("the learner's lines are straight")
        say = Catalog()
        try:
            for text in (self.source.title, *(column.label for column in self.columns)):
                say.text(text)
        except KeyError as error:
            raise ValueError("not a built-in name") from error
        settings = structs.asdict(self)
        del settings["columns"]
        return Experiment(data=data, **settings)


class Head(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A Work without its rows."""

    program: str = PROGRAM
    format: Annotated[int, Meta(ge=FORMAT, le=FORMAT)] = FORMAT
    experiment: Setup
    display: Display = Display()
    playhead: Annotated[int, Meta(ge=0, le=MAX_STEPS * MAX_ROWS)] = 0

    @classmethod
    def of(cls, work: Work) -> Self:
        return cls(experiment=Setup.of(work.experiment), display=work.display, playhead=work.step)

    def work(self, data: Dataset) -> Work:
        return Work(self.experiment.experiment(data), _usable(self.display, data), self.playhead)


def _usable(display: Display, data: Dataset) -> Display:
    """A view that cannot be shown is reset: it is no reason to withhold someone's points."""
    views = display.viewport, fitted_viewport(data), Viewport()
    probe, default = display.probe or (), Display()
    return structs.replace(
        display,
        viewport=next(view for view in views if view.is_usable),
        probe=probe if len(probe) == data.d and _within(probe, 1000 * MAX_MAGNITUDE) else None,
        camera=display.camera if _within(display.camera, 1e9) else default.camera,
        pair=display.pair if all(0 <= p <= MAX_FEATURES for p in display.pair) else default.pair,
    )


def _within(values: tuple[float, ...], most: float) -> bool:
    return all(abs(value) <= most for value in values)


def as_json(record: Struct) -> bytes:
    """Unlike msgspec's own, this takes numpy's scalars and a file name that is not valid text."""
    plain = msgspec.to_builtins(record, enc_hook=lambda scalar: scalar.item())
    return json.dumps(plain, indent=2, ensure_ascii=False).encode(errors="replace")


def pieces(data: Dataset, progress: Progress) -> Iterator[Array]:
    """The rows, in pieces that each take a few milliseconds to put into words."""
    size, done = _PIECE_CELLS // len(data.columns), 0
    for block in data.blocks:
        for at in range(0, len(block.rows), size):
            progress((done + at) / data.n)
            yield block.rows[at : at + size]
        done += len(block.rows)


def save(path: Path | str, work: Work, progress: Progress = unwatched) -> None:
    with atomic_write(path) as file:
        file.write(as_json(Head.of(work)).removesuffix(b"\n}") + b',\n  "rows": [')
        for count, rows in enumerate(pieces(work.experiment.data, progress)):
            lines = msgspec.json.encode(rows.tolist())[1:-1].replace(b"],", b"],\n    ")
            file.write((b",\n    " if count else b"\n    ") + lines)
        file.write(b"\n  ]\n}\n")


def load(path: Path | str, progress: Progress = unwatched) -> Work:
    path = Path(path)
    try:
        with path.open("rb") as file:
            head, size = _read_head(file, path.name), path.stat().st_size
            data = Dataset(head.experiment.columns)
            for rows in _read_rows(file):
                progress(file.tell() / size)
                if rows.shape[1] != len(data.columns):
                    raise ValueError("a row needs one number a column")
                data = data.adding(rows)
        return head.work(data)
    except FileNotFoundError as error:
        raise Refusal("file.missing", name=path.name) from error
    except OSError as error:
        raise Refusal("file.not_read", name=path.name) from error
    except DAMAGE as error:
        raise Refusal("file.damaged", name=path.name) from error


def _read_head(file: BinaryIO, name: str) -> Head:
    """Leaves the file at its first row."""
    start = file.read(_HEAD_BYTES)
    if not _OURS.search(start):
        raise Refusal("file.foreign", name=name)
    if (version := _VERSION.search(start)) and int(version[1]) > FORMAT:
        raise Refusal("file.newer", name=name)
    if not (version and (rows := _ROWS.search(start))):
        raise ValueError("cut short")
    file.seek(rows.end())
    return msgspec.json.decode(start[: rows.start()].decode("utf-8-sig") + "}", type=Head)


def _read_rows(file: BinaryIO) -> Iterator[Array]:
    """A piece is cut after a row's `]`, and what follows waits for the next piece."""
    text, opening = b"", b"["
    while piece := file.read(_PIECE_BYTES):
        text += piece
        cut = text.rfind(b"]") + 1
        if cut and text[: cut - 1].rstrip()[-1:] in (b"]", b""):  # that one closes the whole list
            cut = text.rfind(b"]", 0, cut - 1) + 1
        if cut:
            rows = msgspec.json.decode(opening + text[:cut] + b"]", type=list[list[float]])
            yield np.array(rows if opening == b"[" else rows[1:], ndmin=2)
            text, opening = text[cut:], b"[[]"  # a stand-in for the row before the next comma
        if len(text) > _HEAD_BYTES:
            break
    if not _END.fullmatch(text):
        raise ValueError("cut short")
