"""What is on screen: the folds of Settings, the side panel, presenting, and numbers in words."""

import re

import pytest

from tests.window import layout
from tests.window.driver import number
from tests.window.reference import STUDY, descended, shown
from tests.window.test_layout import pause
from tests.window.tour import controls

_SETTINGS = (
    *("rate", "epochs", "standardize", "race", "pin", "loss", "optimizer", "degree", "holdout"),
    *("shape", "penalty", "hold_out", "decay"),
    *("guess_w", "guess_b", "reveal", "descend_from_guess", "predict", "intercept"),
    *("residuals", "squares", "ols_line", "mean_line", "mae_line", "residual_plot"),
)


def settings(window):
    return [name for name in _SETTINGS if window.shows(name)]


def test_six_settings_at_most_until_a_fold_is_opened(window):
    window.sample("study-hours")
    for method in "ols", "mine", "gd":
        window.method(method)
        assert 0 < len(settings(window)) <= 6
    assert settings(window) == ["rate", "epochs", "standardize", "race", "shape"]
    # The model, two numbers with their Auto, the slider, the switch, Race and two folds.
    assert len(controls(window.app.side.tab("settings"))) == 10
    assert not window.shows("more_descent.changes") and not window.shows("more_model.changes")
    window.preset("coffee-random-start")
    assert settings(window) == ["rate", "epochs", "standardize", "race", "shape"]
    assert "Start: Random" in window.text("more_descent.changes")


def test_a_closed_fold_names_what_was_changed_in_it(window):
    window.sample("study-hours")
    window.method("gd")
    window.click("more_descent")
    window.choose("optimizer", "Adam")
    window.click("more_descent")
    assert window.text("more_descent.changes") == "● Adam"
    window.click("more_model")
    window.click("hold_out")
    window.click("residuals")
    window.click("more_model")
    assert (
        window.text("more_model.changes")
        == f"● {window.kit.say('settings.holdout')}: 30 · Residuals hidden"
    )
    window.click("more_model.changes")
    assert window.shows("holdout") and not window.shows("more_model.changes")


def test_predicting_from_the_menu_opens_its_fold_and_the_panel(window):
    window.sample("study-hours")
    window.method("gd")
    window.click("side_panel")
    window.menu("View", window.kit.say("menu.show"), "Predict")
    window.wait(lambda: window.shows("prediction"), 5)


def test_standardize_says_when_auto_turned_it_on(window):
    window.sample("study-hours")
    window.method("gd")
    assert not window.shows("standardize.auto")
    window.sample("height-weight")
    window.method("gd")
    switch = window.control("standardize")
    assert switch.instate(["selected"]) and window.shows("standardize.auto")
    for is_on in False, True:  # the learner's own choice is not Auto's
        window.click(switch)
        assert switch.instate(["selected"]) == is_on and not window.shows("standardize.auto")


def test_the_side_panel_folds_away_and_comes_back_when_needed(window):
    side, plot = window.app.side, window.view()
    width = plot.winfo_width()
    assert not window.shows("side_panel")
    window.add_points((1, 2), (5, 4))
    assert plot.winfo_width() == width
    for bring_back in (
        lambda: window.click("side_panel"),
        lambda: window.menu("View", "Show the side panel"),
        lambda: window.key("Control-Key-4"),
        lambda: window.menu("View", window.kit.say("menu.tabs"), "Check"),
        lambda: window.choose("lessons", "2."),
    ):
        window.click("side_panel")
        assert not side.winfo_viewable() and plot.winfo_width() > width + 250
        bring_back()
        assert side.winfo_viewable()


def arrangement(window):
    root = window.root
    places = [layout.box(each)[2] - layout.box(each)[0] for each in controls(root)]
    return root.geometry(), root.minsize(), str(root["menu"]), window.kit.scale, sorted(places)


def present(window, key):
    wanted = not window.kit.screen.presenting
    window.key(key)
    window.wait(lambda: bool(window.root.attributes("-fullscreen")) == wanted)
    pause(window, 0.5)  # for the window manager
    window.settle()


@pytest.mark.parametrize("language", ["en", "ko"])
def test_presenting_shows_the_run_large_and_restores_everything(launch, language):
    window = launch("--lang", language, size=(1100, 700))
    window.sample("study-hours")
    window.method("gd")
    window.unfold("more_descent")
    before, dpi = arrangement(window), window.view().figure.dpi
    present(window, "F5")
    assert window.root.winfo_width() == window.root.winfo_screenwidth()
    assert window.view().figure.dpi > 1.25 * dpi
    assert all(map(window.shows, ("W", "b", "mse", "r2", "rate_slider", "play", "timeline")))
    assert not any(map(window.shows, ("method", "epochs", "settings_tab", "side_panel")))
    assert not layout.faults(window.root) and not window.root["menu"]

    window.type("rate", 0.01)
    window.click("step")
    assert window.numbers() == shown(descended(STUDY, 0.01, 1))
    window.slide("rate_slider", 0.1)
    assert number(window.field("rate").get()) == window.workspace.experiment.descent.rate < 0.01
    window.key("Control-z", "Control-z")

    present(window, "Escape")
    assert arrangement(window) == before
    assert window.shows("rate_slider") and window.shows("optimizer")


def test_a_command_that_needs_the_side_panel_ends_a_presentation(window):
    window.sample("study-hours")
    window.click("side_panel")
    present(window, "F5")
    present(window, "F5")
    assert not window.app.side.winfo_viewable()
    present(window, "F5")
    present(window, "Control-Key-5")
    assert window.app.side.tab("data").winfo_viewable()


@pytest.mark.parametrize(("language", "word"), [("en", "[mbr]illion"), ("ko", "[만억조경]")])
def test_an_exploding_run_reads_in_words(launch, language, word):
    window = launch("--lang", language)
    window.preset("height-diverges")
    read = set()
    for _ in range(14):
        window.click("step")
        read |= {*window.readouts(), *window.texts()}
    assert any(re.search(rf"\d\s?t?{word}", text) for text in read)
    assert not [text for text in read if re.search(r"\de[−-]?\d", text)]
