"""The self-check's way through the window. It lists nothing: it asks the program what there is."""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from tkinter import filedialog
from typing import Any

from matplotlib.figure import Figure

import check_tables
from engine import lessons
from engine.files.folders import log_path
from engine.state.table_edits import with_spec
from engine.table import Spec
from engine.teaching.catalog import ENGLISH, languages, templates
from engine.teaching.samples import PRESETS, SAMPLES, sample
from gui.app import App
from gui.commands import Command
from gui.plots.compositor import Compositor
from gui.plots.gallery import PLOTS, SLOTS, choices
from gui.widgets.dialog import Dialog
from gui.worker import favour_the_window

_PATIENCE_SECONDS = 180
_METHODS = "gd", "ols", "mine"
_LEFT_ALONE = "quit", "full_screen", "present"  # they would end the check, or take the screen


def _require(holds: object, complaint: str) -> None:
    if not holds:
        raise RuntimeError(complaint)


class Tour:
    def __init__(self, app: App, folder: Path) -> None:
        self._app, self._kit, self._workspace, self._folder = app, app.kit, app.workspace, folder
        self._drawn: set[str] = set()
        self._kinds: list[str] = []  # the suffixes that the last Save dialog offered
        self._kind, self._written = 0, list[Path]()

    def run(self, tell: Callable[[str], None]) -> None:
        favour_the_window()
        filedialog.asksaveasfilename = self._choose_file
        for name in "askopenfilename", "askopenfilenames", "askdirectory":
            setattr(filedialog, name, lambda **_: "")
        for language in languages():
            self._do(f"speaking {language}", self._app.appearance.switch_language, language)
            _require(templates(language), f"{language} has no words")
            for part in self.tabs, self.lessons, self.exports:
                tell(f"{language}: {part()}")
        self._app.appearance.switch_language(ENGLISH)
        for part in self.files, self.sklearn, self.data, self.commands, self.plots:
            tell(part())

    # Working the window

    def _settle(self) -> None:
        deadline, app = time.monotonic() + _PATIENCE_SECONDS, self._app
        while True:
            if self._workspace.playhead.playing:
                self._workspace.playhead.pause()
            app.root.update()
            if log_path().exists():  # where the window puts every unexpected error
                raise RuntimeError(log_path().read_text("utf-8"))
            if app.renderer.is_current and set(self._kit.worker.jobs) <= {"keep"}:
                break
            _require(time.monotonic() < deadline, "the window never came to rest")
            time.sleep(0.002)
        self._drawn |= {name for view in app.plots.views if view.frames and (name := view.name())}

    @contextmanager
    def _doing(self, what: str) -> Iterator[None]:
        try:
            yield
            self._settle()
        except Exception as error:
            error.add_note(f"The self-check failed at: {what}")
            raise

    def _do(self, what: str, action: Callable[..., object], *given: Any, **named: Any) -> None:
        with self._doing(what):
            action(*given, **named)
            self._kit.changed()

    def _use(self, name: str) -> None:
        self._do(name, self._kit.commands.run, name)

    def _start_from(self, preset: str = next(iter(PRESETS))) -> None:
        self._do(preset, self._app.sources.load_preset, preset)
        self._use("step")

    def _see_every_plot(self) -> None:
        for slot in SLOTS[1:]:
            for name in set(choices(self._workspace.scene, slot)) - self._drawn:
                self._do(f"the plot {name}", self._workspace.show, **{f"{slot}_plot": name})

    def _choose_file(self, **options: Any) -> str:
        self._kinds = [suffixes[0] for _, suffixes in options["filetypes"]]
        self._written.append(self._folder / f"저장 {len(self._written)}{self._kinds[self._kind]}")
        return str(self._written[-1])

    def _close_dialogs(self) -> None:
        for child in self._app.root.winfo_children():
            if isinstance(child, Dialog):
                self._do(child.name, child.close)

    def _has_the_tables_line(self) -> bool:
        score, (weight, intercept) = self._workspace.scene.score, check_tables.LINE
        found = (score.weights[0], score.intercept) if score else (math.nan, math.nan)
        return all(map(math.isclose, found, (weight, intercept)))

    # The parts, each of which says what it went through

    def tabs(self) -> str:
        self._start_from()
        notebook = self._app.side.notebook
        pages = [page for page in notebook.tabs() if notebook.tab(page, "state") == "normal"]
        for page in reversed(pages):
            title = notebook.tab(page, "text")
            self._do(f"the tab {title}", notebook.select, page)
            parts = notebook.nametowidget(page).winfo_children()
            _require(any(part.winfo_ismapped() for part in parts), f"the tab {title} is empty")
        _require(pages, "there are no tabs")
        return f"{len(pages)} tabs"

    def lessons(self) -> str:
        course, language = self._app.course, self._kit.look.say.language
        found = lessons.course(language)
        for lesson in found:
            self._do(lesson.id, course.open, lesson)
            player = course.player
            assert player
            for index in range(lesson.step_count):
                where = f"{lesson.id}, step {index + 1}"
                self._do(where, player.go_to, index)
                self._do(where, self._app.side.card.buttons["show_me"].invoke)
                _require(self._app.side.card.card.text, f"{where} has no words")
            self._do(lesson.id, course.leave)
        _require(found, "there are no lessons")
        return f"{len(found)} lessons, {sum(lesson.step_count for lesson in found)} steps"

    def exports(self) -> str:
        """Every kind of file of every export, from the first ready-made run that allows it."""
        waiting = [command for command in self._kit.commands if command.name.startswith("export")]
        first = len(self._written)
        for preset, method in product(PRESETS, _METHODS):
            self._start_from(preset)
            self._use(method)
            for command in [command for command in waiting if command.enabled()]:
                waiting.remove(command)
                self._write_every_kind(command)
            if not waiting:
                break
        _require(not waiting, f"never offered: {[command.name for command in waiting]}")
        kinds = sorted({path.suffix for path in self._written[first:]})
        return f"{len(self._written) - first} exports ({' '.join(kinds)})"

    def _write_every_kind(self, command: Command) -> None:
        self._kind, self._kinds = 0, [""]
        while self._kind < len(self._kinds):
            count = len(self._written)
            self._use(command.name)
            is_written = all(
                path.exists() and path.stat().st_size for path in self._written[count:]
            )
            _require(is_written, f"{command.name} wrote no {self._kinds[self._kind]} file")
            self._close_dialogs()
            self._kind += 1
        self._kind = 0

    def files(self) -> str:
        paths = check_tables.write_tables(self._folder)
        for path in paths:
            self._use("new")
            self._do(path.name, self._app.sources.open, path)
            self._use("ols")
            names = tuple(column.name for column in self._workspace.experiment.data.columns)
            is_right = self._has_the_tables_line() and names == check_tables.NAMES
            _require(is_right, f"{path.name} was not read rightly")
        self._use("save_as")
        self._use("new")
        self._do("reopening saved work", self._app.sources.open, self._written[-1])
        _require(self._has_the_tables_line(), "saved work did not come back")
        return f"{len(paths)} workbooks and text files, and saved work"

    def sklearn(self) -> str:
        self._use("check_sklearn")
        opinion = self._app.side.tab("code").opinion()
        _require(opinion, "scikit-learn gave no answer")
        theirs = opinion.weights[0], opinion.intercept
        _require(all(map(math.isclose, theirs, check_tables.LINE)), f"scikit-learn got {theirs}")
        return "scikit-learn agrees"

    def data(self) -> str:
        sources = self._app.sources
        for load, names in (sources.load_sample, SAMPLES), (sources.load_preset, PRESETS):
            for name in names:
                self._use("new")
                self._do(name, load, name)
                _require(self._workspace.experiment.data.n, f"{name} has no points")
                self._use("end")
                self._see_every_plot()
        return f"{len(SAMPLES)} data sets, {len(PRESETS)} ready-made runs"

    def commands(self) -> str:
        """Each that can be used on a ready-made run, under any method. A refusal is an answer."""
        used = set(_LEFT_ALONE)
        for method in _METHODS:
            for command in list(self._kit.commands):
                if command.name in used or command.name.startswith("export"):
                    continue
                if not self._workspace.scene.score:
                    self._start_from()
                self._use(method)
                if command.enabled():
                    used.add(command.name)
                    self._use(command.name)
                    self._see_every_plot()
                    self._close_dialogs()
        return f"{len(used) - len(_LEFT_ALONE)} commands"

    def plots(self) -> str:
        """Those that have not come up yet may need text as x. Any others are drawn empty."""
        for name in SAMPLES:
            experiment = sample(name)
            for column, field in enumerate(experiment.table.fields):
                if field.kind == "text" and column != experiment.spec.y:
                    alone = with_spec(experiment, Spec(x=(column,), y=experiment.spec.y))
                    self._do(f"{name} by its text", self._workspace.load, alone)
        unseen = sorted(PLOTS.keys() - self._drawn)
        for name in unseen:
            with self._doing(f"the plot {name}"):
                plot = PLOTS[name](self._kit.look, figure := Figure())
                Compositor(figure, [plot]).draw()
        return f"{len(self._drawn)} plots" + "".join(f"; {name} without data" for name in unseen)
