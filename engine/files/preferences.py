"""What is remembered from one start to the next."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct, structs

from engine.files.atomic import atomic_write, writing
from engine.files.folders import folder

MOST_RECENT = 10


class Preferences(Struct, frozen=True, kw_only=True):
    language: Annotated[str, Meta(pattern=r"\A[A-Za-z_-]{2,12}\Z")] | None = None
    dark: bool = False
    text_scale: Annotated[float, Meta(ge=0.8, le=2)] = 1.0
    recent: tuple[str, ...] = ()  # paths, newest first
    lesson_progress: dict[str, tuple[int, ...]] = {}  # from 0.1.0: a lesson's finished steps


def _path() -> Path:
    return folder("config") / "preferences.json"


def load_preferences() -> Preferences:
    try:
        return msgspec.json.decode(_path().read_bytes(), type=Preferences)
    except OSError, ValueError, RecursionError, msgspec.DecodeError:
        return Preferences()


def update_preferences(change: Callable[[Preferences], Preferences]) -> Preferences:
    """Changes what is on disk now, which another window may have written. May refuse."""
    changed, path = change(load_preferences()), _path()
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(path) as file:
        file.write(msgspec.json.format(msgspec.json.encode(changed)))
    return changed


def with_recent(preferences: Preferences, path: Path | str) -> Preferences:
    newest = str(Path(path).absolute())
    if newest != newest.encode(errors="replace").decode():  # a name that is not text
        return preferences
    older = (other for other in preferences.recent if Path(other) != Path(newest))
    return structs.replace(preferences, recent=(newest, *older)[:MOST_RECENT])
