"""The lines that fit each colour group alone."""

from dataclasses import replace

from engine.files.code.direct import formula, sklearn_fit
from engine.files.code.plan import Lines, Plan, comment, indented, listing
from engine.files.code.preparation import preparation, units
from engine.files.code.terms import word
from engine.maths.least_squares import Fit
from engine.state.analysis import Analysis
from engine.state.scene import Scene


def _function(plan: Plan, fit: Fit) -> str:
    """The script's own way to the least-squares line, as it has to be for these points."""
    solved = Analysis(replace(plan.scene.experiment, method="ols"), fit=fit)
    own = replace(plan, scene=Scene(solved, plan.scene.display), fit=fit)
    steps = [*preparation(own), *(sklearn_fit if own.uses_sklearn else formula)(own), *units(own)]
    body = [line for line in steps if line and not line.startswith("#")]
    result = f"return {own.w.removesuffix('_z')}, b"
    return "\n".join([f"def best_fit({own.x}, y):", *indented([*body, result])])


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
    for function, names in alike.items():
        lines += [
            "",
            *function.splitlines(),
            "",
            *listing("for name in [", names, "]:"),
            f"    fits[name] = best_fit({plan.x}[group == name], y[group == name])",
            '    print(name, " W =", fits[name][0], " b =", fits[name][1])',
        ]
    return lines
