"""Installs, upgrades and uninstalls the installer in dist/, and checks what each leaves.

It changes the user's Start menu and registry, so it is for CI and Wine, and no part of a build.
"""

import subprocess
import sys
import tempfile
import time
import winreg
from collections.abc import Callable
from pathlib import Path

import platformdirs

assert sys.platform == "win32"

_LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\RegressionLab"
_IS_OPEN = 5


def _registered(key: str, name: str = "") -> str | None:
    try:
        with winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
            return winreg.QueryValueEx(opened, name)[0]
    except FileNotFoundError:
        return None


def _opens_saved_work() -> str | None:
    kind = _registered(r"Software\Classes\.reglab")
    return kind and _registered(rf"Software\Classes\{kind}\shell\open\command")


def _expect(what: str, holds: Callable[[], object]) -> None:
    """An uninstaller goes on in a copy of itself, so its work has to be waited for."""
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            sys.exit(f"FAILED  {what}")
        time.sleep(0.2)
    print(f"ok  {what}", flush=True)


def try_installer(setup: Path, folder: Path) -> None:
    program, work = folder / "RegressionLab.exe", folder / "_internal" / "내 실험.reglab"
    menu = platformdirs.user_data_path(roaming=True) / "Microsoft/Windows/Start Menu/Programs"
    shortcut = menu / "Regression Lab.lnk"

    subprocess.run(f'"{setup}" /S /D={folder}', check=True)  # /D takes no quotes
    _expect("it installs", lambda: program.exists() and (folder / "Licences.txt").exists())
    _expect("it is in the Start menu", shortcut.exists)
    _expect("it opens .reglab files", lambda: _opens_saved_work() == f'"{program}" "%1"')
    files = set(folder.rglob("*"))
    work.write_text("a learner's work, in the worst place")

    with subprocess.Popen([program]) as window:
        code = subprocess.run([setup, "/S"]).returncode
        window.kill()
    _expect("an open program stops an upgrade", lambda: code == _IS_OPEN)

    (folder / "Licences.txt").write_text("")
    subprocess.run([setup, "/S"], check=True)
    _expect("it upgrades in place", lambda: (folder / "Licences.txt").stat().st_size)
    _expect("nothing else has changed", lambda: set(folder.rglob("*")) == {*files, work})

    subprocess.run(str(_registered(_LISTING, "QuietUninstallString")), check=True)
    _expect("it uninstalls", lambda: not _registered(_LISTING, "DisplayName"))
    _expect("only the work is left", lambda: set(folder.rglob("*")) == {work, work.parent})
    _expect("no trace is left", lambda: not (shortcut.exists() or _opens_saved_work()))


if __name__ == "__main__":
    if _registered(_LISTING, "DisplayName"):
        sys.exit("Regression Lab is installed for this user, and this would remove it.")
    installers = (Path(__file__).resolve().parents[1] / "dist").glob("*-setup.exe")
    if not (newest := max(installers, key=lambda path: path.stat().st_mtime, default=None)):
        sys.exit("There is no installer in dist: run python run.py build first.")
    with tempfile.TemporaryDirectory() as parent:
        try_installer(newest, Path(parent).resolve() / "회귀 실험실")
