"""Every kind of plot, and which of them a scene has to show. A new plot is added here."""

from functools import lru_cache

from engine.state.scene import Scene
from gui.plots.boundary_plot import BoundaryPlot
from gui.plots.columns_plot import ColumnsPlot
from gui.plots.data_plot import DataPlot
from gui.plots.degree_plot import DegreePlot
from gui.plots.draw_plots import IntervalsPlot, SlopesPlot
from gui.plots.lanes_plot import LanesPlot
from gui.plots.levels_plot import LevelsPlot, is_one_category
from gui.plots.loss_bowl import LossBowl
from gui.plots.loss_curve import LossCurve
from gui.plots.loss_map import LossMap
from gui.plots.loss_slice import LossSlice
from gui.plots.plane_plot import PlanePlot
from gui.plots.plot import Plot
from gui.plots.scatters import CurveOfClassesPlot, PredictedPlot, ResidualPlot
from gui.plots.steps_plot import StepsPlot
from gui.plots.strength_plots import PathsPlot, StrengthErrors
from gui.plots.weights_plot import WeightsPlot

SLOTS = "main", "upper", "lower"
PLOTS: dict[str, type[Plot]] = {
    "data": DataPlot,
    "plane": PlanePlot,
    "predicted": PredictedPlot,
    "boundary": BoundaryPlot,
    "s_curve": CurveOfClassesPlot,
    "levels": LevelsPlot,
    "columns": ColumnsPlot,
    "lanes": LanesPlot,
    "steps": StepsPlot,
    "map": LossMap,
    "bowl": LossBowl,
    "slice": LossSlice,
    "weights": WeightsPlot,
    "curve": LossCurve,
    "residuals": ResidualPlot,
    "degrees": DegreePlot,
    "slopes": SlopesPlot,
    "intervals": IntervalsPlot,
    "paths": PathsPlot,
    "strengths": StrengthErrors,
}


def choices(scene: Scene, slot: str) -> list[str]:
    """The plots that the "main", "upper" or "lower" slot can show now; the default first."""
    found = scene.analysis
    if scene.display.gallery and scene.data.n:
        return ["columns"] if slot == "main" else []
    if scene.display.lanes and len(found.runs) > 1:
        return ["lanes"] if slot == "main" else []
    if slot == "main" and is_one_category(scene):
        return ["levels"]
    if slot == "main" and scene.experiment.classes:
        return [{1: "data", 2: "boundary"}.get(scene.data.d, "s_curve")]
    if slot == "main":
        return [{1: "data", 2: "plane"}.get(scene.data.d, "predicted")]
    if scene.score is None:
        return []
    where, is_moved = found.objective, scene.experiment.method != "ols"
    upper: dict[str, object] = {
        "steps": found.runs and where and where.is_bowl,
        "intervals" if found.draws and found.draws.truth else "slopes": found.draws,
        "paths": found.by_strength,
        "weights": scene.data.d > 2,
        "map": where
        and len(where.minimum) > 1
        and (is_moved or found.by_strength or where.overview),
        "bowl": where and is_moved and len(where.minimum) > 1,
        "slice": where and is_moved,
    }
    offered = [name for name, applies in upper.items() if applies]
    on_top = (
        scene.display.upper_plot if scene.display.upper_plot in offered else "".join(offered[:1])
    )
    lower = {
        "curve": found.runs,
        "slopes": found.draws and found.draws.truth,
        "strengths": found.by_strength and found.test,
        "map": (found.runs or found.by_strength) and upper["map"] and on_top != "map",
        "degrees": found.by_degree is not None,
        "residuals": scene.display.residual_plot,
    }
    if not any(upper.values()) and lower["degrees"] and lower["residuals"]:
        upper["residuals"] = lower.pop("residuals")
    return [name for name, applies in (upper if slot == "upper" else lower).items() if applies]


def chosen(scene: Scene, slot: str) -> str | None:
    names = choices(scene, slot)
    wanted = getattr(scene.display, f"{slot}_plot", "")
    return wanted if wanted in names else next(iter(names), None)


@lru_cache(maxsize=1)
def arrangement(scene: Scene, slots: tuple[str, ...] = SLOTS) -> dict[str, str]:
    """The plot in each slot that shows: all that have one, or the one that fills the room."""
    plots = {slot: name for slot in slots if (name := chosen(scene, slot))}
    filled = scene.display.filled
    return {filled: plots[filled]} if filled in plots else plots
