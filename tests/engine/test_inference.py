"""Standard errors, intervals and influence, against the textbook's formulas and exact fractions."""

import csv
import io
import json
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from engine.command_line import run
from engine.files import saved_work
from engine.files.coefficient_export import coefficient_text, export_coefficients
from engine.maths.dataset import BLOCK_ROWS, Column, Dataset
from engine.maths.inference import Inference
from engine.maths.influence import cooks_distance, line_without, most_influential
from engine.maths.least_squares import least_squares
from engine.messages import Refusal
from engine.paths import ASSETS
from engine.state import uncertainty
from engine.state.analysis import analyse
from engine.state.display import Display
from engine.state.experiment import Experiment, Model
from engine.state.scene import Scene
from engine.state.workspace import Work
from engine.teaching.catalog import Catalog
from engine.teaching.coefficients import sentence, show_ends, show_p
from engine.teaching.diagnosis import diagnose
from engine.teaching.samples import sample
from tests.engine.references import cloud, dataset, seeds
from tests.engine.textbook import Textbook

EN, KO = Catalog("en"), Catalog("ko")
HOURS = str(ASSETS / "data" / "study-hours.csv")


def analysed(rows, **model):
    return analyse(Experiment.of(dataset(rows), model=Model(**model)))


def column(inference, name):
    """In the textbook's order, with b first."""
    return [getattr(row, name) for row in sorted(inference.coefficients)]


@given(seeds, st.sampled_from([(1, 1), (3, 1), (1, 3)]), st.booleans(), st.sampled_from([0, -4]))
def test_every_number_is_the_textbooks(seed, shape, intercept, offset):
    (d, degree), at = shape, np.linspace(-3, 14, 4 * shape[0]).reshape(4, -1)
    rows = cloud(seed, n=9, d=d, offset=offset)
    ours = analysed(rows, degree=degree, intercept=intercept).inference
    book = Textbook(rows, degree, intercept)
    assert (ours.df, ours.residual_sd) == approx((book.df, book.s))
    assert ours.adjusted_r2 == approx(1 - book.s**2 / rows[:, -1].var(ddof=1))
    assert column(ours, "error") == approx(book.errors, rel=1e-6)
    assert column(ours, "p") == approx(book.p, rel=1e-5)
    assert np.array([column(ours, "low"), column(ours, "high")]) == approx(book.ends, rel=1e-5)
    assert np.array(ours.intervals(at)) == approx(book.intervals(at), rel=1e-5)


def test_a_line_agrees_with_scipys_own_regression():
    rows = cloud(3, n=3 * BLOCK_ROWS)
    rows[:, 1] = np.random.default_rng(0).normal(size=len(rows))
    (slope, b), theirs = analysed(rows).inference.coefficients, stats.linregress(*rows.T)
    assert (slope.error, b.error, slope.p) == approx(
        (theirs.stderr, theirs.intercept_stderr, theirs.pvalue), rel=1e-9
    )


def exact_errors(rows, powers):
    """Gauss–Jordan elimination on [XᵀX | Xᵀy | I], in fractions."""
    x = np.array([[Fraction(row[0]) ** k for k in powers] for row in rows.tolist()])
    y, size = np.array([*map(Fraction, rows[:, 1])]), len(powers)
    table = np.column_stack([x.T @ x, x.T @ y, np.eye(size, dtype=int).astype(object)])
    for k in range(size):
        table[k] /= table[k, k]
        for other in set(range(size)) - {k}:
            table[other] -= table[other, k] * table[k]
    misses = y - x @ table[:, size]
    variances = misses @ misses / (len(y) - size) * table[:, size + 1 :].diagonal()
    return np.sqrt(variances.astype(float))


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(("offset", "degree"), [(1.7e9, 1), (2000, 6), (-9, 10)])
def test_no_digits_are_lost_far_from_zero(offset, degree, intercept):
    rows = cloud(5, n=40, offset=offset)
    ours = analysed(rows, degree=degree, intercept=intercept).inference
    wanted = exact_errors(rows, range(not intercept, degree + 1))
    assert column(ours, "error") == approx(wanted, rel=1e-8, abs=0)


