"""What each readout says about this data, in one sentence with its numbers and units."""

import math

import numpy as np

from engine.maths.dataset import Column
from engine.maths.metrics import Score
from engine.messages import Message, Text
from engine.state.scene import Scene
from engine.teaching.numbers import show

_MOST_SENTENCES = 4


def amount(value: float, column: Column, digits: int = 4) -> Text:
    """7.65 points."""
    number = show(value, digits, trim=True)
    return Message("meaning.amount", value=number, unit=column.unit_text) if column.unit else number


def _weight(weight: float, x: Column, y: Column) -> Message:
    one = (
        Message(f"column.{x.key}.one")
        if x.key and x.unit
        else Message("meaning.one_of", name=x.label)
    )
    key = "meaning.adds" if weight >= 0 else "meaning.takes"
    return Message(key, one=one, amount=amount(abs(weight), y), y=y.title)


def _of_other_model(scene: Scene, score: Score, readout: str) -> list[Message]:
    key, features = f"meaning.{scene.experiment.model.kind}.{readout}", scene.data.columns[:-1]
    one = "".join(scene.experiment.classes[-1:])
    with np.errstate(all="ignore"):
        if readout == "b":
            at_zero = score.line.predict([[0] * len(features)])[0]
            return [Message(key, one=one, percent=show(100 * at_zero, 3, trim=True))]
        return [
            Message(
                key,
                name=x.title,
                one=one,
                odds=show(np.exp(w), 3),
                period=amount(np.divide(math.tau, abs(w)), x),
            )
            for w, x in zip(score.weights[:_MOST_SENTENCES], features, strict=False)
        ]


def meaning(scene: Scene, readout: str) -> list[Message]:
    """For one of `readouts.shown`; nothing while there is no line."""
    score, (*features, y) = scene.score, scene.data.columns
    if score is None:
        return []
    if readout == "accuracy":
        n = score.fit.data.n
        return [Message("meaning.accuracy", right=round(score.accuracy * n), n=n)]
    if readout == "mae":
        return [Message("meaning.mae", amount=amount(score.mae, y))]
    if readout in ("W", "b") and not scene.experiment.model.function.is_linear:
        return _of_other_model(scene, score, readout)
    if readout == "W" and scene.experiment.model.degree > 1:
        return [Message("meaning.curve_weights", weights=list(map(show, score.weights)))]
    if readout == "W":
        if len(features) > _MOST_SENTENCES:
            pairs = zip(features, map(show, score.weights), strict=True)
            each = [Message("working.equals", name=x.title, value=w) for x, w in pairs]
            return [Message("meaning.all_weights", weights=each)]
        each = [_weight(w, x, y) for w, x in zip(score.weights, features, strict=False)]
        return each if len(features) == 1 else [Message("meaning.others_fixed"), *each]
    if readout == "b":
        names = [column.title for column in features[:4]] + ["…"] * (len(features) > 4)
        return [Message("meaning.intercept", x=names, y=y.title, amount=amount(score.intercept, y))]
    if readout == "mse":
        return [Message("meaning.mse", amount=amount(score.rmse, y))]
    if readout == "r2" and score.r2 is None:
        return [Message("status.constant_y")]
    if readout == "r2" and score.r2 is not None:
        percent = show(100 * score.r2, trim=True)
        return [
            Message(
                "status.negative_r2" if score.r2 < 0 else "meaning.r2", percent=percent, y=y.title
            )
        ]
    return []


def chance(probability: float, classes: tuple[str, ...]) -> Message:
    """ŷ for classes, and the class that it picks."""
    facts = {"value": probability, "one": classes[-1], "picked": classes[-(probability > 0.5)]}
    return Message("meaning.chance", **facts)
