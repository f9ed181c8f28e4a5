"""The language that the user has set for their system."""

import locale
import os
import sys


def system_locale() -> str:
    """A name such as ko_KR, or "" where Python cannot tell."""
    settings = map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG", "LC_CTYPE"))
    name = next(filter(None, settings), "C")
    if name.partition(".")[0] not in ("C", "POSIX", "UTF-8"):
        return name
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    return ""
