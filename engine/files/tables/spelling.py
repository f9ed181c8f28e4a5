"""How numbers, dates and missing values are written. The patterns suit both `re` and Arrow."""

import re
from functools import lru_cache
from typing import Literal
from unicodedata import normalize

Kind = Literal["number", "date", "text"]


def any_of(words: str) -> str:
    longest_first = sorted(words.split(), key=len, reverse=True)
    return "(?:" + "|".join(map(re.escape, longest_first)) + ")"


# A backslash is how CP949 stores ₩.
CURRENCIES = "$ € £ ¥ ₩ ￦ \\ ₹ 원 円 元 US$ R$ USD EUR GBP KRW JPY CHF"
MEASURES = "% ％ mm cm m km g kg ㎝ ㎏ ㎡ °C ℃ °F 년 세 명 개 점 회 평 시간 분 천원 만원 억원"
CURRENCY = any_of(CURRENCIES)
UNIT = any_of(f"{CURRENCIES} {MEASURES}")
ERROR = r"#[A-Z/0]+[!?]|#N/A|#NV"
MISSING = (
    rf"(?i:|[-–—−_.?…*]+|:|n\.?[/ ]?[ad]\.?|<na>|[-+]?nan|nat|null|none|nil|missing|unknown|\\N"
    rf"|{ERROR}|없음|결측값?|결측치|미상|무응답|해당 ?없음)"
)
GAPS = " \xa0\u2009\u202f"
GROUP_MARKS = GAPS + "'’"
MINUSES = "-−–"


def number_pattern(decimal: str, unit: str = UNIT) -> str:
    other = "," if decimal == "." else "."
    point, gap, sign = f"[{decimal}]", f"[{GAPS}]*", f"[{MINUSES}+]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other}{GROUP_MARKS}]\d{{3}})+"
    if decimal == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs
    size = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    before = f"(?:{CURRENCY if unit == UNIT else unit}{gap})?"
    amount = f"{before}{size}(?:{gap}{unit})?"
    return rf"{sign}?{amount}|{before}{sign}{size}|{before}\({amount}\)|{amount}-"


MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}"
_JOINT = r"(?:st|nd|rd|th)?(?:[-/.,년월] ?| )"
CALENDAR_DAY = (
    r"(?i:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<first>\d{{1,4}}|{_MONTH}){_JOINT}(?P<second>\d{{1,4}}|{_MONTH})"
    rf"(?:{_JOINT}(?P<third>\d{{1,4}}))?[.일월]?"
    r"(?: ?\([^\d()]{1,9}\)| [월화수목금토일](?:요일)?)?)"
)
TIME_START = r"(?i)(?:T|,? +)(?:오전|오후)? ?\d\d?(?::|시)"
TIME = (
    r"(?i:(?:T|,? +)(?P<korean_half>오전|오후)? ?(?P<hour>\d\d?)(?::|시 ?)(?P<minute>\d\d?)?분?"
    r"(?:[: ](?P<seconds>\d\d?(?:\.\d+)?)초?)? ?(?P<half>[ap]m)?"
    r" ?(?:Z|UTC|GMT|KST|(?P<zone_hours>[-+]\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
DATE = CALENDAR_DAY + TIME

# What sets a date apart from a range (10-20) or from several numbers (299.78 3).
_DATE_START = (
    r"\d{1,4}([-/.]) ?\d\d?\1 ?\d|\d{4}[-/.] ?\d\d?\.?$|\d\d?[-/]\d{4}$|\d+년"
    r"|[-\d./ ]*(?:st|nd|rd|th)? ?[A-Za-z]{3}"
)
_NUMBERS = {decimal: number_pattern(decimal) for decimal in ".,"}


def is_number(cell: str, decimal: str) -> bool:
    plain = cell.replace(decimal, "", 1).isdecimal()  # much quicker than the pattern
    return plain or bool(re.fullmatch(_NUMBERS[decimal], cell))


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind | None:
    """None for a missing value."""
    if len(cell) > 400:
        return "text"
    cell = normalize("NFKC", cell) if re.search("[０-９]", cell) else cell
    if not re.search(r"\d", cell):
        return None if re.fullmatch(MISSING, cell) else "text"
    if is_number(cell, ".") or is_number(cell, ","):
        return "number"
    if re.fullmatch(ERROR, cell):
        return None
    return "date" if re.match(_DATE_START, cell) and re.fullmatch(DATE, cell) else "text"


def is_value(cell: str) -> bool:
    return kind_of(cell) in ("number", "date")


def kind_of_most(cells: list[str]) -> Kind | None:
    kinds = list(map(kind_of, cells))
    order: tuple[Kind, ...] = ("number", "date", "text")
    return max(order, key=kinds.count) if any(kinds) else None
