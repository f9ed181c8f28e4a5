"""The lines that find W and b in one go: by formula, by a solver, or by the learner's hand."""

from dataclasses import replace

import numpy as np

from engine.files.code.plan import Lines, Plan, indented, number
from engine.maths.landscape import Landscape, units
from engine.maths.metrics import Score
from engine.rounding import round_to_about


def cutoff(plan: Plan) -> str:
    """Drops the same directions as the engine does."""
    if plan.degree > 1:
        return f"{plan.fit.cutoff:.0e}"
    return "1e-9" if plan.fit.tied_terms else "1e-15"  # only repeats have any that weak


def ties(plan: Plan) -> Lines:
    return plan.note("tied") if plan.fit.tied_terms else []


def own_line(plan: Plan, score: Score) -> Lines:
    intercept = [f"b = {number(score.intercept)}"] * plan.fit.has_intercept
    return [*plan.note("own_line"), f"w = {float(score.weights[0])!r}", *intercept]


def formula(plan: Plan) -> Lines:
    lines, inputs, w = [*plan.note("least_squares"), *ties(plan)], plan.inputs, plan.w
    if plan.is_scalar and plan.fit.has_intercept:
        return [
            *lines,
            "dx, dy = x - x.mean(), y - y.mean()",
            "w = np.sum(dx * dy) / np.sum(dx ** 2)",
            "b = y.mean() - w * x.mean()",
        ]
    if plan.is_scalar:
        return [*lines, "w = np.sum(x * y) / np.sum(x ** 2)"]
    options = f", rcond={cutoff(plan)}" if plan.is_scaled else ""
    if not plan.fit.has_intercept:
        return [*lines, f"{w} = np.linalg.lstsq({inputs}, y{options})[0]"]
    return [
        *lines,
        f"centre = {inputs}.mean(axis=0)",
        f"{w} = np.linalg.lstsq({inputs} - centre, y - y.mean(){options})[0]",
        f"{plan.b} = y.mean() - centre @ {w}",
    ]


def _bowl(plan: Plan) -> Lines:
    """Where the data decides it alone, or else the one that fits at theta."""
    if plan.model.is_linear:
        return ["hessian, target = 2 * A.T @ A / len(y), 2 * y @ A / len(y)"]
    return [
        f"p = {plan.model.code.format(z='A @ theta')}",
        "hessian = (A.T * p * (1 - p)) @ A / len(y)",
        "target = hessian @ theta - (p - y) @ A / len(y)",
    ]


def newton(plan: Plan) -> Lines:
    """For one valley that least squares cannot solve."""
    inputs, has_b, penalty = plan.inputs, plan.fit.has_intercept, plan.penalty
    lines = [f"A = np.column_stack([np.ones(len(y)), {inputs}])" if has_b else f"A = {inputs}"]
    lines += ["theta = np.zeros(A.shape[1])"]
    jump = [*_bowl(plan), *penalty.solve_code]
    if penalty.strength:
        lines += [f"penalised = 1.0 * (np.arange(len(theta)) >= {int(has_b)})"]
        jump = [*_bowl(plan), *plan.note(f"solve_{penalty.name}"), *penalty.solve_code]
    if not plan.model.is_linear:
        jump = [*plan.note("newton"), "for jump in range(25):", *indented(jump)]
    return [*plan.note("theta" if has_b else "theta_without_b"), *lines, *jump, _unpacked(plan)]


def _unpacked(plan: Plan) -> str:
    if plan.fit.has_intercept:
        return f"{plan.b}, {plan.w} = theta[0], theta[1:]"
    return f"{plan.w} = theta"


def search(plan: Plan, objective: Landscape) -> Lines:
    """Among many valleys, SciPy's way to the bottom of the one that the engine found lowest."""
    best = replace(objective.model, basis=units(plan.fit, plan.is_scaled))
    theta = best.converted(objective.model, objective.minimum)
    if plan.is_scaled and not plan.fit.has_intercept:  # as `preparation` scales it
        theta = theta * np.sqrt(np.mean(plan.fit.data.x**2)) / best.basis.scale
    sizes = np.linalg.norm(plan.fit.reduction.terms(best.basis), axis=0)[best.free_terms.start :]
    near = [number(round_to_about(*pair)) for pair in zip(theta, 0.002 / sizes, strict=True)]
    predicted = plan.model.code.format(z=plan.line(plan.inputs))
    return [
        *plan.note("search"),
        "def loss(theta):",
        f"    {_unpacked(plan)}",
        f"    predicted = {predicted}",
        f"    return {objective.loss.measure_code.format(predicted='predicted', y='y')}",
        "",
        f"start = np.array([{', '.join(near)}])",
        "nearby = start + 0.001 * np.eye(len(start) + 1, len(start))",
        'options = {"initial_simplex": nearby, "xatol": 1e-12, "fatol": np.inf}',
        'theta = minimize(loss, start, method="Nelder-Mead", options=options).x',
        _unpacked(plan),
    ]