@pytest.mark.parametrize("units", [(1e-90, 1e90), (1e90, 1e-90)])
def test_units_change_nothing_but_the_units(units):
    plain, scaled = (analysed(cloud(2) * by).inference.coefficients[0] for by in (1, units))
    wanted = plain.error * units[1] / units[0], plain.p
    assert (scaled.error, scaled.p) == approx(wanted, rel=1e-9, abs=0)


def test_95_of_100_intervals_catch_the_truth():
    """4,000 fits of 7 points, where 1.96 in place of t would catch 89 of 100."""
    rng, caught = np.random.default_rng(16), []
    for _ in range(4000):
        x = rng.uniform(0, 10, 7)
        sure = Inference(least_squares(dataset(np.c_[x, 2 - 0.5 * x + rng.normal(0, 3, 7)])))
        (slope, b), (for_mean, for_point) = sure.coefficients, sure.intervals([[12]])
        ends = (slope.low, slope.high), (b.low, b.high), for_mean[:, 0], for_point[:, 0]
        truths = -0.5, 2, -4, -4 + rng.normal(0, 3)
        caught.append([low < truth < high for (low, high), truth in zip(ends, truths, strict=True)])
    assert np.mean(caught, axis=0) == approx([0.95] * 4, abs=0.01)


X = np.arange(1.0, 7)
Y = np.array([2.0, 1, 4, 3, 7, 5])
NO_INTERVAL = {
    "at least 3 points": ([[1, 2], [3, 5]], {}),
    "at least 2 points": ([[1, 2]], {"intercept": False}),
    "at least 7 points": (np.c_[X, Y], {"degree": 5}),
    "repeat each other (x1, x3)": (np.c_[X, X**2, 10 * X, Y], {}),
    "never changes (x2)": (np.c_[X, 0 * X + 0.1, Y], {}),
    "curve of degree 3": (np.c_[X % 3, Y], {"degree": 3}),
    "perfect": (np.c_[X, 0.1 * X + 0.3], {}),
    "no scatter": (np.c_[X, 0 * X + 0.1], {}),
    "penalty": (np.c_[X, Y], {"penalty": "ridge"}),
}


@pytest.mark.parametrize("cause", NO_INTERVAL)
def test_it_says_why_there_is_no_interval(cause):
    rows, model = NO_INTERVAL[cause]
    found = analyse(replace(analysed(rows, **model).experiment, draws="resample"))
    assert found.inference is None and found.draws is None
    assert cause in EN.text(diagnose(Scene(found)).sentences[0])
    with pytest.raises(Refusal) as refused:
        coefficient_text(Scene(found), EN)
    assert refused.value.message == found.no_interval


@given(seeds, st.sampled_from([(1, 1), (2, 1), (1, 2)]), st.booleans())
def test_influence_is_what_leaving_each_point_out_gives(seed, shape, intercept):
    rows, degree = cloud(seed, n=8, d=shape[0]), shape[1]
    found, book = (
        analysed(rows, degree=degree, intercept=intercept),
        Textbook(rows, degree, intercept),
    )
    points, distances = most_influential(found.inference, 5)
    assert distances == approx(np.sort(book.cooks)[::-1][:5], rel=1e-6)
    assert distances == approx(book.cooks[points], rel=1e-6)
    assert cooks_distance(found.inference, 3) == approx(book.cooks[3], rel=1e-6)
    assert line_without(found.fit, 3).predict(rows[:, :-1]) == approx(
        book.without(3).at(rows[:, :-1])
    )


