"""The lines of gradient descent, up to the playhead."""

from engine.files.code.plan import Lines, Plan, comment, indented, listing
from engine.maths.runs import Run


def descent(plan: Plan, run: Run) -> Lines:
    counter = "epoch" if run.steps_per_epoch == 1 else "step"
    # Each parameter, with the letter that names its derivative.
    names = {plan.w: plan.w[0], **({plan.b: "b"} if plan.fit.has_intercept else {})}
    optimizer, pairs = run.optimizer, names.items()
    memory = [[f"{kind}_{n}" for n in names.values()] for kind in optimizer.remembers]
    update = [line.format(theta=p, n=n, step=counter) for p, n in pairs for line in optimizer.code]
    return [
        *comment(
            plan.say(f"optimizer.{run.descent.optimizer}.code", loss=run.objective.loss.formula)
        ),
        f"rate = {float(run.rate)!r}",
        *_length(plan, run, counter),
        *_start(plan, run),
        *optimizer.code_constants(),
        *(" = ".join([*variables, "0.0"]) for variables in memory),
        "",
        f"for {counter} in range({counter}s):",
        *indented([*_derivatives(plan, run), *update]),
    ]


def _length(plan: Plan, run: Run, counter: str) -> Lines:
    at, lines = plan.scene.run_step, []
    if run.descent.tol:
        lines += [f"threshold = {float(run.descent.tol)!r}"]
    if run.steps_per_epoch > 1:
        lines += [f"batch_size = {run.schedule.batch_size}"]
    if at < run.steps:
        lines += plan.note("playhead", name=f"{counter}s", last=str(run.steps))
    elif run.status == "diverged":
        lines += plan.note("diverged")
    elif run.status == "converged":
        at = run.planned_steps  # the threshold ends it, here as on screen
    return [*lines, f"{counter}s = {at}"]


def _start(plan: Plan, run: Run) -> Lines:
    start, lines = run.start, []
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
    inputs, loss = plan.inputs + rows, run.objective.loss
    of_weights = f"d{plan.w[0]} = {loss.code(inputs, is_matrix=not plan.is_scalar)}"
    of_intercept = [f"db = {loss.code('')}"] * plan.fit.has_intercept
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
