"""The preferences. They hold for this run even if they cannot be written."""

from collections.abc import Callable
from typing import Any

from msgspec import structs

from engine.files.preferences import Preferences, load_preferences, update_preferences
from engine.messages import Refusal
from gui.kit import Kit


class Memory:
    def __init__(self, kit: Kit) -> None:
        self._workspace, self.now = kit.workspace, load_preferences()
        self._complained = False

    def change(self, how: Callable[[Preferences], Preferences]) -> None:
        self.now = how(self.now)
        try:
            update_preferences(how)
        except Refusal as refusal:
            if not self._complained:
                self._workspace.notice.tell(*self._workspace.notice.sentences, refusal.message)
            self._complained = True

    def set(self, **values: Any) -> None:
        self.change(lambda old: structs.replace(old, **values))
