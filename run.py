"""Starts Regression Lab, installing into .venv on first use. `python run.py test` tests it."""

import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

HERE = Path(__file__).resolve().parent
VENV, WANTED = HERE / ".venv", HERE / "requirements.txt"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
INSTALLED = VENV / "installed.txt"  # written last, so that a broken install is tried again

if sys.version_info < (3, 11):  # noqa: UP036 - this is the file that an old Python runs
    sys.exit("Regression Lab needs Python 3.11 or newer.")
if sysconfig.get_platform() == "win-arm64":
    sys.exit("On this PC, use the x64 Python from python.org: pyarrow has no ARM build.")
if not (PYTHON.exists() and INSTALLED.exists() and INSTALLED.read_bytes() == WANTED.read_bytes()):
    print("Installing into .venv. This happens once, and needs the internet.", file=sys.stderr)
    venv.create(VENV, with_pip=True, clear=not PYTHON.exists(), symlinks=sys.platform != "win32")
    if subprocess.call([PYTHON, "-m", "pip", "install", "-r", WANTED], stdout=sys.stderr):
        sys.exit("The install failed; check the connection and run this again.")
    INSTALLED.write_bytes(WANTED.read_bytes())
if sys.argv[1:2] == ["test"]:
    sys.exit(subprocess.call([PYTHON, "-m", "pytest", *sys.argv[2:]], cwd=HERE))
sys.exit(subprocess.call([PYTHON, HERE / "main.py", *sys.argv[1:]]))
