"""Text as learners save or paste it."""

import subprocess
import sys
from fractions import Fraction

import numpy as np
import pytest

from engine.files.reader import read_again, read_file, read_text
from engine.maths.dataset import Column
from engine.messages import Message
from engine.paths import ASSETS
from engine.progress import Cancelled
from engine.table import ReadOptions, Reason, choose, notes
from engine.teaching.catalog import Catalog
from tests.engine.reader.common import answers, fitted, lines, points, refusal

POINTS = [[1.5, 20], [2, 30.25], [4, -50]]


def column(cells, separator="\t", name="a"):
    return f"{name}{separator}b\n" + "".join(f'"{cell}"{separator}7\n' for cell in cells)


@pytest.mark.parametrize(
    "text",
    [
        "a,b\n1.5,20\n2,30.25\n4,-50",
        "a,b\r\n1.5,20\r2,30.25\n\n  \n4,-50\r\n,\n,\n\x1a",
        "a;b\n1,5;20\n2;30,25\n4;-50\n",
        "a\tb\n1,5\t20\n2\t30,25\n4\t-50\n",
        "a\t\tb\n1.5\t\t20\n2\t30.25\n4\t-50\n",
        "  a   b\n 1,5  20\n   2  30,25 \n 4 -50\n",
        "| a | b |\n|---|--:|\n| 1.5 | 20 |\n| 2 | 30.25 |\n| 4 | -50 |\n",
        '"a", "b"\n"1,5", "20"\n"2", "30,25"\n"4", "-50"\n',
        "sep=:\na:b\n1.5:20\n2:30.25\n4:-50\n",
        "a,b,\n1.5,20,\n2,30.25,\n4,-50,\n",
        "a,b\n1.5,20,\n2,30.25,check\n4,-50,\n",
        "Sales, by region\nYear,2024\n\na,b\n1.5,20\n2,30.25\n4,-50\nSource: a survey\n",
        "Range,1,5\n\nname,a,b\nKim,1.5,20\nLee,2,30.25\nPark,4,-50\n",
        "A title of five words\na b\n1.5 20\n2 30.25\n4 -50\n",
        "# made today, by me\n# a,b\n1.5,20\n#9,9\n2,30.25\n4,-50\n",
        "a\tb\n1.5\t20\n2\t30.25\n4\t-50\n\nSource: survey 2024\n",
        "Survey of 2024, part 2\n\na b\n1.5 20\n2 30.25\n4 -50\nSource: survey 2024\n",
        "# a b\n1.5 20\n2 30.25\n4 -50\n",
        "#,a,b\n1,1.5,20\n2,2,30.25\n3,4,-50\n",
        "rank,a,b\n#1,1.5,20\n#2,2,30.25\n#3,4,-50\n",
        "a,b\ncm,kg\n1.5,20\n2,30.25\n4,-50\n",
        "size,size\na,b\n1.5,20\n2,30.25\n4,-50\n",
        '"a" "b"\n"1" 1.5 20\n"2" 2 30.25\n"3" 4 -50\n',
        'note,a,b\n"two\nlines, ""quoted""",1.5,20\n12" pizza,2,30.25\n"",4,-50\n',
        "a,b\n1.5,20\n2,30.25\n4,-50\nTotal,0.25\n",
        "구,a,b\n합계,7.5,0.25\n중구,1.5,20\n동구,2,30.25\n소계,3.5,50.25\n서구,4,-50\n평균,2.5,0\n",
        "```\na,b\n1.5,20\n2,30.25\n4,-50\n```\n",
    ],
)
def test_layouts(read, text):
    data = fitted(read(text)).data
    assert data.rows.tolist() == POINTS
    assert [column.name for column in data.columns] == ["a", "b"]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,20\n2,30.25\n4,-50",
        "1,5;20\n2;30,25\n4;-50",
        "1,5 20\n2 30,25\n4 -50",
        "My data\n1.5 9 20\n2 9 30.25\n4 9 -50",
        "Sales, by region\n\n1.5,9,20\n2,9,30.25\n4,9,-50",
        "My data\n1.5, 20\n2, 30.25\n4, -50",
        "Kim Ji,1.5,20\nLee,2,30.25\nPark,4,-50",
        "?,7\n1.5,20\n2,30.25\n4,-50",
    ],
)
def test_no_header(read, text):
    assert not read(text).reading.has_header
    assert points(read(text)) == POINTS


