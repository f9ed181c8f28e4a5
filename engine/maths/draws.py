"""Other samples, and the line that each gives: resampled points, or fresh ones from the truth."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from engine.limits import MAX_MAGNITUDE
from engine.maths.dataset import BLOCK_ROWS, Array, Indices
from engine.maths.inference import Inference
from engine.maths.line import Line
from engine.maths.runs import Status

DRAWS = 1000
# Data is often made from the same small seed, and must not come again as a "fresh" sample.
PICKS_STREAM, NOISE_STREAM, SCATTER_STREAM = 104_729, 104_743, 104_759
_WORK = 4_000_000  # points × terms² × draws in one piece of work: a few milliseconds
_LEAST_BATCH, _LEAST_POINTS = 4, 1000
_NO_LINE = 1e-11  # a draw with less than this of the data's spread in some direction has none

Amount = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Size = Annotated[float, Meta(ge=0, le=MAX_MAGNITUDE)]


class Truth(Struct, frozen=True, forbid_unknown_fields=True):
    """What generated points were made from."""

    slope: Amount
    intercept: Amount
    noise: Size  # the standard deviation of a normal error
    scatter: Size = 0.0  # and the reach, to each side, of an even one

    @property
    def line(self) -> Line:
        return Line.of([self.slope], self.intercept)


def _picks(seed: int, draw: int, n: int, count: int) -> Indices:
    return np.random.default_rng([PICKS_STREAM, seed, draw]).integers(n, size=count)


def _times_taken(seed: int, draw: int, n: int) -> Array:
    return np.bincount(_picks(seed, draw, n, n), minlength=n).astype(float)


def _errors(seed: int, draw: int, n: int, truth: Truth) -> Array:
    errors = np.random.default_rng([NOISE_STREAM, seed, draw]).normal(0, truth.noise, n)
    if reach := truth.scatter:
        errors += np.random.default_rng([SCATTER_STREAM, seed, draw]).uniform(-reach, reach, n)
    return errors


@lru_cache(maxsize=1)
def _every_draw(lots: Callable[..., Array], seed: int, *details: object) -> Array:
    """Kept, since they do not change while a point is dragged."""
    return np.array([lots(seed, draw, *details) for draw in range(1, DRAWS + 1)])


class Draws(ABC):
    """They stream as a run does: a step is a draw, counted from 1, and `advance` is always brief.

    A draw's line is `centre` plus a shift along each column of the inference's `root`.
    """

    steps, steps_per_epoch = DRAWS, 1
    truth: Truth | None = None

    def __init__(self, inference: Inference, seed: int, centre: Line) -> None:
        self.inference, self.seed, self.computed = inference, seed, 0
        self.data, self.basis = inference.fit.data, inference.fit.line.basis
        self.centre = Line(self.basis, tuple(centre.coefs_in(self.basis).tolist()))
        self._size = inference.root.shape[1]
        self._shifts = np.full((DRAWS, self._size), np.nan)
        self._turn, self._work = threading.Lock(), self._pieces()

    @abstractmethod
    def _lots(self) -> tuple[Callable[..., Array], tuple[object, ...]]:
        """What gives a draw's random number for each point, and its other arguments."""

    @abstractmethod
    def _sums(self, lots: Array, rows: Array) -> Array:
        """What these rows add to the sums of each of some draws."""

    @abstractmethod
    def _solve(self, draws: slice, sums: Array) -> None: ...

    @property
    def status(self) -> Status:
        return "running" if self.computed < DRAWS else "finished"

    def advance(self) -> None:
        with self._turn, np.errstate(all="ignore"):
            next(self._work, None)

    def _pieces(self) -> Iterator[None]:
        n, (make, details), room = self.data.n, self._lots(), _WORK // self._size**2
        batch = max(room // max(n, 10 * self._size), _LEAST_BATCH)
        stride = min(max(room // batch, _LEAST_POINTS), BLOCK_ROWS)
        for first in range(0, DRAWS, batch):
            draws = slice(first, min(first + batch, DRAWS))
            if n <= _LEAST_POINTS:
                lots = _every_draw(make, self.seed, *details)[draws]
            else:
                lots = np.empty((draws.stop - first, n))
                for row in range(len(lots)):
                    lots[row] = make(self.seed, first + row + 1, *details)
                    yield
            sums = np.zeros(())
            for at in range(0, n, stride):
                if at:
                    yield
                some = slice(at, at + stride)
                sums = sums + self._sums(lots[:, some], self.data.rows[some])
            self._solve(draws, sums)
            self.computed = draws.stop
            yield

    def coefs(self, count: int) -> Array:
        """Of the first draws' lines, in `basis`; NaN for a draw that has no line."""
        return self.centre.coefs + self._shifts[:count] @ self.inference.root.T

    def line(self, draw: int) -> Line | None:
        coefs = self.centre.coefs + self.inference.root @ self._shifts[draw - 1]
        return Line(self.basis, tuple(coefs.tolist())) if np.isfinite(coefs).all() else None

    def aim(self, term: int) -> float:
        """The weight about which the draws scatter: the fit's, or else the true one."""
        return self.centre.weights[term - 1]

    def weights(self, term: int, count: int) -> Array:
        """That of each of the first draws, in the data's own units."""
        return self.aim(term) + self._shifts[:count] @ self.inference.raw_root[term]


class Resamples(Draws):
    """The bootstrap: each draw takes n of the n points at random, and may take one again."""

    def __init__(self, inference: Inference, seed: int) -> None:
        super().__init__(inference, seed, inference.fit.line)

    def taken(self, draw: int, most: int) -> tuple[Indices, Indices]:
        """The points of a draw's first `most` picks, and how often each was picked."""
        picks = _picks(self.seed, draw, self.data.n, min(most, self.data.n))
        return np.unique(picks, return_counts=True)

    def _lots(self) -> tuple[Callable[..., Array], tuple[object, ...]]:
        return _times_taken, (self.data.n,)

    def _sums(self, lots: Array, rows: Array) -> Array:
        """The normal equations, which lose no digits here because Q's columns are orthonormal."""
        terms = self.basis.terms(rows[:, :-1]).T
        columns = np.vstack(
            [self.inference.root.T @ terms, rows[:, -1] - np.dot(self.centre.coefs, terms)]
        )
        products = (columns[:-1, None] * columns).reshape(-1, len(rows))
        return (lots @ products.T).reshape(len(lots), self._size, -1)

    def _solve(self, draws: slice, sums: Array) -> None:
        settled = np.linalg.eigvalsh(sums[..., :-1])[:, 0] > _NO_LINE
        sums = sums[settled]
        self._shifts[draws][settled] = np.linalg.solve(sums[..., :-1], sums[..., -1:])[..., 0]


class FreshSamples(Draws):
    """At the same x, each draw makes every y anew from the true line, and has its own interval."""

    truth: Truth

    def __init__(self, inference: Inference, seed: int, truth: Truth) -> None:
        degree = inference.fit.line.basis.degree
        self._true_weights = truth.slope, *[0.0] * (degree - 1)
        super().__init__(
            inference, seed, Line.of(self._true_weights, truth.intercept, degree=degree)
        )
        self.truth, self._residual_sds = truth, np.full(DRAWS, np.nan)

    def aim(self, term: int) -> float:
        return self._true_weights[term - 1]

    def points(self, draw: int, most: int) -> Array:
        """The first `most` of a draw's."""
        x = self.data.take(np.arange(min(most, self.data.n)))[:, :1]
        errors = _errors(self.seed, draw, len(x), self.truth)
        return np.column_stack([x, self.truth.line.predict(x) + errors])

    def reaches(self, term: int, count: int) -> Array:
        """How far each of the first draws' intervals reaches to either side of its weight."""
        sure = self.inference
        in_errors = sure.coefficients[term - 1].error / sure.residual_sd
        return sure.critical_t * in_errors * self._residual_sds[:count]

    def caught(self, term: int, count: int) -> NDArray[np.bool]:
        """Whether each of those intervals holds the true weight."""
        return np.abs(self.weights(term, count) - self.aim(term)) <= self.reaches(term, count)

    def _lots(self) -> tuple[Callable[..., Array], tuple[object, ...]]:
        return _errors, (self.data.n, self.truth)

    def _sums(self, lots: Array, rows: Array) -> Array:
        along = lots @ self.inference.orthonormal(rows[:, :-1])
        return np.column_stack([along, np.einsum("ij,ij->i", lots, lots)])

    def _solve(self, draws: slice, sums: Array) -> None:
        self._shifts[draws] = along = sums[:, :-1]
        left_over = (sums[:, -1] - (along**2).sum(axis=1)).clip(0)
        self._residual_sds[draws] = np.sqrt(left_over / self.inference.df)
