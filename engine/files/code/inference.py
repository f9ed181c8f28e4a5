"""The lines that say how sure the line is."""

from engine.files.code.plan import Lines, Plan, comment, indented
from engine.files.code.preparation import units
from engine.files.code.results import prediction
from engine.maths.inference import LEVEL
from engine.state import uncertainty


def inference_imports(plan: Plan) -> Lines:
    return ["from scipy import stats"] if uncertainty.asked_inference(plan.scene) else []


def _with_ones(plan: Plan, inputs: str, count: str) -> str:
    ones = f"np.ones({count}), " * plan.fit.has_intercept
    return f"np.column_stack([{ones}{inputs}])"


def _in_own_units(plan: Plan) -> Lines:
    """Each column of the root is a set of coefficients, and changes units as the line did."""
    if not plan.is_scaled:
        return ["se = s * np.linalg.norm(root, axis=1)"]
    steps = [line for line in units(plan) if not line.startswith("#")]
    has_b = plan.fit.has_intercept
    given = f"{plan.b}, {plan.w} = column[0], column[1:]" if has_b else f"{plan.w} = column"
    return [
        "",
        "def in_own_units(column):",
        *indented([given, *steps, f"return {'np.append(b, W)' if has_b else 'W'}"]),
        "",
        "se = s * np.linalg.norm([in_own_units(c) for c in root.T], axis=0)",
    ]


def _at_probe(plan: Plan) -> Lines:
    if not prediction(plan):
        return []
    new, is_logged = f"{plan.x}_new", plan.scene.analysis.design.terms[-1].log
    inputs = f"prepare({new})" if plan.is_prepared else f"[{new}]" if plan.is_scalar else new
    ends = f"{plan.prediction(new)} + sides * s * {{}}"
    ends = f"np.exp({ends})" if is_logged else ends
    return [
        *plan.note("intervals"),
        f"far = np.linalg.norm({_with_ones(plan, inputs, '1')} @ root)",
        f"for_mean = {ends.format('far')}",
        f"for_point = {ends.format('np.sqrt(1 + far ** 2)')}",
        'print("mean:", for_mean, " new point:", for_point)',
    ]


def _influence(plan: Plan) -> Lines:
    if not plan.scene.display.influence:
        return []
    return [
        *plan.note("cook"),
        "leverage = np.sum((A @ root) ** 2, axis=1)",
        "scaled = (y - predicted) / (s * (1 - leverage))",
        "cook = scaled ** 2 * leverage / A.shape[1]",
        'print("largest Cook\'s distance =", cook.max())',
    ]


def inference(plan: Plan) -> Lines:
    """Where it is asked for: the table's numbers, b first, or why there are none."""
    if not uncertainty.is_asked(plan.scene):
        return []
    if why := plan.scene.analysis.no_interval:
        return comment(plan.say.text(why))
    w, has_b = plan.w.removesuffix("_z"), plan.fit.has_intercept
    return [
        *plan.note("how_sure" if has_b else "how_sure_without_b"),
        f"A = {_with_ones(plan, plan.inputs, 'len(y)')}",
        "df = len(y) - A.shape[1]",
        "s = np.sqrt(np.sum((y - predicted) ** 2) / df)",
        'root = np.linalg.inv(np.linalg.qr(A, mode="r"))',
        *_in_own_units(plan),
        f"estimate = np.append(b, {w})" if has_b else f"estimate = np.ravel({w})",
        f"sides = stats.t.ppf([{(1 - LEVEL) / 2:g}, {(1 + LEVEL) / 2:g}], df)",
        "interval = estimate[:, None] + se[:, None] * sides",
        "p = 2 * stats.t.sf(np.abs(estimate / se), df)",
        "for row in zip(estimate, se, interval, p):",
        '    print("estimate = {}  SE = {}  95%: {}  p = {}".format(*row))',
        *_at_probe(plan),
        *_influence(plan),
    ]
