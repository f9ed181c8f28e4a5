"""The window, one part and one size to a process: window.py PART FILE N."""

import gc
import os
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tkinter import filedialog

import numpy as np

from engine.maths.optimizers import OPTIMIZERS
from engine.state import edits
from gui.worker import favour_the_window
from tests.benchmark.common import report
from tests.window.driver import Driver

BASELINE = [sys.executable, str(Path(__file__).with_name("baseline.py"))]
SLOW_RUN = ["--method", "gd", "--lr", "5e-6", "--epochs", "20000", "--speed", "600"]
WATCHED = 2.5  # seconds
READY = """
import gc, sys
gc.disable()  # as main.py does
from tests.window.driver import Driver
window = Driver(sys.argv[1])
window.wait(lambda: window.view().frames)
print("up", flush=True)
import time; cpu = time.process_time()
window.root.after(1000, window.root.quit); window.root.mainloop()
print(time.process_time() - cpu)
"""


def opened(path, *words, **options):
    gc.collect()  # an earlier window must not be freed on a worker's thread
    window = Driver(path, *words, **options)
    favour_the_window()
    window.wait(lambda: window.workspace.experiment.data.n)
    window.settle()
    return window


def run_for(window, seconds):
    window.root.after(int(1000 * seconds), window.root.quit)
    window.root.mainloop()


def longest_block(window, action):
    """The longest that the window could not have answered, and how long it all took."""
    beats = [time.perf_counter()]

    def beat():
        beats.append(time.perf_counter())
        done = window.is_settled
        window.root.quit() if done and len(beats) > 4 else window.root.after(3, beat)

    window.kit.attempt(action)
    window.root.after(1, beat)
    window.root.mainloop()
    window.wait(lambda: True)
    return max(b - a for a, b in pairwise(beats)), beats[-1] - beats[0]


def start(path, n):
    def until_up(command):
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
            process.stdout.readline()
            return time.perf_counter() - began, float(process.stdout.readline().split()[-1])

    turns = [
        (until_up([sys.executable, "-c", READY, path]), until_up([*BASELINE, path, "0"]))
        for _ in range(5)
    ]
    (ours, idle), (theirs, _) = np.median(turns, axis=0)
    report(
        n,
        "launch to first picture",
        f"{ours:.2f} s; baseline {theirs:.2f} s: {theirs / ours:.1f}x",
        theirs / ours >= 1.5,
    )
    report(n, "CPU while idle", f"{idle:.1%}", idle < 0.02)


def frames_and_cpu(window, *, step=0):
    window.workspace.playhead.seek(step)
    window.settle()
    window.workspace.playhead.play()
    run_for(window, 0.3)
    frames, cpu = window.view().frames, time.process_time()
    run_for(window, WATCHED)
    frames, cpu = window.view().frames - frames, time.process_time() - cpu
    window.workspace.playhead.pause()
    return frames / WATCHED, 1000 * cpu / max(frames, 1)


def play(path, n):
    def variant(what, window, wanted=50, **options):
        fps, cpu = frames_and_cpu(window, **options)
        report(n, what, f"{fps:.0f} fps, {cpu:.1f} ms CPU a frame", fps >= wanted)

    def baseline():
        output = subprocess.check_output([*BASELINE, path, str(WATCHED)])
        frames, seconds = map(float, output.split()[1:])
        return frames / WATCHED, 1000 * seconds / frames

    window = opened(path, *SLOW_RUN)
    workspace = window.workspace
    turns = [(frames_and_cpu(window), baseline()) for _ in range(5)]
    (fps, cpu), (their_fps, theirs) = np.median(turns, axis=0)
    figure = f"{fps:.0f} fps, {cpu:.1f} ms CPU a frame; "
    figure += f"blitting {their_fps:.0f} fps, {theirs:.1f} ms: {theirs / cpu:.1f}x"
    report(n, "plain", figure, fps >= 55 and theirs / cpu >= (2 if n >= 1000 else 1))
    plain = workspace.experiment
    for what, changes in {"squares": {"squares": True}, "Maths tab": {"tab": "maths"}}.items():
        before = workspace.display
        workspace.show(**changes)
        variant(what, window)
        workspace.resume(before, workspace.playhead.step)
    pins = tuple(plain.with_descent(rate=rate).descent for rate in (1e-6, 2e-5, 1e-3, 0.02))
    workspace.edit(replace(plain, pinned_runs=pins))
    variant("four pinned runs", window)
    workspace.edit(plain.with_descent(epochs=1_000_000))
    variant("near epoch 1,000,000", window, step=997_000)
    window.close()
    variant("200% scaling", window := opened(path, *SLOW_RUN, scaling=2))
    if n <= 1000:
        window.close()
        turning(opened(path, *SLOW_RUN), "study-and-coffee" if n < 1000 else "diabetes")


