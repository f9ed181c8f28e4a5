"""A full row with numbers is data, and what is uncertain is a question."""

import pytest

from engine.maths.dataset import Column
from engine.messages import Message
from engine.table import Reason, choose, design, notes, open_questions
from tests.engine.reader.common import answers, fitted, lines, points, refusal

POINTS = [[3, 20], [5, 31], [4, 26], [9, 47]]
ROWS = "3,20\n5,31\n4,26\n9,47\n"


def labelled(*labels, separator=","):
    rows = [("name", "a", "b"), *((label, *p) for label, p in zip(labels, POINTS, strict=True))]
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        labelled("#4 screw", "bolt", "# 8 nail", "nut"),
        labelled("#ff0000", "#00ff00", "#0000ff", "#fff"),
        labelled("#1", "#2", "#3", "#4", separator="\t"),
        labelled("% urban", "% rural", "//path", "other", separator=";"),
        labelled("Acme", '"', "Bolt", '"'),
        labelled("Acme", '"', '"', '"', separator="\t"),
        labelled("Acme", '"', "Bolt", "Core", separator=" "),
        labelled('"Big Joe', "Ann", 'Li"', "Bo"),
        labelled('"Big Joe', "Ann", '"Li', "Bo"),
        labelled("Alien", "Heat", "Alien: Romulus", "Note: a film"),
        labelled("Kim", "Lee", "* Park", "※ Choi"),
        labelled("Total Wine", "Mean Girls", "Aldi", "Lidl"),
        labelled("Shell", "Total", "BP", "Eni"),
        labelled("Poor", "Average", "Good", "Average"),
        labelled("Ann", "Bo", "Min", "Li"),
        'p,q,a,b\nu,v,3,20\n",",5,31\nw,z,4,26\n",",9,47\n',
        'a,b,unit\n3,20,kg\n5,31,"\n4,26,"\n9,47,"\n',
        'a,b,note\n3,20,"one,\ntwo, three, four"\n5,31,","\n4,26,\n9,47,"x\n"\n',
    ],
)
def test_a_full_row_with_numbers_is_data(read, text):
    assert points(read(text), "a", "b") == POINTS


def test_a_ditto_mark_repeats_the_cell_above(read):
    table = read('maker,a,b\nAcme,3,20\n",",31\nBolt,4,〃\n〃,9,47\n')
    assert table.texts(table.ids, 0) == ["Acme", "Acme", "Bolt", "Bolt"]
    assert points(table) == [[3, 20], [3, 31], [4, 31], [9, 47]]


@pytest.mark.parametrize(
    "top",
    [
        "a,b\nHours of practice,Score in the quiz\n",
        'a,b\n"How long,\nin hours?",Score\n"{""id"":""q""}","{""id"":""r""}"\n',
        "a,b\nppm,mV\nAvg,Avg\n",
        "a,b\n시간,점수\n",
        "a,b\nabsent,absent\n",
        "Table:,Scores\nUnit:,points\na,b\n",
        "Scores, by class\na,b\n",
        "Station,Seoul\n\na,b\n",
        "Results,\na,b\n",
        "% Made in 2020\n% 1.5, 7.2\n% a, b\n",
        "// a,b\n",
        "# note\n" * 300 + "a,b\n",
        "Some words\n" * 80 + "a,b\n",
        "a,b\n# units: h, points\n",
    ],
)
def test_names_are_kept(read, top):
    table = read(top + ROWS)
    assert (table.names, points(table)) == (("a", "b"), POINTS)


def test_groups_tell_repeated_names_apart(read):
    table = read("name,math,,art,\n,mid,end,mid,end\nKim,1,2,3,4\nLee,5,6,7,9\n")
    assert table.names == ("name", "math mid", "math end", "art mid", "art end")
    table = read("구,2020,2020,2021,2021\n구,남,여,남,여\n중구,1,2,3,4\n동구,5,6,7,9\n")
    assert table.names == ("구", "2020 남", "2020 여", "2021 남", "2021 여")


