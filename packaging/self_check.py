"""`regression-lab self-check`: a build opens its real window and uses all that it holds."""

import os
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import main
from engine.command_line.console import prepare_console

PASSED = "The self-check passed."


def _watch_for_surprises(surprises: list[str]) -> None:
    """The program promises to use no network, and on Windows to flash no console."""

    def hear(event: str, facts: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.getaddrinfo"):
            surprises.append(f"it used the network: {facts}")
        # Python asks `ver` for the version of Windows, with the console hidden.
        is_child = event == "subprocess.Popen" and sys.platform == "win32"
        if is_child and not str(facts[1]).endswith('/c "ver"'):
            surprises.append(f"it started a console program: {facts[1]}")

    sys.addaudithook(hear)


def _check(imports: Sequence[str], folder: Path, tell: Callable[[str], None]) -> None:
    surprises: list[str] = []
    _watch_for_surprises(surprises)
    from check_tour import Tour
    from gui.app import App

    def tour(app: App) -> None:
        for line in imports:
            exec(line, {})
        tell(f"{len(imports)} imports")
        Tour(app, folder).run(tell)
        app.close()

    App.run = tour  # type: ignore[method-assign, assignment]
    sys.argv[1:] = []
    if main.main():
        raise RuntimeError("the window did not open")
    if surprises:
        raise RuntimeError("; ".join(surprises))


def self_check(imports: Sequence[str], report: Path | None = None) -> int:
    """It has a profile of its own, so the user's preferences and unsaved work are not touched."""
    prepare_console()
    with ExitStack() as stack:
        folder = Path(tempfile.mkdtemp(prefix="자가 점검 "))
        stack.callback(shutil.rmtree, folder, ignore_errors=True)
        os.environ["REGRESSION_LAB_HOME"] = os.environ["MPLCONFIGDIR"] = str(folder / "profile")
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        if report:  # the window's program may have no streams
            sys.stdout = sys.stderr = stack.enter_context(report.open("w", encoding="utf-8"))
        try:
            _check(imports, folder, lambda line: print(f"ok  {line}", flush=True))
        except Exception:
            traceback.print_exc()
            return 1
        else:
            print(PASSED)
            return 0
        finally:
            if report:
                sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
