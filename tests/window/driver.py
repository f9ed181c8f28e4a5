"""Works the real window as a person does: through Tk events and what the widgets show."""

import time
import tkinter as tk
from unittest import mock

import numpy as np
from matplotlib.text import Text

from engine.command_line.arguments import parse
from engine.teaching.catalog import Catalog
from engine.teaching.samples import PRESETS, SAMPLES
from gui.app import App
from gui.commands import IS_MAC
from gui.theme import make_root
from gui.widgets.dialog import Dialog
from tests.reading import as_read

OLD_MAC_TK = IS_MAC and tk.TkVersion < 8.7
FOLDS = "more_descent", "more_model", "how_sure"
NOTCH = 3 if OLD_MAC_TK else 120


def number(text):
    return float(as_read(text))


def descendants(widget):
    for child in widget.winfo_children():
        yield child
        yield from descendants(child)


def cells(grid):
    """The rows that a table is showing."""
    return [[*map(str, grid.tree.item(row, "values"))] for row in grid.tree.get_children()]


def cell_at(grid, row, column):
    x, y, width, height = grid.tree.bbox(str(row - grid.top), column)
    return x + width // 2, y + height // 2


class Driver:
    def __init__(self, *words, size=None, scaling=None):
        self.errors = []
        self.root = make_root()
        self._scaling = scaling and self.root.tk.call("tk", "scaling")
        if scaling:
            self.root.tk.call("tk", "scaling", scaling * (1 if OLD_MAC_TK else 96 / 72))
        words = [*map(str, words)] + ([] if "--lang" in words else ["--lang", "en"])
        self.app = App(self.root, parse(words, Catalog(), fitting=False))
        self.kit, self.workspace = self.app.kit, self.app.workspace
        self.root.report_callback_exception = lambda _, error, __: self.errors.append(error)
        if size:
            self.root.geometry("{}x{}+0+0".format(*size))
        self._event_time = 0
        self.root.update()
        self.app.plots.main.focus_force()
        self.settle()

    def close(self):
        if not self.kit.clock.is_stopped:
            if self._scaling:  # it belongs to the screen, and would pass to the next window
                self.root.tk.call("tk", "scaling", self._scaling)
            for name in list(self.kit.worker.jobs):
                self.kit.worker.drop(name)
            self.app.close()
        if not self.kit.clock.is_stopped:  # it refuses once if work would be lost
            self.app.close()
        self._raise_errors()

    # Waiting

    def _raise_errors(self):
        if self.errors:
            raise self.errors.pop(0)

    def wait(self, condition, seconds=30):
        deadline = time.monotonic() + seconds
        self.root.update()
        while not condition():
            self._raise_errors()
            assert time.monotonic() < deadline, "the window never got there"
            time.sleep(0.001)
            self.root.update()
        self._raise_errors()

    def settle(self):
        """Until all that was asked for is on screen. A run that is playing goes on."""
        self.wait(lambda: self.is_settled)

    @property
    def is_settled(self):
        is_working = set(self.kit.worker.jobs) - {"keep"} or self.workspace.analysis.unfinished
        return self.app.renderer.is_current and not is_working

    # The mouse and the keys

    def send(self, widget, sequence, x=0, y=0, **details):
        self._event_time += 1000  # so that two clicks are never taken for a double one
        details.setdefault("time", self._event_time)
        widget.event_generate(sequence, x=int(x), y=int(y), **details)

    def control(self, name):
        """One that is folded away is looked for in each fold in turn."""
        for fold in FOLDS:
            is_missing = isinstance(name, str) and not self.shows(name)
            if is_missing and self.shows(fold):
                self.unfold(fold)
        widget = self.kit.controls[name] if isinstance(name, str) else name
        assert widget.winfo_viewable(), f"{name} is not showing"
        return widget

    def field(self, name):
        """The entry or drop-down button in a labelled row."""
        row = self.control(name)
        kinds = "TEntry", "TMenubutton"
        return next(each for each in (row, *descendants(row)) if each.winfo_class() in kinds)

    def shows(self, name):
        return name in self.kit.controls and bool(self.kit.controls[name].winfo_viewable())

    def click(self, name, at=None, button=1):
        widget = self.control(name)
        x, y = at or (widget.winfo_width() // 2, widget.winfo_height() // 2)
        for sequence in (
            "<Enter>",
            "<Motion>",
            f"<Button-{button}>",
            f"<ButtonRelease-{button}>",
            "<Leave>",
        ):
            if widget.winfo_exists():
                self.send(widget, sequence, x, y)
        self.settle()

    def drag(self, name, start, *stops, release=True):
        widget = self.control(name)
        self.send(widget, "<Button-1>", *start)
        for stop in stops:
            self.send(widget, "<B1-Motion>", *stop)
            self.settle()
        if release:
            self.send(widget, "<ButtonRelease-1>", *stops[-1])
            self.settle()

    def key(self, *keys):
        for key in keys:
            sequence = key.replace("Control", "Command") if IS_MAC else key
            (self.root.focus_get() or self.root).event_generate(f"<{sequence}>")
            self.settle()

    def type(self, name, text):
        self.start_typing(name, text)
        self.key("Return")

    def start_typing(self, name, text):
        """Leaves the text in the field, with no Enter."""
        field = self.field(name)
        field.focus_force()
        self.root.update()
        field.delete(0, "end")
        field.insert(0, str(text))

    def tab_to(self, widget):
        """With the Tab key alone."""
        widget = self.control(widget)
        for _ in range(80):
            if self.root.focus_get() is widget:
                return
            self.key("Tab")
        raise AssertionError(f"Tab never reaches {widget}")

    def wheel(self, name, notches, at=(20, 20)):
        widget = self.control(name)
        for _ in range(abs(notches)):
            if self.root.tk.call("tk", "windowingsystem") == "x11" and tk.TkVersion < 8.7:
                self.send(widget, "<Button-4>" if notches > 0 else "<Button-5>", *at)
            else:
                self.send(widget, "<MouseWheel>", *at, delta=NOTCH if notches > 0 else -NOTCH)
        self.settle()

    def slide(self, name, *shares, release=True):
        slider = self.control(name)
        spots = [(slider.x_of(share), slider.winfo_height() // 2) for share in shares]
        self.drag(slider, spots[0], *spots, release=release)

    def choose(self, name, *labels):
        """From a drop-down button, or from the menu bar if `name` is None."""
        owner = self.root if name is None else self.field(name)
        menu = self.root.nametowidget(owner["menu"])
        for label in labels:
            getattr(menu, "fill", lambda: None)()
            texts = {
                at: menu.entrycget(at, "label")
                for at in range(menu.index("end") + 1)
                if menu.type(at) != "separator"
            }
            found = [at for at, text in texts.items() if text == label]
            found += [at for at, text in texts.items() if text.startswith(label)]
            assert found, f"{label} is not among {[*texts.values()]}"
            assert str(menu.entrycget(found[0], "state")) != "disabled", f"{label} is disabled"
            if menu.type(found[0]) == "cascade":
                menu = self.root.nametowidget(menu.entrycget(found[0], "menu"))
            else:
                menu.invoke(found[0])
        self.settle()

    def menu(self, *labels):
        self.choose(None, *labels)

    def sample(self, name):
        menus = {"course": [], "more": ["menu.more_data"], "models": ["menu.model_data"]}
        group = map(self.kit.say, menus[SAMPLES[name].group])
        self.choose("data_picker", *group, self.kit.say(f"sample.{name}"))

    def preset(self, name):
        menu = "menu.presets" if PRESETS[name].group == "course" else "menu.model_data"
        self.choose("data_picker", self.kit.say(menu), self.kit.say(f"preset.{name}"))

    def hold_out(self, percent):
        if not self.workspace.experiment.model.holdout:
            self.click("hold_out")
        self.type("holdout", percent)

    def shape(self, name):
        self.choose("shape", self.kit.say(f"model.{name}"))

    def unfold(self, name):
        if str(self.control(name)["text"]).startswith("▸"):
            self.click(name)

    def open_file(self, path, *labels):
        with mock.patch("tkinter.filedialog.askopenfilename", return_value=str(path)):
            self.menu(*(labels or ("File", "Open…")))

    def save_file(self, path, *labels):
        """Returns whether a name was asked for."""
        with mock.patch("tkinter.filedialog.asksaveasfilename", return_value=str(path)) as asked:
            self.menu("File", *(labels or ("Save",)))
        return asked.called

    def paste(self, text):
        self.root.clipboard_clear()
        self.root.clipboard_append(text)
        self.menu(self.kit.say("menu.edit"), self.kit.say("command.paste"))

    def method(self, name):
        self.click(self.app.top_bar.methods.buttons[name])

    def tab(self, name):
        notebook = self.app.side.notebook
        wanted = ["settings", "data", "maths", "code"].index(name)
        spots = range(0, notebook.winfo_width(), 4)
        x = next(
            x
            for x in spots
            if str(notebook.tk.call(notebook, "identify", "tab", x, 12)) == str(wanted)
        )
        self.click(notebook, (x + 6, 12))
        return self.app.side.tab(name)

    # Plots

    def view(self, slot="main"):
        return self.app.plots.main if slot == "main" else self.app.plots.slots[slot].view

    def pixel(self, x, y, slot="main"):
        view = self.view(slot)
        across, up = view.plot.to_pixels([x, y]) / view.surface.density
        return int(across), int(view.winfo_height() - up)

    def click_at(self, x, y, slot="main", button=1):
        self.click(self.view(slot), self.pixel(x, y, slot), button)

    def add_points(self, *points):
        for x, y in points:
            self.click_at(x, y)

    def drag_on(self, slot, *places, release=True):
        spots = [self.pixel(x, y, slot) for x, y in places]
        self.drag(self.view(slot), *spots, release=release)

    def plot_texts(self):
        """Every piece of text that a plot is showing."""
        for view in self.app.plots.views:
            if view.winfo_viewable():
                shown = (text for text in view.figure.findobj(Text) if text.get_visible())
                yield from filter(None, (text.get_text() for text in shown))

    def screen_pixels(self, slot="main"):
        """What Tk holds, read back from it."""
        view = self.view(slot)
        data = view.tk.call(view.surface.photo, "data", "-format", "ppm")
        size = view.surface.photo.height(), view.surface.photo.width(), 3
        return np.frombuffer(data[-int(np.prod(size)) :], np.uint8).reshape(size)

    # Reading

    def readout(self, name):
        return str(self.app.readouts.values[name]["text"])

    def readouts(self):
        return [self.readout(name) for name in ("W", "b", "mse", "r2")]

    def numbers(self):
        """W, b, MSE and R²."""
        return [number(text) for text in self.readouts()]

    def text(self, name):
        return str(self.control(name)["text"])

    @property
    def points(self):
        return self.workspace.experiment.data.rows.tolist()

    @property
    def position(self):
        return str(self.app.transport.position["text"])

    @property
    def status(self):
        return str(self.app.status.sentence["text"])

    def remedy(self, label):
        self.click(next(b for b in self.app.status.remedies if str(b["text"]).startswith(label)))

    @property
    def dialog(self):
        return next((w for w in self.root.winfo_children() if isinstance(w, Dialog)), None)

    def button(self, text, within=None):
        return next(
            widget
            for widget in descendants(within or self.root)
            if widget.winfo_class() in ("TButton", "TCheckbutton", "TMenubutton", "Button")
            and widget.winfo_viewable()
            and text in str(widget["text"])
        )

    def texts(self):
        """Every piece of text that a widget is showing."""
        for widget in descendants(self.root):
            if not widget.winfo_viewable():
                continue
            if isinstance(widget, tk.Text):
                yield widget.get("1.0", "end")
            elif isinstance(widget, tk.Entry):
                yield widget.get()
            elif widget.winfo_class() == "Treeview":
                yield from (
                    " ".join(map(str, widget.set(row).values())) for row in widget.get_children()
                )
            elif "text" in widget.keys():  # noqa: SIM118 - a widget is not a dict
                yield str(widget["text"])
