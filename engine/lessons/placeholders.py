"""{name} and {name:decimals} in a lesson's text. Not str.format, which can reach into objects."""

import math
import re

from engine.lessons.fields import require_known
from engine.lessons.stage import Stage
from engine.lessons.values import NUMBERS, VALUES, read_value
from engine.messages import Refusal
from engine.teaching.catalog import Catalog
from engine.teaching.numbers import DASH, show

_BRACES = re.compile(r"\{\{|\}\}|\{(?P<name>\w+)(?::(?P<decimals>[0-9]))?\}|(?P<stray>[{}])")
_MOST_DIGITS = 9


def placeholders(text: str) -> list[str]:
    """The names in `text`, or a Refusal if one of them cannot be filled."""
    names = []
    for found in _BRACES.finditer(text):
        if found["stray"]:
            raise Refusal("lesson.stray_brace", near=text[found.start() : found.start() + 20])
        if found["name"]:
            names.append(require_known(found["name"], NUMBERS))
    return names


def fill(text: str, stage: Stage, say: Catalog) -> str:
    def replacement(found: re.Match[str]) -> str:
        if not found["name"]:
            return found[0][0]
        number = read_value(found["name"], stage) if found["name"] in NUMBERS else None
        if number is None:
            return DASH
        if found["decimals"]:
            return say.text(_with_decimals(number, int(found["decimals"])))
        return say.text(VALUES[found["name"]].shown(number))

    return _BRACES.sub(replacement, text)


def _with_decimals(number: float, decimals: int) -> str:
    """Falls back on significant digits where that many decimals would be none, or too many."""
    size = abs(round(number, decimals))
    digits = decimals + 1 + math.floor(math.log10(size)) if size else 0
    return show(number, digits) if 0 < digits <= _MOST_DIGITS else show(number, 2, trim=True)
