"""The middle of a script: from the points to W and b, by whichever way is on screen."""

from engine.files.code.direct import formula, newton, own_line, search
from engine.files.code.estimators import estimator, sklearn_fit
from engine.files.code.loop import descent
from engine.files.code.plan import Lines, Plan
from engine.files.code.preparation import preparation, units


def solver_imports(plan: Plan) -> Lines:
    if plan.has_estimator:
        found = estimator(plan)
        return [f"from sklearn.{found.module} import {found.name}"]
    return [] if plan.run or plan.model.is_convex else ["from scipy.optimize import minimize"]


def _function(plan: Plan) -> Lines:
    needed = [] if plan.has_estimator else list(plan.model.code_before)
    return [*plan.note(f"model_{plan.model.name}"), *needed] if needed else []


def _strength(plan: Plan) -> Lines:
    if not (penalty := plan.penalty).strength:
        return []
    return [
        *plan.note("penalty", formula=penalty.formula),
        f"strength = {float(penalty.strength)!r}",
    ]


def _way(plan: Plan) -> Lines:
    if plan.has_estimator:
        return sklearn_fit(plan)
    if plan.run:
        return descent(plan, plan.run)
    if plan.objective:
        return newton(plan) if plan.model.is_convex else search(plan, plan.objective)
    guesses = plan.scene.analysis.guesses
    return own_line(plan, guesses[0]) if guesses else formula(plan)


def learning(plan: Plan) -> list[Lines]:
    """In parts, of which some may be empty."""
    return [preparation(plan), _function(plan), _strength(plan), _way(plan), units(plan)]
