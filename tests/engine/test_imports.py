"""Imports run one way, the engine stands alone, and its docstrings tell the truth."""

import ast
import doctest
import importlib
import re
import subprocess
import sys
from fnmatch import filter as matching
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name

import pytest

from engine.paths import ASSETS

# Lowest first. A module is in the layer that names it, or else the nearest package above it.
LAYERS = [
    "engine",
    "engine.maths",
    "engine.table",
    "engine.state",
    "engine.teaching",
    "engine.files",
    "engine.lessons",
    "engine.command_line",
    "gui.plots",
    "gui.pointers",
    "gui.clock gui.commands gui.screen gui.sizing gui.systems gui.theme gui.tooltip gui.worker",
    "gui.kit",
    "gui.widgets",
    "gui.dialogs",
    "gui.actions",
    "gui.panels",
    "gui",
    "main",
]
ROOT = ASSETS.parent
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for pattern in ("engine/**/*.py", "gui/**/*.py", "main.py")
    for path in sorted(ROOT.glob(pattern))
}
ENGINE = [name for name in MODULES if name.startswith("engine")]


def layer(module):
    found = [at for at, names in enumerate(LAYERS) if module in names.split()]
    return found[0] if found else layer(module.rpartition(".")[0])


def imported(source, package):
    """Our modules that it imports: at the top, in a function, for types only, or by name."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from (each.name for each in names if each.name in MODULES)
            case ast.ImportFrom(module, names, level):
                base = resolve_name("." * level + (module or ""), package)
                whole = (f"{base}.{each.name}" for each in names)
                yield from {name if name in MODULES else base for name in whole} & {*MODULES}
            case ast.Call(function, [name, *_]) if ast.unparse(function).endswith("import_module"):
                written = ast.unparse(name).lstrip("f").strip("'\"").replace("{__name__}", package)
                yield from matching(MODULES, re.sub("{.*?}", "*", written))


@pytest.fixture(scope="module")
def imports():
    return {
        name: {*imported(path.read_text("utf-8"), ".".join(path.relative_to(ROOT).parent.parts))}
        for name, path in MODULES.items()
    }


@pytest.mark.parametrize(
    "source",
    [
        "import gui.panels.code_tab as tab",
        "from gui.panels import code_tab",
        "from ..panels.code_tab import CodeTab",
        "if TYPE_CHECKING:\n    from gui.panels.code_tab import CodeTab",
        "def later():\n    import numpy, gui.panels.code_tab",
        "importlib.import_module(f'gui.panels.code_{kind}')",
    ],
)
def test_every_way_to_import_is_read(source):
    assert [*imported(source, "gui.widgets")] == ["gui.panels.code_tab"]


def test_no_import_runs_upward(imports):
    assert not [
        f"{name} imports {other}"
        for name, others in imports.items()
        for other in sorted(others)
        if layer(other) > layer(name)
    ]


def test_no_modules_import_each_other_in_a_circle(imports):
    try:
        TopologicalSorter(imports).prepare()
    except CycleError as error:
        pytest.fail(" imports ".join(reversed(error.args[1])))


def test_the_engine_loads_neither_tkinter_nor_matplotlib():
    script = f"import sys, {', '.join(ENGINE)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "engine.state.workspace" in loaded
    assert not {"tkinter", "matplotlib", "gui", "sklearn"} & set(loaded)


@pytest.mark.parametrize(
    "name", [name for name in ENGINE if ">>> " in MODULES[name].read_text("utf-8")]
)
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(name))
    assert result.attempted
    assert not result.failed
