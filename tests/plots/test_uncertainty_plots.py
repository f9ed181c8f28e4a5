"""What is drawn of how sure the line is, against the textbook on the points."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from engine.state.experiment import Experiment
from engine.teaching.generator import Recipe, generate
from gui.plots.export import save_animation, save_image
from tests.engine.references import cloud, dataset
from tests.engine.textbook import Textbook
from tests.plots.common import LOOK, drawn, pixels, scene_at, texts

MADE = generate(Recipe(noise=1.5))
ROWS, RESAMPLING, FRESH = MADE.data.rows, *(replace(MADE, draws=k) for k in ("resample", "fresh"))


def refit(scene, draw, degree=1):
    points, times = scene.analysis.draws.taken(draw, len(ROWS))
    return Textbook(ROWS[points].repeat(times, axis=0), degree)


def lies_on(places, book):
    return len(places) > 1 and places[:, 1] == approx(book.at(places[:, :1]))


@pytest.mark.parametrize("degree", [1, 3])
def test_the_bands_and_the_intervals_at_the_probe(degree):
    both = {"confidence_band": True, "prediction_band": True}
    plot = drawn("data", scene_at(MADE.with_model(degree=degree), probe=(4.0,), **both))
    book = Textbook(ROWS, degree)
    for kind, band in enumerate(plot.how_sure.bands.values()):
        low, high = band.edges.points[np.isfinite(band.edges.points[:, 0])].reshape(2, -1, 2)
        assert low[[0, -1], 0] == approx([plot.x.low, plot.x.high])
        assert np.array([low[:, 1], high[:, 1]]) == approx(book.intervals(low[:, :1])[kind])
        assert band.at_probe.points[:, 1] == approx(book.intervals([[4]])[kind, :, 0])


def test_nothing_shows_unasked_or_under_descent():
    def picture(experiment, **display):
        return pixels(
            drawn("data", replace(scene_at(experiment, 5, **display), hovered=2, hovered_row=2))
        )

    every = dict.fromkeys(("how_sure", "confidence_band", "prediction_band", "influence"), True)
    assert np.array_equal(
        picture(replace(MADE, method="gd")), picture(replace(RESAMPLING, method="gd"), **every)
    )
    plot = drawn("data", replace(scene_at(MADE), hovered=2, hovered_row=2))
    assert not plot.how_sure.without.get_visible() and "Cook" not in "".join(texts(plot))


@pytest.mark.parametrize("degree", [1, 2])
def test_each_draw_marks_its_points_and_leaves_its_line(degree):
    scene = scene_at(RESAMPLING.with_model(degree=degree), 7)
    plot, (points, times) = drawn("data", scene), scene.analysis.draws.taken(7, 20)
    assert plot.highlights.taken.rings.points == approx(ROWS[points])
    assert [text for text in texts(plot) if "×" in text] == [f"×{k}" for k in times if k > 1]
    assert lies_on(plot.how_sure.drawn.points, refit(scene, 7, degree))
    fan = dict(plot.how_sure.fan.lines())
    assert [*fan] == [*range(1, 8)]
    assert all(lies_on(places, refit(scene, draw, degree)) for draw, places in fan.items())


def test_the_fan_is_inked_where_its_lines_are_whichever_way_it_got_there():
    scene = scene_at(RESAMPLING, 3, residuals=False)
    plot = drawn("data", scene)
    with_fan = pixels(plot)
    plot.how_sure.fan.set_visible(False)
    inked = (with_fan != pixels(plot)).any(axis=2)[::-1]
    column = int(plot.to_pixels([0.2, 0])[0])
    x = plot.from_pixels([column + 0.5, 0])[0]
    wanted = [plot.to_pixels([x, refit(scene, draw).at([[x]])[0]])[1] for draw in (1, 2, 3)]
    gaps = np.abs(np.flatnonzero(inked[:, column])[:, None] + 0.5 - wanted)
    assert gaps.min(axis=1).max() < 2 and gaps.min(axis=0)[:2].max() < 1
    for step in 200, 40, 41, 90:
        plot.update(replace(scene, step=step))
        assert np.array_equal(pixels(plot), pixels(drawn("data", replace(scene, step=step))))


def test_the_histogram_counts_the_slopes_so_far():
    scene = scene_at(RESAMPLING, 120)
    plot, slopes = drawn("slopes", scene), [refit(scene, k).coefs[1] for k in range(1, 121)]
    outline = plot.bars.get_xy()[:-1]
    assert outline[1:-1:2, 1].tolist() == np.histogram(slopes, outline[::2, 0])[0].tolist()
    assert outline[1:-1:2, 1].sum() == 120 and outline[:, 1].max() < plot.y.high
    assert plot.formula.points[:, 0] == approx(Textbook(ROWS).ends[:, 1])
    assert plot.middle.points[:, 0] == approx(np.percentile(slopes, [2.5, 97.5]))
    heights = []
    for glide in 0.1, 0.9, 0:
        plot.update(replace(scene, glide=glide))
        assert plot.latest.points[0, 0] == approx(slopes[-1])
        heights.append(plot.latest.points[0, 1])
    assert heights == sorted(heights, reverse=True)


def test_fresh_intervals_that_miss_stand_out():
    scene = scene_at(FRESH, 90)
    plot, draws = drawn("intervals", scene), scene.analysis.draws
    ends = np.array([Textbook(draws.points(k, 20)).ends[:, 1] for k in range(1, 91)])
    caught = (ends[:, 0] < 0.7) & (ends[:, 1] > 0.7)
    for stroke, wanted in (plot.catching, ends[caught]), (plot.missing, ends[~caught]):
        assert len(wanted) and stroke.points.reshape(-1, 3, 2)[:, :2, 0] == approx(wanted)
    assert plot.tally.get_text().startswith(f"{caught.sum()} of 90 ")
    main = drawn("data", scene).how_sure
    assert lies_on(main.drawn.points, Textbook(main.fresh.points))
    assert main.truth.points[:, 1] == approx(1.5 + 0.7 * main.truth.points[:, 0])


@pytest.mark.parametrize(("name", "d"), [("data", 1), ("plane", 2), ("predicted", 3)])
def test_a_discs_area_is_its_cooks_distance(name, d):
    rows = cloud(3, d=d)
    plot = drawn(name, scene_at(Experiment.of(dataset(rows)), influence=True))
    discs, cooks = (
        plot.highlights.influence.discs if d == 1 else plot._highlights.influence.discs,
        Textbook(rows).cooks,
    )
    areas, order = discs.get_sizes(), np.argsort(-cooks)
    assert len(areas) > 3 and areas / areas[0] == approx(cooks[order][: len(areas)] / cooks.max())
    places = rows if d == 1 else plot.pickable[1]
    assert np.array(discs.get_offsets()) == approx(places[order][: len(areas)])


def test_the_hovered_point_is_left_out_of_a_second_line():
    plot, book = (
        drawn("data", replace(scene_at(MADE, how_sure=True), hovered=4, hovered_row=4)),
        Textbook(ROWS),
    )
    assert lies_on(plot.how_sure.without.points, book.without(4))
    assert f"Cook's distance = {book.cooks[4]:#.3g}" in plot.hover.label.get_text()


@pytest.mark.parametrize("n", [12, 4000])
def test_the_residuals_histogram_counts_every_point(n):
    rows = cloud(2, n)
    plot = drawn("residuals", scene_at(Experiment.of(dataset(rows))))
    outline = plot.histogram.bars.get_xy()[:-1]
    counts = np.histogram(rows[:, 1] - Textbook(rows).at(rows[:, :1]), outline[::2, 1])[0]
    lengths = outline[1:-1:2, 0] - outline[0, 0]
    assert counts.sum() == n and lengths / lengths.max() == approx(counts / counts.max())
    assert rows[:, 0].max() < outline[0, 0] and outline[:, 0].max() < plot.x.high


def test_the_exports_have_the_fan(tmp_path):
    scene = scene_at(FRESH, 30, confidence_band=True, influence=True, filled="main")
    for name, step in ("few.svg", 30), ("more.svg", 55):
        save_image(tmp_path / name, replace(scene, step=step), LOOK)
    few, more = (
        (tmp_path / name).read_text().count(LOOK.palette.draws) for name in ("few.svg", "more.svg")
    )
    assert more - few == 25
    save_animation(tmp_path / "draws.gif", scene, LOOK)
    with Image.open(tmp_path / "draws.gif") as animation:
        assert animation.n_frames > 50
