"""Text to read and copy, but not to change."""

import tkinter as tk
from collections.abc import Callable, Sequence

import ttkbootstrap as ttk

from gui.kit import Kit
from gui.widgets.scrollbar import AutoScrollbar

Passage = tuple[str, str]  # text, and its style: "", "heading", "comment" or "marked"


class Reader(ttk.Frame):
    def __init__(
        self,
        kit: Kit,
        parent: tk.Misc,
        version: Callable[[], object],
        passages: Callable[[], Sequence[Passage]],
        *,
        code: bool = False,
        size: tuple[int, int] = (1, 1),
    ) -> None:
        super().__init__(parent)
        self._kit, self._passages = kit, passages
        self.passages: Sequence[Passage] = ()
        self.text = text = tk.Text(
            self,
            font="TkFixedFont" if code else "TkDefaultFont",
            wrap="none" if code else "word",
            spacing1=0 if code else kit.gap(3),
            width=size[0],
            height=size[1],
            state="disabled",
            takefocus=True,
            borderwidth=0,
            highlightthickness=0,
            padx=kit.gap(6),
        )
        text.tag_configure("heading", font="Strong", spacing1=kit.gap(7))
        text.grid(row=0, column=0, sticky="nsew")
        self.rowconfigure(0, weight=1)
        self.columnconfigure(0, weight=1)
        text.configure(yscrollcommand=AutoScrollbar(self, text.yview).set)
        if code:
            across = ttk.Scrollbar(self, orient="horizontal", command=text.xview)
            across.grid(row=1, column=0, sticky="ew")
            text.configure(xscrollcommand=across.set)
        text.bind("<Up>", lambda _: self._scroll(-1))
        text.bind("<Down>", lambda _: self._scroll(1))
        text.bind("<Button-1>", lambda _: text.focus_set())
        kit.follow_size(text)
        kit.sizing.follow(text, self._show_mark)
        kit.follow(self, lambda: kit.palette, lambda _: self._recolour(code=code))
        kit.follow(self, lambda: self.winfo_viewable() and (version(), kit.look), self._write)

    def _scroll(self, lines: int) -> str:
        self.text.yview_scroll(lines, "units")
        return "break"  # or Tk would scroll back to its unseen cursor

    def _recolour(self, *, code: bool) -> None:
        palette = self._kit.palette
        paper = palette.panel if code else palette.background
        self.text.configure(background=paper, foreground=palette.text)
        self.text.configure(selectbackground=palette.descent, selectforeground=palette.background)
        self.text.tag_configure("comment", foreground=palette.ols)
        self.text.tag_configure("marked", background=palette.points, foreground=palette.background)

    def _write(self, version: object) -> None:
        if not version or (passages := self._passages()) == self.passages:
            return
        text, top = self.text, self.text.yview()[0]
        text.configure(state="normal")
        if len(passages) == len(self.passages):  # only lines that differ, while a run plays
            changed = [k for k, passage in enumerate(passages) if passage != self.passages[k]]
            for k in changed:
                text.replace(f"{k + 1}.0", f"{k + 1}.end", *_one_line(passages[k]))
        else:
            text.delete("1.0", "end")
            for passage in passages:
                text.insert("end", *_one_line(passage), "\n", ())
            text.yview_moveto(top)
        text.configure(state="disabled")
        self.passages = passages
        self._show_mark()

    def _show_mark(self) -> None:
        if marked := self.text.tag_ranges("marked"):
            self.text.yview(f"{marked[0]} - 1 lines")


def _one_line(passage: Passage) -> Passage:
    return passage[0].replace("\n", " "), passage[1]
