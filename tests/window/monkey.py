"""Works the window at random, and stops at an exception, a hang or a number that is not one.

python -m tests.window.monkey [EVENTS [FIRST_SEED]]
"""

import faulthandler
import gc
import random
import re
import sys
import tempfile
import time
import tkinter as tk
import traceback
import warnings
from collections import Counter, deque
from os import environ
from pathlib import Path
from unittest import mock

from engine.files import saved_work
from engine.teaching.samples import PRESETS, SAMPLES
from gui.widgets.slider import Slider
from tests.window.driver import Driver
from tests.window.screen import use_virtual_screen
from tests.window.tour import TABLE, controls, showing

A_WINDOW = 500  # events
HANG_SECONDS, _PATIENCE = 90, 1.0  # work on the worker may outlast the second, as for a person
_TYPED = "0", "1", "2", "7", "-3", "0.01", "0.5", "30", "1e-9", "1e99", "", "한글", "=1+1", "$x^$"
_KEYS = (
    *("space", "Left", "Right", "Home", "End", "Delete", "Escape", "Return", "Tab", "Next"),
    *("Shift-Up", "Shift-Left", "Control-z", "Control-z", "Control-Z", "Control-a", "Control-c"),
)
_PASTED = (
    TABLE,
    "1,2\n3,5\n4,4",
    "not a table",
    "x,z,$k^$,y\n" + "".join(f"{k},{k * k % 11},{'=ab'[k % 3]},{k % 7 // 4}\n" for k in range(40)),
)