def test_numbers_as_names(read):
    table = read("Updated,2024-01-01\nland,2019,2020\nA,1.5,20\nB,2,30.25\nC,4,-50")
    assert (table.names, points(table)) == (("land", "2019", "2020"), POINTS)
    assert read("1,2\n3,4\n5,6", header=True).names == ("1", "2")
    assert read("a,2\n3,4\n5,6", header=False).n == 3


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *(("몸무게", code) for code in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp949")),
        ("Größe", "cp1252"),
    ],
)
def test_encodings(read, name, encoding):
    assert read(f"{name},b\r\n1,2\r\n3,4\r\n".encode(encoding)).names == (name, "b")


def test_encoding_is_judged_where_it_shows(read):
    text = "a,b,c\n" + "1,2,\n" * 60_000 + "3,4,서울특별시 종로구\n"
    assert read(text.encode("cp949")).reading.encoding == "cp949"


def test_encoding_can_be_named(read):
    content = "рост,b\n1,2".encode("cp1251")
    assert read(content, encoding="cp1251").names[0] == "рост"
    assert refusal(lambda: read(content, encoding="utf-8")).key == "table.wrong_encoding"
    assert refusal(lambda: read(content, encoding="hex")).key == "table.unknown_encoding"


@pytest.mark.parametrize(
    ("cells", "values", "unit"),
    [
        (["1,234.5", "1,000", "12,34,567"], [1234.5, 1000, 1234567], ""),
        (["1.234,5", "1.000", ",5"], [1234.5, 1000, 0.5], ""),
        (["1\xa0234,5", "1 000", "1'000"], [1234.5, 1000, 1000], ""),
        (["−5", "(6)", "7-", "+8", "１２", "1E-3"], [-5, -6, -7, 8, 12, 0.001], ""),
        (["$4,000", "-$5", "$-6", "($7)", "8"], [4000, -5, -6, -7, 8], "$"),
        (["1,200원", "300 원"], [1200, 300], "원"),
        (["\\1,200", "\\300"], [1200, 300], "₩"),
        (["1\xa0234", "１\xa0000"], [1234, 1000], ""),
        (["1,5 €", "-2 €"], [1.5, -2], "€"),
        (["12.5%", "0", "-3 %"], [12.5, 0, -3], "%"),
        (["2020년", "2021년"], [2020, 2021], "년"),
        (["1.234", "5.678"], [1.234, 5.678], ""),
        (["1,234"] * 200 + ["1,5"], [1.234] * 200 + [1.5], ""),
    ],
)
def test_number_spellings(read, cells, values, unit):
    data = fitted(read(column(cells))).data
    assert (data.x[:, 0].tolist(), data.columns[0].unit) == (values, unit)


@pytest.mark.parametrize("decimal", ".,")
def test_numbers_are_correctly_rounded(read, decimal):
    rng = np.random.default_rng(0)
    cells = [f"{a}.{b}e{a % 40 - 30}" for a, b in rng.integers(10**17, size=(300, 2))]
    data = fitted(read(column([cell.replace(".", decimal) for cell in cells]))).data
    assert data.x[:, 0].tolist() == [float(Fraction(cell)) for cell in cells]


@pytest.mark.parametrize(
    ("cells", "second"),
    [
        (["2024-01-31", "2024-03-01"], 30),
        (["2024. 1. 31.", "2024. 3. 1."], 30),
        (["2024년 1월 31일 (수)", "2024년 3월 1일 (금)"], 30),
        (["24년 1월 31일", "24년 3월 1일"], 30),
        (["31/01/2024", "01/03/2024"], 30),
        (["1/31/2024", "3/1/2024"], 30),
        (["31.01.2024", "01.03.2024"], 30),
        (["31-Jan-24", "1-Mar-24"], 30),
        (["January 31, 2024", "March 1st, 2024"], 30),
        (["45322", "45352.5"], 30.5),
        (["20240131", "20240301"], 30),
        (["2024-01-31 오전 12:00", "2024-03-01 오후 6:00:00"], 30.75),
        (["2024-01-31T09:00:00+09:00", "2024-03-01T12:00Z"], 30.5),
    ],
)
def test_date_spellings(read, cells, second):
    result = fitted(read(column(cells, name="date")))
    assert result.data.x[:, 0].tolist() == [0, second]
    assert result.data.columns[0].unit == "d, 0 = 2024-01-31"
    assert notes(result) == [Message("table.since.d", column="date", date="2024-01-31")]


