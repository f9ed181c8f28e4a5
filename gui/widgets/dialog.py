"""A small window beside the main one. It never blocks, and Escape closes it."""

import tkinter as tk

import ttkbootstrap as ttk

from gui.kit import Kit
from gui.widgets.typing_in import finish_typing

_BARS = 110  # room for a title bar and a task bar


class Dialog(ttk.Toplevel):
    """`name` is its title's key, under dialog. Opening a second of one name closes the first."""

    def __init__(self, kit: Kit, name: str) -> None:
        super().__init__(master=kit.root, transient=kit.root, iconphoto=None)
        self.withdraw()
        self.kit, self.name = kit, name
        for other in kit.root.winfo_children():
            if isinstance(other, Dialog) and other is not self and other.name == name:
                other.close()
        self.body = ttk.Frame(self, padding=kit.gap(14))
        self.body.pack(fill="both", expand=True)
        self.body.columnconfigure(0, weight=1)
        kit.follow(self, lambda: kit.say(f"dialog.{name}"), lambda words: self.title(words))
        self.protocol("WM_DELETE_WINDOW", self.close)
        self.bind("<Escape>", lambda _: self.close())
        kit.sizing.watch(self)
        kit.sizing.follow(self, self._hold_size)
        kit.follow(self, lambda: kit.scale, lambda _: self.minsize(1, 1))

    def _hold_size(self) -> None:
        """It grows with its contents but never shrinks with them, so the two come to rest."""
        wanted = self.winfo_reqwidth(), self.winfo_reqheight()
        room = self.winfo_screenwidth(), self.winfo_screenheight() - self.kit.gap(_BARS)
        self.minsize(*map(max, self.minsize(), map(min, wanted, room)))

    def present(self, focus: tk.Misc, *, aside: bool = False) -> None:
        """`aside` keeps it off the data plot, for a dialog whose effect is to be watched."""
        self.kit.refresh()
        if self.kit.root.winfo_viewable():
            self._show(focus, aside=aside)
        else:  # the main window would come up later, and cover it
            self.kit.once(
                self, self.kit.root.winfo_viewable, lambda: self._show(focus, aside=aside)
            )

    def _show(self, focus: tk.Misc, *, aside: bool) -> None:
        root = self.kit.root
        self.update_idletasks()
        spare = root.winfo_width() - self.winfo_reqwidth()
        x = root.winfo_rootx() + (spare - self.kit.gap(8) if aside else spare // 2)
        y = root.winfo_rooty() + (root.winfo_height() - self.winfo_reqheight()) // 3
        self.geometry(f"+{max(x, root.winfo_rootx())}+{max(y, root.winfo_rooty())}")
        self.deiconify()
        self.lift()
        focus.focus_force()

    def close(self) -> None:
        finish_typing(self)
        self.kit.forget(self)
        self.kit.root.focus_force()
