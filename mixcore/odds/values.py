"""The text of one cell as a price, a score, a result or a name."""

import math
import re
import unicodedata
from functools import lru_cache

from mixcore.odds.words import squash

UNREADABLE = -math.inf  # a filled cell that is no number; a blank one is NaN
NO_RESULT, UNKNOWN_RESULT = -1, -2

_BLANKS = {"", "na", "nan", "n/a", "null", "none", "<na>"}
_SIDES = {
    word: side
    for side, spellings in enumerate(("h 1 home homewin hw", "d x draw thedraw tie nul", "a 2 away awaywin aw"))
    for word in spellings.split()
}
_SCORE = re.compile(r"(\d{1,2})\s*[-:–—]\s*(\d{1,2})(\s*\([\d\s:,–-]*\))?")


def bare(text: str) -> str:
    """Without padding, invisible marks, or the wrapping that keeps a spreadsheet from changing a value."""
    text = text.replace("\u200b", "").replace("\ufeff", "").strip()
    wrapped = re.fullmatch(r"""=?"(.*)"|'([-+=@\d].*)""", text)
    return (wrapped[1] or wrapped[2] or "").strip() if wrapped else text


@lru_cache(maxsize=1 << 16)
def number(text: str) -> float:
    """A decimal with a point or a comma, a percentage's number, or fractional odds as a decimal price.

    >>> number("2,50"), number("11/4"), number("evens"), number("−110"), number("45%")
    (2.5, 3.75, 2.0, -110.0, 45.0)
    """
    text = unicodedata.normalize("NFKC", bare(text)).lower().replace("−", "-").removesuffix("%")
    if text in _BLANKS:
        return math.nan
    if text in ("evens", "even", "evs", "ev"):
        return 2.0
    thousands = re.fullmatch(r"[-+]\d{1,3}(,\d{3})+(\.0*)?", text)
    top, slash, bottom = text.replace(",", "" if thousands else ".").partition("/")
    try:
        value = 1 + float(top) / float(bottom) if slash else float(top)
    except ValueError, ZeroDivisionError:
        return UNREADABLE
    return value if math.isfinite(value) and "_" not in text else UNREADABLE


@lru_cache(maxsize=1 << 10)
def goals(text: str) -> float:
    value = number(text)
    return value if math.isnan(value) or (0 <= value < 1000 and value.is_integer() and "/" not in text) else UNREADABLE


@lru_cache(maxsize=1 << 10)
def result(text: str) -> tuple[float, float, float]:
    """The outcome (0, 1, 2, NO_RESULT or UNKNOWN_RESULT), and both teams' goals if it is a score."""
    text = bare(text)
    if score := _SCORE.fullmatch(text):
        home, away = int(score[1]), int(score[2])
        return 1 + (away > home) - (home > away), home, away
    if text.lower() in _BLANKS or not squash(text):
        return NO_RESULT, math.nan, math.nan
    return (
        UNKNOWN_RESULT if text[0] == "-" else _SIDES.get(squash(text.removesuffix(".0")), UNKNOWN_RESULT),
        math.nan,
        math.nan,
    )


@lru_cache(maxsize=1 << 14)
def name(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", bare(text)).split())


def flag(text: str) -> bool:
    return squash(text) in ("1", "10", "true", "yes", "y", "t", "winner", "won")


def season(text: str) -> str:
    """
    >>> season("2012/2013"), season("2025-26"), season("2018"), season("current")
    ('2012/13', '2025/26', '2018', '')
    """
    found = re.fullmatch(r"((?:19|20)\d\d)(?:\.0|\s*[-/–_]\s*(\d\d|\d{4}))?", bare(text))
    if not found or (not found[2] and int(found[1][2:]) == int(found[1][:2]) + 1 and found[1] != "2021"):
        return ""
    return f"{found[1]}/{found[2][-2:]}" if found[2] else found[1]
