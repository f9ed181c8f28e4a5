"""Around one lesson: its mistakes, starting it over, and handing it in."""

from collections.abc import Callable
from pathlib import Path

import ttkbootstrap as ttk

from engine.lessons import Lesson, LessonPlayer, hand_in, read_lesson
from engine.lessons.fields import Mistakes
from engine.lessons.library import HAND_IN_SUFFIX
from engine.messages import Message, Refusal
from gui.dialogs.files import ask_where_to_save
from gui.kit import Kit
from gui.systems import take_held_syllable
from gui.widgets.dialog import Dialog
from gui.widgets.reader import Passage, Reader

_WIDTH = 380


def read_then(kit: Kit, path: Path, done: Callable[[Lesson], None]) -> None:
    """One mistake fits the status line; more are listed."""

    def refused(refusal: Refusal) -> None:
        if isinstance(refusal, Mistakes) and len(refusal.all) > 1:
            MistakesDialog(kit, refusal.all)
            refusal = Refusal("course.mistakes", name=path.name, count=len(refusal.all))
        kit.refuse(refusal)

    for old in [each for each in kit.root.winfo_children() if isinstance(each, MistakesDialog)]:
        old.close()
    title = Message("busy.opening")
    kit.worker.start("open", lambda go: read_lesson(path, go), done, title=title, refused=refused)


class MistakesDialog(Dialog):
    def __init__(self, kit: Kit, mistakes: list[Message]) -> None:
        super().__init__(kit, "mistakes")

        def passages() -> list[Passage]:
            return [(f"• {kit.look.say.text(each)}", "") for each in mistakes]

        self.reader = Reader(kit, self.body, lambda: True, passages, size=(80, 16))
        self.reader.grid(sticky="nsew")
        self.body.rowconfigure(0, weight=1)
        self.present(self.reader.text)


class StartOverDialog(Dialog):
    """It asks, since this alone cannot be undone."""

    def __init__(self, kit: Kit, start_over: Callable[[], None]) -> None:
        super().__init__(kit, "start_over")

        def agree() -> None:
            self.close()
            start_over()

        self.body.columnconfigure(0, minsize=kit.px(_WIDTH / 2))
        kit.paragraph(self.body, "course.start_over").grid(columnspan=2, sticky="ew")
        cancel = kit.button(self.body, "command.cancel", self.close)
        cancel.grid(row=1, column=0, sticky="e", padx=kit.gap(6), pady=(kit.gap(10), 0))
        self.agree = kit.button(self.body, "command.start_over", agree, "primary")
        self.agree.grid(row=1, column=1, pady=(kit.gap(10), 0))
        self.present(cancel)


class HandInDialog(Dialog):
    def __init__(self, kit: Kit, player: LessonPlayer, present: Callable[[], object]) -> None:
        super().__init__(kit, "hand_in")
        self._player = player
        self._complaint: Message | None = None
        self.body.columnconfigure(0, minsize=kit.px(_WIDTH))
        kit.paragraph(self.body, self._summary).grid(sticky="ew")
        kit.label(self.body, "hand_in.name", font="Strong").grid(sticky="w", pady=(kit.gap(10), 0))
        self.entry = ttk.Entry(self.body)
        self.entry.grid(sticky="ew")
        self.entry.bind("<Return>", lambda _: kit.attempt(self._save))
        alarm = kit.paragraph(self.body, lambda: kit.look.say.text(self._complaint or ""), "alarm")
        alarm.grid(sticky="ew")
        self.save = kit.button(self.body, "hand_in.save", self._save, "primary")
        self.save.grid(sticky="e", pady=(kit.gap(4), 0))
        kit.once(self, lambda: present() is not player, self.close)
        self.present(self.entry)

    def _summary(self) -> str:
        records, say = self._player.attempt.records, self.kit.say
        left = [number for number, record in enumerate(records, 1) if not record.outcome]
        summary = say("hand_in.summary", done=len(records) - len(left), count=len(records))
        return f"{summary} {say('hand_in.left', steps=left)}" if left else summary

    def _save(self) -> None:
        kit, lesson = self.kit, self._player.lesson
        take_held_syllable(self.entry)
        try:
            name = hand_in.clean_name(self.entry.get())
            stem = f"{name} - {lesson.title}"
            if (path := ask_where_to_save(kit, {"hand_in": HAND_IN_SUFFIX}, title=stem)) is None:
                return
            hand_in.write(path, lesson, self._player.attempt, name)
        except Refusal as refusal:
            self._complaint = refusal.message
        else:
            self.close()
            kit.workspace.notice.tell(Message("hand_in.saved", name=path.name))
