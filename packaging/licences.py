"""One file with the licence of everything in a build, read from what is installed."""

import json
import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from importlib import metadata
from pathlib import Path

from engine.messages import Refusal
from engine.paths import ASSETS

_LICENCE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.pyc?$)", re.IGNORECASE)
_PYTHON = Path(sys.base_prefix)

Section = tuple[str, list[Path]]  # a title, and the files that hold the terms


def _of_library(library: metadata.Distribution) -> Section:
    """Those of its fonts and of the code that it carries, too."""
    named = (file for file in library.files or () if any(map(_LICENCE.match, file.parts[-2:])))
    if not (files := [Path(str(file.locate())) for file in named]):
        raise Refusal("build.no_licence", name=library.name)
    return f"{library.name} {library.version}", files


def _of_python() -> Section:
    """With those of the libraries that python.org's installers bring."""
    folders = _PYTHON, Path(sysconfig.get_path("stdlib"))
    if not (files := [file for folder in folders for file in folder.glob("LICENSE*.txt")]):
        raise Refusal("build.no_licence", name="Python")
    for place in "tcl/*", "Frameworks/*/Versions/Current/Resources/*", "lib/t*":
        files += sorted(_PYTHON.glob(f"{place}/license.terms"))
    return f"Python {sys.version.split()[0]}", files


def _conda_packages() -> Iterator[tuple[set[Path], Section]]:
    for record in (_PYTHON / "conda-meta").glob("*.json"):
        package = json.loads(record.read_text("utf-8"))
        terms = Path(package.get("extracted_package_dir", ""), "info", "licenses").rglob("*")
        title = f"{package['name']} {package['version']} ({package.get('license', '')})"
        owned = {(_PYTHON / name).resolve() for name in package["files"]}
        yield owned, (title, [file for file in terms if file.is_file()])


def _of_debian_package(binary: Path) -> Section | None:
    if not shutil.which("dpkg-query"):
        return None
    # Debian lists some files under /lib and some under /usr/lib, which are one folder.
    search = ["dpkg-query", "--search", f"*{str(binary).removeprefix('/usr')}"]
    owner = subprocess.run(search, capture_output=True, text=True).stdout.partition(":")[0]
    terms = Path("/usr/share/doc", owner, "copyright")
    if not (owner and terms.exists()):
        return None
    cited = re.findall(r"/usr/share/common-licenses/[\w.-]*\w", terms.read_text("utf-8", "replace"))
    return owner, [terms, *filter(Path.is_file, map(Path, sorted(set(cited))))]


def _nearby(binary: Path) -> Section | None:
    """As Homebrew and the frameworks of macOS keep them."""
    for folder in binary.parents[:2]:
        found = (file for part in ("*", "Resources/*") for file in folder.glob(part))
        if files := [file for file in found if _LICENCE.match(file.name) and file.is_file()]:
            return binary.name, files
    return None


def write_licences(
    path: Path, libraries: Iterable[metadata.Distribution], binaries: Iterable[Path]
) -> list[str]:
    """Returns the names of any of the system's libraries for which no licence was found."""
    sections = dict([("Regression Lab", [ASSETS.parent / "LICENSE"]), _of_python()])
    sections |= dict(map(_of_library, libraries))
    conda, unknown = list(_conda_packages()), []
    covered = [Path(sysconfig.get_path(name)).resolve() for name in ("platlib", "stdlib")]
    for binary in sorted({each.resolve() for each in binaries}):
        if any(map(binary.is_relative_to, covered)) or binary.name.startswith("libpython"):
            continue
        section = next((section for owned, section in conda if binary in owned), None)
        if section := section or _of_debian_package(binary):
            sections.setdefault(*section)
        elif binary.is_relative_to(_PYTHON.resolve()):  # it came with Python
            continue
        elif section := _nearby(binary):
            sections.setdefault(*section)
        else:
            unknown.append(binary.name)
    path.write_text("".join(_pages(sections)), "utf-8")
    return unknown


def _pages(sections: dict[str, list[Path]]) -> Iterator[str]:
    yield "This program holds the following, each under its own licence.\n\n"
    yield from (f"  {title}\n" for title in sections)
    first_under: dict[str, str] = {}
    for title, files in sections.items():
        yield f"\n\n{'=' * 78}\n{title}\n{'=' * 78}\n"
        for file in files:
            terms = file.read_text("utf-8", "replace")
            said = f"The same as under {first_under[terms]}.\n" if terms in first_under else terms
            first_under.setdefault(terms, title)
            yield f"\n--- {file.name} ---\n\n{said}"
