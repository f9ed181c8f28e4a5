"""The words of one language: every TOML file in assets/locale/<code>/, merged."""

import locale
import numbers
import re
import tomllib
from collections.abc import Iterator
from functools import cache
from typing import Any

from engine.messages import Message, Text
from engine.paths import ASSETS
from engine.teaching.numbers import show

LOCALES = ASSETS / "locale"
ENGLISH = "en"


def languages() -> list[str]:
    return sorted(folder.name for folder in LOCALES.iterdir() if folder.is_dir())


def language_for(locale_name: str) -> str:
    """From any system's spelling: ko_KR.UTF-8, ko_kr or Korean_Korea.949."""
    spoken = re.split(r"[_.-]", locale.normalize(re.split(r"[_.-]", locale_name)[0].lower()))[0]
    return spoken if spoken in languages() else ENGLISH


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


@cache
def templates(language: str) -> dict[str, str]:
    files = sorted((LOCALES / language).glob("*.toml"))
    return dict(pair for file in files for pair in _flatten(tomllib.loads(file.read_text("utf-8"))))


class Catalog:
    """
    >>> Catalog("en").text(Message("number.too_large", most=1e100))
    'Type a number no larger than 1e100.'
    """

    def __init__(self, language: str = ENGLISH) -> None:
        self.language = language
        self._templates = templates(ENGLISH) | templates(language)

    def __contains__(self, key: str) -> bool:
        return key in self._templates

    def __call__(self, key: str, /, **facts: Any) -> str:
        """The words for `key`, or for `key_one` where that exists and `count` is 1."""
        if facts.get("count") == 1 and f"{key}_one" in self._templates:
            key += "_one"
        return self.fill(self._templates[key], facts)

    def text(self, text: Text) -> str:
        return text if isinstance(text, str) else self(text.key, **text.facts)

    def fill(self, template: str, facts: dict[str, Any]) -> str:
        return template.format_map({name: self._word(value) for name, value in facts.items()})

    def _word(self, value: Any) -> str:
        if isinstance(value, str | Message):
            return self.text(value)
        if isinstance(value, list | tuple):
            return ", ".join(map(self._word, value))
        if isinstance(value, numbers.Integral):
            return f"{value:,}"
        return show(value, trim=True)
