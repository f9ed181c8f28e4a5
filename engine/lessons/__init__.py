"""The guided course. Listing it reads only titles; the rest is imported when first wanted."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.lessons.library import Lesson, course

if TYPE_CHECKING:
    from engine.lessons.card import Card
    from engine.lessons.player import LessonPlayer
    from engine.lessons.reading import read_lesson

__all__ = ["Card", "Lesson", "LessonPlayer", "course", "read_lesson"]
_LAZY_MODULES = {"Card": "card", "LessonPlayer": "player", "read_lesson": "reading"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY_MODULES:
        raise AttributeError(name)
    return getattr(import_module(f"{__name__}.{_LAZY_MODULES[name]}"), name)