def turning(window, sample):
    """Plays and turns a 3D view at once."""
    window.app.sources.load_sample(sample)
    window.settle()
    workspace = window.workspace
    workspace.edit(
        replace(workspace.experiment, method="gd").with_descent(
            standardize=True, rate=1e-3, epochs=20_000
        )
    )
    for slot in ("main", "upper") if sample != "diabetes" else ("upper",):
        workspace.show(upper_plot="bowl" if slot == "upper" else "map", speed=100)
        workspace.playhead.seek(0)
        workspace.playhead.play()
        run_for(window, 0.4)
        view = window.view(slot)
        window.send(view, "<Button-1>", 100, 80)
        began, frames = time.perf_counter(), view.frames

        def turn(view=view, began=began):
            if (elapsed := time.perf_counter() - began) < WATCHED:
                window.send(view, "<B1-Motion>", 110 + 150 * elapsed, 80)
                window.root.after(8, turn)

        turn()
        run_for(window, WATCHED)
        fps = (view.frames - frames) / WATCHED
        window.send(view, "<ButtonRelease-1>")
        report(
            workspace.experiment.data.n,
            f"play and turn the {view.name()}",
            f"{fps:.0f} fps",
            fps >= 30,
        )


def first_step(path, n):
    """From choosing an optimizer and pressing Play at once, until its line is drawn moving."""
    window = opened(path, "--method", "gd", "--speed", "1000")
    workspace, main = window.workspace, window.view()
    for name in [*OPTIMIZERS][::-1]:
        workspace.playhead.seek(0)
        window.settle()
        began = time.perf_counter()
        workspace.edit(workspace.experiment.with_descent(optimizer=name))
        window.kit.commands.run("play")
        while not (workspace.is_analysed and workspace.playhead.step):
            window.root.tk.dooneevent()
        frames = main.frames
        while main.frames == frames and not window.app.renderer.is_current:
            window.root.tk.dooneevent()
        seconds = time.perf_counter() - began
        report(n, f"Play starts, {name}", f"{1000 * seconds:.0f} ms", seconds <= 0.1)


def race(path, n):
    window = opened(path, "--method", "gd")
    window.kit.commands.run("race")
    assert len(window.workspace.analysis.runs) == 4
    for what, speed in {"gliding": None, "a step every frame": 100}.items():
        window.workspace.show(speed=speed)
        fps, cpu = frames_and_cpu(window)
        report(n, f"four lanes, {what}", f"{fps:.0f} fps, {cpu:.1f} ms CPU a frame", fps >= 55)


def until_shown(window):
    """A long run may go on being computed."""
    window.wait(lambda: window.workspace.is_analysed and window.app.renderer.is_current)


def to_pixels(window, widget, sequence, x, y):
    """Until the X server has the data plot's new pixels, and then until all else is done."""
    main = window.view()
    frames, began = main.frames, time.perf_counter()
    window.send(widget, sequence, x, y)
    while not window.workspace.is_analysed:
        frames = main.frames
        window.root.tk.dooneevent()
    while main.frames == frames and not window.app.renderer.is_current:
        window.root.tk.dooneevent()
    window.root.update_idletasks()
    window.root.winfo_pointerx()
    first = time.perf_counter() - began
    until_shown(window)
    return first, time.perf_counter() - began


def dragged(window, widget, stops):
    window.send(widget, "<Button-1>", *stops[0])
    until_shown(window)
    times = [to_pixels(window, widget, "<B1-Motion>", *stop) for stop in stops[1:]]
    window.send(widget, "<ButtonRelease-1>", *stops[-1])
    until_shown(window)
    return times


