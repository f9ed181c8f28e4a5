"""A command is declared once, and its menu entry, shortcut and button all come from that."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass

IS_MAC = sys.platform == "darwin"
# macOS calls the right button 2 under Tk 8.6 and 3 under Tk 9.
RIGHT_CLICKS = "<Button-3>", *(["<Button-2>", "<Control-Button-1>"] if IS_MAC else [])
_KEY_NAMES = {
    "Mod": "Command" if IS_MAC else "Ctrl",
    "Control": "Ctrl",
    "space": "Space",
    "plus": "+",
    "equal": "=",
    "minus": "-",
    "bracketleft": "[",
    "bracketright": "]",
    "Escape": "Escape" if IS_MAC else "Esc",
}


@dataclass(frozen=True)
class Command:
    """Its label is command.<name> in the catalog, and its tooltip tip.<name>."""

    name: str
    run: Callable[[], object]
    enabled: Callable[[], object] = lambda: True
    keys: tuple[str, ...] = ()  # such as "Mod-Shift-z": Mod is Ctrl, or Command on macOS
    checked: Callable[[], object] | None = None
    in_text: bool = False  # whether its keys also work while a text field has the focus

    @property
    def shortcut(self) -> str:
        parts = self.keys[0].split("-") if self.keys else []
        return "+".join(_KEY_NAMES.get(part, part.capitalize()) for part in parts)

    def sequences(self) -> Iterator[str]:
        """Tk's spellings of its keys, with and without Caps Lock."""
        for keys in self.keys:
            *held, key = keys.replace("Mod", "Command" if IS_MAC else "Control").split("-")
            for spelling in {key, key.upper() if len(key) == 1 else key}:
                yield "<" + "-".join([*held, "Key", spelling]) + ">"


class Commands:
    def __init__(
        self, attempt: Callable[[Callable[[], object]], None], admit: Callable[[str], None]
    ) -> None:
        self._attempt, self._admit = attempt, admit
        self._by_name: dict[str, Command] = {}

    def add(self, *commands: Command) -> None:
        self._by_name |= {command.name: command for command in commands}

    def __getitem__(self, name: str) -> Command:
        return self._by_name[name]

    def __iter__(self) -> Iterator[Command]:
        return iter(self._by_name.values())

    def run(self, name: str) -> None:
        def admitted() -> None:
            self._admit(name)  # a lesson may refuse
            self[name].run()

        if self[name].enabled():
            self._attempt(admitted)
