"""What the engine has to say, as keys and facts. A Catalog turns them into words."""

from typing import Any


class Message:
    """A catalog key with the values for its placeholders.

    A value is a str (shown as it is), an int, a float, another Message, or a list of these.
    """

    __slots__ = ("facts", "key")

    def __init__(self, key: str, /, **facts: Any) -> None:
        self.key, self.facts = key, facts

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.key, self.facts) == (other.key, other.facts)

    def __hash__(self) -> int:
        return hash(self.key)

    def __repr__(self) -> str:
        return f"Message({self.key!r}, {self.facts!r})"


Text = Message | str  # a str is the user's own text, and is never translated


class Refusal(Exception):
    """Input that cannot be used, with the one sentence that says why."""

    def __init__(self, key: str, /, **facts: Any) -> None:
        self.message = Message(key, **facts)
        super().__init__(self.message)
