"""Runs a build as a learner's computer would: with no Python at hand, and Hangul in its path."""

import json
import math
import os
import shutil
import subprocess
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from pathlib import Path

import check_tables
from engine.messages import Refusal
from identity import CONSOLE, NAME, SYSTEM, WINDOW
from self_check import PASSED

_MOST_SECONDS = 1800


def screen_command() -> list[str]:
    """What to put before a command so that it has a screen. On Linux, one that is out of sight."""
    if SYSTEM == "linux" and (xvfb := shutil.which("xvfb-run")):
        return [xvfb, "--auto-servernum", "--server-args=-screen 0 1600x1000x24"]
    if SYSTEM == "linux" and not os.environ.get("DISPLAY"):
        raise Refusal("build.no_screen")
    return []


def _bare_environment() -> dict[str, str]:
    ours = "PYTHON", "TCL", "TK_", "VIRTUAL_ENV", "CONDA", "LD_LIBRARY", "DYLD_", "WINEPATH"
    kept = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
    system = Path(os.environ.get("SYSTEMROOT", ""), "System32")
    return kept | {"PATH": str(system) if SYSTEM == "windows" else os.defpath}


def _run(*command: str | Path, folder: Path) -> subprocess.CompletedProcess[bytes]:
    try:
        return subprocess.run(
            command,
            cwd=folder,
            env=_bare_environment(),
            input=b"",
            capture_output=True,
            timeout=_MOST_SECONDS,
        )
    except subprocess.TimeoutExpired as stuck:
        return subprocess.CompletedProcess(command, 1, b"", str(stuck).encode())


def try_out(folder: Path, tell: Callable[[str], None]) -> None:
    """`folder` is where the archive was unpacked. Refuses if either program fails."""
    programs = folder / (f"{NAME}.app/Contents/MacOS" if SYSTEM == "macos" else WINDOW)
    suffix = ".exe" if SYSTEM == "windows" else ""
    workbook, report = check_tables.write_tables(folder)[0], folder / "report.txt"

    fitted = _run(programs / (CONSOLE + suffix), "fit", workbook, "--json", folder=folder)
    fit = {} if fitted.returncode else json.loads(fitted.stdout)
    if not (fit and all(map(math.isclose, (*fit["W"], fit["b"]), check_tables.LINE))):
        tell((fitted.stdout + fitted.stderr).decode(errors="replace"))
        raise Refusal("build.check_failed", name=CONSOLE)
    tell(f"ok  {CONSOLE} fit")

    window = programs / (WINDOW + suffix)
    with ThreadPoolExecutor() as pool:
        checking = pool.submit(_run, *screen_command(), window, "self-check", report, folder=folder)
        said = _passed_on(report, checking, tell)
    checked = checking.result()
    if checked.returncode or PASSED not in said:
        tell((checked.stdout + checked.stderr).decode(errors="replace"))
        raise Refusal("build.check_failed", name=WINDOW)


def _passed_on(report: Path, writer: Future, tell: Callable[[str], None]) -> list[str]:
    """Tells each line as it is written, and returns them all."""
    lines: list[str] = []
    is_over = False
    while not is_over:
        is_over = bool(wait([writer], 0.5).done)
        text = report.read_text("utf-8", "replace") if report.exists() else ""
        for line in text.split("\n")[len(lines) : -1]:
            tell(line)
            lines.append(line)
    return lines
