"""W, b, MSE and R², large and always there, with the best fit's small beside each."""

import re
import tkinter as tk

import ttkbootstrap as ttk

from engine.state.scene import Scene
from engine.teaching import readouts
from engine.teaching.meanings import meaning
from engine.teaching.naming import feature_name
from engine.teaching.numbers import DASH
from gui.kit import Kit

_WEIGHTS_LISTED = 2
_FONTS = "Readout", "ReadoutTight", "Title"
_LONG_VALUE = "−0.008888"


class Readouts(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent)
        self._kit, self._width = kit, 10_000
        self.values: dict[str, ttk.Label] = {}
        self.targets: dict[str, ttk.Label] = {}
        for column, name in enumerate(readouts.PLACES):
            self._add(column, name)
        kit.sizing.follow(self, self._resized)
        # Those that a lesson holds back keep their room, so that no plot moves when they come.
        kit.follow(self, lambda: kit.px(56), lambda height: self.rowconfigure(0, minsize=height))

    @property
    def _scene(self) -> Scene:
        return self._kit.workspace.scene

    def _resized(self) -> None:
        self._width = self.winfo_width()
        self._kit.changed()

    def _is_list(self, name: str) -> bool:
        score = self._scene.score
        return name == "W" and score is not None and len(score.weights) > 1

    @property
    def _room(self) -> float:
        """In each cell."""
        return self._width / (5 if self._scene.analysis.split else 4) - self._kit.gap(6)

    def _fits(self, text: str, font: str, spare: int = 0) -> bool:
        return self._kit.measure(text, font) <= self._room - spare

    def _font(self, name: str) -> str:
        """By a number longer than almost any, so that it holds still while a run plays."""
        if self._is_list(name):
            return "Strong"
        texts = _LONG_VALUE, re.sub(r"\d", "8", self._value(name))
        fitting = (font for font in _FONTS if all(self._fits(text, font) for text in texts))
        return next(fitting, "Strong")

    def _number(self, value: float | None, font: str, spare: int = 0) -> str:
        """With fewer digits where it would be cut; nothing if even one digit is too many."""
        texts = (self._kit.look.say.number(value, digits) for digits in (4, 3, 2, 1))
        return next((text for text in texts if self._fits(text, font, spare)), "")

    def _add(self, column: int, name: str) -> None:
        kit = self._kit
        cell = ttk.Frame(self, takefocus=True)
        cell.grid(row=0, column=column, sticky="nsew")
        kit.options(cell, height=lambda: kit.px(56))

        def is_shown() -> bool:
            return name != "test_mse" or self._scene.analysis.split is not None

        kit.controls[name] = kit.shown_if(
            cell, lambda: is_shown() and not kit.workspace.lesson.hides(name)
        )
        kit.follow(
            cell,
            is_shown,
            lambda on: self.columnconfigure(column, weight=int(on), uniform="cell" * on),
        )
        # Placed, so that a longer number never moves its neighbours.
        caption = kit.label(cell, lambda: self._caption(name), "muted", font="Small")
        caption.place(x=0, y=0)
        target = self.targets[name] = kit.label(
            cell, lambda: self._target(name), "ols", font="Small"
        )
        target.place(in_=caption, relx=1, x=kit.gap(8), y=0, bordermode="outside")
        value = self.values[name] = ttk.Label(cell, width=30)
        value.place(x=0, rely=1, anchor="sw")
        kit.options(
            value,
            text=lambda: self._value(name),
            font=lambda: self._font(name),
            foreground=lambda: kit.look.line(self._scene.experiment.method)["color"],
        )
        for widget in cell, caption, value:
            kit.tip(widget, lambda: self.explanation(name))

    def explanation(self, name: str) -> str:
        say = self._kit.look.say
        meant = meaning(self._scene, readouts.shown(self._scene, name))
        return " ".join([say(f"tip.{self._key(name)}"), *map(say.text, meant)])

    def _key(self, name: str) -> str:
        """A model may have its own words for W and b."""
        own = f"{self._scene.experiment.model.kind}.{name}"
        return own if f"readout.{own}" in self._kit.look.say else readouts.shown(self._scene, name)

    @property
    def _goal(self) -> str:
        return self._kit.say(
            f"goal.{'ols' if self._scene.experiment.aims_at_ols else 'best'}.short"
        )

    def _caption(self, name: str) -> str:
        score, say = self._scene.score, self._kit.say
        if score and self._is_list(name):
            count = len(score.weights)
            key = "weights" if count <= _WEIGHTS_LISTED else "some_weights"
            return say(f"readout.{key}", shown=_WEIGHTS_LISTED, count=count)
        is_training = name in ("mse", "r2") and bool(self._scene.analysis.split)
        key = "training_" * is_training + self._key(name)
        caption = say(f"readout.{key}")
        target = self._best(name)
        beside = "" if target is None else f"{self._goal} {self._kit.look.say.number(target)}"
        if self._fits(f"{caption} {beside}", "Small", self._kit.gap(14)):
            return caption
        short = f"readout.short.{key}"
        return say(short) if short in self._kit.look.say else caption

    def _best(self, name: str) -> float | None:
        scene = self._scene
        if scene.target is None or scene.score is None or self._is_list(name):
            return None
        if "best" in scene.hidden:
            return None
        return readouts.value(scene, scene.target, name)

    def _target(self, name: str) -> str:
        if (best := self._best(name)) is None:
            return ""
        taken = self._kit.measure(f"{self._caption(name)} {self._goal} ", "Small") + self._kit.gap(
            8
        )
        number = self._number(best, "Small", taken)
        return number and f"{self._goal} {number}"

    def _value(self, name: str) -> str:
        scene, score = self._scene, self._scene.score
        if score is None:
            return DASH
        kit, say, lines = self._kit, self._kit.look.say, []
        if not self._is_list(name):
            return self._number(readouts.value(scene, score, name), "Strong")
        for term, weight in enumerate(score.weights[:_WEIGHTS_LISTED], 1):
            title = say.text(feature_name(scene.data.columns, term))
            number = self._number(weight, "Strong", kit.measure("…: ", "Strong"))
            room = self._room - kit.measure(f": {number}", "Strong")
            lines.append(f"{kit.fitted(title, room, 'Strong')}: {number}")
        return "\n".join(lines)