def test_any_line_can_be_pointed_at_as_the_header(read):
    text = "# p,q\nStation,Seoul\na,b\n(h),(kg)\n" + ROWS
    table = read(text)
    assert [line for line, _ in table.reading.above] == [1, 2, 3, 4]
    assert (table.reading.header_line, table.reading.above[2]) == (2, (3, ("a", "b")))
    assert read(text, header_line=1).names == ("p", "q")
    table = read(text, header_line=3)
    assert (table.columns, points(table)) == ((Column("a", "h"), Column("b", "kg")), POINTS)
    assert table.reading.notes == (Message("table.outside", count=2, lines=["1", "2"]),)
    assert points(read(text, header_line=5)) == POINTS[1:]
    assert refusal(lambda: read(text, header_line=40)).key == "table.no_such_line"


def test_a_first_row_with_a_number_is_not_taken_for_names_in_silence(read):
    assert notes(fitted(read("absent,50\n" + ROWS))) == [
        Message("table.numbers_as_names", line="1")
    ]


@pytest.mark.parametrize(
    "text",
    [
        " n   a   b\n    cm  kg\n 7   3  20\n 2   5  31\n 1   4  26\n 8   9  47\n",
        "a  b   c\n3  20\n5  31\n4  26  1.5\n9  47  2.5\n",
        "a   c    b\n3   1.5  20\n5        31\n4   2.5  26\n9   3.5  47\n",
        "a  b   note\n3  20\n5  31  rain all day\n4  26\n9  47  wind\n",
        "a b\n3 20\n5 31\n\na b\n4 26\n9 47\n",
        "a    b\ncm   kg\n3    20\n5    31\nContinued\na    b\ncm   kg\n4    26\n9    47\n",
        "big city  a   b\nNew York  3  20\nRome      5  31\nSan Jose  4  26\nOslo      9  47\n",
        "     a   b\n0    3  20\n1    5  31\n2    4  26\n3    9  47\n",
        "#  the year    a    b  error of\n"
        + "".join(f"       200{a}    {a}   {b}       0.1\n" for a, b in POINTS),
        "a,b\n3,20\n5,31\na,b\n4,26\n9,47\n",
        "a,b\nr1,3,20\nr2,5,31\nr3,4,26\nr4,9,47\n",
        "a,b\n1,3,20.0\n2,5,31.0\n3,4,26.0\n4,9,47.0\n",
        "a,b\n3,20*\n5†,31 p\n4[1],26 (e)\n9**,47 p)\n",
    ],
)
def test_cells_go_under_their_names(read, text):
    assert points(read(text), "a", "b") == POINTS


def test_a_comment_that_does_not_line_up_names_nothing(read):
    assert read("#  the level above sea\n1 2 3 4 5\n6 7 8 9 1\n").names[0] == "#1"


@pytest.mark.parametrize(
    "text",
    [
        "n    a    b\n1   61*****\n2   58   61\n3   57   60\n",
        "n      a\n1  1 234\n2    987\n3    950\n",
        "a,b\n1,2,5\n2,3,5\n3,4\n",
    ],
)
def test_a_ragged_row_stays_in_the_table_and_is_asked_about(read, text):
    table = read(text)
    assert refusal(lambda: fitted(table)).key == "table.ragged"
    _, tables = answers(table)
    assert lines(fitted(tables["no"]), Reason.RAGGED)[0] == 2


def test_numbers_under_no_name_are_a_question(read):
    asked, tables = answers(read("a,b,,\n3,5,20,\n5,31,,\n4,26,,\n9,1,47,5\n"))
    assert (asked.option, asked.rows) == ("keep_all_rows", (0, 3))
    assert [len(points(table, "a", "b")) for table in tables.values()] == [4, 2]
    assert points(read("a,b,,\n3,20,,mean\n5,31,,31\n4,26,,\n9,47,ok,\n"), "a", "b") == POINTS


def series(*values):
    return "day,level\n" + "".join(f"{day},{value}\n" for day, value in enumerate(values))


