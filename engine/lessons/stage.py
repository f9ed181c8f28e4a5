"""What a lesson can see and change of the workspace, as a value that can be tried out unseen."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from typing import Any, Self

from msgspec import structs

from engine.messages import Refusal
from engine.progress import Cancelled
from engine.state.analysis import Analysis, analyse
from engine.state.display import Display
from engine.state.experiment import Experiment
from engine.state.scene import Scene
from engine.table import Table

_MOST_PROGRESS_REPORTS = 300  # about 25,000 looped steps: a lesson must not freeze the window


@dataclass(frozen=True, eq=False)
class Stage:
    experiment: Experiment = field(
        default_factory=lambda: Experiment().with_descent(standardize=False)
    )
    display: Display = field(default_factory=Display)
    step: int = 0
    playing: bool = False
    used: frozenset[str] = frozenset()
    opening_table: Table | None = None  # the points that the lesson's step began with
    known: Analysis | None = None  # results to use again where they still hold
    data_seed: int | None = None  # this learner's, for generated data
    answer: tuple[float, ...] = ()  # the number that was typed, or the place that was clicked

    @cached_property
    def analysis(self) -> Analysis:
        if self.known and self.known.experiment is self.experiment:
            return self.known
        reports = count()

        def within_budget(share: float) -> None:
            if next(reports) > _MOST_PROGRESS_REPORTS:
                raise Cancelled

        try:
            return analyse(self.experiment, self.known, within_budget)
        except Cancelled:
            raise Refusal("lesson.too_slow") from None

    @cached_property
    def scene(self) -> Scene:
        return Scene(self.analysis, self.display, min(self.step, self.analysis.computed_step))

    @property
    def results_so_far(self) -> Analysis | None:
        """Its own if it has been analysed, and otherwise those that it was given."""
        return vars(self).get("analysis", self.known)

    def but(self, **changes: Any) -> Self:
        return replace(self, known=self.results_so_far, **changes)

    def showing(self, **changes: Any) -> Self:
        return self.but(display=structs.replace(self.display, **changes))

    def answered(self, answer: object) -> Self:
        numbers = (answer,) if isinstance(answer, float) else answer
        return self.but(answer=numbers) if isinstance(numbers, tuple) else self

    def settled(self) -> Self:
        """As it will be once it has finished playing."""
        return self.but(step=self.analysis.last_step, playing=False) if self.playing else self
