"""Writing a file whole or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.messages import Refusal

_CAUSES: dict[int | None, str] = {
    errno.ENOSPC: "file.disk_full",
    errno.EDQUOT: "file.disk_full",
    errno.EACCES: "file.not_allowed",  # also Windows' answer for a file that is open in Excel
    errno.EPERM: "file.not_allowed",
    errno.EROFS: "file.not_allowed",
    errno.ENOENT: "file.no_folder",
}


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turns an OSError into the sentence that says why `path` was not written."""
    try:
        yield
    except OSError as error:
        raise Refusal(_CAUSES.get(error.errno, "file.not_written"), name=path.name) from error


@contextmanager
def atomic_write(path: Path | str) -> Iterator[BinaryIO]:
    """A binary file that takes the place of `path` only if the block ends well."""
    target = Path(os.path.realpath(path))  # a link stays a link
    draft = target.parent / f".reglab-{os.urandom(6).hex()}.tmp"
    with writing(Path(path)):
        if target.exists() and not os.access(target, os.W_OK):  # a rename would not ask
            raise PermissionError(errno.EACCES, "read-only")
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            with suppress(OSError):  # there may be no old file, and a USB stick has no modes
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            with suppress(OSError):
                draft.unlink()
