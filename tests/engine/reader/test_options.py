"""`fit` ends with a question that names the options, and each of them settles it."""

import json
import re
import shlex

import pytest

from engine.command_line import run

ACROSS = "item,2001,2002,2003,2004\na,3,5,4,9\nb,20,31,26,47\nc,1,2,4,3"


@pytest.mark.parametrize(
    ("text", "words", "rows_by_option"),
    [
        ("a,b\n1,5\n2,-99.9\n3,6\n4,8", "", {"--missing none": 4, "--missing=-99.9": 3}),
        ("a,b\n1,5\n2,no show\n3,6\n4,8", "", {'--missing "no show"': 3}),
        ("p,a,b\nq,1,5\nr,3,6\nTotal,2,8", "", {"--keep-all-rows": 3, "--no-keep-all-rows": 2}),
        ("a,b\n1,5\n2,1,000\n3,6", "", {"--no-keep-all-rows": 2}),
        ("a;b\n1;1,500\n2;2,500", "", {"--decimal point": 2, "--decimal comma": 2}),
        (ACROSS, "", {"--no-transpose": 3, "--transpose": 4}),
        (ACROSS, "--x a --y b", {"--transpose": 4}),
        ("Station,Seoul\na,b\n1,5\n3,6", "--x a --y b", {"--header-line 2": 2}),
        (ACROSS, "--x 2001 --y 2004", {}),
        ("a,b,c\n1,5,-999\n2,7,3\n3,6,4", "--x a --y b", {}),
    ],
)
def test_a_question_names_the_options_that_settle_it(text, words, rows_by_option, tmp_path, capsys):
    (tmp_path / "data.csv").write_text(text)
    command = [str(tmp_path / "data.csv"), *words.split(), "--json", "--lang", "en"]
    assert run.fit(command) == bool(rows_by_option)
    offered = re.findall(r"\((--.*)\)$", capsys.readouterr().err)
    assert offered == [" | ".join(rows_by_option)] * bool(rows_by_option)
    for option, rows in rows_by_option.items():
        assert run.fit([*command, *shlex.split(option)]) == 0
        assert json.loads(capsys.readouterr().out)["n"] == rows
