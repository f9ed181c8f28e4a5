"""How sure is the line: `fit --inference`, and in a process of its own, uncertainty.py FILE N."""

import importlib.util
import json
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np

from tests.benchmark.common import process_seconds, report

STATSMODELS_SCRIPT = """
import sys, pandas
from statsmodels.regression.linear_model import OLS
from statsmodels.tools import add_constant
table = pandas.read_csv(sys.argv[1])
fit = OLS(table["y"], add_constant(table[["x"]])).fit()
numbers = fit.bse["x"], *fit.conf_int().loc["x"], fit.rsquared_adj, fit.pvalues["x"]
print([*map(float, numbers)])
"""
BANDS = {"how_sure": True, "confidence_band": True, "prediction_band": True}


def command_line(path, n):
    ours = "main.py", "fit", path, "--inference", "--json"
    if not importlib.util.find_spec("statsmodels"):
        figure = f"{process_seconds(*ours):.2f} s; install statsmodels to time the baseline"
        report(n, "fit --inference", figure)
        return
    theirs = "-c", STATSMODELS_SCRIPT, path
    found, wanted = (
        json.loads(subprocess.check_output([sys.executable, *words])) for words in (ours, theirs)
    )
    found = found["inference"]
    np.testing.assert_allclose(
        [*found["se_W"], *found["ci_W"][0], found["adj_r2"], *found["p_W"]], wanted, 1e-8
    )
    turns = [(process_seconds(*ours), process_seconds(*theirs)) for _ in range(3)]
    mine, script = np.median(turns, axis=0)
    figure = f"{mine:.2f} s; pandas and statsmodels {script:.2f} s: {script / mine:.1f}x"
    report(n, "fit --inference", figure, script / mine >= 2)


def in_window(path, n):
    from tests.benchmark.window import dragged, frames_and_cpu, longest_block, opened

    window, rng = opened(path), np.random.default_rng(1)
    workspace, allowed = window.workspace, 16 if n <= 1000 else 50

    def drag(what, *, is_target=False):
        window.settle()
        start = window.pixel(*workspace.experiment.data.take([0])[0])
        window.send(window.view(), "<Motion>", *start)
        stops = [start, *np.add(start, rng.uniform(8, 60, (100, 2)))]
        before, cpu = workspace.experiment, time.process_time()
        times = 1000 * np.array(dragged(window, window.view(), stops))
        cpu = 1000 * (time.process_time() - cpu) / len(times)
        assert workspace.experiment.table is not before.table
        first, whole = np.percentile(times, 95, axis=0)
        figure = f"{first:.0f} ms ({whole:.0f}); median {np.median(times[:, 0]):.0f}; CPU {cpu:.0f}"
        report(n, what, figure, first <= allowed if is_target else None)
        workspace.undo()

    workspace.show(locked=False)
    drag("drag, no bands")
    for name in "how_sure", "confidence_band":
        press = window.control(name).invoke
        blocks, _ = longest_block(window, press)
        report(n, f"{name} blocks", f"{1000 * blocks:.0f} ms", blocks <= 0.2)
    workspace.show(**BANDS)
    drag("drag, both bands", is_target=True)
    workspace.edit(workspace.experiment.with_model(degree=3))
    drag("the same on a cubic", is_target=True)
    workspace.undo()
    workspace.show(influence=True, coefficients=True)
    drag("with influence and the table")
    workspace.show(influence=False, coefficients=False)
    blocks, takes = longest_block(
        window, lambda: workspace.edit(replace(workspace.experiment, draws="resample"))
    )
    report(n, "1,000 resamples", f"{takes:.2f} s, blocks {1000 * blocks:.0f} ms", blocks <= 0.2)
    fps, cpu = frames_and_cpu(window, step=250)
    report(n, "playing them", f"{fps:.0f} fps, {cpu:.1f} ms CPU a frame", fps >= 55)
    if n <= 1000:
        window.kit.commands.run("end")
        drag("drag, with the fan")


if __name__ == "__main__":
    in_window(sys.argv[1], int(sys.argv[2]))
