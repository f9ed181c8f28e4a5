"""Opens the window, or says in one sentence why it cannot."""

from argparse import Namespace

from engine.files.preferences import load_preferences
from engine.messages import Refusal
from engine.teaching.catalog import Catalog, language_for


def open_window(arguments: Namespace) -> int:
    try:
        import tkinter
    except ImportError:
        raise Refusal("cli.no_tkinter") from None
    from gui.first_start import fonts_listed
    from gui.systems import FinderDocuments, system_language
    from gui.theme import make_root

    try:
        root = make_root()
    except tkinter.TclError as error:
        reason = str(error).splitlines()[0]
        raise Refusal(
            "cli.no_display" if "display" in reason else "cli.broken_tk", reason=reason
        ) from None
    documents = FinderDocuments(root)
    language = arguments.lang or language_for(load_preferences().language or system_language(root))
    with fonts_listed(root, Catalog(language)):
        from gui.app import App

        app = App(root, arguments)
    documents.open_with(app.sources.open)
    app.run()
    return 0
