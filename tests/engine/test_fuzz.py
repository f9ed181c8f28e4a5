"""A spoiled table or saved file either opens and can be fitted, or is refused in a sentence."""

import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from engine.files import saved_work
from engine.files.reader import read_file
from engine.messages import Refusal
from engine.progress import unwatched
from engine.state.analysis import begin_analysis
from engine.state.scene import Scene
from engine.teaching.catalog import Catalog
from engine.teaching.diagnosis import diagnose

FIXTURES = Path(__file__).parents[1] / "fixtures"
TRIES = 300
ODD_VALUES = None, True, -1, 0, 1, 2, 7, 10**30, 1e308, -0.5, "", "x", "ridge", "wave", [], [0], {}
TABLE = (
    '제목\n이름,"x, cm",y,날짜\n가,1.5,"1,200원",2024-01-31\n나,2,-999,2024-02-01\n합계,3.5,201,\n'
)
ODD_BYTES = b'"', b"\n", b"\r", b",", b";", b"\t", b"\0", b"\xff", b"#", b"1e999", b"-", b"  ", b"9"


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def said(refusal):
    return Catalog("ko").text(refusal.message)


@pytest.mark.parametrize("name", ["format-1.reglab", "format-2.reglab"])
def test_saved_work(name, tmp_path):
    chance, path, opened = random.Random(name), tmp_path / name, 0
    for _ in range(TRIES):
        document = json.loads((FIXTURES / name).read_bytes())
        holder, key = chance.choice(list(places(document)))
        if chance.random() < 0.2:
            del holder[key]
        else:
            holder[key] = chance.choice(ODD_VALUES)
        path.write_text(json.dumps(document))
        try:
            work = saved_work.load(path)
        except Refusal as refusal:
            assert said(refusal)
            continue
        opened += 1
        scene = Scene(begin_analysis(work.experiment, None, unwatched), work.display)
        assert all(map(Catalog().text, diagnose(scene).sentences))
        with suppress(Refusal):
            assert scene.prediction is None or len(scene.prediction.x) == scene.data.d
    assert 0 < opened < TRIES


@pytest.mark.parametrize("encoding", ["utf-8", "cp949", "utf-16"])
def test_tables(encoding, tmp_path):
    chance, path, opened = random.Random(encoding), tmp_path / "table.csv", 0
    for _ in range(TRIES // 2):
        content = bytearray(TABLE.encode(encoding))
        for _ in range(chance.randint(1, 4)):
            at = chance.randrange(len(content) + 1)
            content[at : at + chance.choice([0, 1, 9])] = chance.choice(ODD_BYTES)
        path.write_bytes(content)
        try:
            opened += read_file(path).n > 0
        except Refusal as refusal:
            assert said(refusal)
    assert opened
