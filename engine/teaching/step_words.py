"""What one step does in each valley, in a sentence."""

from engine.maths.runs import Run
from engine.maths.valleys import valleys
from engine.messages import Message
from engine.rounding import round_to_about
from engine.teaching.numbers import show

_ALIKE = 1.5  # times flatter


def _digits(factor: float) -> int:
    """Enough to tell it from 1."""
    return 2 + (factor > 1) + sum(abs(factor - 1) < near for near in (1e-2, 1e-3, 1e-4, 1e-5))


def about(times: float) -> str:
    return show(round_to_about(times, times / 10), 2, trim=True)


def _percent(share: float) -> str:
    return show(100 * share, _digits(share), trim=True)


def _times(factor: float) -> str:
    return show(factor, _digits(factor), trim=True)


def across_sentence(run: Run) -> Message:
    if not run.closed_form:
        return Message("steps.real_path", name=Message(f"optimizer.{run.optimizer.name}.name"))
    factor = valleys(run)[0].factor(run.rate)
    if abs(factor) < 0.005:
        return Message("steps.hits")
    if factor > 0:
        return Message("steps.walks", percent=_percent(run.rate * valleys(run)[0].curvature))
    if abs(factor + 1) < 1e-5:
        return Message("steps.bounces")
    if factor > -1:
        return Message("steps.jumps", percent=_percent(-factor))
    return Message("steps.climbs", times=_times(-factor))


def along_sentence(run: Run) -> Message:
    across, along = valleys(run)
    flatter = across.curvature / along.curvature if along.curvature else float("inf")
    if flatter < _ALIKE:
        return Message("steps.alike", step=across_sentence(run))
    if flatter > 1e100:
        return Message("steps.level")
    times, gain = about(flatter), run.rate * along.curvature
    if not run.closed_form or gain > 0.5:
        return Message("steps.flatter", times=times)
    return Message("steps.gains", times=times, percent=_percent(gain))


def factor_words(run: Run) -> Message:
    """The same as `across_sentence`, short enough for a lane."""
    if not run.closed_form:
        return Message(f"optimizer.{run.optimizer.name}.name")
    size = abs(valleys(run)[0].factor(run.rate))
    return Message("steps.factor", factor=_times(size))
