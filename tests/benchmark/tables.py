"""A table of ten columns, with a label and a category: tables.py FILE N, in a new process."""

import os
import statistics
import subprocess
import sys
import time
from itertools import cycle
from pathlib import Path
from tkinter import filedialog

import numpy as np

from tests.benchmark.common import points, report

# Each prints its seconds, and the megabytes that it added to the process's peak. Linux only.
MEASURED = """
import sys, time
{before}
def peak(): return int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1000
size, began = peak(), time.perf_counter()
{work}
print(time.perf_counter() - began, peak() - size)
"""
READ_AND_FIT = MEASURED.format(
    before="""from engine.files.reader import read_file
from engine.state.analysis import analyse
from engine.state.experiment import Experiment
from engine.table import choose""",
    work="table = read_file(sys.argv[1]); analyse(Experiment(table=table, spec=choose(table)))",
)
READERS = {
    "ours": "from engine.files.reader import read_file; read_file(sys.argv[1])",
    "pyarrow": "import pyarrow.csv; pyarrow.csv.read_csv(sys.argv[1])",
}


def write_table(folder, n):
    path, values = folder / f"table-{n}.csv", points(n, features=7)
    form = "row {},{}," + ",".join(["{:.3f}"] * 8) + "\n"
    with path.open("w") as file:
        file.write("name,kind,a,b,c,d,e,f,g,y\n")
        file.writelines(form.format(k, "PQR"[k % 3], *row) for k, row in enumerate(values.tolist()))
    return path


def _measured(script, path):
    command = [sys.executable, "-c", script, str(path)]
    runs = [subprocess.run(command, capture_output=True, text=True).stdout for _ in range(3)]
    return np.median([[*map(float, run.split())] for run in runs], axis=0) if all(runs) else None


def reading(clean, table, n):
    seconds, size = _measured(READ_AND_FIT, table)
    report(n, "read and fit ten columns", f"{seconds:.2f} s; {size:.0f} MB more")
    for what, path in ("two columns", clean), ("ten columns", table):
        for name, work in READERS.items():
            found = _measured(MEASURED.format(before="import engine.table", work=work), path)
            figure = "not installed" if found is None else f"{found[0]:.2f} s"
            report(n, f"import and read {what}, {name}", figure)


def in_the_window(path, n):
    from tests.benchmark.window import longest_block, opened
    from tests.window.driver import cell_at

    window = opened(path)
    run, folder = window.kit.commands.run, Path(os.environ["REGRESSION_LAB_HOME"])

    def switching(what):
        times, names = [], cycle("bcdefg")
        for _ in range(12):
            began = time.perf_counter()
            window.choose("pick.x.0", next(names))
            window.root.winfo_pointerx()  # until the X server has the pixels
            times.append(1000 * (time.perf_counter() - began))
        figure = f"{statistics.median(times):.0f} ms; at most {max(times):.0f}"
        report(n, what, figure, n > 100_000 or statistics.median(times) < 100)

    def picking(name, label):
        menu = window.root.nametowidget(window.field(name)["menu"])
        menu.fill()
        menu.invoke(label)

    def sorting(column):
        window.send(table.tree, "<Button-1>", cell_at(table, table.top, column)[0], 8)

    def saving(command, name):
        filedialog.asksaveasfilename = lambda **_: str(folder / name)
        run(command)

    def timed(actions):
        for what, action in actions.items():
            block, whole = longest_block(window, action)
            report(n, what, f"blocks {1000 * block:4.0f} ms; takes {whole:.2f} s", block <= 0.2)

    switching("switch x")
    timed({"colour": lambda: picking("pick.colour", "kind"), "Data tab": lambda: run("data_tab")})
    switching("switch x, coloured, Data tab open")
    table, selection = window.app.side.tab("data").table, window.workspace.selection
    timed(
        {
            "gallery": lambda: run("gallery"),
            "back to the plot": lambda: run("gallery"),
            "sort by numbers": lambda: sorting(3),
            "scroll": lambda: table.scroll_to(n // 2),
            "leave a point out": lambda: (selection.select([1]), run("leave_out")),
            "sort by labels": lambda: sorting(1),
            "select all": lambda: run("select_all"),
            "select none": lambda: run("deselect"),
            "read again": lambda: window.app.corrections.read_with(decimal="."),
            "export the table": lambda: saving("export_table", "table.csv"),
            "save": lambda: saving("save_as", "work.reglab"),
            "open saved work": lambda: window.app.sources.open(folder / "work.reglab"),
            "open the CSV": lambda: window.app.sources.open(Path(path)),
        }
    )


if __name__ == "__main__":
    in_the_window(sys.argv[1], int(sys.argv[2]))
