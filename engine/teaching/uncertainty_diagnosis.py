"""The status sentence while draws, influence or a band are on show."""

import math
from collections.abc import Iterator

import numpy as np

from engine.maths.draws import FreshSamples, Resamples
from engine.messages import Message, Text
from engine.state import uncertainty
from engine.state.scene import Scene
from engine.state.uncertainty import Omission, Pile
from engine.teaching.coefficients import name_of, show_ends
from engine.teaching.numbers import show
from engine.teaching.verdict import Diagnosis

_ONE_BY_ONE, _COUNTED = 10, 3000  # draws that are told singly; points that are counted for that
_MOST_WEIGHTS = 3  # that a label has room for
LARGE_DISTANCE = 1.0  # Cook's own rule of thumb


def how_sure(scene: Scene) -> Diagnosis | None:
    if not uncertainty.is_switched_on(scene):
        return None
    display = scene.display
    if why := uncertainty.why_not(scene):
        return Diagnosis((why,))
    if pile := uncertainty.pile(scene):
        return Diagnosis(tuple(_about_draws(scene, pile)))
    if display.influence:
        return Diagnosis((_about_influence(scene),))
    bands = [name for name in ("confidence_band", "prediction_band") if getattr(display, name)]
    if bands and scene.data.d == 1:
        return Diagnosis(tuple(Message(f"sure.status.{name}") for name in bands))
    return None


def tally(pile: Pile) -> Message:
    """The running count of fresh samples' intervals."""
    assert isinstance(pile.draws, FreshSamples)
    count = len(pile.weights)
    caught = int(pile.draws.caught(pile.term, count).sum())
    share = show(100 * caught / count, 3, trim=True) if count else show(None)
    return Message("sure.tally", caught=caught, of=count, percent=share)


def _about_draws(scene: Scene, pile: Pile) -> list[Text]:
    draws, count, name = pile.draws, len(pile.weights), name_of(scene, pile.term)
    if not count:
        return [Message(f"sure.status.ready_{scene.experiment.draws}", n=draws.data.n)]
    latest = float(pile.weights[-1])
    if isinstance(draws, FreshSamples):
        facts = {"name": name, "truth": draws.aim(pile.term)}
        if count > _ONE_BY_ONE:
            return [Message("sure.status.fresh", tally=tally(pile), **facts)]
        reach = draws.reaches(pile.term, count)[-1]
        key = "catches" if draws.caught(pile.term, count)[-1] else "misses"
        return [Message(f"sure.status.{key}", **show_ends(latest - reach, latest + reach), **facts)]
    assert isinstance(draws, Resamples)
    if count > _ONE_BY_ONE and pile.spread is not None:
        error = draws.inference.coefficients[pile.term - 1].error
        facts = {"name": name, "spread": show(pile.spread, 3), "error": show(error, 3)}
        lost = count - len(pile.known)
        return [
            Message("sure.status.spread", **facts),
            *[Message("sure.status.lost", count=lost)] * bool(lost),
        ]
    if math.isnan(latest):
        return [Message("sure.status.no_line")]
    facts = {"name": name, "value": show(latest), "n": draws.data.n}
    if draws.data.n > _COUNTED:
        return [Message("sure.status.took_many", **facts)]
    different = len(draws.taken(count, _COUNTED)[0])
    return [Message("sure.status.took", different=different, **facts)]


def _about_influence(scene: Scene) -> Message:
    largest = float(uncertainty.influential(scene)[1][0])
    if np.isinf(largest):
        return Message("sure.status.decides_alone")
    key = "influential" if largest > LARGE_DISTANCE else "influence"
    return Message(f"sure.status.{key}", distance=show(largest, 3))


def about_omission(omission: Omission) -> Iterator[Message]:
    """For the label of the point under the pointer."""
    line, distance = omission
    if line is None:
        yield Message("sure.hover.no_line")
    elif len(line.weights) <= _MOST_WEIGHTS:
        weights = [show(weight) for weight in line.weights]
        yield Message("sure.hover.without", weights=weights, b=show(line.intercept))
    if distance is not None and math.isfinite(distance):
        yield Message("sure.hover.distance", distance=show(distance, 3))
