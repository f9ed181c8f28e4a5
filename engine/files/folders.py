"""Where the program keeps what is its own, and its log. A failed start still needs these."""

import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal

import platformdirs

from engine.version import VERSION

FOLDERS = platformdirs.PlatformDirs("regression-lab", appauthor=False)


def folder(kind: Literal["config", "state", "log", "cache"]) -> Path:
    """The system's usual place, unless REGRESSION_LAB_HOME names one for everything."""
    home = os.environ.get("REGRESSION_LAB_HOME")
    return Path(home) if home else getattr(FOLDERS, f"user_{kind}_path")


def log_path() -> Path:
    """Where unexpected errors are logged. Its folder may not exist yet."""
    return folder("log") / "errors.log"


def log(text: str) -> None:
    with suppress(OSError):
        log_path().parent.mkdir(parents=True, exist_ok=True)
        with log_path().open("a", encoding="utf-8", errors="replace") as file:
            file.write(f"{datetime.now():%Y-%m-%d %H:%M:%S}, version {VERSION}\n{text}\n")
