"""Pinned runs or guesses, as the rows of a table."""

from engine.maths.runs import Run
from engine.messages import Message, Text
from engine.state.scene import Scene
from engine.teaching.descent_diagnosis import outcome
from engine.teaching.numbers import show, show_exact


def _traits(run: Run) -> list[Text]:
    descent, scaling = run.descent, "standardized" if run.objective.standardized else "raw"
    optimizer = Message(f"optimizer.{descent.optimizer}.short")
    return [
        optimizer,
        Message(f"pins.{scaling}"),
        descent.loss,
        Message(f"pins.start.{descent.start}"),
    ]


def run_name(run: Run, runs: tuple[Run, ...]) -> Text:
    """Its rate, and the first thing that sets it apart if the runs differ in more than that."""
    for own, *all_of_them in zip(_traits(run), *map(_traits, runs), strict=True):
        if len(set(all_of_them)) > 1:
            return Message("pins.rate_and", rate=show_exact(run.rate), kind=own)
    return show_exact(run.rate)


def comparison(scene: Scene) -> list[list[Text]]:
    """A header, the present line, then the pinned ones."""
    found, several = scene.analysis, len(scene.scores[0].weights) > 1
    loss = scene.experiment.loss
    first, last = Message("pins.rate" if found.runs else "pins.guess"), Message("pins.outcome")
    rows: list[list[Text]] = [
        [
            first,
            "W₁" if several else "W",
            "b",
            Message(f"measure.{loss.measure}"),
            last if found.runs else "R²",
        ]
    ]
    for position, score in enumerate(scene.scores):
        numbers = [show(score.weights[0]), show(score.intercept), show(score.measure(loss))]
        if found.runs:
            run = found.runs[position]
            result = outcome(run, found.step_of(run, scene.step), score)
            rows.append([run_name(run, found.runs), *numbers, result])
        else:
            rows.append(
                [str(position) if position else Message("pins.now"), *numbers, show(score.r2)]
            )
    return rows
