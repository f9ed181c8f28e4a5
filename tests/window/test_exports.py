"""Taking the result away."""

import csv
import json
import runpy

import pytest
from PIL import Image

from tests.window.driver import cells, number
from tests.window.reference import STUDY, descended, ols


@pytest.fixture
def window(launch):
    window = launch()
    window.sample("study-hours")
    return window


def test_every_export(window, tmp_path):
    def export(label, name):
        window.save_file(tmp_path / name, "Export", label)
        assert window.status.startswith(f"Saved “{name}")
        return tmp_path / name

    def rows_of(path):
        return list(csv.reader(path.read_text("utf-8-sig").splitlines()))

    window.method("gd")
    window.type("rate.field", 0.01)
    window.type("epochs.field", 3)
    window.click("end")
    assert Image.open(export("Plots", "a.png")).format == "PNG"
    assert b"<svg" in export("Plots", "a.svg").read_bytes()
    assert export("Plots", "a.pdf").read_bytes().startswith(b"%PDF")
    with Image.open(export("Run", "a.gif")) as animation:
        assert animation.n_frames == 4
    export("Data", "no suffix")
    assert [[*map(float, row)] for row in rows_of(tmp_path / "no suffix.csv")[1:]] == STUDY
    expected = descended(STUDY, 0.01, 3)
    last = [*map(float, rows_of(export("Epochs", "epochs.csv"))[-1])]
    assert last[:4] == pytest.approx([3, *expected[:3]])

    assert json.loads(export("Code", "a.ipynb").read_text("utf-8"))["nbformat"] == 4
    script = export("Code", "a.py").read_text("utf-8")
    (tmp_path / "numbers.py").write_text(script.partition("# Plot")[0], "utf-8")
    ran = runpy.run_path(str(tmp_path / "numbers.py"))
    assert ran["b"] == pytest.approx(expected[1])

    window.save_file(tmp_path / "no suffix", "Export", "Epochs")
    assert "End the file's name" in window.status
    assert len(rows_of(tmp_path / "no suffix.csv")) == 1 + len(STUDY)


def test_the_code_tab(window):
    code = window.tab("code")
    assert "LinearRegression" not in code.reader.text.get("1.0", "end")
    window.click(window.button("scikit-learn", window.control("code_style")))
    window.click("copy_code")
    copied = window.root.clipboard_get()
    assert "LinearRegression" in copied
    assert copied.strip() == code.reader.text.get("1.0", "end").strip()
    window.click("check_sklearn")
    for column in 1, 2:
        assert [number(row[column]) for row in cells(code.table)] == pytest.approx(ols(STUDY))
    window.click_at(5, 90)
    assert not code.table.winfo_viewable()
    assert window.shows("check_sklearn")
