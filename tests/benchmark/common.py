"""The data that is timed, and how a figure is taken and printed."""

import statistics
import subprocess
import sys
import time

import numpy as np

SIZES = [5, 1000, 100_000, 1_000_000]


def points(n, features=1):
    rng = np.random.default_rng(n + 7)
    x = rng.uniform(1, 9, (n, features))
    return np.column_stack([x, 12 - 0.8 * x.sum(axis=1) + rng.normal(0, 1.5, n)])


def write_points(folder, n):
    path = folder / f"clean-{n}.csv"
    np.savetxt(path, points(n), "%.5f", ",", header="x,y", comments="")
    return path


def median_seconds(work, repeats=5):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def process_seconds(*words):
    command = [sys.executable, *map(str, words)]
    return median_seconds(lambda: subprocess.run(command, check=True, capture_output=True), 3)


def report(n, what, figure, met=None):
    verdict = {None: "", True: "", False: "   MISSED"}[None if met is None else bool(met)]
    print(f"  {n:>9,}  {what:<34}{figure}{verdict}", flush=True)
