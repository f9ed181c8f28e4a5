"""Placing the probe at which a prediction is made."""

from engine.rounding import round_to_about
from engine.state.display import Viewport, fitted_viewport
from engine.state.workspace import Workspace
from engine.table.points import terms_at, values_at


def toggle_probe(workspace: Workspace) -> None:
    """It starts at a round number near the middle of the data."""
    fit = workspace.analysis.fit
    if workspace.display.probe or fit is None:
        workspace.show(probe=None)
    else:
        means, spreads = fit.reduction.means[:-1], fit.reduction.deviations[:-1]
        made, middle = workspace.analysis.design, means.tolist()
        own = list(values_at(made, middle))
        for at, places in enumerate(made.places[:-1]):
            if not isinstance(value := own[at], str):
                spread = value if made.terms[places.start].log else float(spreads[places.start])
                own[at] = round_to_about(value, spread)
        workspace.show(probe=terms_at(made, own))


def predict_at(workspace: Workspace, x: tuple[float, ...]) -> None:
    """For a typed x: the view widens to show it, and narrows again when it comes back."""

    def is_outside(view: Viewport) -> bool:
        guess = workspace.scene.prediction
        return guess is not None and not view.contains(*guess.place)

    experiment = workspace.experiment
    was_far = is_outside(fitted_viewport(experiment))
    workspace.show(probe=x)
    if experiment.is_flat and (was_far or is_outside(workspace.display.viewport)):
        workspace.fit_view()


def move_probe(workspace: Workspace, *x: float) -> None:
    """For a drag on the plot: to the level, or the round value, that it stands for."""
    made = workspace.analysis.design
    workspace.show(probe=terms_at(made, values_at(made, x)))
