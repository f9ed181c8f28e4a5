"""The one value that undo stacks, Save writes, a lesson starts from and the command line builds."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from msgspec import Meta, Struct, structs

from engine.maths.dataset import Dataset
from engine.maths.draws import Truth
from engine.maths.line import Degree, Line
from engine.maths.losses import Loss
from engine.maths.models import MODELS, Linear
from engine.maths.penalties import NO_PENALTY, PENALTIES, Penalty
from engine.maths.settings import Descent, ModelName, NotNegative, PenaltyName, Seed
from engine.messages import Message, Refusal, Text
from engine.table import Design, Question, Spec, Table, design, open_questions
from engine.table.groups import Grouping, grouping
from engine.table.terms import Term

Method = Literal["mine", "ols", "gd"]
DrawKind = Literal["none", "resample", "fresh"]
MAX_HOLDOUT = 0.9
MANY_STARTS = 20


class Model(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    degree: Degree = 1
    intercept: bool = True
    holdout: Annotated[float, Meta(ge=0, le=MAX_HOLDOUT)] = 0.0  # the share kept for testing
    holdout_seed: Seed = 1
    kind: ModelName = "line"
    penalty: PenaltyName = "none"
    strength: NotNegative = 0.1

    @property
    def function(self) -> type[Linear]:
        return MODELS[self.kind]

    @property
    def applied_penalty(self) -> Penalty:
        """The setting waits while the model takes none."""
        applies = self.function.is_convex and self.penalty != NO_PENALTY.name
        return PENALTIES[self.penalty](self.strength) if applies else NO_PENALTY

    @property
    def is_penalised(self) -> bool:
        """Also at a strength of 0."""
        return self.applied_penalty is not NO_PENALTY

    @property
    def is_plain(self) -> bool:
        """Whether its best fit is called least squares."""
        return self.function.is_linear and not self.is_penalised

    @property
    def fitting(self) -> tuple[object, ...]:
        """All that the split, least squares and the errors by degree depend on."""
        return self.degree, self.intercept, self.holdout, self.holdout_seed, self.kind


class Source(Struct, frozen=True, forbid_unknown_fields=True):
    """Where the points came from. `name` is a sample's id, a generator's shape or a file's name."""

    kind: Literal["drawn", "sample", "generated", "file", "pasted"] = "drawn"
    name: str = ""
    edited: bool = False
    truth: Truth | None = None  # of points that were generated from a line

    @property
    def title(self) -> Text:
        if self.kind == "drawn":
            return Message("source.drawn")
        titles: dict[str, Text] = {
            "sample": Message(f"sample.{self.name}"),
            "generated": Message("source.generated", shape=Message(f"shape.{self.name}")),
            "pasted": Message("source.pasted"),
            "file": self.name,
        }
        title = titles[self.kind]
        return Message("source.edited", title=title) if self.edited else title


def _unplaced(descent: Descent) -> Descent:
    start = "zero" if descent.start == "chosen" else descent.start
    return structs.replace(descent, start=start, start_line=None)


