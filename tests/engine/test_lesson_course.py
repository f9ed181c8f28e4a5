"""The built-in lessons, in every language."""

import re
import tomllib
from contextlib import suppress
from dataclasses import replace

import pytest

from engine.lessons import LessonPlayer, course
from engine.messages import Refusal
from engine.paths import ASSETS
from engine.state import edits
from engine.state.workspace import Workspace
from engine.teaching.catalog import Catalog, languages, templates
from tests.answers import answers, do_task

LESSONS = course("en")
TRANSLATED = [language for language in languages() if language != "en"]
every_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.id)
WORDED = "title", "text", "hint", "success", "why"
COURSE_NUMBERS = {
    "02": "0.184 0.754 3.03 −0.33 0.1246",
    "03": "0.420 0.194 0.440",
    "04": "7.65 25.10 0.9901 0.9803",
    "05": "78.65 1302.65 9.00 67.31",
    "06": "0.0967 0.08 1.2532 2.7455 1.25 2.75 0.8929 1,165",
    "07": "−6.48 5.01 2.95 9.42",
    "08": "2.42 0.68 320 90 0.0338",
    "09": "0.0000405 −0.02 0.8202 −68.02",
    "10": "4.512 −1.394 49.30 0.9288 108.0 55.9",
    "11": "0.50 3.00 0.67",
}


def do_step(player, say):
    """Checks that the step is undone until its action, and returns all that the card said."""
    player.observe()
    player.toggle_hint()
    before = player.card(say)
    assert before.hint and not before.done and not before.feedback
    said = [before.text, before.hint, *before.choices]
    if player.step.checks:
        do_task(player)
        said.append(player.card(say).feedback)
    else:
        for tone, answer in answers(player, say.language):
            (player.type_answer if isinstance(answer, str) else player.answer)(answer)
            card = player.card(say)
            assert (card.tone, card.done) == (tone, tone == "right")
            said.append(card.feedback)
    assert player.done and player.index in player.finished
    assert all(said)
    assert not re.search(r"[—{}]", " ".join(said))
    return said


def texts(table, path=()):
    pairs = table.items() if isinstance(table, dict) else enumerate(table)
    for key, value in pairs:
        if isinstance(value, str):
            yield (*path, key), value
        elif key in ("step", "choice", "nudge") or isinstance(key, int):
            yield from texts(value, (*path, key))


def wording(document):
    return {path: text for path, text in texts(document) if path[-1] in WORDED}


def braces(text):
    return set(re.findall(r"\{[^{}]*\}", text))


def test_the_course_has_seventeen_short_lessons():
    assert len(LESSONS) == 17
    assert all(3 <= lesson.step_count <= 13 for lesson in LESSONS)


@every_lesson
@pytest.mark.parametrize("language", languages())
def test_plays_to_its_end_and_shows_the_course_numbers(lesson, language):
    player, said = LessonPlayer(Workspace(), lesson), []
    for _ in lesson.steps:
        said += do_step(player, Catalog(language))
        player.next()
    assert player.is_complete
    numbers = set(re.findall(r"−?\d+(?:[.,]\d+)*(?:e−\d+)?", " ".join(said)))
    assert set(COURSE_NUMBERS.get(lesson.id[:2], "").split()) <= numbers


def try_to(meddle, workspace):
    with suppress(Refusal):  # most steps lock the points
        workspace.edit(meddle(workspace.experiment))


def leave_alone(experiment):
    return experiment


def clear(experiment):
    return edits.remove_points(experiment, range(experiment.data.n))


def spoil(experiment):
    far = [[-40.0] * experiment.data.d + [900.0]]
    return replace(edits.add_points(experiment, far), method="gd").with_descent(rate=50.0)


@every_lesson
@pytest.mark.parametrize("meddle", [leave_alone, clear, spoil])
def test_any_step_can_be_jumped_to_whatever_was_done_before(lesson, meddle):
    for index in range(lesson.step_count):
        workspace = Workspace()
        player = LessonPlayer(workspace, lesson)
        try_to(meddle, workspace)
        player.go_to(index)
        do_step(player, Catalog())
        assert player.finished >= {index}


@every_lesson
def test_steps_can_be_done_backwards_and_with_the_data_cleared(lesson):
    workspace = Workspace()
    player = LessonPlayer(workspace, lesson)
    for index in reversed(range(lesson.step_count)):
        player.go_to(index)
        assert not player.done
        try_to(clear, workspace)
        player.show_me()
        assert player.done and workspace.scene.score


@every_lesson
def test_show_me_is_recorded_as_shown_and_never_as_solved(lesson):
    player = LessonPlayer(Workspace(), lesson)
    for _ in lesson.steps:
        player.show_me()
        assert player.card(Catalog()).tone == "shown"
        player.next()
    assert player.shown == set(range(lesson.step_count))
    assert not player.finished and not player.is_complete


def test_the_outlier_pulls_the_ols_line_more_than_the_mae_line():
    workspace = Workspace()
    player = LessonPlayer(workspace, LESSONS[2], finished=range(6))
    before = workspace.analysis
    player.show_me()
    after, middle = workspace.analysis, [[3.0]]
    ols_moved = abs(after.fit.line.predict(middle) - before.fit.line.predict(middle))
    mae_moved = abs(after.mae_line.predict(middle) - before.mae_line.predict(middle))
    assert ols_moved > 1 and mae_moved < 0.1


@every_lesson
def test_texts_fit_the_card(lesson):
    for path, text in wording(lesson.document).items():
        most = (36 if "choice" in path else 280) if path[-1] == "text" else 220
        assert len(re.sub(r"\{.*?\}", "0.000", text)) <= most, path


@every_lesson
@pytest.mark.parametrize("language", TRANSLATED)
def test_translations_have_the_same_texts_and_placeholders(lesson, language):
    file = ASSETS / "locale" / language / "lessons" / f"{lesson.id}.toml"
    translated, english = wording(tomllib.loads(file.read_text("utf-8"))), wording(lesson.document)
    assert translated.keys() == english.keys()
    for path, text in english.items():
        assert braces(translated[path]) == braces(text), path


@pytest.mark.parametrize("language", TRANSLATED)
def test_error_messages_are_translated_with_the_same_placeholders(language):
    def messages(code):
        return {key: braces(text) for key, text in templates(code).items() if key[:7] == "lesson."}

    assert messages(language) == messages("en")


def test_no_korean_particle_depends_on_the_sound_of_a_number():
    korean = ASSETS / "locale" / "ko"
    for file in [korean / "lessons.toml", *korean.glob("lessons/*.toml")]:
        after_placeholder = r"\}[)”]?(?:[은는이가을를과와로]|으로|이다|라고)(?![가-힣])"
        text = re.sub(r"\([^()]*\}\)", "", file.read_text("utf-8"))  # an aside is not read aloud
        assert not re.findall(after_placeholder, text), file.name
