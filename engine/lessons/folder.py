"""The tables and saved experiments that a lesson keeps beside itself."""

import os
from pathlib import Path

from engine.files import saved_work
from engine.files.opening import from_table, read_table
from engine.messages import Refusal
from engine.state.experiment import Source
from engine.state.workspace import Work
from engine.table import AUTOMATIC

MAX_LESSON_POINTS = 5000


class Folder:
    """Reads each file once. A lesson can name no file outside its folder."""

    def __init__(self, path: Path) -> None:
        self._path = Path(os.path.realpath(path))
        self._read: dict[tuple[Path, bool], Work] = {}

    @property
    def files(self) -> set[Path]:
        """Those that have been read."""
        return {path for path, _ in self._read}

    def work(self, name: str, *, is_saved: bool) -> Work:
        path = self._inside(name)
        if (path, is_saved) not in self._read:
            work = saved_work.load(path) if is_saved else _table(path)
            if work.experiment.table.n > MAX_LESSON_POINTS:
                raise Refusal("lesson.too_many_points", most=MAX_LESSON_POINTS)
            if question := work.experiment.question:
                raise Refusal("lesson.table_in_doubt", name=name, question=question.message)
            self._read[path, is_saved] = work
        return self._read[path, is_saved]

    def _inside(self, name: str) -> Path:
        # Judged by its spelling first, since even to look up a network path would reach out.
        spelled = Path(os.path.normpath(self._path / name.replace("\\", "/")))
        if "\0" not in name and spelled.is_relative_to(self._path):
            path = Path(os.path.realpath(spelled))
            if path.is_relative_to(self._path) and os.path.isfile(path):  # noqa: PTH113 - never raises
                return path
        raise Refusal("lesson.not_beside", name=name[:80])


def _table(path: Path) -> Work:
    return Work.of(from_table(read_table(path, AUTOMATIC), Source("file", path.name)))
