"""The lines that fit each colour group alone."""

from dataclasses import replace

from engine.files.code.learning import learning, solver_imports
from engine.files.code.plan import Lines, Plan, comment, indented, listing
from engine.files.code.terms import word
from engine.maths.least_squares import Fit
from engine.state.analysis import Analysis, best_objective
from engine.state.scene import Scene


def _function(plan: Plan, fit: Fit) -> str:
    """The script's own way to the best fit, as it has to be for these points."""
    solved = Analysis(replace(plan.scene.experiment, method="ols"), fit=fit)
    solved = replace(solved, objective=best_objective(solved, fit))
    own = replace(plan, scene=Scene(solved, plan.scene.display), fit=fit)
    body = [line for part in learning(own) for line in part if line.strip()[:1] not in ("", "#")]
    imports = [line for line in solver_imports(own) if line not in solver_imports(plan)]
    result = f"return {own.w.removesuffix('_z')}, b"
    return "\n".join([*imports, f"def best_fit({own.x}, y):", *indented([*body, result])])


def groups(plan: Plan) -> Lines:
    experiment, found = plan.scene.experiment, plan.scene.analysis.groups
    if not found:
        return []
    held, lines = experiment.table.fields[experiment.spec.colour or 0], plan.note("groups")
    alike: dict[str, Lines] = {}  # most often, one function serves every group
    for group in found:
        if group.best:
            alike.setdefault(_function(plan, group.best.fit), []).append(word(held, group.name))
        else:
            lines += comment(f"{group.name}: {plan.say.text(group.problem or '')}")
    lines += ["fits = {}"]
    # Descent on one feature takes a plain list, where the solvers take a column.
    x = plan.x + "[:, None]" * (plan.is_scalar and not plan.scene.analysis.task.is_plain)
    for function, names in alike.items():
        lines += [
            "",
            *function.splitlines(),
            "",
            *listing("for name in [", names, "]:"),
            f"    fits[name] = best_fit({x}[group == name], y[group == name])",
            '    print(name, " W =", fits[name][0], " b =", fits[name][1])',
        ]
    return lines
