"""Where a wave's deepest valleys are, from a scan of every frequency that the points can show."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.maths.dataset import Array, Dataset
from engine.maths.least_squares import Fit
from engine.maths.line import Basis, Line
from engine.messages import Refusal
from engine.progress import Progress

_A_VALLEY = 8  # frequencies tried across one
_BAND, _MOST_FREQUENCIES = 2**17, 2**25
_MOST_KEPT, _NEARLY_AS_LOW = 8, 0.25  # valleys, and of y's variance


@lru_cache(maxsize=2)
def nyquist(data: Dataset) -> float:
    """π over the median gap in x. A faster wave turns between the points."""
    return math.pi / float(np.median(np.diff(np.unique(data.x))))


def _means(
    x: Array, values: Array | float, first: float, step: float, count: int
) -> NDArray[np.complex128]:
    """mean(values·e^(iWx)) at W = first, first + step, …, to a few percent, by one FFT."""
    size, middle = 2 ** max(math.ceil(math.log2(4 * count)), 13), count // 2
    turned = values * np.exp(1j * (first + middle * step) * x)
    cells = np.rint(x * (step * size / math.tau)).astype(np.intp) % size
    binned = np.bincount(cells, turned.real, size) + 1j * np.bincount(cells, turned.imag, size)
    return np.roll(np.fft.ifft(binned, norm="forward"), middle)[:count] / len(x)


def likely_waves(fit: Fit, level: float, amplitude: float, progress: Progress) -> list[Line]:
    """z for the lowest few valleys, the lowest first."""
    data = fit.data
    centre = fit.line.basis.centre[0] if fit.has_intercept else 0.0
    x, y = data.x[:, 0] - centre, (data.y - level) / amplitude
    step = math.pi / float(np.abs(x).max()) / _A_VALLEY
    if (count := math.ceil(nyquist(data) / step) + 1) > _MOST_FREQUENCIES:
        raise Refusal("model.too_many_valleys", name=data.columns[0].title)
    step, found = nyquist(data) / (count - 1), list[tuple[float, float, float]]()
    for first in range(0, count, _BAND):
        progress(first / count)
        size = min(_BAND, count - first)
        once = _means(x, y, first * step, step, size)
        twice = _means(x, 1.0, 2 * first * step, 2 * step, size)
        # The MSE is A²·(1 − 2·Im(e^(ib)·once) − ½·Re(e^(2ib)·twice)), so few W can be lowest.
        hopeful = np.argsort(-2 * np.abs(once) - np.abs(twice) / 2)[:400]
        phases = np.linspace(-math.pi, math.pi, 48, endpoint=False) * fit.has_intercept
        turns = np.exp(1j * phases)[:, None]
        heights = -2 * (turns * once[hopeful]).imag - (turns**2 * twice[hopeful]).real / 2
        at = (first + hopeful) * step
        found += zip(heights.min(axis=0), at, phases[heights.argmin(axis=0)], strict=True)
    kept: list[tuple[float, float]] = []
    found.sort()
    for height, frequency, phase in found:
        if len(kept) == _MOST_KEPT or height > found[0][0] + _NEARLY_AS_LOW / 2:
            break
        if all(abs(frequency - other) > 3.5 * step for _, other in kept):
            kept.append((float(phase), float(frequency)))
    return [Line(Basis((centre,), (1.0,)), coefs) for coefs in kept]
