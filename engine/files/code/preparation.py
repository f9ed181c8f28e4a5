"""The lines that scale x and take its powers, and those that turn W and b back into its units."""

import numpy as np

from engine.files.code.plan import Lines, Plan, number


def _evens_powers(plan: Plan) -> bool:
    """Of the many curves through too few points, this picks the one that the engine picks."""
    return plan.degree > 1 and bool(plan.fit.tied_terms) and not plan.run


def preparation(plan: Plan) -> Lines:
    if not plan.is_prepared:
        return []
    lines, terms, x = [], plan.x, plan.x
    if plan.is_scaled:
        lines += [*plan.note("standardize" if plan.run else "scale"), *_scales(plan)]
        terms = f"({x} - mean) / spread" if plan.fit.has_intercept else f"{x} / spread"
    if plan.degree > 1:
        lines += [*plan.note("powers"), f"powers = np.arange(1, {plan.degree + 1})"]
        terms = f"({terms}) ** powers" if plan.is_scaled else f"{terms} ** powers"
    if _evens_powers(plan):
        size = "np.std({}, axis=0)" if plan.fit.has_intercept else "np.linalg.norm({}, axis=0)"
        lines += [*plan.note("even_powers"), f"sizes = {size.format(terms)}"]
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
    if not (fit.has_intercept or plan.run):  # with no centring, it is the size that matters
        spread = f"np.sqrt(np.mean({x} ** 2{axis and ', '}{axis}))"
        constant &= fit.data.low[:-1] == 0
    if constant.all():
        spread = f"np.ones({fit.data.d})" if axis else "1"
    lines = [f"mean = {mean}"] * fit.has_intercept + [f"spread = {spread}"]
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
        return [] if has_intercept or plan.uses_sklearn else no_intercept
    lines, weights = plan.note("units"), plan.w + " / sizes" * _evens_powers(plan)
    if not has_intercept:
        return [
            *lines,
            f"{w} = {weights} / spread{' ** powers' * (plan.degree > 1)}",
            *no_intercept,
        ]
    if plan.degree == 1:
        product = "*" if plan.is_scalar else "@"
        return [*lines, f"{w} = {weights} / spread", f"b = b_z - {w} {product} mean"]
    return [
        *lines,
        "z = np.polynomial.Polynomial([-mean / spread, 1 / spread])",
        f"curve = np.polynomial.Polynomial([b_z, *{weights}])(z).coef",
        f"b, W = curve[0], np.pad(curve[1:], (0, {plan.degree + 1} - len(curve)))",
    ]
