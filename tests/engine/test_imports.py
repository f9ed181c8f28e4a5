"""The engine stands alone, and its docstrings tell the truth."""

import doctest
import importlib
import subprocess
import sys

import pytest

from engine.paths import ASSETS

ROOT = ASSETS.parent
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in sorted((ROOT / "engine").rglob("*.py"))
}


def test_the_engine_loads_neither_tkinter_nor_matplotlib():
    script = f"import sys, {', '.join(MODULES)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).split()
    assert "engine.state.workspace" in loaded
    assert not {"tkinter", "matplotlib", "gui", "sklearn"} & set(loaded)


@pytest.mark.parametrize(
    "name", [name for name, path in MODULES.items() if ">>> " in path.read_text("utf-8")]
)
def test_docstring_examples(name):
    result = doctest.testmod(importlib.import_module(name))
    assert result.attempted
    assert not result.failed
