"""`fit` from the outside: the course's numbers, awkward data, and how it fails."""

import json
import os
import subprocess
import sys

import pytest
from pytest import approx

from engine.command_line import run
from engine.files import saved_work
from engine.paths import ASSETS
from engine.state.workspace import Work
from engine.teaching.samples import preset

MAIN = ASSETS.parent / "main.py"
TABLES = {
    "mixed-scales": "price,rooms,y 3e8,2,28 5e8,1,20 8e8,4,53 12e8,3,47 9e8,5,64",
    "timestamps": "t,y 1700000000,1 1700000001,3 1700000002,5 1700000003,7 1700000004,9.5",
    "constant-y": "x,y 1,0.1 2,0.1 4,0.1",
    "two-points": "x,y 1,9 3,-1",
    "tiny": "x,y 1e-09,2e-12 2e-09,3e-12 3e-09,7e-12 5e-09,8e-12",
    "twins": "cm,mm,y 1,10,2 2,20,3 3,30,7 5,50,8",
    "gappy": "x,y 1,2 2, 3,6 4,8",
    "constant-x": "x,y 0.1,1 0.1,2 0.1,4",
    "one-point": "x,y 1,2",
    "header-only": "x,y",
    "empty": "",
    "words": "pet,mood cat,calm dog,glad",
    "wide": " ".join(",".join(str(k**power) for k in range(52)) for power in (1, 2, 3)),
    "huge": "x,y 1,1e200 2,3",
}
TWO_FEATURES = "study-and-coffee --x hours --x cups --y score"
COFFEE, THREE = "coffee-order --method gd", "three-points --method gd --lr 0.01"
HEIGHTS = "height-weight --method gd --epochs 1000"

# From exact fractions, or from the plain descent loop.
ANSWERS = {
    "study-hours --predict 7 --predict 167": {
        "n": 5, "x": ["hours"], "y": "score", "W": [7.65], "b": 25.1, "mse": 9.42, "mae": 2.28,
        "rmse": 3.069201850644561, "r2": 0.9802763819095477, "status": "solved",
        "predictions": [78.65, 1302.65],
    },
    f"{TWO_FEATURES} --predict 13,0 --predict 3,5": {
        "n": 12, "W": [4.511796162315194, -1.3939918213274614], "b": 49.3049701163888,
        "mse": 9.67010066058509, "r2": 0.9287617283918631,
        "predictions": [107.95832022648632, 55.870399496697075],
    },
    "advertising": {"W": [3.03], "b": -0.33, "mse": 0.1246, "r2": 0.9932599099878829},
    "error-measures": {"W": [1.06], "b": 0.04, "mse": 0.1384, "r2": 0.9419852448021462},
    "coffee-order": {"W": [5], "b": 3, "mse": 0, "r2": 1},
    "three-points --predict 5 --predict -1": {
        "W": [1.25], "b": 2.75, "mse": 0.125, "r2": 25 / 28, "predictions": [9, 1.5],
    },
    "three-points --degree 2": {"W": [-0.25, 0.75], "b": 3, "mse": 0},
    "three-points --no-intercept": {"W": [2.9], "b": 0},
    "three-points --x 2 --y 1": {"x": ["y"], "y": "x", "W": [5 / 7]},
    "height-weight --predict 165": {
        "W": [0.8202113156100886], "b": -68.02488070892979, "mse": 6.025835037491479,
        "r2": 0.9812769231994424, "predictions": [67.30998636673483],
    },
    f"{COFFEE} --loss half-mse --lr 0.01 --epochs 2000": {
        "W": [5.014091921224226], "b": 2.9491236930381532, "mse": 0.0004711338324484696,
        "r2": 0.9999905773233511, "steps": 2000, "status": "finished",
        "lr_limit": 0.16904810515469956,
    },
    f"{COFFEE} --loss half-sse --lr 1e-05 --epochs 1000": {
        "W": [2.4151996688917117], "b": 0.6825654187992631, "mse": 114.8042573436745,
        "r2": -1.29608514687349, "steps": 1000, "status": "finished",
    },
    f"{COFFEE} --loss half-sse --lr 1 --epochs 1": {
        "W": [320], "b": 90, "mse": 1263474, "r2": -25268.48, "steps": 1, "status": "diverged",
    },
    f"{COFFEE} --loss half-sse --lr 1 --epochs 1000": {
        "status": "diverged", "lr_limit": 0.03380962103093991,
    },
    f"{COFFEE} --start 5,3": {"W": [5], "b": 3, "mse": 0},
    f"{THREE} --epochs 1": {
        "W": [0.29 / 3], "b": 0.08, "mse": 15.629662962962962, "r2": -12.396853968253968,
    },
    f"{THREE} --epochs 1000": {
        "W": [1.2532418085611319], "b": 2.745502230882486, "mse": 0.1250085836520838,
        "r2": 0.8928497854410711, "steps": 1000, "status": "finished",
    },
    f"{THREE} --epochs 5000 --tol 0.001": {
        "W": [1.251286665500766], "b": 2.748214846976684, "mse": 0.1250013521618841,
        "steps": 1165, "status": "converged",
    },
    f"{THREE} --epochs 4 --optimizer stochastic": {"steps": 12, "epochs": 4, "lr_limit": None},
    f"{HEIGHTS} --lr 0.01": {"status": "diverged", "lr_limit": 4.0515714842378875e-05},
    f"{HEIGHTS} --lr 1e-05": {
        "W": [0.39149596780149387], "b": -0.02340511665295521, "mse": 93.9802274626099,
        "r2": 0.7079908418387711, "status": "finished",
    },
    f"{HEIGHTS} --lr 0.01 --standardize": {
        "W": [0.8202113142297004], "b": -68.02488059444624, "mse": 6.025835037491495,
    },
    f"{TWO_FEATURES} --method gd --lr 0.01 --epochs 500": {
        "W": [7.3506352917868565, 1.8479964212938969], "b": 20.56533141175778,
        "mse": 52.85850209395668, "r2": 0.6105988488499636, "steps": 500,
    },
    f"{TWO_FEATURES} --holdout 0.25": {"n": 12, "n_test": 3},
    "mixed-scales --x price --x rooms --y y": {"W": [1e-8, 10], "b": 5, "mse": 0, "r2": 1},
    "timestamps": {"W": [2.1], "b": -3569999999.1, "mse": 0.02, "r2": 0.997737556561086},
    "constant-y": {"W": [0], "b": 0.1, "mse": 0, "r2": None},
    "two-points": {"n": 2, "W": [-5], "b": 14, "mse": 0, "r2": 1},
    "two-points --method gd --lr 0.001 --epochs 3": {
        "W": [0.01772508], "b": 0.023880448, "mse": 40.70644023550666, "r2": -0.6282576094202665,
    },
    "tiny": {"W": [0.0016], "b": 6e-13, "mse": 9e-25, "r2": 56 / 65},
    "twins --x cm --x mm --y y": {"mse": 0.9, "r2": 56 / 65},
    "gappy": {"n": 3, "skipped": 1, "W": [2]},
}  # fmt: skip


