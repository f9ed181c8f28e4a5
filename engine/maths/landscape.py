"""An objective with what is known of it: its lowest point, and the bowl that is most like it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from engine.maths.bowl import Bowl
from engine.maths.dataset import Array, Dataset
from engine.maths.least_squares import Fit
from engine.maths.line import Basis, Line
from engine.maths.mae_line import least_absolute
from engine.maths.metrics import Score
from engine.maths.newton import expand, lowest
from engine.maths.objective import Objective
from engine.maths.penalties import Penalty, Ridge
from engine.maths.reduction import Reduction
from engine.maths.sampling import sampled
from engine.messages import Refusal
from engine.progress import Progress, unwatched

_LANDED, _AT_CORNER = 1e-3, 5e-3  # of y's spread
_NEARLY_AS_LOW = 100  # times as high above a bottom as counts for landing
_WARM_UP = 16_000  # points: the valley of so many is found first, and that of all from there
_FAR_ENOUGH = Ridge(2e-3)  # where there is no minimum, views and Auto aim for this one's


def units(fit: Fit, standardized: bool) -> Basis:
    """Those that descent moves in."""
    reduction, raw = fit.reduction, fit.line.basis.raw
    if not standardized:
        return raw
    centre = tuple(reduction.means[:-1].tolist()) if fit.has_intercept else raw.centre
    scale = tuple(spread or 1.0 for spread in reduction.deviations[:-1].tolist())
    return Basis(centre, scale, raw.degree)


@lru_cache(maxsize=8)
def _on(data: Dataset, objective: Objective) -> Objective:
    return Objective(data, objective.model, objective.loss, objective.penalty, objective.data.n)


@dataclass(frozen=True, eq=False, kw_only=True)
class Landscape(Objective):
    """`fit` is least squares on the same points, and gives their scale."""

    fit: Fit
    standardized: bool
    test: Reduction | None = None  # of the points that are held out

    is_quick = False  # whether it costs the same for any number of points

    @property
    def is_bowl(self) -> bool:
        """Whether `bowl` is exact, and does not only stand in."""
        return False

    @property
    def is_least_squares(self) -> bool:
        """Whether `fit` is its minimum."""
        return False

    def sketch(self, most: int) -> Objective:
        """On so few points that a picture can try many θ."""
        return self if self.is_quick or self.data.n <= most else _on(sampled(self.data, most), self)

    def test_measure(self, theta: Array) -> Array:
        assert self.test
        return _on(self.test.data, self).measure(theta)

    # The lowest point

    def solve(self, progress: Progress = unwatched) -> None:
        """Does the slow work behind `minimum` and `bowl`, where it can be watched."""
        if "_solved" not in vars(self):
            vars(self)["_solved"] = self._solution(progress)
        if "bowl" not in vars(self):
            vars(self)["bowl"] = self._bowl(progress)

    @cached_property
    def _solved(self) -> tuple[Line, bool]:
        return self._solution(unwatched)

    @cached_property
    def bowl(self) -> Bowl:
        return self._bowl(unwatched)

    @cached_property
    def minimum(self) -> Array:
        """Or, where there is none, a θ that is far along the way."""
        return self.model.theta_of(self._solved[0])

    @cached_property
    def best(self) -> Score | None:
        line, exists = self._solved
        return self.score_of(line) if exists else None

    @cached_property
    def lowest_height(self) -> float:
        """The measure plus the penalty, at the minimum."""
        return float(self.measure(self.minimum) + self.cost(self.minimum))

    def _solution(self, progress: Progress) -> tuple[Line, bool]:
        is_straight = self.model.is_linear and self.model.basis.size == 2
        if (
            self.loss.has_corners
            and is_straight
            and self.weights.start
            and not self.penalty.strength
        ):
            return least_absolute(self.fit, progress), True  # far quicker, and the very same line
        # With no penalty the units make no difference, and these lose the fewest digits.
        basis = self.model.basis if self.penalty.strength else units(self.fit, True)
        model, found = replace(self.model, basis=basis), []
        whole = Objective(self.data, model, self.loss, self.penalty)
        scale = self.large_measure
        for start in model.starts(self.fit, progress):
            first: Array | None = model.theta_of(start)
            if model.is_convex and self.data.n > 2 * _WARM_UP:
                few = replace(whole, data=sampled(self.data, _WARM_UP))
                first = lowest(few, model.theta_of(start), scale, progress)
            theta = lowest(
                whole, model.theta_of(start) if first is None else first, scale, progress
            )
            if theta is None:
                far = replace(whole, penalty=_FAR_ENOUGH)
                theta = lowest(far, model.theta_of(start), scale, progress)
                assert theta is not None
                return model.line_of(theta), False
            usual = model.usual(model.line_of(theta), self.fit)
            found.append(usual or model.usual(model.line_of(model.theta_of(start)), self.fit))
        lines = [line for line in found if line and np.isfinite(line.coefs).all()]
        if not lines:
            raise Refusal("fit.overflow")
        if len(lines) > 1:
            lines.sort(key=lambda line: float(whole.value(model.theta_of(line))))
        return lines[0], True

    def minima(self, near: Objective, penalties: list[Penalty], progress: Progress) -> Array:
        """Of `near`, which is this or its sketch, under each of these ever stronger penalties."""
        thetas = [np.zeros(len(self.term_sizes))]
        for penalty in penalties[::-1]:
            each = Objective(near.data, self.model, self.loss, penalty)
            found = lowest(each, thetas[-1], self.large_measure, progress)
            thetas.append(thetas[-1] if found is None else found)
        return np.array(thetas[:0:-1])

    def is_a_bottom(self, theta: Array) -> bool:
        """Whether going on downhill from here would gain next to nothing."""
        _, gradient, rows = expand(self._rounded(self), theta, unwatched)
        gain = np.sum(np.linalg.solve(rows.T, gradient / 2) ** 2)
        return bool(gain <= _NEARLY_AS_LOW * self.bowl.landing_gap**2)

    @cached_property
    def overview(self) -> tuple[Array, Array] | None:
        return self.model.overview(self.fit, self.minimum)

    def score_of(self, line: Line, measure: Callable[[], float] | None = None) -> Score:
        return Score(
            self.fit, line, {self.loss.measure: measure} if measure else {}, self._solved[0]
        )

    # How near is near

    @cached_property
    def reduced_terms(self) -> Array:
        """θ times these has the same root mean square as z has over the points."""
        terms = self.fit.reduction.terms(self.model.basis)[:, self.model.free_terms.start :]
        if not 0 < np.sum(terms**2) * 2 * self.times() < math.inf:
            raise Refusal("descent.overflow")
        return terms

    @cached_property
    def term_sizes(self) -> Array:
        """The root mean square of each term: how far z moves when its parameter moves by 1."""
        return np.linalg.norm(self.reduced_terms, axis=0)

    @property
    def scale(self) -> float:
        """What a gap in z is large or small against."""
        return self.fit.y_scale / self.model.steepness

    @property
    def large_measure(self) -> float:
        """That of a guess which misses by y's spread."""
        return self.loss.large(self.fit.y_scale)

    @property
    def landing_gap(self) -> float:
        """A line this close in z (root mean square) looks the same."""
        return self.scale * (_AT_CORNER if self.loss.has_corners else _LANDED)

    def has_landed(self, theta: Array, measure: Array) -> NDArray[np.bool]:
        """Near the minimum, or as low as it: a wave's repeats, and a flat floor has many."""
        gaps = np.linalg.norm((theta - self.minimum) @ self.reduced_terms.T, axis=-1)
        above = np.abs(measure + self.cost(theta) - self.lowest_height)
        landed = (gaps <= self.landing_gap) | (above <= self.bowl.landing_gap**2)
        return landed & (self.best is not None)

    def _farthest_point(self) -> float:
        """The largest squared length of one point's terms."""
        return max(float(np.einsum("ij,ij->i", terms, terms).max()) for terms, _ in self.pieces)

    def penalised(self, rows: Array) -> Array:
        """With rows below whose squares are the penalty's smooth part."""
        pull = math.sqrt(self.penalty.curvature / 2) * np.eye(rows.shape[1])[self.weights]
        return np.vstack([rows, pull]) if self.penalty.curvature else rows

    def _rounded(self, near: Objective) -> Objective:
        """With corners rounded over a typical error, so that it has a curvature."""
        typical = max(self.lowest_height, self.landing_gap * self.model.steepness)
        return Objective(near.data, self.model, self.loss.softened(typical))

    def _bowl(self, progress: Progress) -> Bowl:
        """The one that fits at the minimum. Auto takes its rate and epochs from it."""
        loss, model, gap = self.loss, self.model, self.landing_gap
        rounded = self._rounded(self.sketch(_WARM_UP))
        rows = expand(rounded, self.minimum, progress).rows
        length = float(np.linalg.norm(rows) / np.linalg.norm(self.reduced_terms))  # of a gap of 1
        # A hop over a corner must be too small to see. With many points, each corner is slight.
        hop = 3 * gap * model.steepness * max(1, math.sqrt(self.data.n / len(rows)) / 2)
        steepest = max(rounded.loss.steepest(model), loss.softened(hop).steepest(model))
        rows, pull = self.penalised(rows), self.penalty.curvature
        return Bowl(
            rows=rows,
            minimum=self.minimum,
            bottom=rows @ self.minimum,
            n=self.data.n,
            times=loss.times,
            scale=length * self.scale,
            landing_gap=length * gap,
            arrival_gap=length * gap / 30,
            is_perfect=False,
            farthest=lambda: (steepest * self._farthest_point() + pull) / 2,
            steepest=steepest * float(np.linalg.norm(self.reduced_terms, 2)) ** 2 + pull,
        )

    def outset(self, start: Array) -> tuple[Array, float]:
        """A start in the bowl that is like this one, and how many times longer the real way is."""
        if not self.model.is_convex:  # its own valley is near, and is likely flatter
            return self.minimum + 2 * self.scale / self.term_sizes, 3.0
        near = self.sketch(_WARM_UP)
        high, low = near.value(np.array([start, self.minimum])) / self.times()
        overstated = float(self.bowl.excess(start)) / max(high - low, self.bowl.landing_gap**2)
        return start, 1.3 * max(overstated, 1)
