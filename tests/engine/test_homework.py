"""Handing in and marking, through the engine and the command line."""

import copy
import csv
import io
import json
import random
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import suppress

import pytest

from engine.files import saved_work
from engine.lessons import LessonPlayer, course, hand_in, read_lesson
from engine.lessons.mark_sheet import as_csv, write_sheet
from engine.lessons.marking import mark
from engine.lessons.player import Review
from engine.messages import Refusal
from engine.paths import ASSETS
from engine.state.workspace import Workspace
from engine.teaching.catalog import Catalog
from engine.teaching.samples import sample
from tests.answers import answers, do_task
from tests.homework import FIXTURES, LESSON, hand_in_as

ENGLISH = Catalog()
STORED = FIXTURES / "format-1.handin"
OUTCOMES = ["solved", "solved", "corrected", "answered", "solved", "shown"]
ODD = [None, True, -1, 0, 3, 10**30, 1e308, -0.5, "", "gd", "\0{", [], [[]], [1, 2], {}, {"a": 1}]


def sheet(folder, lesson=LESSON):
    marks = mark(read_lesson(lesson), folder)
    return list(csv.DictReader(io.StringIO(as_csv(marks, ENGLISH)))), marks


def outcomes(row):
    return [row[f"Step {number}"] for number in range(1, 7)]


def altered(source, target, change):
    content = json.loads(source.read_text("utf-8"))
    change(content)
    target.write_text(json.dumps(content))


def test_a_hand_in_holds_answers_tries_and_help(tmp_path):
    hand_in_as(tmp_path / "a.handin", "A")
    (row,), marks = sheet(tmp_path)
    assert (row["Name"], row["Solved"], outcomes(row)) == ("A", "3", OUTCOMES)
    assert row["Answer 1"] == "mse = 0.035"  # errors of 0, 0.1, 0.2 and 0.3
    assert (row["Answer 2"], row["Tries 2"], row["Help 2"]) == ("21.2 → 21", "2", "Hint")
    assert (row["Answer 3"], row["Help 6"]) == ("1: Yes → 2: No", "Show me")
    assert not marks.problems


def test_format_1_is_marked_and_the_manual_names_its_keys():
    (row,), marks = sheet(FIXTURES)
    assert (row["Name"], outcomes(row), marks.problems) == ("학생 1", OUTCOMES, [])
    content = json.loads(STORED.read_text("utf-8"))
    named = re.findall(r"`(\w+)`", (ASSETS.parent / "docs" / "teachers.md").read_text("utf-8"))
    assert content["format"] == 1
    assert {*content, *content["steps"][0], *content["steps"][0]["state"]} <= set(named)


@pytest.mark.parametrize("lesson", course("en"), ids=lambda lesson: lesson.id)
def test_marking_bears_out_every_built_in_step(lesson, tmp_path):
    player = LessonPlayer(Workspace(), lesson)
    for step in lesson.steps:
        do_task(player) if step.checks else player.answer(answers(player)[-1][1])
        player.next()
    hand_in.write(tmp_path / "a.handin", lesson, player.attempt, "A")
    marks = mark(lesson, tmp_path)
    assert {k.outcome for k in marks.papers[0].attempt.records} <= {"solved", "answered"}
    assert not marks.problems


def test_a_claim_is_checked_against_the_teachers_copy(tmp_path):
    path = hand_in_as(tmp_path / "a.handin", "A", w=5)
    altered(path, path, lambda content: content["steps"][0].update(outcome="solved"))
    (row,), _ = sheet(tmp_path)
    assert row["Step 1"] == "wrong" and "step 1" in row["Notes"]
    lenient = LESSON.read_text("utf-8").replace("below = 0.5", "at_most = 31.5")
    (tmp_path / "mine.toml").write_text(lenient.replace("line = [0, 0]", "line = [-9, 0]"), "utf-8")
    assert sheet(tmp_path, tmp_path / "mine.toml")[0][0]["Step 1"] == "solved"


