"""Each part of the workspace has one owner, whose fields nobody else writes."""

import ast
import inspect
from pathlib import Path

import pytest

from engine.paths import ASSETS
from engine.state.workspace import Workspace

ROOT = ASSETS.parent
WORKSPACE = Workspace()
PARTS = ("history", "selection", "notice", "shelf", "playhead", "lesson")
HOOKS = {"on_change", "reanalyse"}  # for a window to set
OWNERS = [WORKSPACE, *(getattr(WORKSPACE, part) for part in PARTS)]
FIELDS = {field for owner in OWNERS for field in vars(owner)} - HOOKS


def foreign_writes(source):
    """The owners' fields that are assigned, or assigned into, other than through `self`."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del):
            target = node.value if isinstance(node, ast.Subscript) else node
            is_field = isinstance(target, ast.Attribute) and target.attr in FIELDS
            if is_field and ast.unparse(target.value) != "self":
                yield ast.unparse(target)


@pytest.mark.parametrize(
    "write",
    [
        "kit.workspace.selection.hovered_row = 3",
        "shelf.experiments += (left,)",
        "before, self.history.present = 1, 2",
        "w.selection.rows[0] = 1",
        "workspace.display = display",
    ],
)
def test_a_foreign_write_is_seen(write):
    assert len(list(foreign_writes(write))) == 1


def test_nobody_else_writes_an_owners_fields():
    paths = [*(ROOT / "engine").rglob("*.py"), *(ROOT / "gui").rglob("*.py")]
    assert Path(inspect.getfile(Workspace)) in paths
    found = [(p.name, write) for p in paths for write in foreign_writes(p.read_text("utf-8"))]
    assert found == []


def test_no_owner_hands_out_a_collection_that_could_be_changed_in_place():
    shown = [value for o in OWNERS for name, value in vars(o).items() if name[0] != "_"]
    assert not [value for value in shown if isinstance(value, list | set | dict)]
