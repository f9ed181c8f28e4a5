"""Conda's Tk for Linux has no Xft, and so draws − as ® and most other signs as nothing useful."""

import sys
from pathlib import Path

_TCL, _TK = "libtcl8.6.so", "libtk8.6.so"


def _has_xft(library: Path) -> bool:
    return b"libXft" in library.read_bytes()


def lacks_xft() -> bool:
    own = Path(sys.base_prefix, "lib", _TK)
    return sys.platform == "linux" and own.exists() and not _has_xft(own)


def _better_tk() -> tuple[Path, ...]:
    """The system's own Tcl and Tk, if this Python's lacks Xft and theirs has it."""
    if not lacks_xft():
        return ()
    found = *Path("/usr").glob(f"lib*/{_TK}"), *Path("/usr/lib").glob(f"*-linux-gnu/{_TK}")
    return next(((tk.with_name(_TCL), tk) for tk in found if _has_xft(tk)), ())


def load_better_tk() -> None:
    """Before tkinter is imported, which then finds libraries of the names it wants in place."""
    for library in () if "_tkinter" in sys.modules else _better_tk():
        import ctypes

        ctypes.CDLL(str(library), ctypes.RTLD_GLOBAL)