def test_the_most_influential_are_found_in_any_block():
    rows, far = cloud(1, n=3 * BLOCK_ROWS), [2 * BLOCK_ROWS + 5, 7, BLOCK_ROWS]
    rows[far] = [30, 900], [30, 600], [30, 300]
    assert most_influential(analysed(rows).inference, 3)[0].tolist() == far


def test_a_point_that_decides_the_line_alone_or_nearly():
    alone = analyse(sample("anscombe-4"))
    point = int(alone.fit.data.x.argmax())
    assert line_without(alone.fit, point) is None
    assert cooks_distance(alone.inference, point) == np.inf
    assert "alone" in EN.text(diagnose(Scene(alone, Display(influence=True))).sentences[0])
    rows = np.vstack([cloud(1), [1e7, 3]])
    assert cooks_distance(analysed(rows).inference, 12) == approx(
        Textbook(rows).cooks[12], rel=1e-6
    )


def test_held_out_points_have_no_part():
    rows = cloud(4, n=20)
    found = analysed(rows, holdout=0.3)
    kept, held = found.split.train_indices, found.split.test_indices
    book, display = Textbook(rows[kept]), Display(influence=True)
    assert column(found.inference, "error") == approx(book.errors)
    points, distances = uncertainty.influential(Scene(found, display))
    assert points.tolist() == kept[np.argsort(-book.cooks)].tolist()
    omission = uncertainty.without_hovered(Scene(found, display, hovered=int(points[0])))
    assert omission.distance == approx(distances[0])
    assert uncertainty.without_hovered(Scene(found, display, hovered=int(held[0]))) is None


def words_of(found, row=0):
    return EN.text(sentence(Scene(found), found.inference.coefficients[row]))


@pytest.mark.parametrize(
    ("slope", "wanted"),
    [
        (3, "higher: hard to put down to chance, but no proof of cause"),
        (-5, "lower: hard to put down to chance, but no proof of cause"),
        (0.1, "higher: some evidence of a link, but no proof of cause"),
        (-0.5, "could be chance, which does not show that there is no link"),
    ],
)
def test_a_sentence_claims_no_more_than_its_interval(slope, wanted):
    rows = np.c_[X, Y + slope * X]
    words, ends = words_of(analysed(rows)), Textbook(rows).ends[:, 1]
    low, high = sorted(abs(ends)) if "lower" in wanted else ends
    assert wanted in words
    assert f"{low:#.3g} to {high:#.3g}".replace("-", "−") in words


def test_sentences_know_about_other_features_curves_and_extrapolation():
    assert "the other features are the same" in words_of(analysed(cloud(1, d=2)))
    assert "Beside the other powers" in words_of(analysed(cloud(1), degree=2), 1)
    assert "beyond the data" in words_of(analysed(cloud(1, offset=5)), 1)
    assert "beyond the data" not in words_of(analysed(cloud(1, offset=-5)), 1)


def test_rounding_never_hides_an_interval_or_moves_p_across_the_line():
    assert show_ends(1000.00012, 1000.00034) == {"low": "1000.00012", "high": "1000.00034"}
    assert [EN.text(show_p(p)) for p in (0.0496, 0.0504, 0.0)] == ["0.04960", "0.05040", "< 0.0001"]


def test_the_export_has_every_digit_and_no_formula(tmp_path):
    rows, names = cloud(1, d=2), ['=1+1\t"x"', "공부; 시간", "y"]
    scene = Scene(analyse(Experiment.of(Dataset.of(rows, map(Column, names)))))
    export_coefficients(tmp_path / "t.csv", scene, KO)
    saved = [*csv.reader(io.StringIO((tmp_path / "t.csv").read_bytes().decode("utf-8-sig")))]
    assert saved == [*csv.reader(io.StringIO(coefficient_text(scene, KO)), delimiter="\t")]
    book, numbers = Textbook(rows), np.array([row[1:8] for row in saved[1:]], float)
    wanted = book.coefs, book.errors, *book.ends, book.coefs / book.errors, book.p, [9] * 3
    assert numbers == approx(np.transpose(wanted)[[1, 2, 0]], rel=1e-10)
    assert not [row for row in saved if row[0][0] in "=+-@" or row[-1][0] in "=+-@"]