@pytest.mark.parametrize(
    "cells", [["2024.09", "2024.1"], ["2024-09", "2024-10"], ["Sep 2024", "Oct 2024"]]
)
def test_months(read, cells):
    assert points(read(column(cells, name="시점"))) == [[0, 7], [30, 7]]


def test_a_short_span_is_counted_in_seconds(read):
    data = fitted(read(column(["2024-01-31 10:00:05", "2024-01-31 10:01:05.5"]))).data
    assert (data.x[1, 0], data.columns[0].unit) == (60.5, "s, 0 = 2024-01-31 10:00:05")


@pytest.mark.parametrize(
    ("text", "option", "seconds"),
    [
        (column(["1,234", "5,678"], ";"), "decimal", {".": 5678, ",": 5.678}),
        (column(["987", "1.234"]), "decimal", {".": 1.234, ",": 1234}),
        (column(["01/02/2024", "01/03/2024"]), "date_order", {"dmy": 29, "mdy": 1}),
    ],
)
def test_doubt_is_a_question_whose_answers_work(read, text, option, seconds):
    asked, tables = answers(read(text))
    assert (asked.option, asked.column) == (option, 0)
    assert {answer: points(table)[1][0] for answer, table in tables.items()} == seconds


def test_other_columns_settle_a_doubt_and_never_raise_one(read):
    assert points(read("a;b\n1.234;1,5\n5.678;2")) == [[1234, 1.5], [5678, 2]]
    assert points(read("가격\tb\n1,234\t1\n5,678\t2")) == [[1234, 1], [5678, 2]]
    table = read("a;b;c;d\n1,234;01/02/2024;1;2\n5,678;01/03/2024;3;4")
    assert fitted(table, "c", "d").data.n == 2


def test_thousands_taken_on_custom_alone_get_a_note(read):
    result = fitted(read(column(["1,234", "5,678"], ",")))
    assert result.data.x[:, 0].tolist() == [1234, 5678]
    assert notes(result) == [Message("table.thousands", column="a", value="1,234")]
    assert notes(fitted(read(column(["$1,234", "$5,678"], ",")))) == []


def test_a_row_of_units_or_dashes_is_not_data(read):
    assert fitted(read("a,b\n(cm),-\n1,2\n3,4")).data.columns == (Column("a", "cm"), Column("b"))
    assert fitted(read("a,b\n-,-\n1,2\n3,4")).skipped == 0
    assert fitted(read("id,a,b\n,-,$\np,1,2\nq,3,4")).data.columns[1] == Column("b", "$")
    assert fitted(read("a,b\n(1),(2)\n3,4")).data.rows.tolist() == [[-1, -2], [3, 4]]
    sparse = fitted(read("a,b,c\n,-,$\n7,1,2\n5,3,4"))
    assert (sparse.skipped, sparse.data.columns[-1]) == (0, Column("c", "$"))


@pytest.mark.parametrize("gaps", [",N/A,N/A", "m,-,-", "m,,"])
def test_a_first_row_of_gaps_is_not_units(read, gaps):
    result = fitted(read(f"sex,a,b\n{gaps}\nf,1,2\nm,3,4"))
    assert (lines(result, Reason.MISSING), result.data.columns) == ([2], (Column("a"), Column("b")))


def test_only_rows_lacking_a_chosen_value_are_left_out(read):
    text = 'Title\n\na,note,b\n1,"x\ny",2\n?,,3\n\n4,,NA\n5,,6\n#DIV/0!,,1\n7\n8,,NaN\n'
    result = fitted(read(text))
    assert result.data.rows.tolist() == [[1, 2], [5, 6]]
    assert (result.skipped, lines(result, Reason.MISSING)) == (5, [6, 8, 10, 11, 12])
    assert "6, 8, 10, 11, 12" in Catalog().text(notes(result)[0])


def test_lines_and_quotes_carry_across_pages(read):
    rows = "".join(f'{at},"a\nb",{"" if at == 59_000 else at}\n' for at in range(60_000))
    result = fitted(read(f"x,note,y\n{rows}"))
    assert (result.data.n, lines(result, Reason.MISSING)) == (59_999, [118_002])


