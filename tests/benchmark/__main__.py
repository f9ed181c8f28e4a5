"""Times every feature beside its baseline: python -m tests.benchmark [PART …] [--sizes N …]"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.benchmark import headless, marking, models, tables, uncertainty
from tests.benchmark.common import SIZES, write_points
from tests.window.screen import use_virtual_screen

IN_A_WINDOW = ("start", "play", "first_step", "race", "events", "blocking", "memory")
PARTS = (
    "engine",
    "fit",
    "reading",
    "table",
    "models",
    "fit_models",
    "uncertainty",
    "mark",
    *IN_A_WINDOW,
)


def in_new_process(folder, *words, module="window"):
    """With a profile of its own, so that no real preferences or unsaved work are touched."""
    profile = tempfile.mkdtemp(dir=folder)
    command = [sys.executable, "-m", f"tests.benchmark.{module}", *map(str, words)]
    subprocess.run(
        command,
        env=os.environ | {"REGRESSION_LAB_HOME": profile},
        check=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}, soak")
    parser.add_argument("--sizes", nargs="+", type=int, default=SIZES)
    arguments = parser.parse_args()
    use_virtual_screen("2560x1600", window_manager=False)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = {n: write_points(folder, n) for n in arguments.sizes}
        for part in arguments.parts or PARTS:
            print(f"\n{part}", flush=True)
            if part == "engine":
                headless.engine(arguments.sizes)
            elif part == "fit":
                headless.fit(files, folder)
            elif part == "reading":
                for n, clean in files.items():
                    tables.reading(clean, tables.write_table(folder, n), n)
            elif part == "models":
                for n in files:
                    in_new_process(folder, folder, n, module="models")
            elif part == "fit_models":
                models.fit(folder, max(files))
            elif part == "mark":
                marking.whole_class(folder)
            elif part == "table":
                for n in (n for n in files if n > 5):
                    in_new_process(folder, tables.write_table(folder, n), n, module="tables")
            elif part == "uncertainty":
                for n, path in files.items():
                    uncertainty.command_line(path, n)
                    in_new_process(folder, path, n, module="uncertainty")
            else:
                once = {"start": [min(files)], "soak": [max(files)]}
                for n in once.get(part, files):
                    in_new_process(folder, part, files[n], n)


main()
