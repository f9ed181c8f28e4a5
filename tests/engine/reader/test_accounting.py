"""No line of a file vanishes: it is a row, it names columns, or a note counts it."""

import contextlib
import random

import numpy as np
import pytest

from engine.files.reader import read_text
from engine.messages import Refusal
from engine.table import ReadOptions, choose, design, notes
from tests.engine.reader.common import fitted

LABELS = ["Kim", "#4 nut", "Total", "소계", "A: b", "* x", "% y", '"', '12"', "", "평균", "// z"]
ODD_CELLS = ["", "NA", "-99", "999", "oops", "5*", "$4", "2024", "2024-01-31", "1e200", "#DIV/0!"]
ODD_LINES = ["", "# note", "% 1 2 3", "A title", "Source: me, 2024", "※ rough", "7", "(cm)", "--"]


def untidy_file(rng):
    separator, width = rng.choice([",", ";", "\t", " ", "   "]), rng.randint(2, 5)
    has_labels, names = rng.random() < 0.5, separator.join("abcde"[:width])

    def row():
        count = width + rng.choice([0] * 15 + [-1, 1])
        cells = [
            rng.choice(ODD_CELLS) if rng.random() < 0.1 else str(rng.randint(0, 90))
            for _ in range(count)
        ]
        return separator.join([rng.choice(LABELS), *cells[1:]] if has_labels else cells)

    def odd():
        return rng.choice([*ODD_LINES, names, "#" + row()])

    top = [odd() for _ in range(rng.randint(0, 3))] + [names] * (rng.random() < 0.8)
    return top + [odd() if rng.random() < 0.15 else row() for _ in range(rng.randint(1, 14))]


@pytest.mark.parametrize("seed", range(6))
def test_no_line_vanishes_unreported(seed, monkeypatch):
    monkeypatch.setattr("engine.table.account.LINES_NAMED", 100)
    rng, checked = random.Random(seed), 0
    for _ in range(100):
        written = untidy_file(rng)
        options = rng.choice(
            [{}] * 4 + [{"keep_all_rows": True}, {"header_line": 2}, {"header": False}]
        )
        with contextlib.suppress(Refusal):
            table = read_text("\n".join(written), ReadOptions(**options))
            made = design(table, choose(table))
            if made.problem:
                continue
            points = table.lines_of(made.rows_of(range(made.data.n))).tolist()
            noted = [int(line) for note in notes(made) for line in note.facts.get("lines", ())]
            names = "".join(column.name + column.unit for column in table.columns)
            for line, text in enumerate(written, start=1):
                words = text.translate(str.maketrans(',;"#%/()-', " " * 9)).split()
                is_name = line < table.line_of(0) and all(word in names for word in words)
                assert line in points + noted or is_name or not words, (written, options, line)
            assert len({*points, *noted}) == len(points + noted)
            checked += 1
    assert checked > 60


PIECES = [*',;\t "\n\n\n#-.%$()e0123', "NA", "1,234", "2024-01-", "1/2/", "Total", "원", "１", "\0"]


@pytest.mark.parametrize("options", [{}, {"transpose": True}, {"header_line": 1}])
def test_any_text_gives_finite_numbers_or_a_refusal(options):
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choices(PIECES, k=rng.randint(0, 40)))
        with contextlib.suppress(Refusal):
            assert np.isfinite(fitted(read_text(text, ReadOptions(**options))).data.rows).all()
