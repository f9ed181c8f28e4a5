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
    weights, bias = update[: len(optimizer.code)], update[len(optimizer.code) :]
    loss = " + ".join(filter(None, [run.objective.loss.formula, plan.penalty.formula]))
    for total in "mean", "sum":
        loss = loss.replace(f"{total}(", plan.say(f"working.over.{total}") + "(")
    return [
        *comment(plan.say(f"optimizer.{run.descent.optimizer}.code", loss=loss)),
        f"{'first_' * bool(run.descent.decay)}rate = {float(run.rate)!r}",
        *[f"decay = {float(run.descent.decay)!r}"] * bool(run.descent.decay),
        *_length(plan, run, counter),
        *_start(plan, run),
        *optimizer.code_constants(),
        *(" = ".join([*variables, "0.0"]) for variables in memory),
        "",
        f"for {counter} in range({counter}s):",
        *indented([*_derivatives(plan, run), *_decay(run), *weights, *_shrink(plan, run), *bias]),
    ]


def _decay(run: Run) -> Lines:
    return ["rate = first_rate / (1 + decay * epoch)"] * bool(run.descent.decay)


def _shrink(plan: Plan, run: Run) -> Lines:
    if plan.penalty.is_smooth:
        return []
    gain = run.optimizer.gain_code.format(n=plan.w[0])
    return [
        *plan.note("soft_threshold"),
        f"pull = rate * strength{run.objective.loss.times_code}{gain}",
        f"{plan.w} = {plan.penalty.shrink_code.format(w=plan.w)}",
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
    line, model, slope = plan.line(inputs), plan.model, "slope" * bool(plan.model.slope_code)
    of_weights = loss.code(inputs, slope=slope, is_matrix=not plan.is_scalar)
    if pull := plan.penalty.gradient_code.format(w=plan.w):
        of_weights += f" + {pull}{loss.times_code}"
    return [
        f"error = {model.code.format(z=line)} - y{rows}",
        *[f"slope = {model.slope_code.format(z=line)}"] * bool(slope),
        f"d{plan.w[0]} = {of_weights}",
        *[f"db = {loss.code('', slope=slope)}"] * plan.fit.has_intercept,
    ]


def _threshold(plan: Plan, run: Run) -> Lines:
    lines, slopes = plan.note("threshold"), f"d{plan.w[0]}"
    if not plan.penalty.is_smooth:
        at_zero = plan.penalty.shrink_code.format(w=slopes)
        lines += [
            f"pull = strength{run.objective.loss.times_code}",
            f"at_zero = {at_zero}",
            f"slopes = np.where({plan.w} == 0, at_zero, {slopes} + pull * np.sign({plan.w}))",
        ]
        slopes = "slopes"
    sizes = [f"abs({slopes})" + ".max()" * (not plan.is_scalar)]
    sizes += ["abs(db)"] * plan.fit.has_intercept
    flat = " and ".join(f"{size} < threshold" for size in sizes)
    return [*lines, f"if {flat}:", "    break"]


def _derivatives(plan: Plan, run: Run) -> Lines:
    lines = _gradient(plan, run) + (_threshold(plan, run) if run.descent.tol else [])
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
