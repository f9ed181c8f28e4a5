"""Conditions on named values: how they are written, and whether they hold."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from engine.lessons.fields import Number, read_as, require_known
from engine.lessons.stage import Stage
from engine.lessons.values import NUMBERS, VALUES, read_value
from engine.messages import Refusal

COMPARISONS: dict[str, Callable[[float, float], bool]] = {
    "equals": lambda value, bound: math.isclose(value, bound, rel_tol=1e-9, abs_tol=1e-12),
    "below": operator.lt,
    "above": operator.gt,
    "at_most": operator.le,
    "at_least": operator.ge,
}


class Check(NamedTuple):
    name: str
    comparison: str
    bound: Any  # for a number, this may be the name of another

    def holds(self, stage: Stage) -> bool:
        value = read_value(self.name, stage)
        if isinstance(value, frozenset):
            return self.bound in value
        if VALUES[self.name].kind is not float:
            return bool(value == self.bound)
        bound = self.bound_at(stage)
        return None not in (value, bound) and COMPARISONS[self.comparison](value, bound)

    def bound_at(self, stage: Stage) -> Any:
        return read_value(self.bound, stage) if isinstance(self.bound, str) else self.bound


def all_hold(checks: Iterable[Check], stage: Stage) -> bool:
    return all(check.holds(stage) for check in checks)


def read_check(name: str, wanted: Any) -> list[Check]:
    kind = VALUES[require_known(name, VALUES)].kind
    if kind is not float:
        return [Check(name, "equals", read_as(kind, wanted, name))]
    bounds = wanted if isinstance(wanted, dict) else {"equals": wanted}
    if not bounds:
        raise Refusal("lesson.missing", name=name, allowed=list(COMPARISONS))
    return [
        Check(name, require_known(comparison, COMPARISONS), _read_bound(name, bound))
        for comparison, bound in bounds.items()
    ]


def _read_bound(name: str, bound: Any) -> float | str:
    return require_known(bound, NUMBERS) if isinstance(bound, str) else read_as(Number, bound, name)
