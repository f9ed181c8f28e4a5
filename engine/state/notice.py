"""What is said in place of the diagnosis, until the next edit."""

from collections.abc import Callable

from engine.messages import Text


class Notice:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed = changed
        self.sentences: tuple[Text, ...] = ()
        self.is_refusal = False

    def tell(self, *sentences: Text, refusing: bool = False) -> None:
        self.sentences, self.is_refusal = sentences, refusing
        self._changed()

    def clear(self) -> None:
        self.tell()
