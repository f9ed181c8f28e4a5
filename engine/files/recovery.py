"""Unsaved work, kept on disk as it changes.

Each window has its own SQLite file. A transaction makes every change whole, and SQLite's lock,
which the system lets go of however the process ends, marks the file of a window that still runs.
"""

import os
import sqlite3
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import msgspec
import numpy as np
from msgspec import Meta, Struct

from engine.files import folders, format_1
from engine.files.records import (
    DAMAGE,
    FORMAT,
    Playhead,
    SavedColumn,
    Setup,
    TableNotes,
    as_json,
    usable_work,
)
from engine.messages import Refusal, Text
from engine.state.display import Display
from engine.state.experiment import Experiment
from engine.state.workspace import Work
from engine.table import Field
from engine.table.table import Page

# A leftover is pruned only when it is both older than this and not among this many of the newest.
KEPT_DAYS, KEPT_COUNT = 365, 50

_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA locking_mode = EXCLUSIVE;
    BEGIN EXCLUSIVE;
    CREATE TABLE IF NOT EXISTS contents (id INTEGER PRIMARY KEY, json BLOB);
    CREATE TABLE IF NOT EXISTS blocks (id INTEGER PRIMARY KEY AUTOINCREMENT, numbers BLOB);
    COMMIT;
"""
_TROUBLE = (sqlite3.Error, OSError, Refusal, TypeError, *DAMAGE)


_Piece = Page | Field  # stored once each, in `blocks`
_Fetch = Callable[[int], bytes]


class _Entry(Struct, kw_only=True):
    setup: Setup
    display: Display
    playhead: Playhead
    table: TableNotes
    points: int
    columns: list[int]
    pages: list[int]

    def work(self, fetch: _Fetch) -> Work:
        fields = [msgspec.json.decode(fetch(id_), type=SavedColumn).field() for id_ in self.columns]
        table = self.table.table(fields, (_page(fetch(id_), len(fields)) for id_ in self.pages))
        return usable_work(self.setup.experiment(table), self.display, self.playhead)


class _OldEntry(Struct):
    head: format_1.Head
    points: int
    blocks: list[int]

    @property
    def setup(self) -> Setup:
        return self.head.setup

    def work(self, fetch: _Fetch) -> Work:
        numbers = (np.frombuffer(fetch(id_)) for id_ in self.blocks)
        return self.head.work(each.reshape(-1, self.head.width, order="F") for each in numbers)


class _Stamp(Struct):
    time: Annotated[float, Meta(ge=0, le=1e10)]
    format: Annotated[int, Meta(ge=1, le=FORMAT)] = 1


class _Contents(_Stamp, kw_only=True):
    entries: Annotated[list[_Entry], Meta(min_length=1)]  # the work, then the shelf


class _OldContents(_Stamp, kw_only=True):
    entries: Annotated[list[_OldEntry], Meta(min_length=1)]


@dataclass(frozen=True)
class Leftover:
    path: Path
    title: Text
    points: int
    time: datetime  # local


class Recovery:
    """Safe to call from any thread. Nothing touches the disk until there is something to keep."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = (folder or folders.folder("state") / "recovery").absolute()
        self._path = self._folder / f"{uuid.uuid4().hex}.sqlite"
        self._database: sqlite3.Connection | None = None
        self._stored: dict[_Piece, int] = {}
        self._restored: dict[Path, set[object]] = {}  # with the lineages of their data
        self._turn = threading.RLock()
        self._closed = False

    def keep(self, work: Work, shelf: tuple[Experiment, ...] = ()) -> None:
        """Writes only the pages and columns that are new. After a Refusal, the last copy stands."""
        works = [work, *map(Work, shelf)]
        with self._turn:
            if self._closed:
                return
            if all(each.experiment.is_blank for each in works):
                self.forget()
                return
            try:
                self._write(works)
            except (sqlite3.Error, OSError) as error:
                raise Refusal("file.not_kept") from error
            safe = {each.experiment.table.lineage for each in works}
            for path in [path for path, needed in self._restored.items() if needed <= safe]:
                _remove(path)
                del self._restored[path]

    def _write(self, works: list[Work]) -> None:
        database = self._database = self._database or self._create()
        ids: dict[_Piece, int] = {}

        def stored(piece: _Piece) -> int:
            ids[piece] = ids.get(piece) or self._stored.get(piece) or _add(database, piece)
            return ids[piece]

        def entry(work: Work) -> _Entry:
            table = work.experiment.table
            return _Entry(
                setup=Setup.of(work.experiment),
                display=work.display,
                playhead=work.step,
                table=TableNotes.of(table),
                points=table.n,
                columns=list(map(stored, table.fields)),
                pages=list(map(stored, table.pages)),
            )

        with database:
            entries = list(map(entry, works))
            unused = [(id_,) for piece, id_ in self._stored.items() if piece not in ids]
            database.executemany("DELETE FROM blocks WHERE id = ?", unused)
            contents = as_json(_Contents(time.time(), FORMAT, entries=entries))
            database.execute("REPLACE INTO contents VALUES (1, ?)", [contents])
        self._stored = ids

    def _create(self) -> sqlite3.Connection:
        self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        database = sqlite3.connect(self._path, check_same_thread=False)
        try:
            database.executescript(_SCHEMA)
        except sqlite3.Error:
            database.close()
            raise
        return database

    def forget(self) -> None:
        """All is saved, so there is nothing to offer next time."""
        with self._turn:
            if not self._closed:
                self._disconnect()
                _remove(self._path)
                self._path = self._path.with_stem(uuid.uuid4().hex)

    def close(self) -> None:
        """What was last kept becomes a leftover. Later calls of `keep` and `forget` do nothing."""
        with self._turn:
            self._disconnect()
            self._closed = True

    def _disconnect(self) -> None:
        if self._database:
            self._database.close()
        self._database, self._stored = None, {}

    def left_behind(self) -> list[Leftover]:
        """The work of windows that no longer run, newest first. No rows are read."""
        found = []
        for path in set(self._folder.glob("*.sqlite")) - {self._path, *self._restored}:
            with suppress(*_TROUBLE), _opened(path) as (_, contents):  # in use, or damaged
                for entry in [e for e in contents.entries if e.points][:1]:
                    when = datetime.fromtimestamp(contents.time)
                    found.append(Leftover(path, entry.setup.title, entry.points, when))
        found.sort(key=lambda leftover: leftover.time, reverse=True)
        while len(found) > KEPT_COUNT and (datetime.now() - found[-1].time).days > KEPT_DAYS:
            _remove(found.pop().path)
        return found

    def restore(self, leftover: Leftover) -> tuple[Work, tuple[Experiment, ...]]:
        """The leftover stays on disk until a `keep` holds both its work and its shelf."""
        try:
            with _opened(leftover.path) as (database, contents):
                works = [entry.work(partial(_fetch, database)) for entry in contents.entries]
        except _TROUBLE as error:
            raise Refusal("file.not_restored") from error
        experiments = [work.experiment for work in works]
        with self._turn:
            self._restored[leftover.path] = {e.table.lineage for e in experiments if not e.is_blank}
        return works[0], tuple(experiments[1:])


