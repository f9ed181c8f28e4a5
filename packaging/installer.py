"""The Windows installer, which NSIS compiles from installer.nsi."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from engine.files.saved_work import SUFFIX
from engine.messages import Refusal
from engine.version import VERSION
from identity import COPYRIGHT, NAME, WINDOW, write_icon

MOST_BYTES = 60_000_000
_OPTIONS = "-V2", "-INPUTCHARSET", "UTF8", "installer.nsi"


def find_nsis() -> Path | None:
    folders = (os.environ.get(name, "") for name in ("ProgramFiles(x86)", "ProgramFiles"))
    usual = [Path(folder, "NSIS", "makensis.exe") for folder in folders if folder]
    found = [*map(Path, filter(None, [shutil.which("makensis")])), *usual]
    return next(filter(Path.exists, found), None)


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


def write_script(program: Path) -> None:
    """Beside `program`, the folder that is to be installed. An NSIS for any system compiles it."""
    folder = program.parent
    shutil.copy(Path(__file__).with_name("installer.nsi"), folder)
    (folder / "facts.nsh").write_text("\n".join(_facts(program)), "utf-8")
    write_icon(folder, "windows")


def make_installer(nsis: Path, program: Path, target: Path) -> None:
    write_script(program)
    ended = subprocess.run([nsis, *_OPTIONS], cwd=(folder := program.parent), capture_output=True)
    if ended.returncode:
        said = (ended.stdout + ended.stderr).decode(errors="replace")
        raise Refusal("build.tool_failed", name="NSIS", reason=said.strip())
    if (size := (folder / "setup.exe").stat().st_size) > MOST_BYTES:
        raise Refusal("build.too_large", size=round(size / 1e6), most=MOST_BYTES // 10**6)
    (folder / "setup.exe").replace(target)
