"""One moment of an experiment: all that a plot, a readout or an export needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.limits import MAX_MAGNITUDE
from engine.maths.dataset import Array, Dataset, Indices
from engine.maths.line import Line
from engine.maths.losses import LOSSES, Loss
from engine.maths.metrics import Score, measure_on
from engine.messages import Message
from engine.state.analysis import Analysis
from engine.state.display import Display
from engine.state.experiment import Experiment
from engine.table.groups import NO_GROUP, Codes
from engine.table.points import Value, left_out_points, terms_at, values_at

NO_POINTS: Indices = np.empty(0, dtype=np.intp)


class Prediction(NamedTuple):
    x: tuple[float, ...]  # as on the axes: one value for each term
    y: float
    outside: tuple[int, ...]  # the terms on which this is an extrapolation
    own_x: tuple[Value, ...]  # in the data's own units: one value or level for each x column
    own_y: float

    @property
    def place(self) -> tuple[float, float]:
        """On a flat plot."""
        return self.x[0], (*self.x, self.y)[1]


@dataclass(frozen=True, eq=False)
class Scene:
    analysis: Analysis
    display: Display = field(default_factory=Display)
    step: int = 0
    selection: Indices = field(default_factory=lambda: NO_POINTS)
    hovered: int | None = None
    held: bool = False  # something is being dragged, so no axes may rescale
    glide: float = 0.0  # how far the pictures have moved toward the next step
    looks_ahead: bool = False  # the rate is being dragged, so the next few steps show
    selected_rows: Indices = field(default_factory=lambda: NO_POINTS)  # those left out too
    hovered_row: int | None = None
    hidden: frozenset[str] = frozenset()  # the parts that a lesson holds back

    @property
    def moment(self) -> tuple[int, float, bool, frozenset[str]]:
        """All that a picture of the runs depends on, besides the runs."""
        return self.step, self.glide, self.looks_ahead, self.hidden

    @property
    def experiment(self) -> Experiment:
        return self.analysis.experiment

    @property
    def data(self) -> Dataset:
        return self.analysis.design.data

    @property
    def group_names(self) -> tuple[str, ...]:
        """Groups show whether or not there is a fit."""
        parted = None if self.experiment.problem else self.experiment.grouping
        return parted.names if parted else ()

    def groups_of(self, indices: Indices) -> Codes:
        """Each point's place in `group_names`, or NO_GROUP."""
        parted = self.experiment.grouping if self.group_names else None
        return parted.codes[indices] if parted else np.full(len(indices), NO_GROUP, np.int8)

    def name_of(self, index: int) -> str:
        """The label of a point's row, if the table has a column of them."""
        made = self.analysis.design
        return made.table.name_of(int(made.rows_of([index])[0]))

    @property
    def left_out(self) -> tuple[Indices, Array]:
        """The table's rows that are left out but can be drawn, and their places like `data`'s."""
        return left_out_points(self.analysis.design)

    @property
    def run_step(self) -> int:
        """The present run's own step: it may have ended while pinned runs go on."""
        run = self.analysis.run
        return min(self.step, run.computed) if run else 0

    @property
    def draw(self) -> int:
        """The draw on show, counted from 1; 0 before the first."""
        return min(self.step, self.analysis.draws.computed) if self.analysis.draws else 0

    @property
    def position(self) -> Message:
        """Where the playhead is, with steps told apart from epochs when they differ."""
        found = self.analysis
        pace, last = found.steps_per_epoch, found.last_step
        if self.experiment.is_drawing:
            return Message("position.draw", draw=self.draw, draws=last)
        if pace == 1:
            return Message("position.epoch", epoch=self.step, epochs=last)
        epoch, epochs = -(-self.step // pace), -(-last // pace)
        return Message("position.step", step=self.step, epoch=epoch, epochs=epochs)

    @cached_property
    def scores(self) -> tuple[Score, ...]:
        """The present line, then any pinned ones."""
        found = self.analysis
        if found.problem:
            return ()
        if found.runs:
            return tuple(run.score_at(found.step_of(run, self.step)) for run in found.runs)
        return found.guesses or ((found.best,) if found.best else ())

    @property
    def score(self) -> Score | None:
        return self.scores[0] if self.scores else None

    @property
    def target(self) -> Score | None:
        """The best fit, where it is shown beside another."""
        shown = self.analysis.runs or (self.analysis.guesses and self.experiment.revealed)
        return self.analysis.best if shown else None

    @property
    def mean_line(self) -> Line | None:
        fit = self.analysis.fit
        return Line.of([0] * self.data.d, fit.reduction.means[-1]) if fit else None

    def test_mse(self, score: Score | None) -> float | None:
        return self.test_measure(score, LOSSES["mse"])

    def test_measure(self, score: Score | None, loss: Loss) -> float | None:
        if not ((test := self.analysis.test) and score):
            return None
        with np.errstate(all="ignore"):
            if loss.is_squared and self.experiment.model.function.is_linear:
                return test.mse(score.line)
            return measure_on(test.data, score.line, loss)

    def shown_test_measure(self, score: Score | None) -> float | None:
        """By the loss in use."""
        loss = self.experiment.loss
        value = self.test_measure(score, loss)
        return score.as_shown(value) if score and value is not None and loss.is_squared else value

    @property
    def batch(self) -> Indices | None:
        """The points that the coming step learns from, if that is not all of them."""
        run = self.analysis.run
        batch = run.schedule.rows(self.run_step) if run and self.run_step < run.steps else None
        return None if batch is None else self.in_data(batch)

    def in_data(self, fitted: Indices) -> Indices:
        """Rows of the whole data, from rows of the points that were fitted."""
        return self.analysis.split.train_indices[fitted] if self.analysis.split else fitted

    def predict(self, x: tuple[float, ...]) -> Prediction | None:
        if self.score is None or len(x) != self.data.d:
            return None
        seen = self.score.fit.data
        outside = np.flatnonzero((x < seen.low[:-1]) | (x > seen.high[:-1]))
        with np.errstate(all="ignore"):
            y = float(self.score.line.predict([x])[0])
        made = self.analysis.design
        own_y = float(made.terms[-1].unlogged(y))
        return Prediction(x, y, tuple(outside.tolist()), values_at(made, x), own_y)

    def predict_own(self, values: Sequence[Value]) -> Prediction | None:
        """At one value for each x column, in the data's own units."""
        guess = self.predict(terms_at(self.analysis.design, values))
        return guess and guess._replace(own_x=tuple(values))

    @property
    def prediction(self) -> Prediction | None:
        return self.predict(self.display.probe) if self.display.probe else None

    def is_held_out(self, indices: Indices) -> NDArray[np.bool]:
        if self.analysis.split is None:
            return np.zeros(len(indices), dtype=bool)
        held = self.analysis.split.test_indices
        return held[np.searchsorted(held, indices).clip(max=len(held) - 1)] == indices

    @cached_property
    def extent(self) -> Dataset:
        """Points that reach as far as the data and the prediction do."""
        data, guess = self.data, self.prediction
        if guess is None or not abs(guess.y) < MAX_MAGNITUDE:
            return data
        return Dataset.of(np.array([data.low, data.high, [*guess.x, guess.y]]), data.columns)
