"""A line's equation, written so that working it out by hand gives the line."""

import numpy as np

from engine.maths.line import Basis
from engine.maths.metrics import Score
from engine.maths.models import Bent
from engine.rounding import round_to_about
from engine.teaching.catalog import Catalog
from engine.teaching.naming import raised
from engine.teaching.numbers import MINUS, show_exact

_TOLERANCE = 0.009  # of y's spread, anywhere among the points
_FEWEST_DIGITS, _READABLE_DIGITS, _ALL_DIGITS = 4, 6, 17


def equation(score: Score, say: Catalog, most_terms: int = 4) -> str:
    """ŷ = 7.650 x + 25.10, or about a centre, (x − 2010), if that saves many digits.

    The middle of a long one is left out.
    """
    data, raw = score.fit.data, score.line.basis.raw
    basis, digits = raw, _digits(score, raw)
    if max(digits) > _READABLE_DIGITS:
        for centred in _centred(score):
            if sum(fewer := _digits(score, centred)) < sum(digits):
                basis, digits = centred, fewer
    constant, *weights = (
        f"{MINUS if value < 0 else '+'} {say.number(abs(value), kept)}"
        for value, kept in zip(score.line.coefs_in(basis).tolist(), digits, strict=True)
    )
    names = [say.text(column.title) for column in data.columns[:-1]] if data.d > 1 else ["x"]
    bases = [
        f"({name} {'+' if centre < 0 else MINUS} {say.text(show_exact(abs(centre)))})"
        if centre
        else name
        for name, centre in zip(names, basis.centre, strict=True)
    ]
    factors = [raised(base, power) for base in bases for power in range(1, basis.degree + 1)]
    times = " × " if data.d > 1 else " "  # a name could be read as the weight's unit
    terms = [f"{weight}{times}{factor}" for weight, factor in zip(weights, factors, strict=True)]
    if basis.degree > 1:
        terms.reverse()
    if len(terms) > most_terms:
        terms[most_terms - 1 :] = ["+ …"]
    if score.fit.has_intercept or basis is not raw:
        terms.append(constant)
    terms[0] = terms[0].replace(" ", "", 1).removeprefix("+")
    if not isinstance(line := score.line, Bent):
        return "ŷ = " + " ".join(terms)
    sizes = (np.log10(max(abs(each) / score.fit.y_scale, 1)) for each in line.model.constants)
    constants = map(say.number, line.model.constants, (_FEWEST_DIGITS + int(k) for k in sizes))
    return "ŷ = " + line.model.written(" ".join(terms), *constants)


def _centred(score: Score) -> list[Basis]:
    """About round numbers near the middle of the range, and near the mean."""
    data, raw, reduction = score.fit.data, score.line.basis.raw, score.fit.reduction
    sizes = ((data.high - data.low)[:-1] / 4).tolist()
    middles = ((data.low + data.high)[:-1] / 2).tolist(), reduction.means[:-1].tolist()
    return [Basis(tuple(map(round_to_about, at, sizes)), raw.scale, raw.degree) for at in middles]


def _digits(score: Score, basis: Basis) -> list[int]:
    """For each coefficient, enough that all of their rounding together is within the tolerance."""
    data = score.fit.data
    if isinstance(score.line, Bent):
        spread = score.fit.y_scale / score.line.model.steepness / 2
    else:  # of a line that has exploded, the size is all that counts
        has_exploded = score.rmse > 10 * max(-data.low[-1], data.high[-1])
        spread = score.rmse if has_exploded else score.fit.y_scale
    allowed = _TOLERANCE * spread / basis.size
    with np.errstate(all="ignore"):
        reach = np.abs(basis.terms(np.array([data.low, data.high])[:, :-1])).max(axis=0)
        leading = np.floor(np.log10(np.abs(score.line.coefs_in(basis))))
        needed = np.ceil(leading + 1 - np.log10(2 * allowed / reach))
    return np.nan_to_num(needed).clip(_FEWEST_DIGITS, _ALL_DIGITS).astype(int).tolist()
