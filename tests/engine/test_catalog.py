"""The catalogs agree with each other, and with the source that asks them for words."""

import ast
import re
import shutil
from functools import cache
from string import Formatter

import pytest

from engine import lessons
from engine.messages import Message
from engine.paths import ASSETS
from engine.teaching import catalog
from engine.teaching.catalog import ENGLISH, Catalog, language_for, languages, templates

ROOT = ASSETS.parent
TRANSLATIONS = [language for language in languages() if language != ENGLISH]
# Tables whose own name is a variable too, as in f"{name}.{value}".
BUILT_FROM_A_NAME = ("keyboard.", "mouse.", "loss.", "start.", "optimizer.")


def placeholders(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name is not None}


@cache
def source_nodes():
    files = [ROOT / "main.py", *ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]
    files += ROOT.glob("packaging/*.py")
    return [
        (file.relative_to(ROOT), node)
        for file in files
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
    ]


def literals(node):
    """The strings that an argument can be: both sides of `"a" if test else "b"`."""
    if isinstance(node, ast.IfExp):
        return literals(node.body) + literals(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def literal_requests():
    """Where, the key and the facts' names, of each Message, Refusal or say with a literal key."""
    for file, node in source_nodes():
        if isinstance(node, ast.Call) and node.args:
            callee = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            if callee in ("Message", "Refusal", "say"):
                for key in literals(node.args[0]):
                    yield f"{file}:{node.lineno}", key, {fact.arg for fact in node.keywords}


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_language_has_the_keys_of_english(language):
    assert templates(language).keys() == templates(ENGLISH).keys()


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_language_has_the_placeholders_of_english(language):
    english = templates(ENGLISH)
    differing = [
        key
        for key, words in templates(language).items()
        if placeholders(words) != placeholders(english.get(key, words))
    ]
    assert differing == []


def test_no_korean_particle_depends_on_a_placeholder():
    particle = re.compile(
        r"\}[”’]?(은|는|이|가|을|를|과|와|로|으로)(?![가-힣])|[은이을과]\([는가를와]\)"
    )
    assert [key for key, words in templates("ko").items() if particle.search(words)] == []


def test_every_literal_key_in_the_source_exists():
    requests = list(literal_requests())
    assert len(requests) > 100
    assert [(where, key) for where, key, _ in requests if key not in templates(ENGLISH)] == []


def test_every_literal_key_is_given_its_facts():
    lacking = [
        (where, key)
        for where, key, facts in literal_requests()
        if None not in facts  # None stands for **facts
        and not placeholders(templates(ENGLISH).get(key, "")) <= facts
    ]
    assert lacking == []


def test_no_english_key_is_unused():
    """A key is used if the source has it whole, or has its prefix, alone or in an f-string."""
    whole = {text for _, node in source_nodes() for text in literals(node)}
    openings = [node.values[:1] for _, node in source_nodes() if isinstance(node, ast.JoinedStr)]
    prefixes = tuple(
        text for opening in openings for part in opening for text in literals(part) if "." in text
    )
    prefixes += (*(text for text in whole if re.fullmatch(r"\w+\.", text)), *BUILT_FROM_A_NAME)
    unused = [
        key
        for key in templates(ENGLISH)
        if not ({key, key.removesuffix("_one")} & whole or key.startswith(prefixes))
    ]
    assert unused == []


@pytest.mark.parametrize(
    ("spelling", "language"),
    [
        ("ko_KR.UTF-8", "ko"),  # Linux
        ("ko_KR.eucKR", "ko"),
        ("ko_KR", "ko"),  # macOS
        ("ko-Kore-KR", "ko"),
        ("Korean_Korea.949", "ko"),  # Windows
        ("ko-KR", "ko"),
        ("ko", "ko"),
        ("en_US.UTF-8", "en"),
        ("en_KR", "en"),
        ("English_United States.1252", "en"),
        ("kok_IN", "en"),  # Konkani
        ("C.UTF-8", "en"),
        ("POSIX", "en"),
        ("", "en"),
    ],
)
def test_the_language_comes_from_any_spelling_of_the_locale(spelling, language):
    assert language_for(spelling) == language


@pytest.fixture
def locales(tmp_path, monkeypatch):
    copy = shutil.copytree(catalog.LOCALES, tmp_path / "locale")
    monkeypatch.setattr(catalog, "LOCALES", copy)
    yield copy
    templates.cache_clear()


def test_a_copied_folder_becomes_a_language(locales):
    assert language_for("is_IS.UTF-8") == ENGLISH
    folder = shutil.copytree(locales / ENGLISH, locales / "is")
    english = (folder / "engine.toml").read_text("utf-8")
    icelandic = english.replace('"English"', '"Íslenska"').replace('"Epoch {', '"Umferð {')
    (folder / "engine.toml").write_text(icelandic, "utf-8")
    (folder / "window.toml").unlink()

    assert "is" in languages()
    assert language_for("is_IS.UTF-8") == language_for("Icelandic_Iceland.1252") == "is"
    say = Catalog("is")
    assert say("language.name") == "Íslenska"
    assert say.text(Message("position.epoch", epoch=3, epochs=1000)) == "Umferð 3 / 1,000"
    # What is not translated yet stays in English.
    assert say("menu.file") == "File"
    assert lessons.course("is")[0].title == lessons.course(ENGLISH)[0].title