@pytest.fixture
def words(tmp_path):
    def with_file(command):
        name, *options = command.split()
        path = ASSETS / "data" / f"{name}.csv"
        if name in TABLES:
            path = tmp_path / path.name
            path.write_text(TABLES[name].replace(" ", "\n") + "\n")
        return [str(path), "--lang", "en", *options]

    return with_file


def strict(text):
    return json.loads(text, parse_constant=pytest.fail)


@pytest.mark.parametrize("command", ANSWERS)
def test_answers(command, words, capsys):
    assert run.fit([*words(command), "--json"]) == 0
    found = strict(capsys.readouterr().out)
    for key, wanted in ANSWERS[command].items():
        exact = wanted is None or key in ("x", "y", "status")
        assert found[key] == (wanted if exact else approx(wanted, rel=1e-10, abs=0)), key
    assert None not in (*found["W"], found["b"], found["mse"], found["mae"])


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("constant-x", "slope is undefined"),
        ("one-point", "One point"),
        ("header-only", ""),
        ("empty", "empty"),
        ("words", "number"),
        ("huge", "1e100"),
        ("wide --y 52 " + " ".join(f"--x {k}" for k in range(1, 52)), "50"),
        ("no-such-file", "no-such-file"),
        ("two-points --x absent", "absent"),
        ("two-points --degree 11", "10"),
        ("two-points --method gd --epochs 1000001", "1,000,000"),
        ("two-points --method gd --optimizer stochastic --epochs 600000", "1,000,000"),
        ("two-points --start 1,2,3", "2 numbers"),
        (f"{TWO_FEATURES} --degree 2", "one feature"),
    ],
)
def test_refusals_are_one_sentence(command, cause, words, capsys):
    assert run.fit(words(command)) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


@pytest.mark.parametrize(
    "options",
    [
        *("--lr 0", "--lr -1", "--lr nan", "--lr inf", "--epochs 0", "--epochs 2.5", "--degree 0"),
        *("--loss huber", "--holdout 1", "--predict 1,2", "--predict x", "--play", "--lang xx"),
    ],
)
def test_wrong_usage_exits_2(options, words, capsys):
    with pytest.raises(SystemExit) as stop:
        run.fit(words(f"two-points {options}"))
    assert (stop.value.code, capsys.readouterr().err.count("\n")) == (2, 1)


def test_the_text_is_an_answer_key(words, capsys):
    run.fit(words("study-hours --predict 7 --predict 167"))
    lines = capsys.readouterr().out.splitlines()
    assert {"5 rows; x: hours; y: score", "ŷ = 7.650 x + 25.10", "MSE = 9.42"} <= set(lines)
    assert lines[-2:] == ["At x = 7, ŷ = 78.65", "At x = 167, ŷ = 1302.65 (an extrapolation)"]


def test_saved_work_keeps_its_settings_unless_they_are_given(tmp_path, capsys):
    path = tmp_path / f"run{saved_work.SUFFIX}"
    saved_work.save(path, Work(preset("three-threshold")))
    for options, steps in ([], 1165), (["--epochs", "7"], 7), (["--method", "ols"], None):
        run.fit([str(path), "--json", *options])
        assert strict(capsys.readouterr().out)["steps"] == steps


def process(arguments, **options):
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    command = [sys.executable, MAIN, "fit", *arguments]
    return subprocess.run(command, env=bare, encoding="utf-8", stderr=subprocess.PIPE, **options)


@pytest.mark.parametrize(
    ("command", "code"), [(f"{HEIGHTS} --lr 9", 0), ("constant-x", 1), ("tiny --lr", 2)]
)
def test_a_real_process_with_no_display(command, code, words):
    done = process([*words(command), "--json"], stdout=subprocess.PIPE)
    assert (done.returncode, len(done.stderr.splitlines())) == (code, min(code, 1))
    assert done.stdout == "" if code else strict(done.stdout)["status"] == "diverged"


@pytest.mark.skipif(os.name == "nt", reason="Windows reports a closed pipe differently")
def test_a_reader_that_has_left_causes_no_traceback(words):
    reading, writing = os.pipe()
    os.close(reading)
    done = process(words("tiny"), stdout=writing)
    os.close(writing)
    assert (done.returncode, done.stderr) == (1, "")
