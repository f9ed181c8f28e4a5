"""The Code tab: a script for what is on screen, and scikit-learn's second opinion."""

import tkinter as tk

import ttkbootstrap as ttk

from engine.files.code import script
from engine.files.sklearn_check import SklearnCheck, check_with_sklearn, question_of
from engine.messages import Message
from engine.teaching.numbers import show
from engine.teaching.working import Listing
from gui.kit import Kit
from gui.widgets.fields import Segments
from gui.widgets.grid import Grid
from gui.widgets.reader import Passage, Reader

_DIGITS = 7


class CodeTab(ttk.Frame):
    def __init__(self, kit: Kit, parent: tk.Misc) -> None:
        super().__init__(parent, padding=kit.gap(8))
        self._kit, self._workspace = kit, workspace = kit, kit.workspace
        self._checked: tuple[object, SklearnCheck] | None = None
        self.columnconfigure(0, weight=1)
        self.rowconfigure(1, weight=1)
        styles = Segments(
            kit,
            self,
            ("numpy", "sklearn"),
            "code_style.",
            lambda: workspace.display.code_style,
            lambda style: workspace.show(code_style=style),
            small=True,
        )
        styles.grid(row=0, column=0, sticky="w", pady=(0, kit.gap(4)))
        hides = workspace.lesson.hides
        kit.controls["code_style"] = kit.shown_if(styles, lambda: not hides("code_style"))
        for column, name in enumerate(("copy_code", "export_code"), 1):
            kit.controls[name] = kit.command_button(self, name, padding=(kit.gap(7), kit.gap(2)))
            kit.controls[name].grid(
                row=0, column=column, padx=(kit.gap(3), 0), pady=(0, kit.gap(4))
            )
            kit.shown_if(kit.controls[name], lambda: not hides("copy_code"))
        self.reader = Reader(kit, self, self._version, self._passages, code=True)
        self.reader.grid(row=1, column=0, columnspan=3, sticky="nsew")
        check = kit.controls["check_sklearn"] = kit.command_button(self, "check_sklearn")
        check.grid(row=2, column=0, columnspan=3, sticky="ew", pady=(kit.gap(4), 0))
        kit.shown_if(check, lambda: self.opinion() is None and not hides("check_sklearn"))
        self.table = Grid(
            kit, self, lambda: (self.opinion(), self._version()), self._listing, rows=4
        )
        self.table.grid(row=3, column=0, columnspan=3, sticky="ew", pady=(kit.gap(4), 0))
        kit.shown_if(self.table, self.opinion)

    def _version(self) -> object:
        workspace = self._workspace
        return (
            workspace.analysis,
            workspace.display.code_style,
            workspace.display.probe,
            workspace.playhead.step,
            workspace.lesson.pointed_code,
        )

    def _passages(self) -> list[Passage]:
        lines = script(self._workspace.scene, self._kit.look.say).splitlines()
        styles = ["comment" if line.lstrip().startswith("#") else "" for line in lines]
        if wanted := self._workspace.lesson.pointed_code:
            for at in [at for at, line in enumerate(lines) if wanted in line][:1]:
                styles[at] = "marked"
        return list(zip(lines, styles, strict=True))

    def check(self) -> None:
        scene = self._workspace.scene

        def done(opinion: SklearnCheck) -> None:
            self._checked = question_of(scene), opinion
            self._kit.changed()

        self._kit.worker.start(
            "check", lambda _: check_with_sklearn(scene), done, title=Message("busy.checking")
        )

    def opinion(self) -> SklearnCheck | None:
        """Only for as long as the points and the model are the ones that were checked."""
        scene = self._workspace.scene
        current = self._checked and self._checked[0] == question_of(scene) and scene.score
        return self._checked[1] if self._checked and current else None

    def _listing(self) -> Listing:
        scene, theirs, say = self._workspace.scene, self.opinion(), self._kit.look.say.text
        rows = []
        if theirs and (ours := scene.score):
            rows = [
                [say(name), show(a, _DIGITS), show(b, _DIGITS)]
                for name, a, b in theirs.beside(scene, ours)
            ]
        headers = ("", Message("window.ours"), theirs.library if theirs else "")
        return Listing(headers, len(rows), lambda wanted: [rows[k] for k in wanted])
