"""What the parts of a model are called, and its equation."""

from collections.abc import Sequence

from engine.maths.dataset import Column
from engine.maths.metrics import Score
from engine.messages import Message, Text
from engine.teaching.catalog import Catalog
from engine.teaching.numbers import MINUS, show

_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


def power_of_x(power: int) -> str:
    return "x" + (str(power).translate(_SUPERSCRIPT) if power > 1 else "")


def feature_name(columns: Sequence[Column], term: int) -> Text:
    """What weight number `term`, counted from 1, multiplies."""
    return columns[term - 1].title if len(columns) > 2 else power_of_x(term)


def term_name(columns: Sequence[Column], degree: int, term: int) -> Text:
    """Term 0 is b; the rest are weights."""
    if term == 0:
        return "b"
    if len(columns) == 2 and degree == 1:
        return "W"
    return Message("term.weight_of", name=feature_name(columns, term))


def equation(score: Score, say: Catalog, most_terms: int = 4) -> str:
    """ŷ = 7.650 x + 25.10, with the middle left out of a long one."""
    columns = score.fit.data.columns
    terms = [
        f"{_signed(weight)} {say.text(feature_name(columns, term))}"
        for term, weight in enumerate(score.weights, 1)
    ]
    if score.line.basis.degree > 1:
        terms.reverse()
    if len(terms) > most_terms:
        terms[most_terms - 1 :] = ["+ …"]
    if score.fit.has_intercept:
        terms.append(_signed(score.intercept))
    terms[0] = terms[0].replace(" ", "", 1).removeprefix("+")
    return "ŷ = " + " ".join(terms)


def _signed(value: float) -> str:
    return f"{MINUS if value < 0 else '+'} {show(abs(value))}"
