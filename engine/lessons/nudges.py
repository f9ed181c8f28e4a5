"""What to say when a task is not done yet: the first thing that is off, and which way."""

from collections.abc import Sequence

from engine.lessons.checks import Check
from engine.lessons.stage import Stage
from engine.lessons.values import MEASURES, VALUES, read_value
from engine.messages import Message, Text
from engine.teaching.catalog import ENGLISH, templates
from engine.teaching.numbers import show

_CLOSE = 0.1  # of the target, or of the way to it
_STILL_TO_DO = (
    "epoch",
    "draw",
    "at_end",
    "used",
    "tab",
    "predict_x",
)  # no mistake: the learner has not got there yet
_MOVES_WITH_PLAYHEAD = (*MEASURES, "landed", "mse_ratio", "test_mse", "test_mse_ratio", "trapped")
# What is on screen, and rises and falls with a ratio that is not.
_SEEN_AS = {
    "rate_share": "rate",
    "mse_ratio": "mse",
    "test_mse_ratio": "test_mse",
    "landing_ratio": "landing",
}


def first_unmet(checks: Sequence[Check], stage: Stage) -> Check | None:
    unmet = [check for check in checks if not check.holds(stage)]
    if any(check.name == "at_end" for check in unmet):
        unmet = [check for check in unmet if check.name not in _MOVES_WITH_PLAYHEAD]
    return min(unmet, key=lambda check: check.name in _STILL_TO_DO, default=None)


def is_mistake(check: Check) -> bool:
    return check.name not in _STILL_TO_DO


def _name(value: str) -> Text:
    keys = f"nudge.name.{value}", f"command.{value}", f"settings.{value}"
    return next((Message(key) for key in keys if key in templates(ENGLISH)), value)


def nudge(check: Check, stage: Stage, opening: Stage) -> Message:
    kind = VALUES[check.name].kind
    if kind is float:
        return _for_number(check, stage, opening)
    if check.name == "used":
        return Message("nudge.press", name=Message(f"command.{check.bound}"))
    if check.name == "tab":
        return Message("nudge.open_tab", name=Message(f"tab.{check.bound}"))
    if kind is not bool:
        return Message("nudge.other", name=_name(check.name))
    state = "on" if check.bound else "off"
    own = f"nudge.{state}.{check.name}"
    if own in templates(ENGLISH):
        return Message(own)
    return Message(f"nudge.turn_{state}", name=_name(check.name))


def _for_number(check: Check, stage: Stage, opening: Stage) -> Message:
    seen = _SEEN_AS.get(check.name, check.name)
    value, bound = read_value(check.name, stage), check.bound_at(stage)
    if value is None or bound is None:
        return Message("nudge.none_yet", name=_name(seen))
    is_low = value < bound or check.comparison == "above"
    if check.name == "epoch" and is_low:
        return Message("nudge.step_on", epoch=int(value))
    began = read_value(check.name, opening)
    reach = _CLOSE * max(abs(bound), 0 if began is None else min(abs(began - bound), 1))
    words = VALUES[seen].shown(read_value(seen, stage))
    if value != bound and words == VALUES[seen].shown(bound):  # it would look right
        words = show(value, 12, trim=True)
    key = f"nudge.{'close' if abs(value - bound) <= reach else 'far'}_{'low' if is_low else 'high'}"
    return Message(key, name=_name(seen), value=words)
