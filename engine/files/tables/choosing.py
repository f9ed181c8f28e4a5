"""Which columns to fit when the user has not said."""

import re
from collections.abc import Sequence

from engine.files.tables.fields import Field
from engine.messages import Refusal

_is_id = re.compile(
    r"(?i:id|no\.?|nr\.?|#|index|idx|row|obs|serial.*|unnamed: 0|.*[ _]id|.*번호|순번|연번|학번)"
    r"|.*[a-z]I[Dd]"
).fullmatch


def _is_row_number(field: Field) -> bool:
    counts = any(
        field.sample == [str(start + at) for at in range(len(field.sample))] for start in (0, 1)
    )
    return bool(field.named and _is_id(field.column.name)) or (counts and field.position == 0)


def complete(fields: list[Field], x: Sequence[int], y: int | None) -> tuple[tuple[int, ...], int]:
    """Fills in whichever of x and y is not given: y is the last good column and x the first."""

    def rank(at: int) -> int:
        field = fields[at]
        if len(fields) == 2:
            return 0
        return 3 if field.kind == "text" else 2 if _is_row_number(field) else field.kind == "date"

    def best(name: str, free: list[int]) -> int:
        if not free:
            raise Refusal("table.one_column" if len(fields) == 1 else "table.no_column_left")
        named = (at for at in free if fields[at].column.name.lower() == name and rank(at) < 3)
        return next(named, min(free, key=rank))

    if y is None:
        free = [at for at in reversed(range(len(fields))) if at not in x]
        called_x = [at for at in free[1:] if fields[at].column.name.lower() == "x"]
        y = best("y", [at for at in free if at not in called_x])
    return tuple(x) or (best("x", [at for at in range(len(fields)) if at != y]),), y
