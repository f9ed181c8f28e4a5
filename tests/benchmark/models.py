"""Classes, waves, penalties and MAE: in a window (models.py FOLDER N), and through `fit`."""

import importlib.util
import sys
import time
from pathlib import Path

import numpy as np

from tests.benchmark.common import points, process_seconds, report

PANDAS_SCRIPT = """
import sys, pandas
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.preprocessing import StandardScaler
table = pandas.read_csv(sys.argv[1])
X, y = StandardScaler().fit_transform(table.drop(columns="y")), table["y"]
model = {}.fit(X, y)
print(model.coef_, model.intercept_, model.score(X, y))
"""
FITS = {
    "--model logistic": "LogisticRegression(alpha=0, tol=1e-8)",
    "--penalty ridge --strength 0.01": "Ridge(alpha=0.01 * len(y))",
    "--penalty lasso --strength 0.01": "Lasso(alpha=0.005, tol=1e-8)",
}
RUNS = {  # features, and options
    "classes": (1, "--model logistic"),
    "two features": (2, "--model logistic"),
    "wave": (1, "--model wave"),
    "lasso": (1, "--penalty lasso --strength 0.1"),
    "MAE": (1, "--loss mae"),
}


def written(folder, n, features, options):
    """The file, and the options that fit it."""
    rows, kind = points(n, features), next((k for k in ("logistic", "wave") if k in options), "")
    if kind == "logistic":
        rows[:, -1] = rows[:, -1] > np.median(rows[:, -1])
        rows[:2, -1] = 1 - rows[:2, -1]  # so that even five cannot be parted cleanly
    elif kind:
        rows[:, -1] = np.sin(1.7 * rows[:, 0]) + 0.1 * rows[:, -1]
        rows[:, 0] = rows[:, 0].round(2)
    names, path = [f"x{at}" for at in range(features)], folder / f"{kind}-{features}-{n}.csv"
    if not path.exists():
        np.savetxt(path, rows, "%.6g", ",", header=",".join([*names, "y"]), comments="")
    return path, *(f"--x={name}" for name in names), "--y=y", *options.split()


def fit(folder, n):
    for options, estimator in FITS.items() if importlib.util.find_spec("pandas") else ():
        words = written(folder, n, 10, options)
        ours = process_seconds("main.py", "fit", *words, "--json")
        theirs = process_seconds("-c", PANDAS_SCRIPT.format(estimator), words[0])
        figure = f"{ours:.2f} s; pandas and scikit-learn {theirs:.2f} s: {theirs / ours:.1f}x"
        report(n, f"fit, ten features, {options.split()[1]}", figure, theirs / ours >= 2)


def _drag(window):
    """The loss map's frames a second, while a point is dragged."""
    from tests.benchmark.window import WATCHED, run_for

    window.workspace.show(locked=False, upper_plot="map")
    window.settle()
    main, side = window.view(), window.view("upper")
    x, y = window.pixel(*window.workspace.experiment.data.take([0])[0, :2])
    window.send(main, "<Button-1>", x, y)
    began, frames = time.perf_counter(), side.frames

    def move():
        if (elapsed := time.perf_counter() - began) < WATCHED:
            window.send(main, "<B1-Motion>", x + 10 + abs(200 * elapsed % 200 - 100), y)
            window.root.after(8, move)

    move()
    run_for(window, WATCHED)
    window.send(main, "<ButtonRelease-1>", x, y)
    return (side.frames - frames) / WATCHED


def in_a_window(folder, n):
    from tests.benchmark.window import frames_and_cpu, longest_block, opened

    for name, (features, options) in RUNS.items():
        window = opened(*written(folder, n, features, options))
        window.kit.commands.run("gd")
        window.wait(lambda w=window: w.workspace.is_analysed and w.workspace.analysis.run)
        fps, cpu = frames_and_cpu(window)
        figure = f"{fps:.0f} fps, {cpu:.1f} ms CPU a frame"
        report(n, f"{name}, playing", figure, fps >= 55 if n <= 100_000 else None)
        window.settle()
        if n <= 1000:
            report(n, f"{name}, map in a drag", f"{(fps := _drag(window)):.0f} fps", fps >= 30)
        block, whole = longest_block(
            window, lambda w=window.workspace: w.edit(w.experiment.with_descent(start="random"))
        )
        figure = f"blocks {1000 * block:.0f} ms; takes {whole:.2f} s"
        report(n, f"{name}, a new run", figure, block <= 0.1)
        window.close()


if __name__ == "__main__":
    in_a_window(Path(sys.argv[1]), int(sys.argv[2]))
