"""Ten points, written in ways that once gave a wrong fit in silence, or none."""

import pytest

from engine.files.reader import read_text
from engine.table import choose, design, open_questions
from engine.table.corrections import answered
from tests.engine.reader.common import points

X = 3, 5, 8, 11, 12, 15, 17, 20, 22, 27
Y = 20.4, 21.1, 22.3, 22.8, 24.2, 24.9, 26.1, 26.7, 28.0, 28.8
POINTS = [[x, y] for x, y in zip(X, Y, strict=True)]


def rows(form="{x},{y}", some=range(10)):
    return "".join(
        form.format(x=X[at], y=Y[at], name=f"n{at}x", number=at + 1) + "\n" for at in some
    )


def with_subtotals(label):
    halves = range(5), range(5, 10)
    sums = [f"{sum(X[at] for at in half)},{sum(Y[at] for at in half):.1f}" for half in halves]
    groups = zip(("East", "West"), halves, sums, strict=True)
    return "area,who,x,y\n" + "".join(
        rows(area + ",{name},{x},{y}", half) + f"{label.format(area)},{both}\n"
        for area, half, both in groups
    )


@pytest.mark.parametrize(
    "text",
    [
        "who,x,y\n" + rows("{name},{x},{y}").replace("n2x", "#"),
        "# x y\n# (cm) (kg)\n" + rows("{x} {y}"),
        "# x,y\n# ------\n" + rows(),
        "; a note\n; more\nx y\n" + rows("{x} {y}"),
        ",(단위: 명)\nx,y\n" + rows(),
        "x,y,z\n(1),(2),(3)\n" + rows("{x},{y},7{number}"),
        "x,y\n" + rows().replace("24.2", "24.2e").replace("26.1", "26.1P"),
        "x,y,group\n" + rows("{name},{x},{y},a"),
        "x,y\n" + rows("{number}7,{x},{y}"),
        "x y\n" + rows("{number}7 {x} {y}"),
        "x,y,z\n" + rows("{x},{y},{number}").replace("22.3,3", "22.3"),
        with_subtotals("{} 합계,"),
    ],
)
def test_it_is_read_with_no_question(text):
    assert points(read_text(text), "x", "y") == POINTS


@pytest.mark.parametrize(
    "text",
    [
        *(f"x,y\n{rows()}30,{code}\n" for code in (-9, -9.99, 888, -32768, 65535, 1e20, -3.4e38)),
        f"x,y\n{rows()}30,-1\n31,-1\n",
        f"x,y\n{rows()}30,-999\n31,-888\n32,-777\n",
        f"# 30 = no answer\nx,y\n{rows()}28,30\n",
        f"결측치는 19로 표시\n\nx,y\n{rows()}28,19\n",
        *map(with_subtotals, (",All", ",", "{} 요약,")),
        "who,x,y\n전국,140,24.5\n" + rows("{name},{x},{y}"),
        "who,x,y\n" + rows("{name},{x},{y}") + "World,140.3,245.4\n",
        "x,y,note\n" + rows("{x},{y},") + "1,008,22.3,\n",
        "year,x,y,z\n" + rows("20{x:02},{x},{y},{number}") + "8,22.3,3\n",
    ],
)
def test_it_is_a_question_whose_last_answer_gives_the_ten_points(text):
    table, asked = read_text(text), 0
    while questions := open_questions(design(table, choose(table, ["x"], "y"))):
        table, asked = answered(table, questions[0], questions[0].answers[-1][0]), asked + 1
    assert asked
    assert points(table, "x", "y") == POINTS


@pytest.mark.parametrize("name", ["FY{}", "{}학년도", "year_{}"])
def test_other_names_for_years_run_across(name):
    names = ",".join(name.format(year) for year in range(2001, 2006))
    [asked] = read_text(f"item,{names}\na,1,2,4,5,7\nb,3,3,2,1,1\n").reading.questions
    assert asked.option == "transpose"


@pytest.mark.parametrize("time", ["3:04:05 PM GMT+5:30", "3:04:05 p.m. EST"])
def test_a_forms_timestamp(time):
    table = read_text(f"when,y\n2024/05/01 {time},1\n2024/05/02 {time},2\n")
    assert table.text(0, 0) == "2024-05-01 15:04:05"
