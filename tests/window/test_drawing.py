"""What is on screen is what a full draw would give, where it was clicked, and nothing piles up."""

import numpy as np
import pytest
from PIL import Image

from engine.teaching.generator import Recipe, generate
from gui.plots.gallery import PLOTS
from tests.window.driver import descendants


def test_the_screen_equals_a_full_draw(window):
    compared = set()

    def compare(after):
        for slot in "main", "upper", "lower":
            view = window.view(slot)
            if view.winfo_viewable():
                on_screen = window.screen_pixels(slot)
                assert on_screen.shape[:2] == (view.winfo_height(), view.winfo_width())
                view.compositor.canvas.draw()
                fresh = Image.fromarray(view.compositor.pixels).convert("RGB")
                fresh = fresh.reduce(view.surface.density)
                assert np.array_equal(on_screen, fresh), f"{view.name()} after {after}"
                compared.add(view.name())

    def put_through_its_paces():
        width = 2200 - window.root.winfo_width()
        window.root.geometry(f"{width}x{width * 6 // 10}")
        window.wait(lambda: window.root.winfo_width() == width)
        window.settle()
        window.wheel(window.view(), 1, (300, 200))
        compare("a resize and a zoom")
        window.click("reset")
        window.click("play")
        window.wait(lambda: window.workspace.playhead.step >= 3)
        window.click("play")
        compare("a pause")
        window.click("end")
        compare("the end")

    window.preset("coffee-finds-ols")
    window.choose("speed", "100 ")
    for name in "squares", "predict", "pin":
        window.click(name)
    put_through_its_paces()
    window.click("residual_plot")
    window.click("view.slice")
    put_through_its_paces()
    window.unfold("more_model")
    window.hold_out(20)
    window.click("view.bowl")
    put_through_its_paces()
    window.sample("study-and-coffee")
    put_through_its_paces()
    window.sample("linnerud")
    window.click("view.weights")
    window.click("view.lower_map")
    put_through_its_paces()
    window.workspace.load(generate(Recipe()))
    window.method("ols")
    window.unfold("how_sure")
    for name in "confidence_band", "influence", "resample":
        window.click(name)
    put_through_its_paces()
    window.click("fresh_samples")
    put_through_its_paces()
    window.method("gd")
    window.sample("study-hours")
    window.click("race")
    put_through_its_paces()
    window.sample("iris")
    window.choose("pick.colour", window.kit.say("column.species.name"))
    window.click_at(*window.points[60], button=3)
    put_through_its_paces()
    window.click("gallery")
    compare("opening the gallery")
    window.click("gallery")
    window.choose("pick.x.0", window.kit.say("column.species.name"))
    put_through_its_paces()
    window.preset("classes-boundary")
    put_through_its_paces()
    window.preset("overfit-ridge")
    window.method("ols")
    window.click("view.strengths")
    compare("a penalty")
    window.click("view.degrees")
    compare("the errors by degree")
    window.paste("a,b,c,y\n" + "".join(f"{k},{k % 7},{k % 5},{k % 3 % 2}\n" for k in range(30)))
    window.shape("logistic")
    for name in "ac":
        window.choose("pick.add", name)
    window.method("gd")
    put_through_its_paces()
    assert compared == set(PLOTS)


@pytest.mark.parametrize("scaling", [1, 1.5, 2])
def test_a_click_lands_within_a_pixel(launch, scaling):
    window = launch(scaling=scaling)
    assert window.kit.scale == pytest.approx(scaling, abs=0.02)
    spot = 411, 233
    window.click(window.view(), spot)
    window.key("Escape")
    orange = np.divide(window.root.winfo_rgb(window.kit.palette.points), 257)
    rows, columns = np.nonzero(abs(window.screen_pixels() - orange).sum(axis=2) < 30)
    assert (columns.mean(), rows.mean()) == pytest.approx(spot, abs=1)
    assert np.ptp(columns) == pytest.approx(10 * scaling, abs=2.5)


def test_nothing_piles_up_and_no_timer_runs_while_idle(window):
    call = window.root.tk.call

    def tooltip_is_due():
        """The real pointer may be resting on a control."""
        return any("show_tip" in str(call("after", "info", each)) for each in call("after", "info"))

    def go_round():
        window.preset("coffee-finds-ols")
        for name in "play", "play", "play", "view.bowl", "view.map", "predict", "pin", "end":
            window.click(name)
        window.click_at(2, 20)
        window.method("mine")
        window.choose("lessons", "7.")
        window.click(window.app.side.card.buttons["next"])
        window.menu("Lessons", "Leave")
        window.menu("Edit", "Rename")
        window.key("Escape")
        window.method("gd")
        window.wait(lambda: window.kit.clock.is_idle and not tooltip_is_due())
        return {
            "widgets": len([*descendants(window.root)]),
            "artists": [len(view.figure.findobj()) for view in window.app.plots.views],
            "followers": len(window.kit._bindings),
            "bindings": sum(len(window.root.bind(each)) for each in window.root.bind()),
            "images": len(call("image", "names")),
            "timers": len(call("after", "info")),
        }

    first = go_round()
    assert first["timers"] == 0
    assert go_round() == first
