"""The card that shows a lesson's present step, beside the live plots."""

import re
import tkinter as tk
from collections.abc import Callable
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from engine.lessons import Card, LessonPlayer
from gui.actions.course import Course
from gui.commands import IS_MAC
from gui.kit import Kit
from gui.widgets.scrolling import Scrolling

_WINDOW_COMMANDS = ("copy_code", "check_sklearn")  # what only the window can show


def _unbroken(text: str) -> str:
    """So that a line never ends in the middle of a formula."""
    return re.sub(" ([=+−×←]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)


class LessonCard(ttk.Frame):
    """Made for one LessonPlayer, and dropped with it."""

    def __init__(self, kit: Kit, parent: tk.Misc, course: Course, player: LessonPlayer) -> None:
        super().__init__(parent, padding=kit.gap(10), bootstyle="bordered")
        self._kit, self._course, self._player = kit, course, player
        self.card = player.card(kit.look.say)
        kit.follow(self, lambda: player.card(kit.look.say), self._take)
        self.columnconfigure(0, weight=1)
        self.rowconfigure(2, weight=1)

        kit.paragraph(self, lambda: self.card.title, font="Strong").grid(
            row=0, column=0, sticky="ew"
        )
        close = kit.command_button(
            self, "leave_lesson", "link", lambda: "✕", padding=(kit.gap(4), 0)
        )
        close.grid(row=0, column=1, sticky="ne")
        kit.label(self, self._progress, "muted", font="Small").grid(row=1, column=0, sticky="w")

        self.page = Scrolling(kit, self)
        self.page.grid(row=2, column=0, columnspan=2, sticky="nsew", pady=kit.gap(5))
        body = self.page.body
        self.text = kit.paragraph(body, lambda: _unbroken(self.card.text))
        self.text.grid(row=0, column=0, sticky="ew")
        self.choices = ttk.Frame(body)
        self.choices.grid(row=1, column=0, sticky="ew", pady=(kit.gap(3), 0))
        self.choices.columnconfigure(0, weight=1)
        kit.shown_if(self.choices, lambda: self.card.choices)
        kit.follow(self, lambda: len(self.card.choices), self._offer)
        self.hint = self._remark(
            2, lambda: "" if self.card.done else self.card.hint, lambda: "muted"
        )
        self.feedback = self._remark(
            3, self._feedback, lambda: "ols" if self._is_success() else "alarm"
        )

        row = ttk.Frame(self)
        row.grid(row=3, column=0, columnspan=2, sticky="ew")
        row.columnconfigure(2, weight=1)
        tight: dict[str, Any] = {"padding": (kit.gap(6), kit.gap(4))}
        self.buttons = {
            "hint": kit.button(row, "card.hint", player.toggle_hint, **tight),
            "show_me": kit.button(row, "card.show_me", self._show_me, **tight),
            "back": kit.button(row, "card.back", player.back, **tight),
            "next": kit.button(row, self._next_words, self._next, **tight),
        }
        for column, button in zip((0, 1, 3, 4), self.buttons.values(), strict=True):
            button.grid(row=0, column=column, padx=(kit.gap(3) * (column > 0), 0))
        for name, button in self.buttons.items():
            kit.tip(button, f"tip.card.{name}")
        kit.options(self.buttons["back"], state=lambda: "normal" if player.index else "disabled")
        kit.options(
            self.buttons["next"], bootstyle=lambda: "primary" if self.card.done else "neutral"
        )
        for name in "hint", "show_me":
            kit.options(
                self.buttons[name], state=lambda: "disabled" if self.card.done else "normal"
            )

    @property
    def wanted_height(self) -> int:
        return (
            self.winfo_reqheight() - self.page.winfo_reqheight() + self.page.body.winfo_reqheight()
        )

    def _take(self, card: Card) -> None:
        before, self.card = self.card, card
        if card.number != before.number:
            self.page.scroll_to(0)
        elif (card.chosen, card.done, bool(card.hint)) != (
            before.chosen,
            before.done,
            bool(before.hint),
        ):
            self._kit.clock.after(0.06, self._show_remark)

    def _show_remark(self) -> None:
        if self.winfo_exists():
            self.page.scroll_to(self.page.body.winfo_reqheight())

    def _progress(self) -> str:
        dots = " ".join("●" if k in self._player.finished else "○" for k in range(self.card.count))
        return (
            f"{self._kit.say('card.step', number=self.card.number, steps=self.card.count)}   {dots}"
        )

    def _is_success(self) -> bool:
        return self.card.done if self.card.is_right is None else self.card.is_right

    def _feedback(self) -> str:
        return self.card.feedback and ("✓ " if self._is_success() else "✕ ") + self.card.feedback

    def _remark(self, row: int, words: Callable[[], str], color: Callable[[], str]) -> ttk.Label:
        kit = self._kit
        label = kit.paragraph(self.page.body, lambda: _unbroken(words()))
        label.grid(row=row, column=0, sticky="ew", pady=(kit.gap(6), 0))
        kit.options(label, foreground=lambda: getattr(kit.palette, color()))
        return kit.shown_if(label, words)

    def _offer(self, count: int) -> None:
        kit = self._kit
        for old in self.choices.winfo_children():
            kit.forget(old)
        for at in range(count):
            button = tk.Button(
                self.choices, anchor="w", justify="left", relief="flat", width=1, cursor="hand2"
            )
            button.configure(command=partial(kit.attempt, partial(self._player.answer, at)))
            button.configure(padx=kit.gap(8), pady=kit.gap(3), borderwidth=0, highlightthickness=0)
            button.grid(row=at, column=0, sticky="ew", pady=kit.gap(2))
            kit.wrapping(button, kit.gap(20))
            kit.options(button, text=partial(self._choice_words, at))
            if IS_MAC:  # its buttons keep the system's face, on which our ink might not show
                continue
            kit.options(
                button,
                background=lambda: kit.palette.panel,
                activebackground=lambda: kit.palette.grid,
                foreground=lambda: kit.palette.text,
                activeforeground=lambda: kit.palette.text,
            )

    def _choice_words(self, at: int) -> str:
        card = self.card
        mark = "○" if card.chosen != at else "✓" if card.is_right else "✕"
        return f"{mark}  {card.choices[at]}" if at < len(card.choices) else ""

    def _show_me(self) -> None:
        for action in self._player.step.show_me:
            if action.name == "use" and action.value in _WINDOW_COMMANDS:
                self._kit.commands.run(action.value)
        self._player.show_me()

    def _is_last(self) -> bool:
        return self.card.number == self.card.count

    def _next_words(self) -> str:
        if not self._is_last():
            return self._kit.say("card.next")
        return self._kit.say("card.next_lesson" if self._course.following() else "card.finish")

    def _next(self) -> None:
        if not self._is_last():
            self._player.next()
        elif following := self._course.following():
            self._course.open(following)
        else:
            self._course.leave()
