"""What Tk leaves undone on one system or another."""

import re
import shutil
import subprocess
import sys
import tkinter as tk
from collections.abc import Callable
from pathlib import Path

from engine.messages import Message
from engine.state.notice import Notice
from engine.system_locale import system_locale

_FIRST_SOUND_MAC_TK = (8, 6, 13)


def desktop_scaling() -> float | None:
    """Pixels to a point, as a Linux desktop sets them. Tk asks in this way itself only from 9."""
    if sys.platform != "linux" or tk.TkVersion >= 9 or not shutil.which("xrdb"):
        return None
    settings = subprocess.run(["xrdb", "-query"], capture_output=True).stdout
    found = re.search(rb"^Xft\.dpi:\s*(\d+)", settings, re.MULTILINE)
    return int(found[1]) / 72 if found and int(found[1]) > 96 else None


def system_language(root: tk.Misc) -> str:
    """Tcl 9 may not know the language of Windows, and only Tcl knows that of macOS."""
    root.tk.call("package", "require", "msgcat")
    return system_locale() or str(root.tk.call("::msgcat::mclocale"))


class FinderDocuments:
    """macOS names no file on the command line. It sends an event, maybe before the window."""

    def __init__(self, root: tk.Tk) -> None:
        self._early: list[Path] = []
        self._open: Callable[[Path], object] = self._early.append
        root.createcommand("::tk::mac::OpenDocument", lambda *names: self._open(Path(names[0])))

    def open_with(self, open_file: Callable[[Path], object]) -> None:
        self._open = open_file
        if self._early:
            open_file(self._early[-1])


def _fault_of_tk(root: tk.Misc) -> Message | None:
    """On macOS, an older Tk drops clicks and fires each menu shortcut twice."""
    version = root.info_patchlevel()
    if sys.platform == "darwin" and version[:3] < _FIRST_SOUND_MAC_TK:
        return Message("systems.old_tk", version=str(version))
    if sys.platform == "linux" and not root.tk.call("info", "commands", "::tk::pkgconfig"):
        return Message("systems.no_xft")  # conda's, where the system has none to take its place
    return None


def warn_of_faulty_tk(root: tk.Misc, notice: Notice) -> None:
    if fault := _fault_of_tk(root):
        notice.tell(*notice.sentences, fault, refusing=notice.is_refusal)


if sys.platform == "win32":
    import ctypes
    import threading
    from ctypes.wintypes import HANDLE

    _user32, _imm32 = ctypes.WinDLL("user32"), ctypes.WinDLL("imm32")
    for _function in _user32.GetFocus, _user32.GetClipboardOwner, _imm32.ImmGetContext:
        _function.restype = HANDLE
    _CF_UNICODETEXT, _GCS_COMPSTR, _NI_COMPOSITIONSTR, _CPS_CANCEL = 13, 8, 0x15, 4

    def hand_over_clipboard(root: tk.Misc) -> None:
        """Tk only promises Windows the copied text. Asking for it makes Tk deliver."""

        def ask() -> None:
            owner = _user32.GetWindowThreadProcessId(HANDLE(_user32.GetClipboardOwner()), None)
            if owner == threading.get_native_id() and _user32.OpenClipboard(None):
                _user32.GetClipboardData(_CF_UNICODETEXT)
                _user32.CloseClipboard()

        # From inside Tk's loop, or Tk would run other callbacks as it answers.
        root.after_idle(ask)
        root.update_idletasks()

    def take_held_syllable(entry: tk.Entry) -> None:
        """The input method holds the last Hangul syllable back, and would type it elsewhere."""
        window = HANDLE(_user32.GetFocus())
        context = HANDLE(_imm32.ImmGetContext(window))
        held = ctypes.create_unicode_buffer(256)
        if _imm32.ImmGetCompositionStringW(context, _GCS_COMPSTR, held, len(held)) > 0:
            _imm32.ImmNotifyIME(context, _NI_COMPOSITIONSTR, _CPS_CANCEL, 0)
            entry.tk.call("ttk::entry::Insert", entry, held.value)
        _imm32.ImmReleaseContext(window, context)

else:

    def hand_over_clipboard(root: tk.Misc) -> None:
        """macOS has the text already, and on Linux the desktop's clipboard manager takes it."""

    def take_held_syllable(entry: tk.Entry) -> None:
        """On macOS it is in the entry already."""
