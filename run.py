"""Starts Regression Lab, installing into .venv on first use.

`python run.py test` tests it, and `python run.py build` makes a copy that needs no Python.
"""

import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
NEEDED = (HERE / ".python-version").read_text().strip()
if sys.version_info < tuple(map(int, NEEDED.split("."))):  # before any newer syntax is met
    sys.exit(f"Regression Lab needs Python {NEEDED} or newer.")

from engine.command_line.console import prepare_console
from engine.command_line.install import Environment, Purpose
from engine.messages import Refusal
from engine.system_locale import system_locale
from engine.teaching.catalog import Catalog, language_for

prepare_console()
say, words = Catalog(language_for(system_locale())), sys.argv[1:]
purpose: Purpose = "test" if words[:1] == ["test"] else "build" if words[:1] == ["build"] else "run"
try:
    environment = Environment(HERE, purpose)
    environment.make_ready(say)
    if purpose == "test":
        sys.exit(subprocess.call([environment.python, "-m", "pytest", *words[1:]], cwd=HERE))
    if purpose == "build":
        sys.exit(subprocess.call([environment.python, HERE / "packaging" / "make.py", *words[1:]]))
    sys.exit(subprocess.call([environment.python, HERE / "main.py", *words]))
except Refusal as refusal:
    sys.exit(say.text(refusal.message))
except KeyboardInterrupt:
    sys.exit(130)
