"""The large numbers: W, b, how wrong the fit is, the same on held-out points, and how good."""

from engine.maths.metrics import Score
from engine.state.scene import Scene

PLACES = "W", "b", "mse", "test_mse", "r2"  # each is named for what a plain line shows there


def shown(scene: Scene, place: str) -> str:
    """The name of what is in that place."""
    measure = scene.experiment.loss.measure
    quality = "accuracy" if scene.experiment.model.function.classifies else "r2"
    return {"mse": measure, "test_mse": f"test_{measure}", "r2": quality}.get(place, place)


def value(scene: Scene, score: Score, place: str) -> float | None:
    match place:
        case "W":
            return score.weights[0]
        case "b":
            return score.intercept
        case "mse":
            return score.measure(scene.experiment.loss)
        case "test_mse":
            return scene.shown_test_measure(score)
    return getattr(score, shown(scene, place))
