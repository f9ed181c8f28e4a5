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
from engine.teaching.numbers import Numeral, as_people_write, show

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
    """With `plain_numbers`, for a console, numbers stay as a program can read them.

    >>> Catalog("ko").number(2.273e14), Catalog("ko", plain_numbers=True).number(2.273e14)
    ('227.3조', '2.273e14')
    """

    def __init__(self, language: str = ENGLISH, *, plain_numbers: bool = False) -> None:
        self.language, self._plain_numbers = language, plain_numbers
        self._templates = templates(ENGLISH) | templates(language)
        named = (each.split(":") for each in self._templates["number.powers_of_ten"].split(","))
        self._large_words = {int(power): word for power, word in named}

    def __contains__(self, key: str) -> bool:
        return key in self._templates

    def __call__(self, key: str, /, **facts: Any) -> str:
        """The words for `key`, or for `key_one` where that exists and `count` is 1."""
        if facts.get("count") == 1 and f"{key}_one" in self._templates:
            key += "_one"
        return self.fill(self._templates[key], facts)

    def text(self, text: Text) -> str:
        if isinstance(text, Numeral) and not self._plain_numbers:
            return as_people_write(text, self._large_words)
        return text if isinstance(text, str) else self(text.key, **text.facts)

    def number(self, value: float | None, digits: int = 4, *, trim: bool = False) -> str:
        """For a number that stands outside any sentence."""
        return self.text(show(value, digits, trim=trim))

    def fill(self, template: str, facts: dict[str, Any]) -> str:
        return template.format_map({name: self._word(value) for name, value in facts.items()})

    def _word(self, value: Any) -> str:
        if isinstance(value, str | Message):
            return self.text(value)
        if isinstance(value, list | tuple):
            return ", ".join(map(self._word, value))
        if isinstance(value, numbers.Integral):
            return f"{value:,}"
        return self.number(value, trim=True)
