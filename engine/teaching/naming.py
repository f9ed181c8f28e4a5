"""What the parts of a model are called."""

from collections.abc import Sequence

from engine.maths.dataset import Column
from engine.messages import Message, Text

_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def raised(base: str, power: int) -> str:
    return base + (str(power).translate(_SUPERSCRIPT) if power > 1 else "")


def feature_name(columns: Sequence[Column], term: int) -> Text:
    """What weight number `term`, counted from 1, multiplies."""
    return columns[term - 1].title if len(columns) > 2 else raised("x", term)


def term_name(columns: Sequence[Column], degree: int, term: int) -> Text:
    """Term 0 is b; the rest are weights."""
    if term == 0:
        return "b"
    if len(columns) == 2 and degree == 1:
        return "W"
    return Message("term.weight_of", name=feature_name(columns, term))
