"""What goes into a build, and what is left out to keep it small."""

import ast
import re
import sys
from collections.abc import Iterator
from fnmatch import fnmatchcase
from importlib import metadata
from pathlib import Path, PurePath

from packaging.requirements import Requirement

from engine.command_line.install import requirements
from engine.paths import ASSETS

PROJECT = ASSETS.parent
_OWN = "engine", "gui"
# Each is optional to the library that names it. The self-check shows that nothing needs them.
_UNUSED_MODULES = (
    *("ssl", "_ssl", "_hashlib", "readline", "curses", "_curses", "lib2to3", "pydoc_data"),
    *("PIL._avif", "PIL._webp", "PIL._imagingcms", "PIL.ImageCms", "PIL.ImageQt"),
    "matplotlib.pyplot",
)
_UNUSED_FILES = (
    *("*/tests/*", "*.pyi", "*.pyx", "*.pxd", "*.pxi", "*.tp", "*.h", "*.cpp", "*.lib"),
    *("*meson.build", "*__pycache__*", "matplotlib/mpl-data/sample_data/*"),
    *("sklearn/datasets/images/*", "_tcl_data/tzdata/*", "_tk_data/images/*"),
    "matplotlib/mpl-data/images/*",
    *("ucrtbase.dll", "api-ms-win-*"),  # part of Windows since 10
)


def _sources(project: Path) -> list[Path]:
    return sorted(path for package in _OWN for path in (project / package).rglob("*.py"))


def own_modules(project: Path = PROJECT) -> list[str]:
    """All of them, since some are imported by name and PyInstaller cannot see that."""
    names = (
        ".".join(path.relative_to(project).with_suffix("").parts) for path in _sources(project)
    )
    return [name.removesuffix(".__init__") for name in names]


def _imports_in(source: str) -> Iterator[tuple[str, str]]:
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from ((each.name, f"import {each.name}") for each in names)
            case ast.ImportFrom(str(module), _, 0):
                yield module, ast.unparse(node)
            case ast.Call(
                ast.Name("import_module") | ast.Attribute(_, "import_module"), [name, *_]
            ):
                if isinstance(name, ast.Constant) and isinstance(name.value, str):
                    yield name.value, f"import {name.value}"


def library_imports(project: Path = PROJECT) -> dict[str, str]:
    """Each import of a library, however deep in a function it waits, and the module it names."""
    found = (each for path in _sources(project) for each in _imports_in(path.read_text("utf-8")))
    others = {*_OWN, *sys.stdlib_module_names, "_typeshed"}
    return {line: module for module, line in found if module.partition(".")[0] not in others}


def hidden_imports() -> list[str]:
    """Pillow's compiled code imports the last, to reach Tk."""
    return [*own_modules(), *library_imports().values(), "PIL._tkinter_finder"]


def import_lines(project: Path = PROJECT) -> list[str]:
    """For the self-check to run."""
    return [*(f"import {name}" for name in own_modules(project)), *library_imports(project)]


def _plain(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def libraries() -> list[metadata.Distribution]:
    """Those that the program needs, and that they need in turn."""
    found: dict[str, metadata.Distribution] = {}
    waiting = requirements(PROJECT, "run")
    while waiting:
        wanted = Requirement(waiting.pop())
        applies = not wanted.marker or wanted.marker.evaluate({"extra": ""})
        if applies and (name := _plain(wanted.name)) not in found:
            found[name] = metadata.distribution(name)
            waiting += found[name].requires or ()
    return [found[name] for name in sorted(found)]


def excluded_modules() -> list[str]:
    """Whatever else is in .venv stays out, though a library would use it if it were there."""
    needed = {_plain(library.name) for library in libraries()}
    strangers = (
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and needed.isdisjoint(map(_plain, owners))
    )
    return sorted({*strangers, *_UNUSED_MODULES} - {*_OWN, "main"})


def is_shipped(place: str) -> bool:
    """`place` is a file's path inside the build."""
    path = PurePath(place).as_posix().lower()
    return not any(fnmatchcase(path, pattern) for pattern in _UNUSED_FILES)