def test_bad_files_are_listed_and_stop_nothing(tmp_path):
    good = hand_in_as(tmp_path / "a.handin", "A")
    (tmp_path / "sub").mkdir()
    hand_in_as(tmp_path / "sub" / "b.handin", "B")
    shutil.copy(good, tmp_path / "a (1).handin")
    (tmp_path / "cut.handin").write_bytes(good.read_bytes()[:900])
    (tmp_path / "empty.handin").touch()
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\xff")
    altered(good, tmp_path / "newer.handin", lambda content: content.update(format=2))
    other = LessonPlayer(Workspace(), course("en")[1])
    hand_in.write(tmp_path / "other.handin", other.lesson, other.attempt, "C")
    rows, marks = sheet(tmp_path)
    assert [row["File"] for row in rows] == ["a.handin", "sub/b.handin"]
    assert {each.facts["name"]: each.key for each in marks.problems} == {
        "a (1).handin": "mark.duplicate",
        "cut.handin": "hand_in.damaged",
        "empty.handin": "hand_in.damaged",
        "photo.png": "hand_in.foreign",
        "newer.handin": "file.newer",
        "other.handin": "mark.other_lesson",
    }


def test_namesakes_and_copied_work_are_all_marked_with_a_note(tmp_path):
    hand_in_as(tmp_path / "1.handin", "A")
    second = hand_in_as(tmp_path / "2.handin", "a")
    altered(second, tmp_path / "3.handin", lambda content: content.update(learner="B"))
    rows, _ = sheet(tmp_path)
    notes = [("same name" in k["Notes"], "same attempt" in k["Notes"]) for k in rows]
    assert notes == [(True, False), (True, True), (False, True)]


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "007", "3/4", "TRUE"])
def test_names_and_answers_stay_text(tmp_path, text):
    hand_in_as(tmp_path / "a.handin", text, words=text)
    (row,), _ = sheet(tmp_path)
    assert row["Name"] == row["Answer 4"] == f"'{text}"


def test_the_sheet_never_replaces_a_hand_in(tmp_path):
    before = (path := hand_in_as(tmp_path / "a.handin", "A")).read_bytes()
    with pytest.raises(Refusal, match="would_overwrite"):
        write_sheet(path, sheet(tmp_path)[1], ENGLISH)
    assert path.read_bytes() == before


def test_a_teacher_opens_steps_as_they_were_left(tmp_path):
    hand_in_as(tmp_path / "a.handin", "A", w=5)
    marks, workspace = sheet(tmp_path)[1], Workspace()
    review = Review(workspace, marks.lesson, marks.papers[0].attempt, "A", 0)
    assert workspace.scene.score.weights[0] == 5 and not review.done
    review.go_to(3)
    assert review.card(ENGLISH).typed == "It is outside the data"
    review.go_to(4)
    assert workspace.experiment.data.rows[-1].tolist() == [5, 2]


def test_the_command_line(tmp_path):
    def run(folder, *more):
        words = "main.py", "mark", folder, "--lesson", LESSON, "--lang", "en", *more
        return subprocess.run([sys.executable, *words], cwd=ASSETS.parent, capture_output=True)

    assert run(tmp_path).returncode == 1
    hand_in_as(tmp_path / "a.handin", '학생, "1"')
    (tmp_path / "cut.handin").write_text("{")
    done = run(tmp_path, "--out", out := tmp_path / "grades.csv")
    assert done.returncode == 0 and b"cut.handin" in done.stderr
    (row,) = csv.DictReader(io.StringIO(out.read_text("utf-8-sig")))
    assert (row["Name"], outcomes(row)) == ('학생, "1"', OUTCOMES)


def test_a_process_killed_while_handing_in_leaves_the_old_file(tmp_path):
    before = (path := hand_in_as(tmp_path / "a.handin", "A")).read_bytes()
    code = """if True:
        import os, pathlib, sys
        from tests.homework import hand_in_as
        os.fsync = lambda _: (print("written", flush=True), sys.stdin.read())
        hand_in_as(pathlib.Path(sys.argv[1]), "B")"""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", code, path], cwd=ASSETS.parent, **pipes) as child:
        assert child.stdout.readline().strip() == b"written"
        child.kill()
        child.wait()
    rows, marks = sheet(tmp_path)
    assert path.read_bytes() == before and len(rows) == 1 and not marks.problems


