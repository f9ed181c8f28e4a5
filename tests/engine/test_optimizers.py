"""Each optimizer's arithmetic on paper is true, and so is that of one added by the recipe."""

import json
import math
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from engine.maths.optimizers import OPTIMIZERS
from engine.paths import ASSETS
from engine.teaching.catalog import Catalog
from engine.teaching.working import Heading, working
from tests.engine.references import LOSSES, cloud, descending, descent_terms, plain_loop, scene_of
from tests.reading import as_read

ROWS = cloud(4)


def assert_arithmetic(lines, before, after, rate):
    """Every sum comes out as written, and each parameter goes from `before` to `after`."""
    sums = [
        as_read(line).split(" ← ")[-1].split(" = ")[-2:]
        for line in lines
        if " × " in line or "√" in line
    ]
    sums = [parts for parts in sums if len(parts) == 2 and not re.search("[a-df-z]", parts[0])]
    for written, result in sums:
        formula = re.sub(r"√([\d.e-]+)", r"sqrt(\1)", written).replace("×", "*").replace("²", "**2")
        size = max(abs(float(number)) for number in re.findall(r"\d[\d.]*(?:e-?\d+)?", written))
        rounding = 1e-5 * size * ("√" not in written)
        assert eval(formula, {"sqrt": math.sqrt}) == approx(float(result), rel=2e-4, abs=rounding)
    updates = [(written.split()[0], result) for written, result in sums if f"- {rate} ×" in written]
    assert np.array(updates, float) == approx(np.column_stack([before, after])[::-1], rel=1e-4)
    return len(sums) - len(updates)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_the_worked_step_is_the_step_of_the_plain_loop(optimizer, standardize, loss):
    chosen = {"optimizer": optimizer, "standardize": standardize, "loss": loss}
    experiment, say = descending(ROWS, rate=0.002, epochs=9, **chosen), Catalog()
    terms = descent_terms(ROWS, standardize=standardize)
    path, _ = plain_loop(terms, ROWS[:, -1], [0, 0], experiment.descent, 0.002, 9)
    for step in 0, 1, 7:
        shown = working(scene_of(experiment, step))
        lines = [say.text(line) for line in shown if not isinstance(line, Heading)]
        own_lines = assert_arithmetic(lines, path[step], path[step + 1], 0.002)
        assert bool(own_lines) == bool(OPTIMIZERS[optimizer].remembers)
        assert say(f"optimizer.{optimizer}.rule") in [
            say.text(line.text) for line in shown if isinstance(line, Heading)
        ]


TRIAL = """
import json, sys
from engine.command_line import run
from engine.files import saved_work
from engine.files.code import script
from engine.state.workspace import Work
from engine.teaching.catalog import Catalog
from engine.teaching.diagnosis import diagnose
from engine.teaching.working import Heading, working
from tests.engine.references import cloud, descending, scene_of

experiment = descending(cloud(4), optimizer="adagrad", rate=0.3, epochs=9)
scene, say, names = scene_of(experiment, 5), Catalog(), {}
exec(script(scene, say).partition("# Plot")[0], names)
lines = [say.text(line) for line in working(scene) if not isinstance(line, Heading)]
status = say.text(diagnose(scene).sentences[0])
print(json.dumps({"lines": lines, "status": status, "code": [names["b"], names["w"]]}))
saved_work.save("trial.reglab", Work.of(experiment))
sys.exit(run.fit(["trial.reglab", "--optimizer", "adagrad", "--json"]))
"""


def test_the_recipe_for_an_optimizer_works_as_written(tmp_path):
    root = ASSETS.parent
    for folder in "engine", "assets", "tests/engine":
        shutil.copytree(root / folder, tmp_path / folder)
    recipe = (root / "docs/architecture.md").read_text("utf-8").partition("### An optimizer")[2]
    files = {"python": "engine/maths/optimizers.py", "toml": "assets/locale/en/optimizers.toml"}
    for language, name in files.items():
        with (tmp_path / name).open("a", encoding="utf-8") as file:
            file.write("\n\n" + re.search(f"```{language}\n(.*?)```", recipe, re.DOTALL)[1])
    (tmp_path / "trial.py").write_text(TRIAL, "utf-8")
    ran = subprocess.run([sys.executable, "trial.py"], cwd=tmp_path, capture_output=True, input=b"")
    assert ran.returncode == 0, ran.stderr.decode(errors="replace")
    shown, fitted = map(json.loads, ran.stdout.splitlines()[-2:])

    terms, path, squares = descent_terms(ROWS), [np.zeros(2)], 0
    for _ in range(9):
        gradient = 2 * (terms @ path[-1] - ROWS[:, -1]) @ terms / len(terms)
        squares = squares + gradient**2
        path.append(path[-1] - 0.3 * gradient / (np.sqrt(squares) + 1e-8))
    assert shown["status"].startswith("AdaGrad")
    assert assert_arithmetic(shown["lines"], path[5], path[6], 0.3) == 4
    assert shown["code"] == approx(path[5])
    assert [fitted["b"], *fitted["W"]] == approx(path[9])
