"""How far a run is from the best fit, as the facts of a sentence."""

from typing import Any

import numpy as np

from engine.maths.metrics import Score
from engine.maths.runs import Run
from engine.messages import Message
from engine.teaching.naming import term_name
from engine.teaching.numbers import show

_NEARLY = 10  # landing gaps


def goal(run: Run, form: str = "name") -> Message:
    return Message(f"goal.{'ols' if run.objective.is_least_squares else 'best'}.{form}")


def shortfall(run: Run, score: Score) -> str:
    is_near = run.objective.best and score.gap <= _NEARLY * run.objective.landing_gap
    return "nearly" if is_near else "not_there"


def worst_gap(run: Run, score: Score) -> dict[str, Any]:
    """The readout that is farthest from the best fit's, weighed by how much it moves ŷ."""
    fit, raw = score.fit, score.line.basis.raw
    now, best = score.line.coefs_in(raw), score.best_line.coefs_in(raw)
    effect = np.abs(now - best) * np.linalg.norm(fit.reduction.terms(raw), axis=0)
    effect[0] *= 1.5  # b and W offset each other along a valley, and b's gap is the plainer
    term = int(np.nan_to_num(effect).argmax())
    digits = next((k for k in range(4, 15) if show(now[term], k) != show(best[term], k)), 15)
    numbers = {"now": show(now[term], digits), "best": show(best[term], digits)}
    return {"name": term_name(fit.data.columns, raw.degree, term), "goal": goal(run), **numbers}
