"""How numbers, dates and missing values are written."""

import re
from functools import lru_cache

from engine.table import Kind


def any_of(words: str) -> str:
    longest_first = sorted(words.split(), key=len, reverse=True)
    return "(?:" + "|".join(map(re.escape, longest_first)) + ")"


# A backslash is how CP949 stores ₩.
CURRENCIES = "$ € £ ¥ ₩ ￦ \\ ₹ 원 円 元 US$ R$ USD EUR GBP KRW JPY CHF"
MEASURES = "% ％ mm cm m km g kg h sec ㎝ ㎏ ㎡ °C ℃ °F 년 세 명 개 점 회 평 시간 분 천원 만원 억원"
CURRENCY = any_of(CURRENCIES)
UNIT = any_of(f"{CURRENCIES} {MEASURES}")
ERROR = r"#[A-Z/0]+[!?]|#N/A|#NV"
_BLANK = rf"|[-–—−_.?…*]+|:|n\.?[/ ]?a\.?|<na>|[-+]?nan|null|\\N|{ERROR}|결측값?|결측치"
# Among numbers these mean no value, but in a column of words they are categories.
_NO_VALUE = r"n\.?[/ ]?d\.?|nat|none|nil|missing|unknown|없음|미상|무응답|해당 ?없음"
is_blank = re.compile(f"(?i:{_BLANK})").fullmatch
_is_missing = re.compile(f"(?i:{_BLANK}|{_NO_VALUE})").fullmatch
MARK = r"(?: ?(?:[*†‡#]+|\[\w{1,3}\]|\(?[a-z]\))| ?[bepr]|[EP])"  # of a footnote, after a number
COMMENT = "#|%|//"
DITTOS = ('"', "〃", "″", "”")
PADDING = " \t\n\0\x1a\xa0\u200b\u202f\u3000\ufeff"
NARROW = str.maketrans("０１２３４５６７８９．，－＋", "0123456789.,-+")
GAPS = " \xa0\u2009\u202f"
GROUP_MARKS = GAPS + "'’"
MINUSES = "-−–"


def _number_pattern(decimal: str) -> str:
    other = "," if decimal == "." else "."
    point, gap, sign = f"[{decimal}]", f"[{GAPS}]*", f"[{MINUSES}+]"
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{other}{GROUP_MARKS}]\d{{3}})+"
    if decimal == ".":
        whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # lakhs
    size = rf"(?:(?:{whole})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d+)?"
    before = f"(?:{CURRENCY}{gap})?"
    amount = f"{before}{size}(?:{gap}{UNIT})?"
    return rf"(?:{sign}?{amount}|{before}{sign}{size}|{before}\({amount}\)|{amount}-){MARK}?"


MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = f"(?:{'|'.join(MONTHS)})[a-z]{{0,6}}"
_JOINT = r"(?:st|nd|rd|th)?(?:[-/.,년월] ?| )"
CALENDAR_DAY = (
    r"(?i:(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    rf"(?P<first>\d{{1,4}}|{_MONTH}){_JOINT}(?P<second>\d{{1,4}}|{_MONTH})"
    rf"(?:{_JOINT}(?P<third>\d{{1,4}}))?[.일월]?"
    r"(?: ?\([^\d()]{1,9}\)| [월화수목금토일](?:요일)?)?)"
)
TIME = (
    r"(?i:(?:T|,? +)(?P<korean_half>오전|오후)? ?(?P<hour>\d\d?)(?::|시 ?)(?P<minute>\d\d?)?분?"
    r"(?:[: ](?P<seconds>\d\d?)(?:\.(?P<fraction>\d+))?초?)? ?(?P<half>[ap]\.?m\.?|오전|오후)? ?"
    r"(?:(?:GMT|UTC)?(?:\+|(?P<west>-))(?P<zone_hours>\d\d):?(?P<zone_minutes>\d\d)?"
    r"|(?:GMT|UTC)[-+]\d(?::\d\d)?|Z|UTC|[A-Z]{1,4}T)?)?"
)
DATE = CALENDAR_DAY + TIME

# What sets a date apart from a range (10-20) or from several numbers (299.78 3).
_DATE_START = (
    r"\d{1,4}([-/.]) ?\d\d?\1 ?\d|\d{4}[-/.] ?\d\d?\.?$|\d\d?[-/]\d{4}$|\d+년"
    r"|[-\d./ ]*(?:st|nd|rd|th)? ?[A-Za-z]{3}"
)
_NUMBERS = {decimal: _number_pattern(decimal) for decimal in ".,"}


def is_number(cell: str, decimal: str) -> bool:
    plain = cell.removeprefix("-").replace(decimal, "", 1).isdecimal()  # quicker than the pattern
    return plain or bool(re.fullmatch(_NUMBERS[decimal], cell))


@lru_cache(maxsize=4096)
def kind_of(cell: str) -> Kind | None:
    """None for a missing value."""
    if len(cell) > 400:
        return "text"
    cell = cell.translate(NARROW)
    if not re.search(r"\d", cell):
        return None if _is_missing(cell) else "text"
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


def is_period(cell: str) -> bool:
    """A year, a quarter, a month or a date, as the name of a column."""
    part = r" ?학?년도?| ?\[.*\]|[-. ]*(?:[QM]\d\d?|[1-4]/4|0\d|1[0-2])"
    period = rf"(?i:[XY]|FY|YR|YEAR)?[ _]?(?:1[89]|20)\d\d(?:{part})?{MARK}?|(?i:{_MONTH})|\d\d?월"
    return bool(re.fullmatch(period, cell)) or kind_of(cell) == "date"
