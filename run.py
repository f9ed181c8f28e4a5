"""Starts Regression Lab, installing into .venv on first use. `python run.py test` tests it."""

import subprocess
import sys

if sys.version_info < (3, 11):  # noqa: UP036 - this is the file that an old Python runs
    sys.exit("Regression Lab needs Python 3.11 or newer.")

from pathlib import Path

from engine.command_line.console import prepare_console
from engine.command_line.install import Environment
from engine.messages import Refusal
from engine.system_locale import system_locale
from engine.teaching.catalog import Catalog, language_for

HERE = Path(__file__).resolve().parent

prepare_console()
say, environment = Catalog(language_for(system_locale())), Environment(HERE)
words = sys.argv[1:]
try:
    environment.make_ready(say)
    if words[:1] == ["test"]:
        sys.exit(subprocess.call([environment.python, "-m", "pytest", *words[1:]], cwd=HERE))
    sys.exit(subprocess.call([environment.python, HERE / "main.py", *words]))
except Refusal as refusal:
    sys.exit(say.text(refusal.message))
except KeyboardInterrupt:
    sys.exit(130)
