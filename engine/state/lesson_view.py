"""Which parts of the window a lesson shows or points at, and what it lets the learner change."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from engine.messages import Refusal
from engine.state.experiment import Experiment

GROUPS = {
    "readouts": ("W", "b", "mse", "r2", "equation"),
    "transport": ("reset", "back", "play", "step", "end", "timeline", "speed"),
}
_FORETELLING = frozenset(("zones", "next_hop", "step_words", "status"))
SHOWN_UNLESS_HIDDEN = frozenset(
    (
        *("data_plot", "history", *GROUPS["readouts"], *GROUPS["transport"]),
        *("best", "plot_tabs", "along", "next_hop", "step_words", "symbols", "drag_start"),
        *("zones", "auto", "working", "error_table", "hint", "show_me"),
    )
)
SHOWN_ON_REQUEST = (
    *("data_picker", "columns", "method", "upper_plot", "lower_plot", "status"),
    *("rate", "epochs", "standardize", "pin", "race"),
    *("loss", "start", "seed", "continue", "threshold", "optimizer", "batch_size", "momentum"),
    *("guess_w", "guess_b", "reveal", "descend_from_guess"),
    *("residuals", "squares", "ols_line", "mean_line", "mae_line", "residual_plot"),
    *("predict", "degree", "intercept", "holdout", "holdout_seed"),
    *("shape", "many_starts", "decay", "hold_out", "penalty", "strength", "cross_validate"),
    *("resample", "fresh_samples", "draw_seed", "drawn_weight"),
    *("confidence_band", "prediction_band", "influence", "coefficients"),
    *("data_tab", "maths_tab", "code_tab", "code_style", "copy_code", "check_sklearn"),
)
CONTROLS = frozenset((*SHOWN_UNLESS_HIDDEN, *SHOWN_ON_REQUEST))
# The fields of a Display that cannot show what will happen.
_HARMLESS = frozenset(
    ("viewport", "camera", "filled", "tab", "speed", "sort_by", "descending", "locked")
)
Place = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Rules:
    """With no arguments, there is no lesson."""

    shown: frozenset[str] | None = None
    hidden: frozenset[str] = frozenset()
    points: Literal["free", "move", "locked"] = "free"
    picks_columns: bool = True
    waits: bool = False  # for a prediction: until it is made, nothing can be tried out


@dataclass(frozen=True)
class Aim:
    """A question that is answered by a click on a plot."""

    plot: str
    take: Callable[[Place], None] | None  # None once it has been answered
    marked: Place | None = None  # the latest answer


class LessonView:
    def __init__(self) -> None:
        self.begin_step()

    def begin_step(self, point_at: str | None = None, code: str = "") -> None:
        self.pointed_control, self.pointed_code = point_at, code
        self.used: frozenset[str] = frozenset()  # commands that have been run, for checks
        self.impose(Rules())

    def impose(self, rules: Rules, aim: Aim | None = None) -> None:
        self.rules, self.aim = rules, aim
        self.hidden_controls = rules.hidden | _FORETELLING if rules.waits else rules.hidden

    def stop_pointing(self) -> None:
        self.pointed_control = None

    def note_use(self, *commands: str) -> None:
        self.used |= set(commands)

    @property
    def shown_controls(self) -> frozenset[str] | None:
        return self.rules.shown

    def hides(self, control: str) -> bool:
        return control in self.hidden_controls

    def shows(self, control: str) -> bool:
        wanted = self.rules.shown
        is_offered = wanted is None or control in wanted or control in SHOWN_UNLESS_HIDDEN
        return is_offered and not self.hides(control)

    # What is refused

    def admit_trial(self) -> None:
        if self.rules.waits:
            raise Refusal("step.predict_first")

    def admit_command(self, name: str) -> None:
        if self.hides(name):
            self.admit_trial()
            raise Refusal("step.not_in_this_step")
        self.note_use(name)

    def admit_look(self, fields: Iterable[str]) -> None:
        if not _HARMLESS.issuperset(fields):
            self.admit_trial()

    def admit_edit(self, before: Experiment, after: Experiment) -> None:
        self.admit_trial()
        if after.model.kind != before.model.kind:  # Classes brings a column of its own
            return
        if after.table is not before.table:
            if self.rules.points == "locked":
                raise Refusal("step.points_locked")
            if self.rules.points == "move" and after.data.n != before.data.n:
                raise Refusal("step.only_move")
        elif after.spec != before.spec and not self.rules.picks_columns:
            raise Refusal("step.columns_locked")
