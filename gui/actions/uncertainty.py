"""The commands of "How sure is the line"."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from engine.maths.inference import distributions
from engine.state.display import UNCERTAINTY_SWITCHES
from engine.state.experiment import DrawKind
from gui.commands import Command
from gui.kit import Kit

_AT_ONCE_SECONDS = 0.05


def asking_how_sure(kit: Kit) -> list[Command]:
    w = kit.workspace

    def once_loaded(name: str, action: Callable[[], object]) -> None:
        """The first interval needs scipy, which the window must not stop to load."""
        kit.worker.start(name, lambda _: distributions(), lambda _: kit.attempt(action))
        kit.worker.wait(name, _AT_ONCE_SECONDS)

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

        return Command(
            name, partial(once_loaded, name, partial(toggle_draws, kind)), is_offered, checked=is_on
        )

    def switch(name: str) -> Command:
        return Command(
            name,
            partial(once_loaded, name, lambda: w.show(**{name: not getattr(w.display, name)})),
            lambda: applies() and (w.experiment.data.d == 1 or not name.endswith("_band")),
            checked=lambda: getattr(w.display, name),
        )

    return [
        draws("resample", "resample"),
        draws("fresh_samples", "fresh"),
        *map(switch, UNCERTAINTY_SWITCHES),
    ]
