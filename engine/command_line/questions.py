"""With nobody to ask, a doubt about the table ends the command and names the options."""

from collections.abc import Iterable

from engine.files.opening import Wanted, from_table
from engine.messages import Message, Refusal
from engine.state.experiment import Experiment, Source
from engine.table import Table, check, open_questions


def _option(name: str, value: str) -> str:
    name, value = name.replace("_", "-"), {".": "point", ",": "comma"}.get(value, value)
    value = f'"{value}"' if " " in value else value
    if name != "missing" and value in ("yes", "no"):
        return f"--{name}" if value == "yes" else f"--no-{name}"
    return f"--{name}={value}" if value.startswith("-") else f"--{name} {value}"


def _settled_by(message: Message, options: Iterable[str]) -> Refusal:
    return Refusal("cli.ambiguous", question=message, answers=" | ".join(options))


def _explained(refusal: Refusal, table: Table) -> Refusal:
    """With the option that may remove its cause, if there is one."""
    message, name = refusal.message, refusal.message.facts.get("name")
    if message.key in ("table.not_a_number", "table.not_a_date"):
        return _settled_by(message, [_option("missing", message.facts["value"])])
    if message.key == "table.no_such_column" and table.reading:
        for line in (line for line, cells in table.reading.above if name in cells):
            return _settled_by(message, [_option("header_line", str(line))])
        if any(name in held.levels for held in table.fields):
            return _settled_by(message, [_option("transpose", "yes")])
    return refusal


def beyond_doubt(table: Table, source: Source, wanted: Wanted) -> Experiment:
    try:
        experiment = from_table(table, source, wanted)
        for asked in open_questions(experiment.design):
            options = (_option(asked.option, answer) for answer, _ in asked.answers)
            raise _settled_by(asked.message, options)
        check(experiment.design)
    except Refusal as refusal:
        raise _explained(refusal, table) from None
    return experiment
