"""What both programs of a build run."""

import os
import sys
from pathlib import Path

import main
from engine.files.folders import folder
from engine.paths import ASSETS

if sys.argv[1:2] == ["self-check"]:
    from self_check import self_check

    imports = (ASSETS.parent / "imports.txt").read_text("utf-8").splitlines()
    sys.exit(self_check(imports, *map(Path, sys.argv[2:3])))

# Its list of fonts is kept from start to start, apart from that of any other matplotlib.
os.environ["MPLCONFIGDIR"] = str(folder("cache") / "matplotlib")
has_console = Path(sys.executable).stem.lower() == "regression-lab"
sys.exit(main.main() if has_console else main.main_without_console())
