"""The lines that scale x and take its powers, and those that turn W and b back into its units."""

import numpy as np

from engine.files.code.plan import Lines, Plan, number

_DELICATE = 1e-10  # as the cutoff of a curve whose weakest direction is 1e-4 of its strongest


def _evens_powers(plan: Plan) -> bool:
    """Where the data hardly decides the curve, this picks the one that the engine picks."""
    is_delicate = plan.fit.tied_terms or plan.fit.cutoff < _DELICATE
    return plan.degree > 1 and bool(is_delicate) and plan.is_scaled and not plan.objective


def _factors_out_x(plan: Plan) -> bool:
    """A curve through a far-off origin is x times a curve in centred x, or it loses digits."""
    data = plan.fit.data
    solved = plan.is_scaled and plan.degree > 1 and not (plan.objective or plan.fit.has_intercept)
    return solved and not data.low[0] <= 0 <= data.high[0]


def _is_centred(plan: Plan) -> bool:
    return plan.fit.has_intercept or _factors_out_x(plan)


def preparation(plan: Plan) -> Lines:
    if not plan.is_prepared:
        return []
    lines, terms, x = [], plan.x, plan.x
    if plan.is_scaled:
        why = "even_penalty" if plan.penalty.strength else "standardize" if plan.run else "scale"
        lines += [*plan.note(why), *_scales(plan)]
        terms = f"({x} - mean) / spread" if _is_centred(plan) else f"{x} / spread"
    if _factors_out_x(plan):
        lines += [*plan.note("powers_through_origin"), f"powers = np.arange({plan.degree})"]
        terms = f"{x} * ({terms}) ** powers"
    elif plan.degree > 1:
        lines += [*plan.note("powers"), f"powers = np.arange(1, {plan.degree + 1})"]
        terms = f"({terms}) ** powers" if plan.is_scaled else f"{terms} ** powers"
    if _evens_powers(plan):
        lines += [*plan.note("even_powers"), f"sizes = np.linalg.norm({terms}, axis=0)"]
        lines += ["sizes[sizes == 0] = 1"]
        terms += " / sizes"
    function = [f"def prepare({x}):", f"    return {terms}"]
    return [*lines, "", *function, "", f"{plan.inputs} = prepare({x})"]


def _scales(plan: Plan) -> Lines:
    fit, x, axis = plan.fit, plan.x, "axis=0" if plan.fit.data.d > 1 else ""
    mean, spread = f"{x}.mean({axis})", f"{x}.std({axis})"
    constant = fit.data.low[:-1] == fit.data.high[:-1]
    if _evens_powers(plan):
        mean = number(fit.line.basis.centre[0])
    if not (_is_centred(plan) or plan.keeps_units):  # with no centring, it is the size that matters
        spread = f"np.sqrt(np.mean({x} ** 2{axis and ', '}{axis}))"
        constant &= fit.data.low[:-1] == 0
    if constant.all():
        spread = f"np.ones({fit.data.d})" if axis else "1"
    lines = [f"mean = {mean}"] * _is_centred(plan) + [f"spread = {spread}"]
    if constant.any() and not constant.all():
        columns = np.flatnonzero(constant).tolist()
        lines += [*plan.note("constant"), f"spread[{columns}] = 1"]
        lines += [f"mean[{columns}] = X[0, {columns}]"] * fit.has_intercept
    return lines


def units(plan: Plan) -> Lines:
    """Leaves W (or w) and b as the screen shows them."""
    has_intercept, w = plan.fit.has_intercept, plan.w.removesuffix("_z")
    no_intercept = [*plan.note("no_intercept"), "b = 0.0"]
    if not plan.is_scaled:
        return [] if has_intercept or plan.has_estimator else no_intercept
    lines, weights = plan.note("units"), plan.w + " / sizes" * _evens_powers(plan)
    z = "z = np.polynomial.Polynomial([-mean / spread, 1 / spread])"
    if _factors_out_x(plan):
        curve = f"curve = np.polynomial.Polynomial({weights})(z).coef"
        return [
            *lines,
            z,
            curve,
            f"W = np.pad(curve, (0, {plan.degree} - len(curve)))",
            *no_intercept,
        ]
    if not has_intercept:
        return [
            *lines,
            f"{w} = {weights} / spread{' ** powers' * (plan.degree > 1)}",
            *no_intercept,
        ]
    if plan.degree == 1:
        product = "@" if plan.fit.data.d > 1 else "*"
        first = "[0]" * (plan.fit.data.d == 1 and not plan.is_scalar)
        return [*lines, f"{w} = {weights} / spread", f"b = b_z - {w}{first} {product} mean"]
    return [
        *lines,
        z,
        f"curve = np.polynomial.Polynomial([b_z, *{weights}])(z).coef",
        f"b, W = curve[0], np.pad(curve[1:], (0, {plan.degree + 1} - len(curve)))",
    ]
