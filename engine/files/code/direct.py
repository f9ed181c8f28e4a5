"""The lines that find W and b in one go: by formula, by scikit-learn, or by the learner's hand."""

from engine.files.code.plan import Lines, Plan, number
from engine.maths.metrics import Score


def _cutoff(plan: Plan) -> str:
    """Drops the same directions as the engine does."""
    if plan.degree > 1:
        return f"{plan.fit.cutoff:.0e}"
    return "1e-9" if plan.fit.tied_terms else "1e-15"  # only repeats have any that weak


def _ties(plan: Plan) -> Lines:
    return plan.note("tied") if plan.fit.tied_terms else []


def own_line(plan: Plan, score: Score) -> Lines:
    intercept = [f"b = {number(score.intercept)}"] * plan.fit.has_intercept
    return [*plan.note("own_line"), f"w = {float(score.weights[0])!r}", *intercept]


def formula(plan: Plan) -> Lines:
    lines, inputs, w = [*plan.note("least_squares"), *_ties(plan)], plan.inputs, plan.w
    if plan.is_scalar and plan.fit.has_intercept:
        return [
            *lines,
            "dx, dy = x - x.mean(), y - y.mean()",
            "w = np.sum(dx * dy) / np.sum(dx ** 2)",
            "b = y.mean() - w * x.mean()",
        ]
    if plan.is_scalar:
        return [*lines, "w = np.sum(x * y) / np.sum(x ** 2)"]
    options = f", rcond={_cutoff(plan)}" if plan.is_scaled else ""
    if not plan.fit.has_intercept:
        return [*lines, f"{w} = np.linalg.lstsq({inputs}, y{options})[0]"]
    return [
        *lines,
        f"centre = {inputs}.mean(axis=0)",
        f"{w} = np.linalg.lstsq({inputs} - centre, y - y.mean(){options})[0]",
        f"{plan.b} = y.mean() - centre @ {w}",
    ]


def sklearn_fit(plan: Plan) -> Lines:
    method = plan.scene.experiment.method
    options = "" if plan.fit.has_intercept else "fit_intercept=False"
    # An attribute and not an argument, which scikit-learn before 1.7 would refuse.
    tolerance = [*plan.note("tolerance"), f"model.tol = {_cutoff(plan)}"]
    return [
        *plan.note("create"),
        f"model = LinearRegression({options})",
        *tolerance * plan.is_scaled,
        "",
        *plan.note("fit"),
        *([] if method == "ols" else plan.note(f"solves_directly_{method}")),
        *_ties(plan),
        f"model.fit({plan.inputs}, y)",
        f"{plan.w}, {plan.b} = model.coef_, model.intercept_",
    ]
