"""How the experiment is looked at. Saved with it, but not undone."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta, Struct

from engine.limits import MAX_FEATURES, MAX_STEPS
from engine.maths.dataset import Dataset
from engine.state.experiment import Experiment
from engine.table.spec import Position

UNCERTAINTY_SWITCHES = "confidence_band", "prediction_band", "influence", "coefficients"
PROBABILITIES = -0.15, 1.15


class Viewport(NamedTuple):
    left: float = 0.0
    right: float = 10.0
    bottom: float = 0.0
    top: float = 10.0

    @property
    def is_usable(self) -> bool:
        """Wide enough for floats to tell its pixels apart, and narrow enough not to overflow."""
        sides = (self.left, self.right), (self.bottom, self.top)
        return all(max(1e-13 * abs(a), 1e-13 * abs(b), 1e-200) < b - a < 1e102 for a, b in sides)

    def contains(self, x: float, y: float) -> bool:
        return self.left <= x <= self.right and self.bottom <= y <= self.top

    def with_edge(self, edge: str, value: float) -> Viewport:
        """An edge that passes the opposite one pushes it along."""
        edges, at = list(self), self._fields.index(edge)
        opposite = at ^ 1
        if (value - edges[opposite]) * (edges[at] - edges[opposite]) <= 0:
            edges[opposite] += value - edges[at]
        edges[at] = value
        return Viewport(*edges)

    def shifted(self, across: float, up: float) -> Viewport:
        return Viewport(self.left + across, self.right + across, self.bottom + up, self.top + up)

    def zoomed(self, factor: float, about: tuple[float, float] | None = None) -> Viewport:
        x, y = about or ((self.left + self.right) / 2, (self.bottom + self.top) / 2)
        return Viewport(
            *(at + (edge - at) / factor for edge, at in zip(self, (x, x, y, y), strict=True))
        )


class Display(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    viewport: Viewport = Viewport()
    residuals: bool = True
    squares: bool = False
    ols_line: bool = True
    mean_line: bool = False
    residual_plot: bool = False
    upper_plot: str = ""  # which plot each side slot shows; its first choice if this is not one
    lower_plot: str = ""
    filled: Literal["", "main", "upper", "lower"] = ""  # the slot that has all the room
    lanes: bool = False  # pinned runs have a lane each, or else lie over each other
    tab: Literal["settings", "data", "maths", "code"] = "settings"
    code_style: Literal["numpy", "sklearn"] = "numpy"
    pair: tuple[int, int] = (1, 0)  # on the loss map, across and up: 0 is b, 1 the first weight
    camera: tuple[float, float] = (-125.0, 22.0)  # of 3D views: azimuth and elevation, in degrees
    probe: tuple[float, ...] | None = None  # where to predict: one value for each term
    speed: Annotated[float, Meta(gt=0, le=MAX_STEPS)] | None = None  # steps a second; None is Auto
    sort_by: Position | None = None  # the table's column; None is the file's order
    descending: bool = False
    locked: bool = False  # a click selects, and neither adds nor drags
    clicked_class: Literal[0, 1] = 1  # the one that a click gives, on a plane of classes
    gallery: bool = False  # y against each column takes the plots' place
    how_sure: bool = False  # that fold is open, so Predict, the hover and the code say more
    confidence_band: bool = False
    prediction_band: bool = False
    influence: bool = False  # points are sized by Cook's distance
    coefficients: bool = False  # their table lies under the plots
    drawn_weight: Annotated[int, Meta(ge=1, le=MAX_FEATURES)] = 1  # whose draws are counted


def padded(low: float, high: float, *, reach_zero: bool = False) -> tuple[float, float]:
    """A range with some room around it, which takes in 0 if that is near."""
    span = high - low if high - low > 1e-12 * max(abs(low), abs(high), 1e-180) else abs(low) or 1
    near = 0.8 * span if reach_zero else 0
    return (
        0.0 if 0.04 * span < low < near else low - 0.08 * span,
        0.0 if 0.04 * span < -high < near else high + 0.12 * span,
    )


def fitted_viewport(experiment: Experiment, reach: Dataset | None = None) -> Viewport:
    """Around its points, or around those of `reach`."""
    data, up = reach or experiment.data, 1 if experiment.is_flat else -1

    def side(at: int) -> tuple[float, float]:
        if not data.n:
            return Viewport()[:2]
        return padded(float(data.low[at]), float(data.high[at]), reach_zero=True)

    return Viewport(*side(0), *(PROBABILITIES if experiment.classes and data.d == 1 else side(up)))


def starts_locked(experiment: Experiment) -> bool:
    """An opened table is someone's real data, which a stray click must not add to."""
    has_more = len(experiment.table.fields) > len(experiment.spec.used)
    return experiment.source.kind in ("file", "pasted") or has_more


def home_viewport(experiment: Experiment) -> Viewport:
    """Clicked points go back on the sheet that they were clicked on."""
    data = experiment.data
    on_sheet = data.n and data.low.min() >= 0 and data.high.max() <= Viewport().top
    has_sheet = experiment.is_plane_of_classes or not experiment.classes
    is_drawn = experiment.source.kind == "drawn" and on_sheet and has_sheet
    return Viewport() if is_drawn else fitted_viewport(experiment)


def home_pair(experiment: Experiment) -> tuple[int, int]:
    """A penalty is a fence around two weights, so the loss map shows two if there are."""
    shows_fence = experiment.model.is_penalised and not experiment.has_one_weight
    return (1, 2) if shows_fence else Display().pair
