"""A question that must be answered before a table is plotted."""

from collections.abc import Callable
from functools import partial

from engine.table import Question
from gui.kit import Kit
from gui.widgets.dialog import Dialog


class QuestionDialog(Dialog):
    def __init__(self, kit: Kit, doubt: Question, answered: Callable[[str], None]) -> None:
        super().__init__(kit, "question")
        self._doubt, self._answered = doubt, answered
        gap = kit.gap(6)
        self.body.columnconfigure(0, minsize=kit.px(380))
        kit.paragraph(self.body, lambda: kit.look.say.text(doubt.message)).grid(sticky="ew")
        self.answers = [
            kit.button(self.body, partial(self._words, at), partial(self._answer, at), "primary")
            for at in range(len(doubt.answers))
        ]
        for button in *self.answers, kit.button(self.body, "command.cancel", self.close):
            button.grid(sticky="ew", pady=(gap, 0))
        self.present(self.answers[0])

    def _words(self, at: int) -> str:
        return self.kit.look.say.text(self._doubt.answers[at][1])

    def _answer(self, at: int) -> None:
        self.close()
        self._answered(self._doubt.answers[at][0])
