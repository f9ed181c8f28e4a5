"""The installed font that the plots draw Hangul with.

Importing matplotlib's font manager may scan every font, so that waits until a font is asked for.
"""

import logging
from contextlib import suppress
from functools import cache
from pathlib import Path

import matplotlib

_HANGUL_FONTS = (
    *("Malgun Gothic", "Apple SD Gothic Neo", "AppleGothic", "Noto Sans CJK KR", "Noto Sans KR"),
    *("Noto Sans CJK JP", "NanumGothic", "NanumBarunGothic", "UnDotum", "Gulim"),
)

# A Hangul font's bold is often not weight 700. The nearest will do, without a warning.
logging.getLogger("matplotlib.font_manager").setLevel(logging.ERROR)


@cache
def hangul_font() -> str | None:
    if not _listed_hangul_font():
        _list_new_fonts()
    return _listed_hangul_font()


def _listed_hangul_font() -> str | None:
    from matplotlib.font_manager import fontManager

    listed = (font for font in fontManager.ttflist if font.name in _HANGUL_FONTS)
    installed = {font.name for font in listed if Path(font.fname).exists()}
    return min(installed, key=_HANGUL_FONTS.index, default=None)


def _list_new_fonts() -> None:
    """matplotlib lists the fonts once, on its first run, and never looks for new ones."""
    from matplotlib import font_manager
    from matplotlib.font_manager import fontManager

    count, known = len(fontManager.ttflist), {font.fname for font in fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - known:
        with suppress(OSError, RuntimeError, ValueError):  # not a font that it can draw
            fontManager.addfont(path)
    if len(fontManager.ttflist) > count:  # so that the next start need not look again
        name = f"fontlist-v{fontManager.__version__}.json"
        font_manager.json_dump(fontManager, Path(matplotlib.get_cachedir(), name))