def test_the_manuals_homework_starts_from_files_and_withholds_help(tmp_path):
    manual = (ASSETS.parent / "docs" / "writing-lessons.md").read_text("utf-8")
    example = re.findall(r"```toml\n(.*?)```", manual, re.DOTALL)[1]
    (path := tmp_path / "lesson.toml").write_text(example, "utf-8")
    (tmp_path / "class.csv").write_text("age,hours,score\n9,1,20\n8,2,30\n9,4,50\n")
    (teachers := Workspace()).load(sample("three-points"))
    teachers.edit(copy.replace(teachers.experiment.with_descent(rate=1.0), method="gd"))
    saved_work.save(tmp_path / "too-fast.reglab", teachers.work)
    player = LessonPlayer(Workspace(), read_lesson(path))
    player.toggle_hint()
    player.show_me()
    assert not player.done and not player.card(ENGLISH).hint
    player.type_answer("80")
    player.next()
    do_task(player)
    assert player.finished == {0, 1}

    (inner := tmp_path / "inner").mkdir()
    (inner / "lesson.toml").write_text(example.replace("class.csv", "../class.csv"), "utf-8")
    with pytest.raises(Refusal, match="not_beside"):
        read_lesson(inner / "lesson.toml")


@pytest.mark.parametrize(
    "path", sorted((FIXTURES.parent / "lessons-0.1.0").glob("*.toml")), ids=lambda path: path.stem
)
def test_a_lesson_of_the_first_release_can_be_done_by_hand(path):
    player = LessonPlayer(Workspace(), read_lesson(path))
    for step in player.lesson.steps:
        do_task(player) if step.checks else player.answer(step.right_choice)
        player.next()
    assert player.is_complete


def test_a_lesson_finished_in_the_first_release_stays_finished():
    for lesson in course("en")[:12]:
        old = (FIXTURES.parent / "lessons-0.1.0" / lesson.path.name).read_text("utf-8")
        count = len(tomllib.loads(old)["step"])
        assert lesson.required <= lesson.steps_once_numbered(range(count)), lesson.id
        assert not lesson.required <= lesson.steps_once_numbered([0]), lesson.id


def places(value):
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def spoiled(content, chance):
    content = copy.deepcopy(content)
    holder, key = chance.choice([*places(content)])
    if chance.random() < 0.15:
        del holder[key]
    else:
        holder[key] = chance.choice(ODD)
    return content


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(each)}" for key, each in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(as_toml, value))}]"
    return "nan" if value is None else json.dumps(value)


def test_a_spoiled_lesson_is_refused_or_plays(tmp_path):
    chance, path, played = random.Random(1), tmp_path / "lesson.toml", 0
    document = tomllib.loads(LESSON.read_text("utf-8"))
    for _ in range(200):
        lines = (f"{key} = {as_toml(each)}" for key, each in spoiled(document, chance).items())
        path.write_text("\n".join(lines), "utf-8")
        try:
            lesson = read_lesson(path)
        except Refusal as refusal:
            assert ENGLISH.text(refusal.message)
            continue
        player, played = LessonPlayer(Workspace(), lesson), played + 1
        for _ in lesson.steps:
            player.show_me()
            assert player.card(ENGLISH).done
            player.next()
    assert 0 < played < 200


def test_every_spoiled_hand_in_is_marked_or_listed(tmp_path):
    chance, content = random.Random(2), json.loads(STORED.read_text("utf-8"))
    for at in range(600):
        text = json.dumps(spoiled(content | {"learner": f"L{at}", "attempt": str(at)}, chance))
        (tmp_path / f"{at}.handin").write_text(text if at % 20 else text[: chance.randrange(999)])
    rows, marks = sheet(tmp_path)
    listed = {each.facts["name"] for each in marks.problems}
    assert rows and len(listed | {row["File"] for row in rows}) == 600
    for paper in marks.papers:
        for index in range(marks.lesson.step_count):
            with suppress(Refusal):
                Review(Workspace(), marks.lesson, paper.attempt, "", index).card(ENGLISH)
