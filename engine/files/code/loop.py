"""The lines of gradient descent, up to the playhead."""

from engine.files.code.plan import Lines, Plan, indented, listing
from engine.maths.optimizers import ADAM_DECAYS, ADAM_EPSILON
from engine.maths.runs import Run

_LOSSES = {"mse": "mean(error²)", "half-mse": "½ mean(error²)", "half-sse": "½ sum(error²)"}


def descent(plan: Plan, run: Run) -> Lines:
    counter = "epoch" if run.steps_per_epoch == 1 else "step"
    # Each parameter, with the letter that names its derivative.
    names = {plan.w: plan.w[0], **({plan.b: "b"} if plan.fit.has_intercept else {})}
    memory, update = _update(plan, run, names, counter)
    return [
        *plan.note(f"optimizer.{run.descent.optimizer}", loss=_LOSSES[run.descent.loss]),
        f"rate = {float(run.rate)!r}",
        *_length(plan, run, counter),
        *_start(plan, run),
        *memory,
        "",
        f"for {counter} in range({counter}s):",
        *indented([*_derivatives(plan, run), *update]),
    ]


def _length(plan: Plan, run: Run, counter: str) -> Lines:
    at, lines = plan.scene.run_step, []
    if run.descent.tol:
        lines += [f"threshold = {float(run.descent.tol)!r}"]
    if run.steps_per_epoch > 1:
        lines += [f"batch_size = {run.optimizer.batch_size}"]
    if at < run.steps:
        lines += plan.note("playhead", name=f"{counter}s", last=str(run.steps))
    elif run.status == "diverged":
        lines += plan.note("diverged")
    elif run.status == "converged":
        at = run.planned_steps  # the threshold ends it, here as on screen
    return [*lines, f"{counter}s = {at}"]


def _start(plan: Plan, run: Run) -> Lines:
    start, lines = run.optimizer.start, []
    values = [repr(value) for value in start.tolist()]
    intercept = [f"{plan.b} = {values.pop(0)}"] if plan.fit.has_intercept else []
    if start.any():
        lines += plan.note(f"start_{run.descent.start}", seed=str(run.descent.seed))
    if plan.is_scalar:
        lines += [f"{plan.w} = {values[0]}"]
    elif start.any():
        lines += listing(f"{plan.w} = np.array([", values, "])")
    else:
        lines += [f"{plan.w} = np.zeros({len(values)})"]
    return lines + intercept


def _gradient(plan: Plan, run: Run, rows: str = "") -> Lines:
    inputs, loss = plan.inputs + rows, run.descent.loss
    twice, total = "2 * " * (loss == "mse"), "np.sum" if loss == "half-sse" else "np.mean"
    if plan.is_scalar:
        of_weights = f"dw = {twice}{total}(error * {inputs})"
    else:
        of_weights = f"dW = {twice}error @ {inputs}" + " / len(error)" * (loss != "half-sse")
    of_intercept = [f"db = {twice}{total}(error)"] * plan.fit.has_intercept
    return [f"error = {plan.line(inputs)} - y{rows}", of_weights, *of_intercept]


def _derivatives(plan: Plan, run: Run) -> Lines:
    lines = _gradient(plan, run)
    if run.descent.tol:
        sizes = ["abs(dw)" if plan.is_scalar else "abs(dW).max()"]
        sizes += ["abs(db)"] * plan.fit.has_intercept
        flat = " and ".join(f"{size} < threshold" for size in sizes)
        lines += [*plan.note("threshold"), f"if {flat}:", "    break"]
    if run.steps_per_epoch == 1:
        return lines
    return [
        *(lines if run.descent.tol else []),
        f"epoch, place = divmod(step, {run.steps_per_epoch})",
        "if place == 0:",
        *indented(plan.note("shuffle")),
        f"    order = np.random.default_rng([{run.descent.seed}, epoch]).permutation(len(y))",
        "batch = order[place * batch_size : (place + 1) * batch_size]",
        *_gradient(plan, run, "[batch]"),
    ]


def _update(plan: Plan, run: Run, names: dict[str, str], counter: str) -> tuple[Lines, Lines]:
    """What the optimizer sets up before the loop, and what it does in each step."""
    settings, remembered, each = [], [], ["{name} = {name} - rate * d{n}"]
    if run.descent.optimizer == "momentum":
        settings, remembered = [f"momentum = {float(run.descent.momentum)!r}"], ["velocity"]
        each = [
            "velocity_{n} = momentum * velocity_{n} + d{n}",
            "{name} = {name} - rate * velocity_{n}",
        ]
    elif run.descent.optimizer == "adam":
        settings = [f"beta1, beta2, epsilon = {ADAM_DECAYS[0]}, {ADAM_DECAYS[1]}, {ADAM_EPSILON}"]
        remembered = ["m", "v"]
        each = [
            "m_{n} = beta1 * m_{n} + (1 - beta1) * d{n}",
            "v_{n} = beta2 * v_{n} + (1 - beta2) * d{n} ** 2",
            "direction = m_{n} / (1 - beta1 ** ({counter} + 1))",
            "size = np.sqrt(v_{n} / (1 - beta2 ** ({counter} + 1)))",
            "{name} = {name} - rate * direction / (size + epsilon)",
        ]
    for kind in remembered:
        settings += [" = ".join([*(f"{kind}_{n}" for n in names.values()), "0.0"])]
    steps = [
        line.format(name=name, n=n, counter=counter) for name, n in names.items() for line in each
    ]
    return settings, steps
