"""The glossary, the shortcuts and the credits."""

from collections.abc import Callable, Iterator

from engine.teaching.catalog import ENGLISH, templates
from engine.version import VERSION
from gui.kit import Kit
from gui.widgets.dialog import Dialog
from gui.widgets.reader import Passage, Reader


def _keys_under(prefix: str) -> list[str]:
    return [key.removeprefix(prefix) for key in templates(ENGLISH) if key.startswith(prefix)]


def glossary(kit: Kit) -> Iterator[Passage]:
    """Each term's sentence is its tooltip."""
    for name in _keys_under("glossary."):
        yield kit.say(f"glossary.{name}"), "heading"
        yield kit.say(f"tip.{name}"), ""


def shortcuts(kit: Kit) -> Iterator[Passage]:
    yield kit.say("help.commands"), "heading"
    for command in kit.commands:
        if command.keys:
            yield f"{command.shortcut}\t{kit.say(f'command.{command.name}')}", ""
    for group in "keyboard", "mouse":
        yield kit.say(f"help.{group}"), "heading"
        for name in _keys_under(f"{group}."):
            yield kit.say(f"{group}.{name}"), ""


def about(kit: Kit) -> Iterator[Passage]:
    yield f"Regression Lab {VERSION}", "heading"
    yield kit.say("help.about"), ""
    yield kit.say("help.data"), "heading"
    for name in _keys_under("credit."):
        yield kit.say(f"credit.{name}"), ""


PAGES: dict[str, Callable[[Kit], Iterator[Passage]]] = {
    "glossary": glossary,
    "shortcuts": shortcuts,
    "about": about,
}


class HelpDialog(Dialog):
    def __init__(self, kit: Kit, page: str) -> None:
        super().__init__(kit, page)
        size = (70, 11 if page == "about" else 22)
        self.reader = Reader(kit, self.body, lambda: True, lambda: [*PAGES[page](kit)], size=size)
        self.reader.text.configure(tabs=kit.px(170))
        self.reader.grid(sticky="nsew")
        self.body.rowconfigure(0, weight=1)
        self.present(self.reader.text)
