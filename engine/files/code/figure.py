"""The lines that plot the points and the model."""

from engine.files.code.plan import Lines, Plan, listing, quoted

# Windows, macOS, then Linux. Matplotlib lists Noto's collection under the name of its first face.
_HANGUL_FONTS = ("Malgun Gothic", "AppleGothic", "NanumGothic", "Noto Sans CJK JP")
_FIRST_HANGUL = "\u1100"
_CROWDED = 2000  # points


def _is_plane_of_classes(plan: Plan) -> bool:
    return plan.model.classifies and plan.scene.data.d == 2


def _labels(plan: Plan) -> list[str]:
    *features, target = (plan.say.text(column.label) for column in plan.scene.data.columns)
    if len(features) == 1:
        return [features[0], target]
    if _is_plane_of_classes(plan):
        return features
    return [plan.say("code.actual", name=target), plan.say("code.predicted", name=target)]


def needs_font(plan: Plan) -> bool:
    return any(letter >= _FIRST_HANGUL for letter in "".join(_labels(plan)))


def _classes(plan: Plan) -> Lines:
    return [
        "across, up = np.meshgrid(*np.linspace(X.min(axis=0), X.max(axis=0), 200).T)",
        "X_grid = np.column_stack([across.ravel(), up.ravel()])",
        f"chance = {plan.prediction('X_grid')}.reshape(up.shape)",
        "plt.contourf(across, up, chance, np.linspace(0, 1, 11), alpha=0.3)",
        "plt.contour(across, up, chance, [0.5])",
        f"plt.scatter(X[:, 0], X[:, 1], c=y{', s=1' * (plan.scene.data.n > _CROWDED)})",
    ]


def _fitted(plan: Plan) -> Lines:
    lines, x, is_split = [], plan.x, bool(plan.scene.analysis.split)
    if plan.scene.data.d == 1:
        shape, test = "" if plan.is_scalar else ".reshape(-1, 1)", f"{x}_test, y_test"
        lines += [f"{x}_line = np.linspace({x}.min(), {x}.max(), 200){shape}"]
        train, line = f"{x}, y", f"plt.plot({x}_line, {plan.prediction(f'{x}_line')})"
    else:
        train, test = "y, predicted", "y_test, predicted_test"
        line = "plt.plot([y.min(), y.max()], [y.min(), y.max()])"
    size = ", s=1" * (plan.scene.data.n > _CROWDED)
    colour = "c=np.unique(group, return_inverse=True)[1]"
    colour = colour if plan.scene.analysis.groups else 'color="orange"'
    lines += [f"plt.scatter({train}, {colour}{size})"]
    lines += [f'plt.scatter({test}, color="none", edgecolor="orange"{size})'] * is_split
    return [*lines, line]


def plot(plan: Plan) -> Lines:
    lines = plan.note("plot")
    if needs_font(plan):
        lines += [
            *plan.note("font"),
            *listing("hangul = [", [quoted(font) for font in _HANGUL_FONTS], "]"),
            "fonts = [f for f in hangul if f in font_manager.get_font_names()]",
            'plt.rcParams["font.family"] = ["DejaVu Sans", *fonts]',
        ]
    lines += _classes(plan) if _is_plane_of_classes(plan) else _fitted(plan)
    for axis, label in zip("xy", _labels(plan), strict=True):
        as_text = ", parse_math=False" * ("$" in label)
        lines += [f"plt.{axis}label({quoted(' '.join(label.split()))}{as_text})"]
    return [*lines, "plt.show()"]
