"""A lesson's actions and answers, as a learner would make them."""

from engine.state.playback import timeline_share
from gui.pointers.aiming import pixel_of

SWITCHES = "residuals squares mean_line mae_line residual_plot standardize reveal many_starts"
SWITCHES += " confidence_band"
FIELDS = {name: f"{name}.field" for name in ("rate", "epochs", "strength")}
FIELDS |= {name: name for name in ("threshold", "seed", "holdout")}
MENUS = {"penalty": "penalty.{}", "shape": "model.{}", "optimizer": "optimizer.{}.name"}


def set_line(window, line):
    if not window.shows("guess_w.field"):  # then the ball is rolled
        plot = window.view("upper").plot
        middle = (plot.low + plot.high) / 2
        window.drag_on("upper", middle, (line[0], middle[1]))
        return
    for name, value in zip(("guess_w.field", "guess_b.field"), line, strict=True):
        window.type(name, value)


def predict(window, x):
    if not window.shows("predict.0"):
        window.click("predict")
    for feature, value in enumerate(x if isinstance(x, tuple) else [x]):
        window.type(f"predict.{feature}", value)


def go_to_epoch(window, epoch):
    if epoch == "end":
        window.click("end")
    elif epoch > 10:
        last = window.workspace.analysis.last_step
        window.slide("timeline", float(timeline_share(epoch, last)))
    else:
        window.click("reset")
        for _ in range(epoch):
            window.click("step")


def add_outlier(window, x):
    view = window.workspace.display.viewport
    window.click_at(x, view.bottom + 0.04 * (view.top - view.bottom))


def pick(window, axis, name):
    table = window.workspace.experiment.table
    title = window.kit.look.say.text(table.columns[table.names.index(name)].title)
    window.choose({"x": "pick.x.0", "y": "pick.y"}[axis], title)


def take_logs(window, names):
    experiment = window.workspace.experiment
    for picker, column in zip(("pick.x.0", "pick.y"), experiment.spec.used, strict=True):
        if (experiment.table.names[column] in names) != (column in experiment.spec.logged):
            window.choose(picker, window.kit.say("pick.log"))


def move_point(window, move):
    point, to = (move.point, move.to) if hasattr(move, "to") else move
    window.drag_on("main", window.points[point - 1], to)


def do(window, name, value):
    """A setting that an action only restates may not be on offer."""
    kit, workspace = window.kit, window.workspace
    if name in SWITCHES.split():
        if window.shows(name) and not window.control(name).instate(["selected"]):
            window.click(name)
    elif name in FIELDS:
        if window.shows(FIELDS[name]):
            window.type(FIELDS[name], value)
    elif name in MENUS:
        window.choose(name, kit.say(MENUS[name].format(value)))
    elif name == "rate_share":
        window.type("rate.field", f"{value * workspace.analysis.objective.bowl.rate_limit:.3g}")
    elif name == "code_style":
        if window.shows(name):
            window.click(window.control(name).buttons[value])
    elif name == "draws":
        if workspace.experiment.draws != value:
            window.click("resample")
            window.click("play")  # pauses it
    else:
        {
            "lanes": lambda: None,  # the Race button does that
            "add_points": lambda: window.add_points(*value),
            "add_outlier": lambda: add_outlier(window, value),
            "move_point": lambda: move_point(window, value),
            "line": lambda: set_line(window, value),
            "start_at": lambda: window.click_at(*value, "upper"),
            "predict": lambda: predict(window, value),
            "epoch": lambda: go_to_epoch(window, value),
            "degree": lambda: window.choose("degree", str(value)),
            "sample": lambda: window.sample(value),
            "method": lambda: window.method(value),
            "tab": lambda: window.tab(value),
            "use": lambda: window.click(value),
            "pin": lambda: window.click("pin"),
            "race": lambda: window.click("race"),
            "x": lambda: pick(window, "x", value),
            "y": lambda: pick(window, "y", value),
            "log": lambda: take_logs(window, value),
        }[name]()


def give(window, answer):
    card = window.app.side.card
    if isinstance(answer, int):
        window.click(card.choices.winfo_children()[answer])
    elif isinstance(answer, tuple):
        view = next(
            k for k in window.app.plots.views if k.name() == window.workspace.lesson.aim.plot
        )
        x, up = pixel_of(view.plot, answer)
        box = view.plot.axes.bbox
        window.click(view, (x, view.winfo_height() - min(max(up, box.y0 + 5), box.y1 - 5)))
    else:
        window.type(card.entry, f"{answer:.6g}" if isinstance(answer, float) else answer)
