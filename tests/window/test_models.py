"""Classes, waves and penalties, through real events."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.window.driver import cells, number
from tests.window.tour import controls


def test_the_first_screen_offers_no_model(window):
    assert not window.shows("shape")
    assert len(controls(window.app.side.tab("settings"))) == 1  # the offer of lesson 1


def test_clicked_points_become_two_classes_and_come_back(window):
    window.add_points((1, 2), (2, 3.5), (3, 2.5), (6, 7), (7, 6), (5, 3))
    clicked = window.points
    window.shape("logistic")
    assert "both classes" in window.status
    window.add_points((6, 7), (7, 6), (3, 2.5), (8, 5))  # three change class, and one is new
    window.click("clicked_class.0")
    window.click_at(4, 6.5)
    window.drag_on("main", (8, 5), (9, 4))
    rows = np.array(window.points)
    assert rows[:, 2].tolist() == [0, 0, 1, 1, 1, 0, 1, 0]
    assert rows[6, :2] == pytest.approx([9, 4], abs=0.05)
    theirs = LogisticRegression(alpha=0, tol=1e-10).fit(rows[:, :2], rows[:, 2])
    assert number(window.readout("b")) == pytest.approx(theirs.intercept_[0], rel=1e-3)
    assert number(window.readout("r2")) == theirs.score(rows[:, :2], rows[:, 2])
    window.click("predict")
    assert "probability of “B”" in window.text("prediction")
    window.shape("line")
    assert window.points[:6] == clicked


def test_a_click_near_a_row_adds_a_point_of_that_class(window):
    window.sample("pass-or-fail")
    window.add_points((2.2, 0.85), (8.2, 0.2))
    assert [y for _, y in window.points[-2:]] == [1, 0]


def test_a_start_on_the_map_decides_the_valley(window):
    window.preset("wave-stuck")
    window.click("end")
    assert "local minimum" in window.status
    b, w = window.workspace.analysis.objective.minimum
    window.click_at(w + 0.05, b, "upper")
    window.click("end")
    assert "lowest valley" in window.status
    window.click("many_starts")
    window.click("end")
    assert "of the 20 starts" in window.status


def test_a_penalty_mends_overfitting_in_four_clicks(window):
    window.sample("few-on-a-curve")
    overfitted = number(window.readout("test_mse"))
    window.choose("penalty", "Ridge")
    window.click("cross_validate")
    assert number(window.readout("test_mse")) < overfitted / 3
    errors = []
    for share in 0.2, 0.9:
        window.slide("strength_slider", share)
        errors.append(number(window.readout("mse")))
    assert errors[0] < errors[1]
    before = window.readouts()
    window.type("strength.field", -1)
    assert window.readouts() == before and "0" in window.status


def test_scikit_learn_is_asked_again_when_the_penalty_changes(window):
    window.preset("diabetes-lasso")
    window.method("ols")
    table = window.tab("code").table
    window.click("check_sklearn")
    assert all(ours == theirs for _, ours, theirs in cells(table))
    window.tab("settings")
    window.type("strength.field", 1)
    window.tab("code")
    assert window.shows("check_sklearn")
