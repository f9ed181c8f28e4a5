"""The commands of "How sure is the line"."""

from dataclasses import replace
from functools import partial

from engine.state.display import UNCERTAINTY_SWITCHES
from engine.state.experiment import DrawKind
from engine.state.workspace import Workspace
from gui.commands import Command


def asking_how_sure(w: Workspace) -> list[Command]:
    def applies() -> bool:
        return w.experiment.may_ask_how_sure and w.analysis.fit is not None

    def toggle_draws(kind: DrawKind) -> None:
        is_wanted = w.experiment.draws != kind
        w.edit(replace(w.experiment, draws=kind if is_wanted else "none"))
        if is_wanted:
            w.show(upper_plot="", lower_plot="", gallery=False)
            w.playhead.seek(0)
            w.playhead.play()

    def draws(name: str, kind: DrawKind) -> Command:
        def is_on() -> bool:
            return w.experiment.draws == kind

        def is_offered() -> bool:
            return applies() and bool(kind != "fresh" or w.experiment.source.truth or is_on())

        return Command(name, partial(toggle_draws, kind), is_offered, checked=is_on)

    def switch(name: str) -> Command:
        return Command(
            name,
            lambda: w.show(**{name: not getattr(w.display, name)}),
            lambda: applies() and (w.experiment.data.d == 1 or not name.endswith("_band")),
            checked=lambda: getattr(w.display, name),
        )

    return [
        draws("resample", "resample"),
        draws("fresh_samples", "fresh"),
        *map(switch, UNCERTAINTY_SWITCHES),
    ]
