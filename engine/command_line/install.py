"""Makes and mends the .venv that run.py starts the program in.

This runs before anything is installed, so all that it imports needs only the standard library.
"""

import importlib.util
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from engine.command_line.install_progress import InstallProgress
from engine.messages import Refusal
from engine.teaching.catalog import Catalog

_VERSION = "{}.{}".format(*sys.version_info)
_SYSTEM = f"Python {_VERSION}, {platform.machine()} {platform.system().replace('Darwin', 'macOS')}"
# What decides whether compiled packages that were installed by one Python load in another.
_BINARY_KIND = f"{sysconfig.get_config_var('EXT_SUFFIX')} {platform.machine()}"
_UNMATCHED = re.compile(r"No matching distribution found for ([\w.-]+)")
_CAUSES = {  # as pip words them; the first that is found wins
    "install.disk_full": r"\[Errno 28\]|\[WinError 112\]",
    "install.long_path": r"Long Path|\[WinError 206\]",
    "install.not_writable": r"(^|OSError: )\[(Errno (13|30)|WinError (5|32))\]",
    "install.no_build": r"Failed (building|to build)|metadata-generation-failed|subprocess-exited",
    "install.certificate": r"CERTIFICATE_VERIFY_FAILED",
    "install.connection": r"[Cc]onnection broken|ConnectionPool|ProxyError|incomplete-download",
}
_TESTS_ONLY = "# tests only"

Purpose = Literal["run", "test", "build"]


def _listed(file: Path, *, for_tests: bool = True) -> list[str]:
    lines = file.read_text("utf-8", "replace").splitlines() if file.exists() else []
    kept = (line for line in lines if for_tests or not line.endswith(_TESTS_ONLY))
    return [text for line in kept if (text := re.sub(r"(^|\s)#.*", "", line).strip())]


def requirements(project: Path, purpose: Purpose) -> list[str]:
    tools = _listed(project / "packaging" / "requirements.txt") if purpose == "build" else []
    return _listed(project / "requirements.txt", for_tests=purpose == "test") + tools


class Environment:
    def __init__(self, project: Path, purpose: Purpose) -> None:
        self._project, self._wanted = project, requirements(project, purpose)
        self._folder = project / ".venv"
        self._packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(self._folder)}))
        self._settings = self._folder / "pyvenv.cfg"
        self._installed = self._folder / "installed.txt"  # written last: a broken install is redone
        name = "Scripts/python.exe" if sys.platform == "win32" else "bin/python"
        self.python = self._folder / name

    def make_ready(self, say: Catalog) -> None:
        _refuse_unsupported_python()
        in_use = Path(sys.prefix).resolve() == self._folder.resolve()
        try:
            if not (in_use or self._has_packages_for_this_python()):
                with _set_aside(self._folder), InstallProgress(say, self._packages) as progress:
                    self._link_to_this_python(with_pip=True)
                    self._install(progress)
            elif not (in_use or self._is_linked_to_this_python()):
                self._link_to_this_python(with_pip=False)  # the packages stay: no network needed
            if not set(self._wanted) <= set(_listed(self._installed)):
                with InstallProgress(say, self._packages) as progress:
                    self._install(progress)
        except (OSError, ValueError, subprocess.CalledProcessError) as error:
            raise failure(str(error)) from None

    def _setting(self, name: str) -> str:
        text = self._settings.read_text("utf-8", "replace") if self._settings.exists() else ""
        found = re.search(rf"^{name} = (.*)", text, re.MULTILINE)
        return found[1] if found else ""

    def _has_packages_for_this_python(self) -> bool:
        return (
            self._setting("version").startswith(f"{_VERSION}.")
            and self._setting("binary-kind") in (_BINARY_KIND, "")  # unsaid if made by hand
            and any(self._packages.glob("pip-*/RECORD"))  # absent if making it was cut short
        )

    def _is_linked_to_this_python(self) -> bool:
        home = Path(vars(sys)["_base_executable"]).parent  # where `venv` would point it
        return self.python.exists() and Path(self._setting("home")) == home

    def _link_to_this_python(self, *, with_pip: bool) -> None:
        if not all(map(importlib.util.find_spec, ("venv", "ensurepip"))):
            raise Refusal("install.no_venv")
        import venv

        for old_link in self.python.parent.glob("python*"):
            old_link.unlink()
        venv.create(self._folder, with_pip=with_pip, symlinks=sys.platform != "win32")
        with self._settings.open("a", encoding="utf-8") as settings:
            print(f"binary-kind = {_BINARY_KIND}", file=settings)

    def _install(self, progress: InstallProgress) -> None:
        wanted = self._folder / "wanted.txt"
        wanted.write_text("\n".join(self._wanted), "utf-8")
        options = "--prefer-binary", "--progress-bar=raw"
        with subprocess.Popen(
            [self.python, "-u", "-m", "pip", "install", *options, "-r", wanted],
            env=os.environ | {"PYTHONIOENCODING": "utf-8"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as pip:
            for line in pip.stdout or ():
                progress.hear(line)
        if pip.returncode:
            raise failure(progress.log)
        # A line that is no longer listed is forgotten, since its package may now have changed.
        listed = {*requirements(self._project, "test"), *requirements(self._project, "build")}
        installed = listed.intersection([*_listed(self._installed), *self._wanted])
        self._installed.write_text("\n".join(sorted(installed)), "utf-8")


def _refuse_unsupported_python() -> None:
    if sys.maxsize < 2**32:
        raise Refusal("install.32_bit")


@contextmanager
def _set_aside(folder: Path) -> Iterator[None]:
    """If the new one cannot be made, the old one is back, and works with its own Python."""
    old = folder.with_name(f"{folder.name}.old")
    shutil.rmtree(old, ignore_errors=True)
    if folder.exists():
        folder.rename(old)
    try:
        yield
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        if old.exists():
            old.rename(folder)
        raise
    shutil.rmtree(old, ignore_errors=True)


def failure(log: str) -> Refusal:
    """Why an install failed, from what it printed."""
    for key, signs in _CAUSES.items():
        if re.search(signs, log):
            return Refusal(key, system=_SYSTEM)
    if unmatched := _UNMATCHED.search(log):
        links = os.environ.get("PIP_FIND_LINKS")
        if links and os.environ.get("PIP_NO_INDEX"):
            return _wheels_failure(Path(links).absolute(), unmatched[1])
        return Refusal("install.no_build", system=_SYSTEM)
    lines = log.strip().splitlines() or ["pip"]
    reason = next((line for line in lines if line.startswith("ERROR: ")), lines[-1])
    return Refusal("install.failed", reason=reason.removeprefix("ERROR: "))


def _wheels_failure(folder: Path, package: str) -> Refusal:
    start = re.sub(r"[-.]", "_", package).lower() + "-"
    for wheel in folder.glob("*.whl"):
        if wheel.name.lower().startswith(start) and not wheel.stem.endswith("-any"):
            return Refusal("install.other_wheels", wheel=wheel.name, system=_SYSTEM)
    return Refusal("install.missing_wheel", folder=str(folder), package=package)