def _add(database: sqlite3.Connection, piece: _Piece) -> int:
    if isinstance(piece, Field):
        blob = as_json(SavedColumn.of(piece))
    else:
        blob = np.rec.fromarrays(piece.arrays, _row_type(len(piece.cells))).tobytes()
    return database.execute("INSERT INTO blocks (numbers) VALUES (?)", [blob]).lastrowid or 0


def _row_type(width: int) -> np.dtype:
    """As in `Page.arrays`."""
    return np.dtype(",".join(["<i4", "<i4", "u1", *["<f8"] * width]))


def _page(blob: bytes, width: int) -> Page:
    rows = np.frombuffer(blob, _row_type(width))
    return Page.of(rows[name].copy() for name in rows.dtype.names or ())


def _fetch(database: sqlite3.Connection, id_: int) -> bytes:
    [(blob,)] = database.execute("SELECT numbers FROM blocks WHERE id = ?", [id_])
    return blob


@contextmanager
def _opened(path: Path) -> Iterator[tuple[sqlite3.Connection, _Contents | _OldContents]]:
    # Writable, so that SQLite can undo a change that a crash cut short; but never created.
    # The slashes are escaped too: SQLite refuses file://server/share, the usual URI of a share.
    uri = f"file:{quote(os.fsencode(path), safe='')}?mode=rw"
    with closing(sqlite3.connect(uri, uri=True, timeout=0)) as database:
        [(text,)] = database.execute("SELECT json FROM contents")
        is_old = msgspec.json.decode(text, type=_Stamp).format == 1
        yield database, msgspec.json.decode(text, type=_OldContents if is_old else _Contents)


def _remove(path: Path) -> None:
    with suppress(OSError):  # it is only offered once more
        path.unlink()
        path.with_name(f"{path.name}-journal").unlink()
