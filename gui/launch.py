"""Opens the window, or says in one sentence why it cannot."""

from argparse import Namespace

from engine.messages import Refusal


def open_window(arguments: Namespace) -> int:
    try:
        import tkinter
    except ImportError:
        raise Refusal("cli.no_tkinter") from None
    from gui.app import App
    from gui.theme import make_root

    try:
        root = make_root()
    except tkinter.TclError as error:
        reason = str(error).splitlines()[0]
        raise Refusal(
            "cli.no_display" if "display" in reason else "cli.broken_tk", reason=reason
        ) from None
    App(root, arguments).run()
    return 0
