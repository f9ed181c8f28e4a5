"""The lines that bring in a table's own columns, and make logs and categories of them."""

import numpy as np

from engine.files.code.plan import Lines, Plan, comment, listing, quoted
from engine.files.csv_export import Exported, as_cell, cells, exported, named
from engine.table import Field
from engine.table.terms import Term


def is_plain(plan: Plan) -> bool:
    """Whether the points are the table's numbers as they stand."""
    found = plan.scene.analysis
    is_derived = any(term.log or term.level is not None for term in found.design.terms)
    return not is_derived and found.experiment.spec.colour is None


def word(held: Field, text: str) -> str:
    """A level as the script meets it: spelled as in the data export, with Python's line ends."""
    return _literal(as_cell(text) if held.kind == "text" else text)


def _literal(cell: str) -> str:
    return quoted(cell.replace("\r\n", "\n").replace("\r", "\n"))


def from_columns(plan: Plan, csv: tuple[str, str] | None) -> Lines:
    """`csv` is the file's name and the expression that finds it, for data too large to list."""
    experiment, made = plan.scene.experiment, plan.scene.analysis.design
    names = [*(f"x{at}" for at in range(1, len(made.places))), "y"]
    firsts = (made.terms[places.start] for places in made.places)
    wanted = {name: Exported.of(term) for name, term in zip(names, firsts, strict=True)}
    if experiment.spec.colour is not None:
        wanted["group"] = Exported(experiment.spec.colour)
    lines = plan.note("points") + (_reader(plan, *csv) if csv else [])
    for name, each in wanted.items():
        lines += comment(f"{name}: {plan.say.text(named(experiment, each).label)}")
        lines += _read(plan, name, each) if csv else _listed(plan, name, each)
    owners = zip(names, made.places, strict=True)
    *x, y = (_term(plan, name, term) for name, places in owners for term in made.terms[places])
    lines += plan.note("terms") * (x != names[:-1])
    if plan.is_scalar:
        lines += [f"x = {x[0]}"]
    else:
        lines += ["X = np.column_stack([", *(f"    {term}," for term in x), "])"]
    return lines + plan.note("log_y") * made.terms[-1].log + [f"y = {y}"] * (y != "y")


def _term(plan: Plan, name: str, term: Term) -> str:
    if term.level is None:
        return f"np.log({name})" if term.log else name
    held = plan.scene.experiment.table.fields[term.column]
    return f"np.where({name} == {word(held, held.text(term.level))}, 1.0, 0.0)"


def _listed(plan: Plan, name: str, each: Exported) -> Lines:
    rows = plan.scene.analysis.design.rows_of(np.arange(plan.scene.data.n))
    values = cells(plan.scene.experiment, each, rows)
    items = [_literal(value) if isinstance(value, str) else repr(value) for value in values]
    return listing(f"{name} = np.array([", items, "])")


def _reader(plan: Plan, csv_name: str, csv_path: str) -> Lines:
    return [
        *plan.note("from_csv", count=plan.scene.data.n, name=csv_name),
        f"path = {csv_path}",
        "data = np.loadtxt(",
        '    path, dtype=object, delimiter=",", quotechar=\'"\',',
        '    comments=None, skiprows=1, encoding="utf-8", ndmin=2,',
        ")",
    ]


def _read(plan: Plan, name: str, each: Exported) -> Lines:
    place = exported(plan.scene.experiment).index(each)
    return [f"{name} = data[:, {place}].astype({'float' if each.term else 'str'})"]
