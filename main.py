"""Regression Lab. `python main.py --help` lists the options."""

import gc
import os
import sys
from pathlib import Path


def main() -> int:
    # Installed, `engine` and `gui` lie beside this file and not at the top of site-packages.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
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


if __name__ == "__main__":
    sys.exit(main())
