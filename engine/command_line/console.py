"""Standard output and error, in an encoding that their reader can read."""

import io
import re
import sys
import unicodedata

_PLAIN = str.maketrans(
    {
        "−": "-",
        "–": "-",
        "—": "-",
        "ŷ": "y_hat",
        "ȳ": "y_mean",
        "≈": "~",
        "▸": ">",
        "\u0304": "_mean",
    }
)
_POWER = re.compile("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+")


class _KoreanCodePage(io.TextIOWrapper):
    """cp949 has Hangul, but lacks some of the signs of the maths."""

    def write(self, text: str) -> int:
        text = _POWER.sub(lambda power: self._spelled(power[0], "^"), text)
        return super().write("".join(map(self._spelled, text)))

    def _spelled(self, signs: str, opening: str = "") -> str:
        if _can_write(signs, self.encoding):
            return signs
        return opening + unicodedata.normalize("NFKC", signs).translate(_PLAIN)


def _can_write(text: str, encoding: str) -> bool:
    return text.encode(encoding, "replace").decode(encoding) == text


def prepare_console() -> None:
    """UTF-8, except on a Korean system whose terminal or pipe expects its own code page."""
    for name in "stdout", "stderr":
        stream = getattr(sys, name)
        if type(stream) is not io.TextIOWrapper:
            continue
        if _can_write("한", stream.encoding) and not _can_write("ŷ", stream.encoding):
            options = stream.encoding, "backslashreplace"
            setattr(sys, name, _KoreanCodePage(stream.buffer, *options, line_buffering=True))
        else:  # a pipe on Windows could not otherwise take ŷ
            stream.reconfigure(encoding="utf-8", errors="replace")


def columns_of(text: str) -> int:
    """In a terminal, where Hangul takes two."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