def events(path, n):
    window = opened(path, "--method", "gd")
    window.workspace.show(locked=False)
    window.workspace.playhead.seek(30)
    window.settle()
    main, rng = window.view(), np.random.default_rng(1)

    def along(name, low, high):
        slider = window.control(name)
        return dragged(
            window,
            slider,
            [(slider.winfo_width() * share, 12) for share in np.linspace(low, high, 61)],
        )

    def rate_drag(optimizer="batch"):
        workspace = window.workspace
        workspace.edit(workspace.experiment.with_descent(optimizer=optimizer, rate=None))
        workspace.playhead.put(30)
        until_shown(window)
        return along("rate_slider", 0.1, 0.85)

    def clicks():
        for x in np.linspace(90, main.winfo_width() - 40, 40):
            window.send(main, "<Button-1>", x, 40)
            window.settle()
            yield to_pixels(window, main, "<ButtonRelease-1>", x, 40)
            window.workspace.undo()
            window.settle()

    x, y = window.pixel(*window.workspace.experiment.data.take([0])[0])
    timed = {
        "click": lambda: list(clicks()),
        "point drag": lambda: dragged(
            window, main, [(x, y), *(np.add((x, y), rng.uniform(8, 60, (60, 2))))]
        ),
        "scrub": lambda: along("timeline", 0.05, 0.95),
        "rate drag": rate_drag,
        "rate drag, momentum": lambda: rate_drag("momentum"),
        "rate drag, stochastic": lambda: rate_drag("stochastic"),
    }
    for what, measure in timed.items():
        first, whole = 1000 * np.percentile(measure(), 95, axis=0)
        figure = f"95% within {first:.1f} ms; side plots too, {whole:.0f} ms"
        report(n, what, figure, first <= (16 if n <= 1000 or "rate" in what else 50))


def blocking(path, n):
    window = opened(path)
    workspace, app, run = window.workspace, window.app, window.kit.commands.run
    folder = Path(os.environ["REGRESSION_LAB_HOME"])

    def saving(command, name):
        filedialog.asksaveasfilename = lambda **_: str(folder / name)
        run(command)

    def descend(**changes):
        workspace.edit(replace(workspace.experiment, method="gd").with_descent(**changes))

    actions = {
        "open a CSV": lambda: app.sources.open(Path(path)),
        "add a point": lambda: workspace.edit(edits.add_points(workspace.experiment, [5, 5])),
        "autosave": lambda: window.kit.worker.start("wait", lambda _: time.sleep(1)),
        "undo": lambda: run("undo"),
        "switch to descent": lambda: run("gd"),
        "resize": lambda: window.root.geometry("1500x900"),
        "zoom": lambda: run("zoom_in"),
        **{
            f"{tab} tab": lambda tab=tab: run(f"{tab}_tab")
            for tab in ("data", "maths", "code", "settings")
        },
        "switch language": lambda: app.appearance.switch_language("ko"),
        "switch it back": lambda: app.appearance.switch_language("en"),
        "switch theme": lambda: run("dark"),
        "larger text": lambda: run("larger_text"),
        "MAE line": lambda: run("mae_line"),
        "residual plot": lambda: run("residual_plot"),
        "export a picture": lambda: saving("export_image", "plots.png"),
        "export a GIF": lambda: saving("export_gif", "run.gif"),
        "export the data": lambda: saving("export_data", "data.csv"),
        "export the epochs": lambda: saving("export_epochs", "epochs.csv"),
        "save": lambda: saving("save_as", "work.reglab"),
        "open saved work": lambda: app.sources.open(folder / "work.reglab"),
        "check with scikit-learn": lambda: run("check_sklearn"),
        "stochastic run": lambda: descend(optimizer="stochastic"),
        "copy": lambda: run("copy"),
        "paste": lambda: run("paste"),
        "hold out 30%": lambda: workspace.edit(workspace.experiment.with_model(holdout=0.3)),
        "open a lesson": lambda: next(iter(app.course.entries())).run(),
        "leave it": lambda: run("leave_lesson"),
    }
    for what, action in actions.items():
        block, whole = longest_block(window, action)
        report(n, what, f"blocks {1000 * block:4.0f} ms; takes {whole:.2f} s", block <= 0.1)


def megabytes(field):
    """Linux only."""
    line = next(
        line
        for line in Path("/proc/self/status").read_text().splitlines()
        if line.startswith(field)
    )
    return int(line.split()[1]) / 1000


def memory(path, n):
    window = opened(path, "--method", "gd")
    rng = np.random.default_rng(2)
    for _ in range(100):
        moved = edits.move_point(
            window.workspace.experiment, int(rng.integers(n)), rng.uniform(1, 9, 2)
        )
        window.workspace.edit(moved)
        window.settle()
    peak = megabytes("VmHWM")
    report(n, "peak after 100 edits", f"{peak:.0f} MB", peak < 400)


def soak(path, n):
    window = opened(
        path, "--method", "gd", "--epochs", "1000000", "--lr", "1e-6", "--speed", "1000", "--play"
    )
    sizes = []
    for _ in range(10):
        run_for(window, 60)
        sizes.append(megabytes("VmRSS"))
    growth = sizes[-1] - statistics.median(sizes[:2])
    report(
        n,
        "ten minutes of play",
        f"{sizes[0]:.0f} MB after one, {sizes[-1]:.0f} MB after ten",
        growth < 5,
    )


if __name__ == "__main__":
    globals()[sys.argv[1]](sys.argv[2], int(sys.argv[3]))
