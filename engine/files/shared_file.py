"""Saving over a file that another window or program may have changed meanwhile."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from engine.files import saved_work
from engine.files.atomic import writing
from engine.messages import Message
from engine.progress import Progress, unwatched
from engine.state.workspace import Work


@dataclass(frozen=True)
class Version:
    """What a file held when it was read or written. Each part is None if it cannot be read."""

    path: Path
    stamp: tuple[int, int] | None  # size and time: quick to get, but a sync may change the time
    digest: bytes | None

    @classmethod
    def of(cls, path: Path) -> Version:
        stamp = _stamp(path)
        with suppress(OSError), path.open("rb") as file:
            return cls(path, stamp, hashlib.file_digest(file, "sha256").digest())
        return cls(path, stamp, None)

    def looks_current(self) -> bool:
        return _stamp(self.path) == self.stamp


class _ChangedError(Exception):
    pass


def _stamp(path: Path) -> tuple[int, int] | None:
    with suppress(OSError):
        status = path.stat()
        return status.st_size, status.st_mtime_ns
    return None


def load(path: Path, progress: Progress = unwatched) -> tuple[Work, Version]:
    version = Version.of(path)  # first, so that a change during the reading counts as one
    return saved_work.load(path, progress), version


def save(
    path: Path, work: Work, known: Version | None, progress: Progress = unwatched
) -> tuple[Version, Message]:
    """Over `path` if it still holds what is `known`, and otherwise beside it."""
    found = Version.of(path) if known else None

    def watchful(share: float) -> None:  # a large file takes seconds to write
        progress(share)
        if found and not found.looks_current():
            raise _ChangedError

    is_gone = found is not None and found.stamp is None
    if is_gone or not (known and found and found.digest != known.digest):
        with suppress(_ChangedError):
            saved_work.save(path, work, watchful)
            return Version.of(path), Message(
                "file.saved_again" if is_gone else "window.saved", name=path.name
            )
    copy = _claim_a_name_beside(path)
    try:
        saved_work.save(copy, work, progress)
    except Exception:
        with suppress(OSError):
            copy.unlink()
        raise
    return Version.of(copy), Message("file.saved_beside", name=path.name, copy=copy.name)


def _claim_a_name_beside(path: Path) -> Path:
    """By making the file, so that two windows cannot choose the same name."""
    for number in count(2):
        copy = path.with_stem(f"{path.stem} ({number})")
        with writing(copy), suppress(FileExistsError):
            copy.touch(exist_ok=False)
            break
    return copy
