"""Tabs for a place that may be too narrow for them."""

from typing import Any

from gui.kit import Kit
from gui.widgets.fields import Segments


class WrappingTabs(Segments):
    """Those that do not fit go on to another row. It takes whatever width it is given."""

    def __init__(self, kit: Kit, *arguments: Any, **options: Any) -> None:
        super().__init__(kit, *arguments, **options)
        self._gap = kit.gap(2)
        for button in self.buttons.values():
            button.place(x=0, y=0)
            kit.sizing.follow(button, self._wrap)
        kit.sizing.follow(self, self._wrap)
        self.configure(width=1, height=1)

    def _wrap(self) -> None:
        height = max(button.winfo_reqheight() for button in self.buttons.values())
        x = y = 0
        for button in self.buttons.values():
            if x and x + button.winfo_reqwidth() > self.winfo_width() > 1:
                x, y = 0, y + height + self._gap
            button.place(x=x, y=y)
            x += button.winfo_reqwidth() + self._gap
        self.configure(height=y + height)
