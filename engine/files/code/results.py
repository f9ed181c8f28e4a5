"""The lines that score the model, predict with it and plot it."""

from engine.files.code.plan import Lines, Plan, listing, number, quoted
from engine.table.points import values_at

# Windows, macOS, then Linux. Matplotlib lists Noto's collection under the name of its first face.
_HANGUL_FONTS = ("Malgun Gothic", "AppleGothic", "NanumGothic", "Noto Sans CJK JP")
_FIRST_HANGUL = "\u1100"
_CROWDED = 2000  # points


def scores(plan: Plan) -> Lines:
    x, w = plan.x, plan.w.removesuffix("_z")
    lines = [*plan.note("score"), f"predicted = {plan.prediction(x)}"]
    if plan.uses_sklearn:
        lines += ["mse = mean_squared_error(y, predicted)"]
        lines += ["mae = mean_absolute_error(y, predicted)"]
        r2, test_mse = "r2_score(y, predicted)", "mean_squared_error(y_test, {})"
    else:
        lines += ["error = predicted - y", "mse = np.mean(error ** 2)"]
        lines += ["mae = np.mean(np.abs(error))"]
        r2, test_mse = "1 - mse / np.var(y)", "np.mean(({} - y_test) ** 2)"
    if plan.fit.reduction.y_variance:
        lines += [f"r2 = {r2}"]
    else:
        lines += [*plan.note("no_r2"), "r2 = None"]
    lines += [f'print("{w} =", {w}, " b =", b)', 'print("MSE =", mse, " MAE =", mae, " R2 =", r2)']
    if plan.scene.analysis.split:
        lines += [f"test_mse = {test_mse.format(plan.prediction(f'{x}_test'))}"]
        lines += ['print("test MSE =", test_mse)']
    return lines


def prediction(plan: Plan) -> Lines:
    """At the probe; scikit-learn's steps always include one, so there the last point stands in."""
    probe, data, new = plan.scene.display.probe, plan.scene.data, f"{plan.x}_new"
    if not probe or len(probe) != data.d:
        if not plan.uses_sklearn:
            return []
        probe = tuple(data.take([data.n - 1])[0, :-1])
    values = [number(v) if abs(v) < 1e6 and plan.degree == 1 else repr(float(v)) for v in probe]
    made = plan.scene.analysis.design
    for places, own in zip(made.places, values_at(made, probe), strict=False):
        if made.terms[places.start].log and 0 < float(own) < 1e300:
            values[places.start] = f"np.log({own!r})"
    given = (
        [f"{new} = {values[0]}"]
        if plan.is_scalar
        else listing(f"{new} = np.array([[", values, "]])")
    )
    return [
        *plan.note("predict"),
        *given,
        f"y_new = {plan.prediction(new)}",
        *[*plan.note("unlog"), "y_new = np.exp(y_new)"] * made.terms[-1].log,
        f'print({new}, "->", y_new)',
    ]


def _labels(plan: Plan) -> list[str]:
    *features, target = (plan.say.text(column.label) for column in plan.scene.data.columns)
    if len(features) == 1:
        return [features[0], target]
    return [plan.say("code.actual", name=target), plan.say("code.predicted", name=target)]


def needs_font(plan: Plan) -> bool:
    return any(letter >= _FIRST_HANGUL for letter in "".join(_labels(plan)))


def plot(plan: Plan) -> Lines:
    lines, x, is_split = plan.note("plot"), plan.x, bool(plan.scene.analysis.split)
    if needs_font(plan):
        lines += [
            *plan.note("font"),
            *listing("hangul = [", [quoted(font) for font in _HANGUL_FONTS], "]"),
            "fonts = [f for f in hangul if f in font_manager.get_font_names()]",
            'plt.rcParams["font.family"] = ["DejaVu Sans", *fonts]',
        ]
    if plan.scene.data.d == 1:
        shape, test = "" if plan.is_scalar else ".reshape(-1, 1)", f"{x}_test, y_test"
        lines += [f"{x}_line = np.linspace({x}.min(), {x}.max(), 200){shape}"]
        train, line = f"{x}, y", f"plt.plot({x}_line, {plan.prediction(f'{x}_line')})"
    else:
        train, test = "y, predicted", f"y_test, {plan.prediction('X_test')}"
        line = "plt.plot([y.min(), y.max()], [y.min(), y.max()])"
    size = ", s=1" * (plan.scene.data.n > _CROWDED)
    colour = "c=np.unique(group, return_inverse=True)[1]"
    colour = colour if plan.scene.analysis.groups else 'color="orange"'
    lines += [f"plt.scatter({train}, {colour}{size})"]
    lines += [f'plt.scatter({test}, color="none", edgecolor="orange"{size})'] * is_split
    lines += [line]
    for axis, label in zip("xy", _labels(plan), strict=True):
        as_text = ", parse_math=False" * ("$" in label)
        lines += [f"plt.{axis}label({quoted(' '.join(label.split()))}{as_text})"]
    return [*lines, "plt.show()"]
