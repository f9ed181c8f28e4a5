"""The card that shows a lesson's present step, beside the live plots."""

import re
import tkinter as tk
from collections.abc import Callable
from functools import partial
from typing import Any

import ttkbootstrap as ttk

from engine.lessons import Card, LessonPlayer
from engine.lessons.player import Review
from gui.actions.course import Course
from gui.commands import IS_MAC
from gui.kit import Kit
from gui.systems import take_held_syllable
from gui.widgets.scrolling import Scrolling

_WINDOW_COMMANDS = ("copy_code", "check_sklearn")  # what only the window can show
_TONES = {  # a sign and a colour
    "": ("", "text"),
    "right": ("✓ ", "ols"),
    "shown": ("◐ ", "descent"),
    "near": ("→ ", "descent"),
    "wrong": ("✕ ", "alarm"),
}
_SPACED_DOTS = 10  # more steps than this leave no room between their dots


def _unbroken(text: str) -> str:
    """So that a line never ends in the middle of a formula."""
    return re.sub(" ([=+−×←]) ", "\N{NO-BREAK SPACE}\\1\N{NO-BREAK SPACE}", text)


class LessonCard(ttk.Frame):
    """Made for one LessonPlayer, and dropped with it."""

    def __init__(self, kit: Kit, parent: tk.Misc, course: Course, player: LessonPlayer) -> None:
        super().__init__(parent, padding=kit.gap(10), bootstyle="bordered")
        self._kit, self._course, self._player = kit, course, player
        self.card = player.card(kit.look.say)
        self.buttons: dict[str, ttk.Button] = {}
        kit.follow(self, lambda: player.card(kit.look.say), self._take)
        self.columnconfigure(0, weight=1)
        self.rowconfigure(2, weight=1)
        self._add_heading()

        self.page = Scrolling(kit, self)
        self.page.grid(row=2, column=0, columnspan=2, sticky="nsew", pady=kit.gap(5))
        body = self.page.body
        self.text = kit.paragraph(body, lambda: _unbroken(self.card.text))
        self.text.grid(row=0, column=0, sticky="ew")
        kit.shown_if(self.text, lambda: not self._is_brief())
        self.choices = ttk.Frame(body)
        self.choices.grid(row=1, column=0, sticky="ew", pady=(kit.gap(3), 0))
        self.choices.columnconfigure(0, weight=1)
        kit.shown_if(self.choices, lambda: self.card.choices)
        kit.follow(self, lambda: len(self.card.choices), self._offer)
        self._add_entry(body)
        self.hint = self._remark(3, self._hint, lambda: "muted")
        self.feedback = self._remark(4, self._feedback, lambda: _TONES[self.card.tone][1])
        self._add_buttons()

    @property
    def wanted_height(self) -> int:
        return (
            self.winfo_reqheight() - self.page.winfo_reqheight() + self.page.body.winfo_reqheight()
        )

    def _add_heading(self) -> None:
        kit, player = self._kit, self._player

        def title() -> str:
            if isinstance(player, Review):
                return kit.say("card.reviewing", learner=player.learner, title=self.card.title)
            return self.card.title

        kit.paragraph(self, title, font="Strong").grid(row=0, column=0, sticky="ew")
        close = kit.command_button(
            self, "leave_lesson", "link", lambda: "✕", padding=(kit.gap(4), 0)
        )
        close.grid(row=0, column=1, sticky="ne")
        row = ttk.Frame(self)
        row.grid(row=1, column=0, columnspan=2, sticky="ew")
        row.columnconfigure(0, weight=1)
        progress = kit.paragraph(row, self._progress, "muted", font="Small")
        kit.tip(progress, "tip.card.progress").grid(row=0, column=0, sticky="ew")
        if not (player.lesson.built_in or isinstance(player, Review)):
            self.buttons["hand_in"] = kit.command_button(row, "hand_in", "link", padding=0, width=0)
            self.buttons["hand_in"].grid(row=0, column=1, sticky="n")

    def _add_entry(self, body: tk.Misc) -> None:
        kit, row = self._kit, ttk.Frame(body)
        row.grid(row=2, column=0, sticky="ew", pady=(kit.gap(6), 0))
        row.columnconfigure(0, weight=1)
        self.entry = ttk.Entry(row, width=1)
        self.entry.grid(row=0, column=0, sticky="ew", padx=(0, kit.gap(4)))
        for key in "<Return>", "<KP_Enter>":
            self.entry.bind(key, lambda _: kit.attempt(self._submit))
        self.buttons["check"] = kit.button(row, "card.check", self._submit, "primary-outline")
        kit.tip(self.buttons["check"], "tip.card.check").grid(row=0, column=1)

        def takes_typing() -> bool:
            return self.card.kind in ("number", "words") and self.card.tone != "shown"

        def fill(_visit: object) -> None:
            self.entry.delete(0, "end")
            self.entry.insert(0, self.card.typed)
            if takes_typing() and not self.card.done:
                self.entry.focus_set()
            elif str(self.tk.call("focus")) == str(self.entry):
                kit.controls["data_plot"].focus_set()

        kit.shown_if(row, takes_typing)
        kit.follow(row, lambda: self._player.visit, fill)

    def _add_buttons(self) -> None:
        kit, player, row = self._kit, self._player, ttk.Frame(self)
        row.grid(row=3, column=0, columnspan=2, sticky="ew")
        row.columnconfigure(2, weight=1)
        tight: dict[str, Any] = {"padding": (kit.gap(6), kit.gap(4))}
        actions = {
            "hint": (0, player.toggle_hint),
            "show_me": (1, self._show_me),
            "try_again": (1, player.try_again),
            "back": (3, player.back),
            "next": (4, self._next),
        }
        for name, (column, action) in actions.items():
            words = self._next_words if name == "next" else kit.words(f"card.{name}")
            self.buttons[name] = button = kit.button(row, words, action, **tight)
            button.grid(row=0, column=column, padx=(kit.gap(3) * (column > 0), 0))
            kit.tip(button, f"tip.card.{name}")

        def helps(name: str) -> bool:
            is_offered = kit.workspace.lesson.shows(name) and self.card.tone != "shown"
            return is_offered and not isinstance(player, Review)

        for name in "hint", "show_me":
            button = kit.shown_if(self.buttons[name], partial(helps, name))
            kit.options(button, state=lambda: "disabled" if self.card.done else "normal")
        kit.shown_if(self.buttons["try_again"], lambda: self.card.tone == "shown")
        kit.options(self.buttons["back"], state=lambda: "normal" if player.index else "disabled")
        kit.options(
            self.buttons["next"], bootstyle=lambda: "primary" if self.card.done else "neutral"
        )

    def _take(self, card: Card) -> None:
        before, self.card = self.card, card
        if card.number != before.number:
            self.page.scroll_to(0)
        elif (card.chosen, card.tone, bool(card.hint)) != (
            before.chosen,
            before.tone,
            bool(before.hint),
        ):
            self._kit.clock.after(0.06, self._show_remark)

    def _show_remark(self) -> None:
        if self.winfo_exists():
            self.page.scroll_to(self.page.body.winfo_reqheight())

    def _is_brief(self) -> bool:
        """Once it is done, a step that shares the panel with a long tab says only what it found."""
        workspace, is_review = self._kit.workspace, isinstance(self._player, Review)
        return self.card.done and workspace.display.tab != "settings" and not is_review

    def _progress(self) -> str:
        player, card, say = self._player, self.card, self._kit.say
        signs = dict.fromkeys(player.shown, "◐") | dict.fromkeys(player.finished, "●")
        gap = " " * (card.count <= _SPACED_DOTS)
        dots = gap.join(signs.get(index, "○") for index in range(card.count))
        optional = "" if player.index in player.lesson.required else f" ({say('card.optional')})"
        return f"{say('card.step', number=card.number, steps=card.count)}{optional}   {dots}"

    def _hint(self) -> str:
        card = self.card
        if card.done:
            return ""
        is_unprompted = card.kind == "click" and not card.feedback
        return card.hint or self._kit.say("card.click_to_answer") * is_unprompted

    def _feedback(self) -> str:
        """A hint takes its place, so that the card stays short."""
        card, best = self.card, self._player.best
        if not card.feedback or (card.hint and not card.done):
            return ""
        record = "" if best is None else " " + self._kit.say("card.best", value=best)
        return _TONES[card.tone][0] + card.feedback + record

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
            kit.shown_if(button, partial(self._offers, at))
            if IS_MAC:  # its buttons keep the system's face, on which our ink might not show
                continue
            kit.options(
                button,
                background=lambda: kit.palette.panel,
                activebackground=lambda: kit.palette.grid,
                foreground=lambda: kit.palette.text,
                activeforeground=lambda: kit.palette.text,
            )

    def _offers(self, at: int) -> bool:
        return self.card.chosen == at or not self._is_brief()

    def _choice_words(self, at: int) -> str:
        card = self.card
        mark = _TONES[card.tone][0].strip() if card.chosen == at else "○"
        return f"{mark}  {card.choices[at]}" if at < len(card.choices) else ""

    def _submit(self) -> None:
        take_held_syllable(self.entry)
        self._player.type_answer(self.entry.get())
        self.entry.selection_range(0, "end")
        if self._player.done:
            self.entry.selection_clear()
            self.buttons["next"].focus_set()

    def _show_me(self) -> None:
        self._player.show_me()
        for action in self._player.step.show_me:
            if action.name == "use" and action.value in _WINDOW_COMMANDS:
                self._kit.commands.run(action.value)

    def _is_last(self) -> bool:
        return self.card.number == self.card.count

    def _next_words(self) -> str:
        if not self._is_last():
            return self._kit.say("card.next")
        return self._kit.say("card.next_lesson" if self._course.following() else "card.finish")

    def _next(self) -> None:
        if self._is_last():
            self._course.finish()
        else:
            self._player.next()