@dataclass(frozen=True, kw_only=True)
class Experiment:
    table: Table = field(default_factory=Table)
    spec: Spec = field(default_factory=Spec)
    source: Source = field(default_factory=Source)
    method: Method = "ols"
    model: Model = field(default_factory=Model)
    descent: Descent = field(default_factory=Descent)
    pinned_runs: tuple[Descent, ...] = ()
    guess: Line | None = None  # the learner's own line; None until it is first moved
    pinned_guesses: tuple[Line, ...] = ()
    revealed: bool = False  # whether OLS shows beside the guess
    mae_line: bool = False
    many_starts: bool = False  # where the loss has many valleys, other starts descend too
    draws: DrawKind = "none"  # the other samples that the transport plays under least squares
    draw_seed: int = 1

    def __post_init__(self) -> None:
        if not self.allows(self.method):
            object.__setattr__(self, "method", "ols")

    @classmethod
    def of(cls, data: Dataset, **settings: Any) -> Self:
        """On a table of these points alone."""
        spec = Spec(x=tuple(range(data.d)), y=data.d)
        return cls(table=Table.of(data.rows, data.columns), spec=spec, **settings)

    @property
    def design(self) -> Design:
        return design(self.table, self.spec)

    @property
    def data(self) -> Dataset:
        """The points: the rows in use, with a column for each term and then y."""
        return self.design.data

    @property
    def grouping(self) -> Grouping | None:
        """Refuses a colour with too many values."""
        return None if self.spec.colour is None else grouping(self.design, self.spec.colour)

    @property
    def problem(self) -> Message | None:
        """Why the table and the Spec give nothing to plot."""
        try:
            self.grouping  # noqa: B018
        except Refusal as refusal:
            return self.design.problem or refusal.message
        return self.design.problem

    @cached_property
    def question(self) -> Question | None:
        """What must be settled about how the table was read, before any line can be trusted."""
        return next(iter(open_questions(self.design)), None)

    def allows(self, method: Method) -> bool:
        """My line needs a straight model. Without one it gives way to the best fit."""
        return method != "mine" or self.is_straight

    @property
    def has_one_weight(self) -> bool:
        return self.data.d == 1 and self.model.degree == 1

    @property
    def is_straight(self) -> bool:
        """A plain line on one feature: what a learner can draw, and the MAE line needs."""
        return self.has_one_weight and self.model.is_plain

    @property
    def is_plane_of_classes(self) -> bool:
        """Then the second feature is drawn upward, and y shows in each point's look."""
        return bool(self.classes) and self.data.d == len(self.spec.x) == 2

    @property
    def is_flat(self) -> bool:
        """Whether the first two columns of `data` are the plot's axes."""
        return self.data.d == 1 or self.is_plane_of_classes

    @property
    def loss_name(self) -> str:
        """The setting belongs to descent."""
        return self.descent.loss if self.method == "gd" else "mse"

    @property
    def loss(self) -> Loss:
        return self.model.function.loss(self.loss_name)

    @property
    def aims_at_ols(self) -> bool:
        return self.model.is_plain and self.loss.is_squared

    @property
    def may_ask_how_sure(self) -> bool:
        return self.method == "ols" and self.model.function.is_linear

    @property
    def is_drawing(self) -> bool:
        """Whether the timeline counts draws, and not the steps of descent."""
        return self.may_ask_how_sure and self.draws != "none"

    @property
    def has_timeline(self) -> bool:
        return self.method == "gd" or self.is_drawing

    @property
    def truth(self) -> Truth | None:
        """What fresh samples are made from: a noisy line that the model can match."""
        truth = self.source.truth
        is_as_made = self.design.terms == (Term(0), Term(1)) and self.model.intercept
        return truth if truth and is_as_made and (truth.noise or truth.scatter) else None

    @property
    def classes(self) -> tuple[str, ...]:
        """For a model that classifies, the names of y's 0 and 1, as far as there are any."""
        y = self.spec.y
        levels = self.design.levels.get(y, ()) if self.model.function.classifies else ()
        return tuple(map(self.table.fields[y].text, levels))

    @property
    def pins(self) -> tuple[Descent | Line, ...]:
        """Those of the present method."""
        if self.method == "ols":
            return ()
        return self.pinned_runs if self.method == "gd" else self.pinned_guesses

    @property
    def is_blank(self) -> bool:
        return not self.table.n

    @property
    def holds_own_points(self) -> bool:
        """Whether the points were clicked, typed or pasted."""
        return self.table.n > 0 and (self.source.kind in ("drawn", "pasted") or self.source.edited)

    def with_table(self, table: Table) -> Self:
        """For an edit of its own table."""
        if table is self.table:
            return self
        source = structs.replace(self.source, edited=True)
        return self.following(replace(self, table=table, source=source))

    def following(self, edited: Self) -> Self:
        """As `refitted`, but refuses what cannot be shown."""
        if (problem := edited.problem) and not self.problem:
            raise Refusal(problem.key, **problem.facts)
        return self.refitted(edited)

    def refitted(self, edited: Self) -> Self:
        """`edited`, less the lines that were drawn on other axes."""
        if edited.design.terms == self.design.terms:
            return edited
        edited = replace(edited, guess=None, pinned_guesses=())
        return edited.with_model(degree=self.model.degree if edited.data.d == 1 else 1).unplaced()

    def unplaced(self) -> Self:
        """Without any start that was chosen."""
        pinned = tuple(map(_unplaced, self.pinned_runs))
        return replace(self, descent=_unplaced(self.descent), pinned_runs=pinned)

    def with_descent(self, **changes: Any) -> Self:
        return replace(self, descent=structs.replace(self.descent, **changes))

    def with_model(self, **changes: Any) -> Self:
        return replace(self, model=structs.replace(self.model, **changes))
