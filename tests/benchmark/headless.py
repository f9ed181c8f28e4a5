"""The engine and the command line."""

import importlib.util
from dataclasses import replace
from functools import partial
from itertools import cycle

import numpy as np

from engine.maths.dataset import Column, Dataset
from engine.maths.least_squares import least_squares
from engine.maths.mae_line import least_absolute
from engine.maths.runs import start_run
from engine.maths.settings import Descent
from engine.state import edits
from engine.state.analysis import analyse
from engine.state.experiment import Experiment, Model
from engine.state.table_edits import choose_x
from engine.table import Table
from tests.benchmark.common import median_seconds, points, process_seconds, report

RUNS = {5: (100_000, 10), 100_000: (2000, 100)}  # points: epochs, and the speed-up wanted
PANDAS_SCRIPT = """
import sys, pandas
from sklearn.linear_model import LinearRegression
table = pandas.read_csv(sys.argv[1])
model = LinearRegression().fit(table[["x"]], table["y"])
print(model.coef_, model.intercept_, model.score(table[["x"]], table["y"]))
"""


def plain_loop(x, y, epochs):
    w = b = 0.0
    history = []
    for _ in range(epochs):
        error = w * x + b - y
        history.append((w, b, np.mean(error**2)))
        w, b = w - 0.002 * 2 * np.mean(error * x), b - 0.002 * 2 * np.mean(error)
    return history


def whole_run(rows, epochs):
    """From the raw points to every epoch's W, b and MSE."""
    run = start_run(least_squares(Dataset.of(rows)), Descent(rate=0.002, epochs=epochs))
    steps = np.arange(epochs + 1)
    return run.theta_at(steps), run.measure_at(steps)


def engine(sizes):
    for n in sizes:
        for what, work in _engine_work(n).items():
            report(n, what, f"{1000 * median_seconds(work, 3):9.2f} ms")
        if n in RUNS:
            (epochs, wanted), rows = RUNS[n], points(n)
            ours = median_seconds(partial(whole_run, rows, epochs))
            loop = median_seconds(partial(plain_loop, *rows.T.copy(), epochs), 1)
            figure = f"{1000 * ours:9.2f} ms; plain loop {1000 * loop:.0f} ms: {loop / ours:.0f}x"
            report(n, f"batch run, {epochs:,} epochs", figure, loop / ours >= wanted)


def _engine_work(n):
    rows, wide = points(n), points(n, features=10)
    experiment = Experiment.of(Dataset.of(rows), method="gd")
    known, columns = analyse(experiment), [Column(str(k)) for k in range(11)]
    held_out = replace(experiment, model=Model(degree=3, holdout=0.3), method="ols")
    whole, others = Experiment(table=Table.of(wide, columns)), cycle(range(2, 11))
    return {
        "switch x and refit": lambda: analyse(choose_x(whole, next(others))),
        "OLS": lambda: least_squares(Dataset.of(rows)),
        "OLS, 10 features": lambda: least_squares(Dataset.of(wide, columns)),
        "move a point, refit and rerun": lambda: analyse(
            edits.move_point(experiment, 1, [5, 5]), known
        ),
        "MAE line": lambda: least_absolute(known.fit),
        "hold-out, all ten degrees": lambda: analyse(replace(held_out, table=Table.of(rows))),
        "mini-batch, Auto": lambda: start_run(
            known.fit, Descent(optimizer="mini-batch", batch_size=max(2, n // 1000))
        ).finish(),
        "Adam, Auto": lambda: start_run(known.fit, Descent(optimizer="adam")).finish(),
    }


def _write_messy(folder, n):
    """CP949 with a title, semicolons, decimal commas, a text column and gaps."""
    lines = ["측정 결과", "", "지역;공부 시간;시험 점수"]
    for k, (x, y) in enumerate(points(n).tolist()):
        lines.append(f"서울;{x:.4f};{'NA' if k % 997 == 996 else f'{y:.4f}'}".replace(".", ","))
    path = folder / f"messy-{n}.csv"
    path.write_bytes("\r\n".join(lines).encode("cp949"))
    return path


def fit(files, folder):
    for n, path in files.items():
        clean = process_seconds("main.py", "fit", path, "--json")
        if importlib.util.find_spec("pandas"):
            script = process_seconds("-c", PANDAS_SCRIPT, path)
            figure = f"{clean:.2f} s; pandas and scikit-learn {script:.2f} s: {script / clean:.1f}x"
            report(n, "clean CSV", figure, script / clean >= 2)
        else:
            report(n, "clean CSV", f"{clean:.2f} s; install pandas to time the baseline")
        messy = process_seconds("main.py", "fit", _write_messy(folder, n), "--json")
        report(
            n, "messy CSV", f"{messy:.2f} s: {messy / clean:.1f}x the clean one", messy <= 3 * clean
        )
