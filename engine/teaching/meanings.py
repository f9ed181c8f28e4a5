"""What each readout says about this data, in one sentence with its numbers and units."""

from engine.maths.dataset import Column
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


def meaning(scene: Scene, readout: str) -> list[Message]:
    """For "W", "b", "mse", "test_mse" or "r2"; nothing while there is no line."""
    score, (*features, y) = scene.score, scene.data.columns
    if score is None:
        return []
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
