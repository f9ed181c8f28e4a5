"""A start with no console, where a failure would else be silent.

It imports little, since what is broken may be any of the libraries.
"""

import io
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout, suppress

from engine.files.folders import log, log_path
from engine.system_locale import system_locale
from engine.teaching.catalog import Catalog, language_for

_TITLE = "Regression Lab"
_MOST_LETTERS = 1200  # a message box does not scroll


def run_without_console(main: Callable[[], int]) -> int:
    printed, complaints = io.StringIO(), io.StringIO()
    try:
        with redirect_stdout(printed), redirect_stderr(complaints):
            code = main()
    except SystemExit as stop:  # --help, or wrong usage
        code = stop.code if isinstance(stop.code, int) else int(bool(stop.code))
    except Exception as error:
        log(complaints.getvalue() + traceback.format_exc())
        _tell(_failure(error), is_error=True)
        return 1
    if code and (complaint := complaints.getvalue().strip()):
        log(complaint)
        _tell(complaint, is_error=True)
    elif printed.getvalue():
        _tell(printed.getvalue(), is_error=False)
    return code


def _failure(error: BaseException) -> str:
    while error.__cause__:  # numpy wraps the cause in a page of advice
        error = error.__cause__
    reason = f"{type(error).__name__}: {error}".splitlines()[0][:300]
    try:
        return Catalog(language_for(system_locale()))(
            "start.failed", reason=reason, log=str(log_path())
        )
    except OSError, LookupError, ValueError:  # the words themselves are what is missing
        return f"{reason}\n\n{log_path()}"


def _tell(text: str, *, is_error: bool) -> None:
    # Started from a terminal after all, it may have no screen for the box.
    if stream := sys.stderr if is_error else sys.stdout:
        with suppress(OSError, UnicodeError):
            print(text, file=stream, flush=True)
    message_box(text[:_MOST_LETTERS] + "…" * (len(text) > _MOST_LETTERS), is_error=is_error)


if sys.platform == "win32":

    def message_box(text: str, *, is_error: bool) -> None:
        """The system's own, which works when Tk does not."""
        import ctypes

        icon, in_front = 0x10 if is_error else 0x40, 0x10000
        ctypes.windll.user32.MessageBoxW(None, text, _TITLE, icon | in_front)

else:

    def message_box(text: str, *, is_error: bool) -> None:
        with suppress(Exception):  # with no Tk or no screen, the log and the terminal have it
            import tkinter
            from tkinter import messagebox

            root = tkinter.Tk()
            root.withdraw()
            root.option_add("*Dialog.msg.font", "TkDefaultFont")
            root.option_add("*Dialog.msg.wrapLength", "5i")
            (messagebox.showerror if is_error else messagebox.showinfo)(_TITLE, text, parent=root)
            root.destroy()