def fitted(capsys, *words):
    assert run.fit([*map(str, words), "--lang", "en"]) == 0
    return capsys.readouterr()


def test_the_json_with_a_logged_y_and_a_category(tmp_path, capsys):
    rows, path = cloud(7, n=15), tmp_path / "t.csv"
    rows = np.column_stack([rows[:, 0], np.arange(15) % 2, rows[:, 1] / 5])
    lines = (f"{x!r},{'AB'[int(kind)]},{np.exp(y)}" for x, kind, y in rows.tolist())
    path.write_text("\n".join(["x,kind,y", *lines]))
    words = path, "--x", "x", "--x", "kind", "--y", "y", "--log", "y", "--predict", "4,B"
    found, book = json.loads(fitted(capsys, *words, "--inference", "--json").out), Textbook(rows)
    found = found["inference"]
    assert [found["se_b"], *found["se_W"]] == approx(book.errors)
    assert [found["p_b"], *found["p_W"]] == approx(book.p)
    assert np.array([found["ci_b"], *found["ci_W"]]) == approx(book.ends.T)
    ours = found["confidence_intervals"] + found["prediction_intervals"]
    assert np.array(ours) == approx(np.exp(book.intervals([[4, 1]])[..., 0]))
    assert "kind is B rather than A" in fitted(capsys, *words, "--inference").out
    assert "inference" not in json.loads(fitted(capsys, *words, "--json").out)


def test_the_printed_table(capsys):
    lines = [
        " ".join(line.split())
        for line in fitted(capsys, HOURS, "--inference", "--predict", 7).out.splitlines()
    ]
    assert "W 7.650000 0.6264982 5.656203 9.643797 0.001183" in lines
    assert "95% for a new point: 64.69342 to 92.60658" in lines
    found = json.loads(fitted(capsys, HOURS, "--inference", "--no-intercept", "--json").out)
    assert [found["inference"][key] for key in ("se_b", "p_b", "ci_b", "df")] == [None] * 3 + [4]


def test_with_no_interval_the_line_is_still_given(tmp_path, capsys):
    (path := tmp_path / "t.csv").write_text("x,y\n1,2\n2,4\n3,6\n")
    out, error = fitted(capsys, path, "--inference", "--json")
    assert (json.loads(out)["W"], json.loads(out)["inference"]) == (approx([2]), None)
    assert "the fit is perfect" in error
    assert fitted(capsys, path, "--inference").out.count("the fit is perfect") == 1


@pytest.mark.parametrize(
    ("words", "cause"),
    [("--penalty lasso", "penalty"), ("--method gd", "--method ols"), ("--model wave", "model")],
)
def test_inference_where_it_makes_no_sense_is_wrong_usage(words, cause, capsys):
    with pytest.raises(SystemExit) as stop:
        run.fit([HOURS, "--inference", "--lang", "en", *words.split()])
    assert (stop.value.code, cause in capsys.readouterr().err) == (2, True)


def test_a_saved_method_counts_too(tmp_path, capsys):
    path = tmp_path / "a.reglab"
    saved_work.save(path, Work.of(replace(sample("study-hours"), method="gd")))
    with pytest.raises(SystemExit):
        run.fit([str(path), "--inference"])
    assert "Standard error" in fitted(capsys, path, "--inference", "--method", "ols").out


def test_scipy_is_loaded_only_when_asked():
    script = "import sys, main; main.main(); print('scipy' in sys.modules)"
    for words, is_loaded in ([], "False"), (["--inference"], "True"):
        command = [sys.executable, "-c", script, "fit", HOURS, "--json", *words]
        assert (
            subprocess.check_output(command, cwd=ASSETS.parent, text=True).split()[-1] == is_loaded
        )