@pytest.mark.parametrize(
    ("text", "key", "line"),
    [
        ("a,b\n1,2\nabout 3,4\n5,6", "not_a_number", "3"),
        ("a,b\nabout 3,4\n1,2\n5,6", "not_a_number", "2"),
        ("a,b\n1,2\n5,6\n7,oops", "not_a_number", "4"),
        ("1O,2\n3,4\n5,6", "not_a_number", "1"),
        ("a;b\n1.5;2\n2.5;3\n3,5;4", "not_a_number", "4"),
        ("a,b\n$1,2\n$2,3\n€3,4", "not_a_number", "4"),
        ("a,b\n5%,2\n6%,3\n0.07,4", "not_a_number", "4"),
        ("a,b\n2024-01-01,2\n2024-02-30,3", "not_a_date", "3"),
        ("a,b\n1,2\n1e200,3\n4,5", "too_large", "3"),
        ("a,b\n1,2\n1,234,5\n6,7", "ragged", "3"),
        ("a b c\n1 2 3\n4 6\n7 8 9", "ragged", "3"),
        ('a,b\n1,2\n"3,4\n5,6', "not_a_number", "3"),
        ("", "empty", None),
        ("a,b\n", "no_rows", None),
        ("a\n1\n2", "one_column", None),
        ("pet,mood\ncat,calm", "text_column", None),
        ("a,b\n1,\n2,", "empty_column", None),
        ("a,b\n1,\n,2", "no_complete_row", None),
        ("<html><table>", "web_page", None),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not_a_table", None),
    ],
)
def test_refusals_name_the_cause(read, text, key, line):
    message = refusal(lambda: fitted(read(text)))
    assert (message.key, message.facts.get("line")) == (f"table.{key}", line)


def test_limits_and_paths(read, tmp_path):
    assert refusal(lambda: read("1,2\n" * 2_002_000)).key == "data.too_many_rows"
    assert refusal(lambda: read("1," * 20_000)).key == "table.too_many_columns"
    assert refusal(lambda: read_file(tmp_path)).key == "table.not_a_file"
    assert refusal(lambda: read_file(tmp_path / "absent")).key == "table.no_file"
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(200_000_001)
    assert refusal(lambda: read_file(tmp_path / "huge")).key == "table.too_big"


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        ("n,score\n1,5\n2,7", ((0,), 1)),
        ("student,hours,score,name\n1,3,5,A\n2,9,7,B", ((1,), 2)),
        ("name,id,hours,score\nA,17,3,5\nB,12,9,7", ((2,), 3)),
        ("week,name,score\n1,A,5\n2,B,7", ((0,), 2)),
        ("y,x,z\n5,3,4\n9,8,1", ((1,), 0)),
        ("day,town,rain\n2024-01-01,A,5\n2024-01-02,B,7", ((0,), 2)),
    ],
)
def test_default_columns(read, text, chosen):
    spec = choose(read(text))
    assert (spec.x, spec.y) == chosen


def test_every_column_gets_a_name_of_its_own(read):
    assert read("Height,a,a,\n7,2,3,4.5\n5,6,7,8").names == ("Height", "a", "a (2)", "#4")


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("1\t2", [["1", "2"]]),
        ("1, 2", [["1", "2"]]),
        ("5", [["5"]]),
        ("1\r\n2\r\n", [["1"], ["2"]]),
        ("my price\n$1,234\n987", [["1234"], ["987"]]),
        ("1,2\n3,4", [["1", "2"], ["3", "4"]]),
    ],
)
def test_pasted_text(text, cells):
    table = read_text(text)
    assert [[table.text(row, at) for at in range(len(table.fields))] for row in table.ids] == cells


def test_pasted_thousands_are_a_question():
    _, tables = answers(read_text("1,200\n3,400"))
    assert {answer: len(table.names) for answer, table in tables.items()} == {",": 2, "\n": 1}


def test_reading_again_needs_no_file(read, tmp_path):
    table = read("키,몸무게\n1,2\n3,4".encode("cp949"))
    (tmp_path / "data.csv").unlink()
    assert read_again(table, ReadOptions(header_line=2)).names == ("1", "2")
    assert read_again(table, ReadOptions()).names == ("키", "몸무게")


def test_progress_can_cancel():
    def cancel(share):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_text("1,2\n3,4", progress=cancel)


def test_a_text_file_loads_no_heavy_library():
    script = (
        "import sys; from engine.files.reader import read_text;"
        "read_text('a;b\\n31/1/2024;$1,5\\n1/2/2024;?');"
        "print({'pandas', 'python_calamine'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ASSETS.parent).strip() == (
        b"set()"
    )
