"""Answers and other readings of a file change what they should, and keep every edit."""

import json

import pytest

from engine.files import saved_work
from engine.files.opening import Wanted, from_table
from engine.files.reader import read_text
from engine.files.rereading import reread
from engine.maths.dataset import Column
from engine.messages import Refusal
from engine.state import table_edits as change
from engine.state.analysis import analyse
from engine.state.experiment import Source
from engine.state.workspace import Work
from engine.table import ReadOptions, Reason

AGES = [31, 999, 35, 40, 999, 38, 33, 36]
CODED = "age,price\n" + "".join(f"{age},{996 + at}\n" for at, age in enumerate(AGES))


def opened(text, **wanted):
    return from_table(read_text(text), Source("file", "a.csv"), Wanted(**wanted))


def listed(table):
    columns = (table.texts(table.ids, at) for at in range(len(table.fields)))
    return [",".join(row) for row in zip(*columns, strict=True)]


def test_no_line_is_fitted_while_a_question_is_open():
    experiment = opened(CODED)
    found = analyse(experiment)
    assert (found.fit, found.problem.key) == (None, "table.ask_missing")
    assert analyse(change.answer(experiment, experiment.question, "none")).fit.data.n == 8
    assert analyse(change.leave_out(experiment, [1, 4])).fit.data.n == 6


def test_a_code_is_missing_in_its_own_column_only():
    experiment = opened(CODED)
    answered = change.answer(experiment, experiment.question, "999")
    expected = [[age, 996 + at] for at, age in enumerate(AGES) if age != 999]
    assert [40, 999] in expected
    assert answered.data.rows.tolist() == expected
    again = reread(answered, ReadOptions(decimal="."))
    assert (again.data.rows.tolist(), again.question) == (expected, None)
    assert [note.facts["count"] for note in again.table.reading.notes] == [2]


def test_an_answer_reaches_every_row_that_raised_it():
    text = "x,y,\n" + "".join(f"{at},{at % 7},{'5' * (at % 2)}\n" for at in range(30_000))
    experiment = opened(text, x=["x"], y="y")
    assert change.answer(experiment, experiment.question, "no").data.n == 15_000


def test_reading_again_keeps_each_kind_of_edit():
    now = opened(
        "title\tin\twords\nwho\tx\ty\na\t1\t1,250\nb\t2\t2,500\nc\t3\toops\nd\t4\t4,125\ne\t5\t5,500\n"
    )
    now = change.set_cell(change.set_cell(now, 0, 1, 9.0), 1, 0, "bee")
    now = change.remove_rows(change.leave_out(now, [3]), [4])
    now = change.set_cell(change.add_empty_row(now), 5, 0, "new")
    now = change.rename(change.mark_missing(now, 2, "oops"), 1, Column("size"))
    for decimal, first in (",", "a,9,1.25"), (".", "a,9,1250"):
        now = reread(now, ReadOptions(decimal=decimal))
        assert listed(now.table)[0] == first
    assert listed(now.table) == ["a,9,1250", "bee,2,2500", "c,3,", "d,4,4125", "new,,"]
    assert now.design.reasons(now.table.ids)[2:4] == [Reason.MISSING, Reason.LEARNER]
    lower = reread(now, ReadOptions(decimal=".", header_line=3))
    assert (lower.table.names[1], listed(lower.table)) == ("size", listed(now.table)[1:])
    assert lower.table.lineage is now.table.lineage


def test_a_saved_question_is_asked_again_or_the_file_is_damaged(tmp_path):
    path, experiment = tmp_path / "a.reglab", opened(CODED)
    saved_work.save(path, Work.of(experiment))
    assert saved_work.load(path).experiment.question == experiment.question
    document = json.loads(path.read_bytes())
    document["table"]["questions"][0]["column"] = 2
    path.write_text(json.dumps(document))
    with pytest.raises(Refusal):
        saved_work.load(path)
    saved_work.save(path, Work.of(change.remove_rows(experiment, [1, 4])))
    assert b"ask_missing" not in path.read_bytes()
