"""The straight line with the least mean absolute error."""

from typing import NamedTuple

import numpy as np

from engine.maths.least_squares import Fit
from engine.maths.line import ROUNDING, Line
from engine.progress import Progress, unwatched

_MOST_CUTS = 100


class _Probe(NamedTuple):
    slope: float
    cost: float
    tilt: float  # of the cost, against the slope


def least_absolute(fit: Fit, progress: Progress = unwatched) -> Line:
    """For any slope the best intercept is the median, which leaves a convex, piecewise straight
    cost of the slope alone. Its lowest corner is found by crossing tangents from either side.
    """
    basis, data = fit.line.basis, fit.data
    z, y, half = basis.terms(data.x)[:, 1], data.y - fit.reduction.y_centre, data.n // 2

    def probe(slope: float) -> _Probe:
        left = y - slope * z
        order = np.argpartition(left, half)
        below, above = order[:half], order[data.n - half :]
        return _Probe(slope, left[above].sum() - left[below].sum(), z[below].sum() - z[above].sum())

    low = high = probe(fit.line.coefs[1])
    stride = fit.y_scale / 4
    while low.tilt > 0 or high.tilt < 0:
        progress(0)
        if low.tilt > 0:
            low, high = probe(low.slope - stride), low
        else:
            low, high = high, probe(high.slope + stride)
        stride *= 4
    for cut in range(_MOST_CUTS):
        progress(cut / (cut + 8))
        if low.tilt == 0 or high.tilt == 0:
            break
        rise = high.cost - low.cost - high.tilt * (high.slope - low.slope)
        crossing = low.slope + rise / (low.tilt - high.tilt)
        if not low.slope < crossing < high.slope:
            break
        middle = probe(crossing)
        on_the_tangent = low.cost + low.tilt * (crossing - low.slope)
        low, high = (middle, high) if middle.tilt < 0 else (low, middle)
        if middle.cost - on_the_tangent <= ROUNDING * middle.cost:  # so nothing lies lower
            break
    slope = float(min(low, high, key=lambda found: found.cost).slope)
    return Line(basis, (float(np.median(y - slope * z)) + fit.reduction.y_centre, slope))
