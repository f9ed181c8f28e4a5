"""Regression Lab. `python main.py --help` lists the options."""

import sys
from pathlib import Path


def main() -> int:
    # Installed, `engine` and `gui` lie beside this file and not at the top of site-packages.
    sys.path.insert(0, str(Path(__file__).resolve().parent))
    from engine.command_line import run

    if sys.argv[1:2] == ["fit"]:
        return run.fit(sys.argv[2:])
    from gui.launch import open_window

    return run.window(sys.argv[1:], open_window)


if __name__ == "__main__":
    sys.exit(main())
