import pytest

from engine.files.reader import read_again
from engine.messages import Refusal
from engine.table import check, choose, design, notes
from engine.teaching.catalog import Catalog

CATALOGS = [Catalog("en"), Catalog("ko")]


def can_be_said(*messages):
    assert all(say.text(message) for say in CATALOGS for message in messages)


def fitted(table, x=None, y=None):
    """The design, as `fit` would take it: any open question is a refusal."""
    made = design(table, choose(table, [x] if x else [], y))
    check(made)
    can_be_said(*notes(made))
    return made


def points(table, x=None, y=None):
    return fitted(table, x, y).data.rows.tolist()


def lines(made, reason):
    return made.table.lines_of(made.left_out(reason)).tolist()


def refusal(action):
    with pytest.raises(Refusal) as caught:
        action()
    can_be_said(caught.value.message)
    return caught.value.message


def answers(table):
    """The table's one question, and the table that each answer gives."""
    [asked], options = table.reading.questions, table.reading.options
    can_be_said(asked.message, *(label for _, label in asked.answers))
    return asked, {
        answer: read_again(table, asked.answered(options, answer)) for answer, _ in asked.answers
    }
