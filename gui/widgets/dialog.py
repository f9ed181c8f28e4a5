"""A small window beside the main one. It never blocks, and Escape closes it."""

import ttkbootstrap as ttk

from gui.kit import Kit
from gui.widgets.typing_in import finish_typing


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

    def present(self, *, aside: bool = False) -> None:
        """`aside` keeps it off the data plot, for a dialog whose effect is to be watched."""
        root = self.kit.root
        self.kit.refresh()
        self.update_idletasks()
        spare = root.winfo_width() - self.winfo_reqwidth()
        x = root.winfo_rootx() + (spare - self.kit.gap(8) if aside else spare // 2)
        y = root.winfo_rooty() + (root.winfo_height() - self.winfo_reqheight()) // 3
        self.geometry(f"+{max(x, root.winfo_rootx())}+{max(y, root.winfo_rooty())}")
        self.deiconify()
        self.focus_force()

    def close(self) -> None:
        finish_typing(self)
        self.kit.forget(self)
        self.kit.root.focus_force()
