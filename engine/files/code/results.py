"""The lines that score the model and predict with it."""

from engine.files.code.plan import Lines, Plan, listing, number
from engine.maths.losses import LOG_LOSS, LOSSES
from engine.table.points import values_at

_SKLEARN_METRICS = {
    "mse": "mean_squared_error",
    "mae": "mean_absolute_error",
    "r2": "r2_score",
    "log_loss": "log_loss",
    "accuracy": "accuracy_score",
}
_LABELS = {"mse": "MSE", "mae": "MAE", "r2": "R2", "log_loss": "log loss", "accuracy": "accuracy"}
_NUMPY_METRICS = {loss.measure: loss.measure_code for loss in (*LOSSES.values(), LOG_LOSS)} | {
    "r2": "1 - mse / np.var({y})",
    "accuracy": "np.mean({predicted} == {y})",
}


def _metrics(plan: Plan) -> tuple[str, ...]:
    return ("log_loss", "accuracy") if plan.model.classifies else ("mse", "mae", "r2")


def sklearn_metrics(plan: Plan) -> Lines:
    return sorted(_SKLEARN_METRICS[name] for name in _metrics(plan))


def _metric(plan: Plan, name: str, y: str = "y", predicted: str = "predicted") -> str:
    if name == "accuracy":
        predicted = f"{predicted} > 0.5" if plan.uses_sklearn else f"({predicted} > 0.5)"
    if not plan.uses_sklearn:
        return _NUMPY_METRICS[name].format(y=y, predicted=predicted)
    return f"{_SKLEARN_METRICS[name]}({y}, {predicted}{', labels=[0, 1]' * (name == 'log_loss')})"


def variable(name: str) -> str:
    """The script's name for a metric, which must not hide scikit-learn's function."""
    return "loss" if name == _SKLEARN_METRICS[name] else name


def measuring(plan: Plan) -> Lines:
    lines = [*plan.note("score"), f"predicted = {plan.prediction(plan.x)}"]
    for name in _metrics(plan):
        if name == "r2" and not plan.fit.reduction.y_variance:
            lines += [*plan.note("no_r2"), "r2 = None"]
        else:
            lines += [f"{variable(name)} = {_metric(plan, name)}"]
    return lines


def scores(plan: Plan) -> Lines:
    w, shown = plan.w.removesuffix("_z"), enumerate(_metrics(plan))
    words = ", ".join(
        f'"{" " * bool(at)}{_LABELS[name]} =", {variable(name)}' for at, name in shown
    )
    lines = [*measuring(plan), f'print("{w} =", {w}, " b =", b)', f"print({words})"]
    if plan.scene.analysis.split:
        name = plan.scene.experiment.loss.measure
        lines += [
            f"predicted_test = {plan.prediction(f'{plan.x}_test')}",
            f"test_{variable(name)} = {_metric(plan, name, 'y_test', 'predicted_test')}",
            f'print("test {_LABELS[name]} =", test_{variable(name)})',
        ]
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
        *plan.note("predict_class" if plan.model.classifies else "predict"),
        *given,
        f"y_new = {plan.prediction(new)}",
        *[*plan.note("unlog"), "y_new = np.exp(y_new)"] * made.terms[-1].log,
        f'print({new}, "->", y_new)',
    ]
