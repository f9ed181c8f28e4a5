"""`python run.py build`: a copy of the program that needs no Python, checked, and put in dist/."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.insert(1, str(Path(__file__).resolve().parents[1]))

from contents import PROJECT
from engine.command_line.console import prepare_console
from engine.messages import Refusal
from engine.system_locale import system_locale
from engine.teaching.catalog import Catalog, language_for
from gui.tk_library import lacks_xft
from identity import LICENCES, NAME, SYSTEM, WINDOW, download_name
from installer import find_nsis, make_installer, write_script
from trial import screen_command, try_out

WORK, DIST = PROJECT / "build" / "standalone", PROJECT / "dist"


def _tell(text: str) -> None:
    print(text, flush=True)


def _freeze(say: Catalog) -> Path:
    """Returns the program's folder, or on macOS its .app."""
    log, specification = WORK / "pyinstaller.log", Path(__file__).with_name("regression_lab.spec")
    places = "--workpath", WORK, "--distpath", WORK
    command: list[str | Path] = [sys.executable, "-m", "PyInstaller", *places, specification]
    ended = subprocess.run(command, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    log.write_bytes(ended.stdout)
    if ended.returncode:
        last = ended.stdout.decode(errors="replace").strip().rpartition("\n")[2]
        raise Refusal("build.tool_failed", name="PyInstaller", reason=f"{last} ({log})")
    if unlicensed := (WORK / specification.stem / "unlicensed.txt").read_text("utf-8").split():
        _tell(say("build.unlicensed", names=unlicensed))
    if SYSTEM == "macos":
        return WORK / f"{NAME}.app"
    (WORK / WINDOW / "_internal" / LICENCES).replace(WORK / WINDOW / LICENCES)
    return WORK / WINDOW


def _pack(program: Path, folder: Path) -> Path:
    stem = folder / download_name()
    if SYSTEM == "macos":  # Python's zip would lose the links and the signature of an .app
        archive = Path(f"{stem}.zip")
        subprocess.run(["ditto", "-c", "-k", "--keepParent", program, archive], check=True)
        return archive
    kind = "zip" if SYSTEM == "windows" else "gztar"
    return Path(shutil.make_archive(str(stem), kind, program.parent, program.name))


def _unpack(archive: Path, folder: Path) -> None:
    if SYSTEM == "macos":
        subprocess.run(["ditto", "-x", "-k", archive, folder], check=True)
    else:
        shutil.unpack_archive(archive, folder)


def build(say: Catalog) -> None:
    """Nothing reaches dist/ until all of it has been made and has passed."""
    screen_command()  # refuses now, and not after minutes of work
    if lacks_xft():
        raise Refusal("build.no_xft")
    nsis = find_nsis() if SYSTEM == "windows" else None
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    _tell(say("build.gathering"))
    program = _freeze(say)
    _tell(say("build.packing"))
    made = [_pack(program, WORK)]
    _tell(say("build.checking"))
    with tempfile.TemporaryDirectory(prefix="회귀 실험실 ", ignore_cleanup_errors=True) as folder:
        _unpack(made[0], Path(folder))
        try_out(Path(folder), _tell)
    if nsis:
        _tell(say("build.installer"))
        made.append(WORK / f"{download_name()}-setup.exe")
        make_installer(nsis, program, made[-1])
    DIST.mkdir(exist_ok=True)
    for file in made:
        size = round(file.stat().st_size / 1e6)
        _tell(say("build.made", path=str(file.replace(DIST / file.name)), size=size))
    if SYSTEM == "windows" and not nsis:
        write_script(program)
        _tell(say("build.no_nsis"))


if __name__ == "__main__":
    prepare_console()
    words = Catalog(language_for(system_locale()))
    argparse.ArgumentParser("python run.py build", description=words("build.help")).parse_args()
    try:
        build(words)
    except Refusal as refusal:
        sys.exit(words.text(refusal.message))
    except OSError as error:  # such as a full disk, or the last build still running
        sys.exit(words("build.tool_failed", name="build", reason=str(error)))