@pytest.mark.parametrize(
    ("values", "code"),
    [
        ((20, 21, -99.99, 23, -99.99, 25), "-99.99"),
        ((20, 21, 999, 23, 999, 25), "999"),
        ((20, -9999, 22, 23, 24), "-9999"),
        ((1, 5, 99, 3, 99, 2), "99"),
        ((0, 4000, -999, 250, -999, 7000), "-999"),
        ((310, -1, 320, 315, -1, 330), "-1"),
        ((2.5, -200, 3.1, 1.9, -200, 2.2), "-200"),
        ((999, 999, 999, 999, 20, 21, 23), "999"),
    ],
)
def test_a_code_for_a_missing_value_is_a_question(read, values, code):
    asked, tables = answers(read(series(*values)))
    coded = tuple(at for at, value in enumerate(values) if value == float(code))
    assert (asked.option, asked.column, asked.rows) == ("missing", 1, coded)
    assert (fitted(tables["none"]).skipped, fitted(tables[code]).skipped) == (0, len(coded))
    assert fitted(read(series(*values), missing=("none",))).data.n == len(values)


@pytest.mark.parametrize(
    "values",
    [
        (510, 0, 520, 0, 530, 525),
        (20, 21, 500, 23, 24),
        (90, 99, 95, 99, 97),
        (1, 1, 10, 10, 100, 100, 1000, 1000),
        (1, 2, 1, 2, 2),
        (-1, 3, -1, 0, 5, 8),
        (499, 999, 799, 999, 299),
    ],
)
def test_other_values_raise_no_question(read, values):
    assert fitted(read(series(*values))).data.n == len(values)


def test_each_code_is_asked_about_and_only_where_it_matters(read):
    text = "a,b,c\n1,5,-99\n2,7,999\n3,6,4\n4,9,-99\n5,8,999\n6,9,5\n7,9,6\n"
    assert [asked.message.facts["value"] for asked in read(text).reading.questions] == [
        "-99",
        "999",
    ]
    assert len(points(read(text), "a", "b")) == 7
    assert len(points(read(text, missing=("-99.0", "999")), "a", "c")) == 3


def test_words_can_mean_missing(read):
    text = "a,b\nAbsent,absent\n1,absent\n2,absent\n7,absent\n8,absent\n6,absent\n" + ROWS
    made = fitted(read(text, missing=("absent",)))
    assert (made.data.rows.tolist(), made.skipped) == (POINTS, 6)


def test_none_is_a_category_among_words(read):
    table = read(labelled("None", "없음", "NA", "mild"))
    assert table.texts(table.ids, 0) == ["None", "없음", "", "mild"]


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        (labelled(*"pqrs") + "Total,21,124\nMean,5.25,31\n", [6, 7]),
        (labelled(*"pqrs") + "Average,5.3,31\n", [6]),
        (labelled(*"pqrs") + "합계,700,900\n", [6]),
        ("g,a,b\np,3,20\nq,5,31\nEast total,8,51\nr,4,26\ns,9,47\nWest total,13,73\n", [4, 7]),
        ("g,s,a,b\nE,Total,8,51\nE,m,3,20\nE,f,5,31\nW,Total,13,73\nW,m,4,26\nW,f,9,47\n", [2, 5]),
        (
            "g,s,a,b\n소계,남,7,46\n,여,14,78\n동구,남,3,20\n,여,5,31\n서구,남,4,26\n,여,9,47\n",
            [2, 3],
        ),
        ("g,s,a,b\nE,m,3,20\n,f,5,31\nW,m,4,26\n,f,9,47\nTotal,m,7,46\n,f,14,78\n", [6, 7]),
        ("시,구,a,b\n합계,소계,21,124\n,중,3,20\n,동,5,31\n,서,4,26\n,남,9,47\n", [2]),
    ],
)
def test_totals_stay_in_the_table_but_are_left_out(read, text, totals):
    made = fitted(read(text), "a", "b")
    assert (made.data.rows.tolist(), lines(made, Reason.TOTAL)) == (POINTS, totals)
    assert len(points(read(text, keep_all_rows=True), "a", "b")) == 4 + len(totals)


