"""The Windows installer, which NSIS compiles from installer.nsi."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from engine.files.saved_work import SUFFIX
from engine.messages import Refusal
from engine.version import VERSION
from identity import COPYRIGHT, NAME, WINDOW, write_icon

MOST_BYTES = 60_000_000
_OPTIONS = "-V2", "-INPUTCHARSET", "UTF8", "installer.nsi"
_HOSTS_NSIS = Path("Z:/usr/bin/makensis")  # under Wine, drive Z is the Linux that it runs on
_MOST_SECONDS = 1800


def find_nsis() -> Path | None:
    folders = (os.environ.get(name, "") for name in ("ProgramFiles(x86)", "ProgramFiles"))
    usual = [Path(folder, "NSIS", "makensis.exe") for folder in folders if folder]
    found = [*map(Path, filter(None, [shutil.which("makensis")])), *usual]
    return next(filter(Path.exists, [*found, *[_HOSTS_NSIS] * _is_wine()]), None)


def _is_wine() -> bool:
    if sys.platform == "win32":
        import ctypes

        return hasattr(ctypes.windll.ntdll, "wine_get_version")
    return False


def _facts(program: Path) -> Iterator[str]:
    """The uninstaller names each file that it removes, so it can remove nobody else's."""
    paths = sorted(program.rglob("*"), reverse=True)  # a folder comes after what is in it
    size = sum(path.stat().st_size for path in paths if path.is_file())
    facts = {"NAME": NAME, "WINDOW": WINDOW, "VERSION": VERSION, "SUFFIX": SUFFIX}
    for name, value in (facts | {"COPYRIGHT": COPYRIGHT, "KILOBYTES": size // 1024}).items():
        yield f'!define {name} "{value}"'
    yield "!macro RemoveOwnFiles"
    for path in paths:
        inside = "\\".join(path.relative_to(program).parts).replace("$", "$$")
        yield f'  {"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{inside}"'
    yield "!macroend"


def _compile_on_host(folder: Path) -> tuple[int, str]:
    """Wine can start a Linux program but not wait for it, so that leaves its result in a file."""
    result = folder / "nsis.result"
    line = f"/usr/bin/makensis {' '.join(_OPTIONS)} >nsis.log 2>&1; echo $? >nsis.code"
    shell = "/bin/sh", "-c", f"{line}; /bin/mv nsis.code {result.name}"
    subprocess.run(["start.exe", "/unix", *shell], cwd=folder, check=False)
    deadline = time.monotonic() + _MOST_SECONDS
    while not result.exists():
        if time.monotonic() > deadline:
            return 1, "makensis never finished"
        time.sleep(0.5)
    return int(result.read_text()), (folder / "nsis.log").read_text("utf-8", "replace")


def make_installer(nsis: Path, program: Path, target: Path) -> None:
    """It works beside `program`, the folder that is to be installed."""
    folder = program.parent
    shutil.copy(Path(__file__).with_name("installer.nsi"), folder)
    (folder / "facts.nsh").write_text("\n".join(_facts(program)), "utf-8")
    write_icon(folder, "windows")
    if nsis == _HOSTS_NSIS:
        code, said = _compile_on_host(folder)
    else:
        ended = subprocess.run([nsis, *_OPTIONS], cwd=folder, capture_output=True)
        code, said = ended.returncode, (ended.stdout + ended.stderr).decode(errors="replace")
    if code:
        raise Refusal("build.tool_failed", name="NSIS", reason=said.strip())
    if (size := (folder / "setup.exe").stat().st_size) > MOST_BYTES:
        raise Refusal("build.too_large", size=round(size / 1e6), most=MOST_BYTES // 10**6)
    (folder / "setup.exe").replace(target)
