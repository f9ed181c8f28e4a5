"""Commands on the experiment, the run and the view."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import get_args

from engine.state import edits, table_edits
from engine.state.experiment import Method
from engine.state.probing import toggle_probe
from engine.state.workspace import Workspace
from gui.commands import Command

_ZOOM = 1.4


def editing(w: Workspace) -> list[Command]:
    def choose(method: Method) -> None:
        w.edit(replace(w.experiment, method=method))

    def method_command(number: int, method: Method) -> Command:
        return Command(
            method,
            partial(choose, method),
            lambda: w.lesson.shows("method") and w.experiment.allows(method),
            (f"Mod-{number}",),
            lambda: w.experiment.method == method,
            in_text=True,
        )

    def select_all() -> None:
        w.selection.select_rows(w.experiment.table.ids)

    def has_points() -> bool:
        return w.experiment.table.n > 0

    return [
        Command("undo", w.undo, lambda: w.history.past, ("Mod-z",)),
        Command("redo", w.redo, lambda: w.history.future, ("Mod-Shift-z", "Mod-y")),
        Command(
            "delete",
            lambda: w.edit(table_edits.remove_rows(w.experiment, w.selection.aimed_at)),
            lambda: len(w.selection.rows if w.display.locked else w.selection.aimed_at),
            ("Delete", "BackSpace"),
        ),
        Command("select_all", select_all, has_points, ("Mod-a",)),
        Command(
            "deselect",
            lambda: w.selection.select([]),
            lambda: len(w.selection.rows),
            ("Escape",),
        ),
        Command("clear", w.clear, lambda: has_points() and w.lesson.rules.points == "free"),
        *(method_command(number, method) for number, method in enumerate(get_args(Method), 1)),
    ]


def running(w: Workspace) -> list[Command]:
    def has_run() -> bool:
        return w.experiment.method == "gd" and w.analysis.run is not None

    def can_play() -> bool:
        return has_run() or (w.experiment.is_drawing and w.analysis.draws is not None)

    def after_start() -> bool:
        return can_play() and w.playhead.step > 0

    def before_end() -> bool:
        return can_play() and w.playhead.step < w.analysis.last_step

    def is_guessing() -> bool:
        return w.is_analysed and bool(w.analysis.guesses)

    def start_here() -> None:
        w.edit(edits.start_from(w.experiment, w.scene.scores[0].line))
        w.playhead.seek(0)

    def play_or_pause() -> None:
        (w.playhead.pause if w.playhead.playing else w.playhead.play)()

    def race() -> None:
        w.edit(edits.race(w.scene))
        w.show(lanes=True, gallery=False)
        w.playhead.seek(0)
        w.playhead.play()

    return [
        Command("play", play_or_pause, can_play, ("space",)),
        Command("step", lambda: w.playhead.seek(w.playhead.step + 1), before_end, ("Right",)),
        Command("back", lambda: w.playhead.seek(w.playhead.step - 1), after_start, ("Left",)),
        Command("reset", lambda: w.playhead.seek(0), after_start, ("Home",)),
        Command("end", lambda: w.playhead.seek(w.analysis.last_step), before_end, ("End",)),
        Command("continue", start_here, lambda: w.is_analysed and has_run() and after_start()),
        Command("descend_from_guess", start_here, is_guessing),
        Command("race", race, lambda: w.is_analysed and has_run()),
        Command(
            "pin",
            lambda: w.edit(edits.pin(w.scene)),
            lambda: w.is_analysed and edits.can_pin(w.scene),
            ("Mod-p",),
        ),
        Command(
            "lanes",
            lambda: w.show(lanes=not w.display.lanes),
            lambda: len(w.analysis.runs) > 1,
            checked=lambda: w.display.lanes,
        ),
        Command("unpin", lambda: w.edit(edits.unpin(w.experiment)), lambda: w.experiment.pins),
        Command(
            "reveal",
            lambda: w.edit(replace(w.experiment, revealed=not w.experiment.revealed)),
            is_guessing,
            checked=lambda: w.experiment.revealed,
        ),
    ]


def viewing(w: Workspace) -> list[Command]:
    def is_flat() -> bool:
        return w.experiment.is_flat

    def has_errors(most_features: int) -> bool:
        """Classes have their wrong points marked instead."""
        return w.experiment.data.d <= most_features and not w.experiment.classes

    def has_line() -> bool:
        return w.analysis.fit is not None

    def overlay(name: str, applies: Callable[[], bool], **also: str) -> Command:
        return Command(
            name,
            lambda: w.show(**{name: not getattr(w.display, name)}, **also),
            lambda: has_line() and applies(),
            checked=lambda: getattr(w.display, name),
        )

    def zoom(factor: float) -> None:
        w.look_at(w.display.viewport.zoomed(factor))

    return [
        Command("fit_view", w.fit_view, is_flat, ("Mod-f",)),
        Command("zoom_in", partial(zoom, _ZOOM), is_flat, ("Mod-bracketright",)),
        Command("zoom_out", partial(zoom, 1 / _ZOOM), is_flat, ("Mod-bracketleft",)),
        overlay("residuals", partial(has_errors, 2)),
        overlay("squares", partial(has_errors, 1)),
        overlay("ols_line", lambda: w.experiment.method == "gd" and w.experiment.data.d <= 2),
        overlay("mean_line", partial(has_errors, 1)),
        overlay("residual_plot", has_line, lower_plot="residuals"),
        Command(
            "mae_line",
            lambda: w.edit(replace(w.experiment, mae_line=not w.experiment.mae_line)),
            lambda: has_line() and w.experiment.is_straight and w.experiment.model.intercept,
            checked=lambda: w.experiment.mae_line,
        ),
        Command(
            "predict",
            partial(toggle_probe, w),
            has_line,
            checked=lambda: w.display.probe is not None,
        ),
    ]
