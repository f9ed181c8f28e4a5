"""Reads numbers back from the way that people write them."""

import re

WORDS = {"million": 6, "billion": 9, "trillion": 12, "만": 4, "억": 8, "조": 12, "경": 16}


def as_read(text):
    """With every number in it turned back into digits, as a reader would."""
    text = re.sub(r"(?<=\d),(?=\d{3})", "", text.replace("\xa0", " "))
    for word, power in WORDS.items():
        text = re.sub(rf"(?<=\d) ?{word}", f"e{power}", text)
    lowered = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
    text = re.sub(
        r"( × |(?<![\d.]))10([⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+)",
        lambda found: ("e" if found[1] else "1e") + found[2].translate(lowered),
        text,
    )
    return text.replace("−", "-")