@pytest.mark.parametrize(
    "text",
    [
        labelled(*"pqrs") + "Total,8,30\n",
        labelled(*"pqrs") + "Max,9,47\n",
        "a,b\n1,2\n" + ROWS + "22,126\n",
        "구,a,b\n전국,22,126\n" + "".join(f"중,{row}\n" for row in ["1,2", *ROWS.split()]),
    ],
)
def test_a_label_alone_or_a_sum_alone_is_a_question(read, text):
    asked, tables = answers(read(text))
    assert fitted(tables["yes"]).data.n == read(text).n
    assert fitted(tables["no"]).left_out(Reason.TOTAL).tolist() == list(asked.rows)


def test_a_sum_is_not_asked_about_by_chance_or_in_vain(read):
    assert len(points(read("1,2\n2,4\n3,6\n6,12"))) == 4
    assert len(points(read("-1,-1\n-2,-2\n0,0\n1,1\n2,2\n0,0"))) == 6
    table = read(labelled(*"pqrs") + "Total,8,\n")
    assert table.reading.questions
    assert not open_questions(design(table, choose(table)))


def test_footnotes_stay_with_their_lines(read):
    made = fitted(read("a,b\n" + ROWS + "\nSource: survey,2024\n※ estimates, mostly\nThe end\n"))
    assert (made.data.rows.tolist(), lines(made, Reason.FOOTNOTE)) == (POINTS, [7, 8, 9])


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("item,2001,2002,2003,2004\na,3,5,4,9\nb,20,31,26,47\n", ["2001", "2004"]),
        (
            "항목,단위,2001 년,2002 년,2003 년,2004 년,\na,명,3,5,4,9,\nb,명,20,31,26,47,\n",
            ["2001", "2004"],
        ),
        (",2024.09,2024.10,2024.11,2024.12\na,3,5,4,9\nb,20,31,26,47\n", None),
        ("item,2001Q1,2001Q2,2001Q3,2001Q4\na,3,5,4,9\nb,20,31,26,47\n", ["2001Q1", "2001Q4"]),
        ("item,Jan,Feb,Mar,Apr\na,3,5,4,9\nb,20,31,26,47\n", ["Jan", "Apr"]),
        (
            '"Data Source","WDI",\n\n"Last Updated Date","2024-06-28",\n\n'
            "Country,Series,Code,2001 [YR2001],2002 [YR2002],2003 [YR2003],2004 [YR2004],\n"
            "Peru,a,A.1,3,5,4,9,\nPeru,b,B.1,20,31,26,47,\n\nSource: WDI\n",
            ["2001", "2004"],
        ),
        (
            '"Data Source","WDI",\n\n"Country","Code","1999","2000","2001","2002","2003","2004",\n'
            '"a","AAA","","","3","5","4","9",\n"b","BBB","","","20","31","26","47",\n',
            ["2001", "2004"],
        ),
        ("a,3,5,4,9\nb,20,31,26,47\n", ["3", "9"]),
    ],
)
def test_a_table_that_runs_across_is_a_question(read, text, periods):
    asked, tables = answers(read(text))
    swapped = tables["yes"]
    assert (asked.option, tables["no"].reading.questions) == ("transpose", ())
    assert points(swapped, "a", "b") == POINTS
    assert periods in (None, swapped.texts([0, swapped.n - 1], 0))


@pytest.mark.parametrize(
    "cells",
    [
        ["2024/01/31 12:00:00 AM MST", "2024/03/01 6:00:00 PM MDT"],
        ["2024/01/31 12:00:00 오전 GMT+9", "2024/03/01 6:00:00 오후 GMT+9"],
        ["2024. 1. 31 오전 12:00:00", "2024. 3. 1 오후 6:00:00"],
        ["1/31/2024 0:00:00", "3/1/2024 18:00:00"],
    ],
)
def test_the_timestamps_of_forms(read, cells):
    assert points(read(f"Timestamp,b\n{cells[0]},1\n{cells[1]},2")) == [[0, 1], [30.75, 2]]


@pytest.mark.parametrize(("name", "encoding"), [("운동 시간", "cp949"), ("Fläche", "cp1252")])
def test_the_encoding_is_told_from_the_header_alone(read, name, encoding):
    assert read((f"{name},b,c\n" + "1,Yes,2\n3,No,4\n" * 900).encode(encoding)).names[0] == name
