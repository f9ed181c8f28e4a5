"""Regression Lab. `python main.py --help` lists the options."""

import gc
import os
import sys
from pathlib import Path


def _find_own_packages() -> None:
    """Installed, `engine` and `gui` lie beside this file and not at the top of site-packages."""
    if (here := str(Path(__file__).resolve().parent)) not in sys.path:
        sys.path.insert(0, here)


def main() -> int:
    _find_own_packages()
    # The matrices here are a few rows wide; more threads only cost time to start and keep awake.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.disable()  # imports make no garbage; the window turns it on again
    from engine.command_line import run

    if sys.argv[1:2] == ["fit"]:
        return run.fit(sys.argv[2:])
    if sys.argv[1:2] == ["mark"]:
        return run.mark(sys.argv[2:])
    from gui.launch import open_window

    return run.window(sys.argv[1:], open_window)


def main_without_console() -> int:
    """For a double-click: what would have been printed is shown in a message box."""
    _find_own_packages()
    from gui.no_console import run_without_console

    return run_without_console(main)


if __name__ == "__main__":
    sys.exit(main() if sys.stderr else main_without_console())  # pythonw has no streams
