"""What an install is doing, on one line that keeps moving. It needs only the standard library."""

import re
import shutil
import sys
import threading
import time
from pathlib import Path
from typing import Self

from engine.command_line.console import columns_of
from engine.teaching.catalog import Catalog

_TICK_SECONDS, _BAR = 0.25, 20


class InstallProgress:
    """A terminal's line is rewritten in place. A pipe gets a new line for each new sentence."""

    def __init__(self, say: Catalog, packages: Path) -> None:
        self._say, self._packages, self.log = say, packages, ""
        self._sentence = say("install.preparing")
        self._share: float | None = None
        self._to_unpack, self._there_before = 0, set[Path]()
        self._shown, self._began = "", time.monotonic()
        self._over = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)

    def __enter__(self) -> Self:
        print(self._say("install.starting"), file=sys.stderr, flush=True)
        self._ticker.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        self._over.set()
        self._ticker.join()
        if sys.stderr.isatty():
            print("\r" + " " * columns_of(self._shown), end="\r", file=sys.stderr)
        print(self.log if failure else self._say("install.done"), file=sys.stderr, flush=True)

    def hear(self, line: str) -> None:
        """A line of pip's."""
        if found := re.match(r"Progress (\d+) of (\d+)", line):
            self._share = int(found[1]) / int(found[2]) if int(found[2]) else None
            return
        self.log += line
        if found := re.match(r"\s*(?:Collecting|Downloading) (\w[\w-]*?)(?:-\d|[^\w:-])", line):
            self._sentence = self._say("install.fetching", package=found[1].replace("_", "-"))
            self._share = None
        elif "Retrying" in line:
            self._sentence = self._say("install.retrying")
        elif line.startswith("Installing collected packages:"):
            self._there_before, self._to_unpack = self._unpacked(), line.count(",") + 1

    def _unpacked(self) -> set[Path]:
        """pip is silent for this, the longest part. It writes a package's RECORD last."""
        return set(self._packages.glob("*.dist-info/RECORD"))

    def show(self) -> None:
        sentence, share = self._sentence, self._share
        if self._to_unpack:
            done = min(len(self._unpacked() - self._there_before), self._to_unpack)
            sentence = self._say("install.unpacking", done=done, packages=self._to_unpack)
            share = done / self._to_unpack
        if sys.stderr.isatty():
            minutes, seconds = divmod(int(time.monotonic() - self._began), 60)
            bar = "" if share is None else f"[{'#' * round(share * _BAR):-<{_BAR}}] "
            sentence = f"{minutes}:{seconds:02} {bar}{sentence}"
            while (
                columns_of(sentence) >= shutil.get_terminal_size().columns > 0
            ):  # or it would wrap
                sentence = sentence[:-1]
            rub_out = " " * (columns_of(self._shown) - columns_of(sentence))
            print(f"\r{sentence}{rub_out}", end="", file=sys.stderr, flush=True)
        elif sentence != self._shown:
            print(sentence, file=sys.stderr, flush=True)
        self._shown = sentence

    def _tick(self) -> None:
        while not self._over.wait(_TICK_SECONDS):
            self.show()
