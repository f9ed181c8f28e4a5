"""Pinned runs or guesses, as the rows of a table."""

from engine.maths.runs import Run
from engine.messages import Message, Text
from engine.state.scene import Scene
from engine.teaching.descent_diagnosis import outcome
from engine.teaching.numbers import show, show_exact


def _run_name(run: Run, runs: tuple[Run, ...]) -> Text:
    """Its rate, and the first thing that sets it apart if the runs differ in more than that."""
    rate = show_exact(run.rate)
    for setting in "optimizer", "standardize", "loss", "start":
        if len({getattr(other.descent, setting) for other in runs}) > 1:
            value = str(getattr(run.descent, setting)).lower()
            kind = value if setting == "loss" else Message(f"pins.{setting}.{value}")
            return Message("pins.rate_and", rate=rate, kind=kind)
    return rate


def comparison(scene: Scene) -> list[list[Text]]:
    """A header, the present line, then the pinned ones."""
    found, several = scene.analysis, len(scene.scores[0].weights) > 1
    first, last = Message("pins.rate" if found.runs else "pins.guess"), Message("pins.outcome")
    rows: list[list[Text]] = [
        [first, "W₁" if several else "W", "b", "MSE", last if found.runs else "R²"]
    ]
    for position, score in enumerate(scene.scores):
        numbers = [show(score.weights[0]), show(score.intercept), show(score.shown_mse)]
        if found.runs:
            run = found.runs[position]
            result = outcome(run, found.step_of(run, scene.step), score)
            rows.append([_run_name(run, found.runs), *numbers, result])
        else:
            rows.append(
                [str(position) if position else Message("pins.now"), *numbers, show(score.r2)]
            )
    return rows
