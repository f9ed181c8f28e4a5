"""Commands that belong to one model or another."""

from dataclasses import replace
from functools import partial

from engine.messages import Message
from engine.state import model_edits
from gui.commands import Command
from gui.kit import Kit


def modelling(kit: Kit) -> list[Command]:
    w = kit.workspace

    def drop_starts() -> None:
        are_dropped = not w.experiment.many_starts
        w.edit(replace(w.experiment, many_starts=are_dropped))
        if are_dropped:
            w.show(upper_plot="map", lanes=False)
            w.playhead.put(0, playing=True)

    def has_valleys() -> bool:
        return w.experiment.method == "gd" and not w.experiment.model.function.is_convex

    def hold_out() -> None:
        share = 0.0 if w.experiment.model.holdout else model_edits.USUAL_HOLDOUT
        w.edit(w.experiment.with_model(holdout=share))

    def cross_validate() -> None:
        asked = w.experiment

        def use(strength: float) -> None:
            if (w.experiment.data, w.experiment.model) == (asked.data, asked.model):
                w.edit(w.experiment.with_model(strength=strength))
                w.notice.tell(Message("status.cross_validated", value=strength))

        work = partial(model_edits.best_strength, w.analysis)
        kit.worker.start("cross_validate", work, use, title=Message("busy.cross_validating"))

    return [
        Command("many_starts", drop_starts, has_valleys, checked=lambda: w.experiment.many_starts),
        Command(
            "hold_out",
            hold_out,
            lambda: w.experiment.data.n > 2 or w.experiment.model.holdout,
            checked=lambda: w.experiment.model.holdout,
        ),
        Command("cross_validate", cross_validate, lambda: w.is_analysed and w.analysis.by_strength),
    ]