class Monkey:
    def __init__(self, window, seed, folder):
        self.window, self.chance, self.folder = window, random.Random(seed), folder
        self.done, self.seen = deque(maxlen=12), Counter()

    def play(self, events):
        moves = {self.press: 40, self.menu: 20, self.point: 20, self.key: 10, self.data: 3}
        moves |= {self.resize: 2, self.row: 4}
        dialogs = {
            "askopenfilename": self._a_file,
            "asksaveasfilename": self._a_new_file,
            "askdirectory": lambda **_: str(self.folder),
        }
        with mock.patch.multiple("tkinter.filedialog", **dialogs):
            for count in range(events):
                faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
                self.chance.choices([*moves], [*moves.values()])[0]()
                self._rest()
                self._look(closely=count % 25 == 24)
        faulthandler.cancel_dump_traceback_later()

    def _rest(self):
        window, deadline = self.window, time.monotonic() + _PATIENCE
        window.wait(lambda: window.is_settled or time.monotonic() > deadline, HANG_SECONDS)

    def _look(self, *, closely):
        window, workspace = self.window, self.window.workspace
        self.seen.update(filter(None, (view.name() for view in window.app.plots.views)))
        self.seen.update([workspace.experiment.model.kind, *["lesson"] * workspace.is_parked])
        assert not re.search(
            r"\b(nan|inf)\b|\{\w+\}", " ".join([window.status, *window.readouts()])
        )
        if closely:
            saved_work.save(path := self.folder / "check.reglab", workspace.work)
            opened, now = saved_work.load(path).experiment, workspace.experiment
            assert opened.table.holds_the_same(now.table)
            assert (opened.spec, opened.model, opened.descent) == (now.spec, now.model, now.descent)

    def _a_file(self, **_):
        return str(self.chance.choice(["", *sorted(self.folder.glob("made*"))]))

    def _a_new_file(self, filetypes, **_):
        suffix = self.chance.choice(filetypes)[1][0]
        return str(self.folder / f"made {self.chance.randrange(3)}{suffix}")

    @property
    def _top(self):
        return self.window.dialog or self.window.root

    def _somewhere_on(self, widget):
        sides = widget.winfo_width(), widget.winfo_height()
        return [self.chance.randrange(max(side, 1)) for side in sides]

    def _stroke(self, widget, places, button=1):
        events = [
            ("<Enter>", places[0]),
            ("<Motion>", places[0]),
            (f"<Button-{button}>", places[0]),
        ]
        events += [(f"<B{button}-Motion>", place) for place in places[1:]]
        events += [(f"<ButtonRelease-{button}>", places[-1]), ("<Leave>", places[-1])]
        for sequence, place in events:
            if widget.winfo_exists():
                self.window.send(widget, sequence, *place)
                self.window.root.update()

    def _pick_from(self, menu):
        getattr(menu, "fill", lambda: None)()
        entries = [
            at
            for at in range(0 if menu.index("end") is None else menu.index("end") + 1)
            if menu.type(at) != "separator"
            and str(menu.entrycget(at, "state")) != "disabled"
            and menu.entrycget(at, "label") != self.window.kit.say("command.quit")
        ]
        for at in self.chance.sample(entries, min(len(entries), 1)):
            self.done.append(f"menu {menu.entrycget(at, 'label')}")
            if menu.type(at) == "cascade":
                self._pick_from(menu.nametowidget(menu.entrycget(at, "menu")))
            else:
                menu.invoke(at)

    # The moves

    def press(self):
        for widget in self.chance.sample(some := controls(self._top), min(len(some), 1)):
            named = (name for name, each in self.window.kit.controls.items() if each is widget)
            self.done.append(f"press {next(named, widget)}")
            if widget.winfo_class() == "TMenubutton":
                self._pick_from(widget.nametowidget(widget["menu"]))
            elif widget.winfo_class() == "TEntry":
                self.done.append(f"type {(text := self.chance.choice(_TYPED))}")
                self.window.start_typing(widget, text)
                if widget.winfo_exists():
                    widget.event_generate("<Return>")
            else:
                stops = 3 if isinstance(widget, Slider) else 1
                self._stroke(widget, [self._somewhere_on(widget) for _ in range(stops)])

    def menu(self):
        root = self.window.root
        if self.window.dialog:
            self.window.dialog.close()
        elif root["menu"]:
            self._pick_from(root.nametowidget(root["menu"]))

    def data(self):
        window = self.window
        window.root.clipboard_clear()
        window.root.clipboard_append(self.chance.choice(_PASTED))
        if window.workspace.is_parked:  # or most of the time would go on lessons
            window.kit.commands.run("leave_lesson")
        elif window.shows("data_picker") and not window.dialog:
            name = self.chance.choice([*SAMPLES, *PRESETS])
            self.done.append(f"data {name}")
            load = (
                window.app.sources.load_sample
                if name in SAMPLES
                else window.app.sources.load_preset
            )
            window.kit.attempt(lambda: load(name))

    def point(self):
        views = [view for view in self.window.app.plots.views if view.winfo_viewable()]
        if self.window.dialog or not views:
            return
        view = self.chance.choice([views[0], *views])
        places = [self._somewhere_on(view) for _ in range(self.chance.choice([1, 1, 3]))]
        if view.plot and len(dots := view.plot.pickable[1]) and self.chance.random() < 0.4:
            x, y = view.plot.to_pixels(dots[self.chance.randrange(len(dots))]).clip(0, 9999)
            places[0] = [x, view.winfo_height() - y] if x + y >= 0 else places[0]
        self.done.append(f"point {view.name()} {places}")
        self._stroke(view, places, self.chance.choice([1, 1, 1, 3, 4, 5]))

    def row(self):
        trees = [w for w in showing(self._top, tk.Widget) if w.winfo_class() == "Treeview"]
        for tree in self.chance.sample(trees, min(len(trees), 1)):
            self.done.append(f"row {(place := self._somewhere_on(tree))}")
            self._stroke(tree, [place])

    def key(self):
        self.done.append(f"key {(key := self.chance.choice(_KEYS))}")
        path = str(self.window.root.tk.call("focus")) or "."
        self.window.root.tk.call("event", "generate", path, f"<{key}>")

    def resize(self):
        size = self.chance.randint(860, 1550), self.chance.randint(530, 950)
        self.done.append(f"resize {size}")
        self.window.root.geometry("{}x{}".format(*size))


def main(events=20_000, first_seed=0):
    use_virtual_screen()
    gc.disable()  # a closed window must not be freed on a worker's thread
    warnings.simplefilter("error", RuntimeWarning)
    seen, failures = Counter(), 0
    for seed in range(first_seed, first_seed + events // A_WINDOW):
        with tempfile.TemporaryDirectory() as environ["REGRESSION_LAB_HOME"]:
            window = Driver("--lang", ("en", "ko")[seed % 2])
            monkey = Monkey(window, seed, Path(environ["REGRESSION_LAB_HOME"]))
            try:
                monkey.play(A_WINDOW)
            except Exception:
                failures += 1
                print(f"seed {seed}, after", *monkey.done, sep="\n  ")
                print(traceback.format_exc(), flush=True)
            faulthandler.cancel_dump_traceback_later()
            seen += monkey.seen
            window.errors.clear()
            window.close()
        gc.collect()
    print(f"{failures} of {events // A_WINDOW} windows failed. On screen: {dict(seen)}")
    return failures


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
