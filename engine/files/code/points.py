"""The lines that bring in the points, and set some aside."""

from engine.files.code.plan import Lines, Plan, comment, indented, listing, number
from engine.files.code.terms import from_columns, is_plain
from engine.files.csv_export import exported
from engine.maths.dataset import Dataset
from engine.maths.holdout import LOTS_STREAM

_INLINE_ROWS, _INLINE_CELLS = 100, 400


def is_inline(data: Dataset) -> bool:
    return data.n <= _INLINE_ROWS and data.n * len(data.columns) <= _INLINE_CELLS


def points(plan: Plan, csv_name: str, csv_path: str) -> Lines:
    """`csv_path` is the expression that finds the file, for data too large to write out."""
    data = plan.scene.data
    if not is_plain(plan):
        return from_columns(plan, None if is_inline(data) else (csv_name, csv_path))
    *features, target = (plan.say.text(column.label) for column in data.columns)
    lines = plan.note("points")
    if (features, target) != (["x"], "y"):
        lines += comment(f"{plan.x}: {', '.join(features)}") + comment(f"y: {target}")
    if not plan.is_scalar:
        lines += plan.note("two_dimensional")
    if is_inline(data):
        return lines + _written_out(plan, data)
    width = len(exported(plan.scene.experiment))
    labelled = f", quotechar='\"', comments=None, usecols=range(1, {width})"
    options = labelled * (width > len(data.columns))
    return [
        *lines,
        *plan.note("from_csv", count=data.n, name=csv_name),
        f"path = {csv_path}",
        f'data = np.loadtxt(path, delimiter=",", skiprows=1, encoding="utf-8"{options})',
        f"{plan.x}, y = data[:, {'0' if plan.is_scalar else ':-1'}], data[:, -1]",
    ]


def _written_out(plan: Plan, data: Dataset) -> Lines:
    # Whole numbers read best without ".0", but large ones would overflow as integers.
    whole = max(-data.low.min(), data.high.max()) < 1e6 and plan.degree == 1
    *columns, y = ([number(v) if whole else repr(v) for v in c] for c in data.rows.T.tolist())
    if data.d > 1:
        rows = [f"[{', '.join(row)}]," for row in zip(*columns, strict=True)]
        x = ["X = np.array([", *indented(rows), "])"]
    else:
        shape = "" if plan.is_scalar else ".reshape(-1, 1)"
        x = listing(f"{plan.x} = np.array([", columns[0], f"]){shape}")
    return x + listing("y = np.array([", y, "])")


def holdout(plan: Plan) -> Lines:
    split, x = plan.scene.analysis.split, plan.x
    if split is None:
        return []
    count, seed = split.test.n, plan.scene.experiment.model.holdout_seed
    if is_inline(plan.scene.data):
        choice = listing("held_out = [", [str(row) for row in split.test_indices], "]")
    else:
        choice = [
            f"lots = np.random.default_rng([{LOTS_STREAM}, {seed}]).random(len(y))",
            f"held_out = np.argsort(lots)[:{count}]",
        ]
    return [
        *plan.note("holdout", count=count),
        *choice,
        f"{x}_test, y_test = {x}[held_out], y[held_out]",
        f"{x}, y = np.delete({x}, held_out, axis=0), np.delete(y, held_out)",
        *["group = np.delete(group, held_out)"] * bool(plan.scene.analysis.groups),
    ]
