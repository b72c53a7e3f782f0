"""Dates and times. Whether the day or the month comes first is decided for a whole column."""

import re
import warnings
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
lazy from dateutil import parser

from mixcore.arrays import Ints
from mixcore.errors import MixcoreError
from mixcore.odds.values import bare

type DateOrder = Literal["day-first", "month-first"]

DAY = 86_400
MISSING = np.iinfo(np.int64).min  # numpy's NaT
LONDON = ZoneInfo("Europe/London")

_EPOCH, _EXCEL_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)
_HOURS_EAST = {"UTC": 0, "GMT": 0, "WET": 0, "BST": 1, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3}
_HOURS_EAST |= {"MSK": 3, "JST": 9, "AEST": 10, "AEDT": 11, "EST": -5, "EDT": -4, "PST": -8, "PDT": -7}
_ZONES = {name: hours * 3600 for name, hours in _HOURS_EAST.items()}
_NUMERIC = re.compile(r"(?:[^\W\d]{2,9}[.,]?\s+)?(\d{1,2})[-/. ]\s?(\d{1,2})[-/. ]\s?(\d{4}|\d\d)\.?(?:[\sT,]+(.*))?")
_CLOCK = re.compile(r"(?:[\d-]{10}[ T])?(\d{1,2})[:.h](\d\d)(?::(\d\d))?(?:\.\d+)?\s*(?:([ap])\.?m\.?)?", re.I)


class Column(NamedTuple):
    """Seconds since 1970 on London's clocks for each text, or MISSING."""

    seconds: Ints
    ambiguous: bool


def read_column(texts: list[str], order: DateOrder | None = None) -> Column:
    """Day-first unless a value proves month-first. `order` settles a column that proves neither."""
    day_first, month_first = np.array(list(map(_both_ways, texts)), dtype=np.int64).reshape(-1, 2).T
    proves_day = (day_first != MISSING) & (month_first == MISSING)
    proves_month = (month_first != MISSING) & (day_first == MISSING)
    if proves_day.any() and proves_month.any():
        raise MixcoreError(
            f"the dates mix two orders: {texts[proves_day.argmax()].strip()!r} is day-first "
            f"and {texts[proves_month.argmax()].strip()!r} is month-first"
        )
    ambiguous = not (proves_day.any() or proves_month.any()) and bool((day_first != month_first).any())
    return Column(month_first if proves_month.any() or (ambiguous and order == "month-first") else day_first, ambiguous)


def is_date(text: str) -> bool:
    return max(_both_ways(text)) != MISSING


def lacks_year(text: str) -> bool:
    return not is_date(text) and bool(
        re.fullmatch(r"\d{1,2}[-/. ](\d{1,2}|[^\W\d]{3,9})\.?(\s+\d\d?:\d\d)?", bare(text))
    )


def has_zone(time: str) -> bool:
    return bool(re.search(r"\d\s*(Z|[-+]\d\d:?\d\d|(?!AM|PM)[A-Z]{3,4})$", time.strip())) and ":" in time


@lru_cache(maxsize=1 << 12)
def clock(text: str) -> int:
    """Seconds after midnight, or −1."""
    text = bare(text)
    if re.fullmatch(r"0[.,]\d{3,}|0[.,]\d", text):
        return round(float(text.replace(",", ".")) * DAY)
    if not (found := _CLOCK.fullmatch(text)):
        return -1
    hours = int(found[1]) % 12 + 12 * (found[4].lower() == "p") if found[4] else int(found[1])
    seconds = hours * 3600 + int(found[2]) * 60 + int(found[3] or 0)
    return seconds if seconds < DAY else -1


@lru_cache(maxsize=1 << 16)
def _both_ways(text: str) -> tuple[int, int]:
    text = bare(text)
    if numeric := _NUMERIC.fullmatch(text):
        first, second, year, time = numeric.groups()
        year = year if len(year) == 4 else ("19" if year >= "70" else "20") + year
        suffix = f" {time}" if time else ""
        return _seconds(f"{year}-{second:0>2}-{first:0>2}{suffix}"), _seconds(
            f"{year}-{first:0>2}-{second:0>2}{suffix}"
        )
    return (_seconds(text),) * 2


def _seconds(text: str) -> int:
    try:
        moment = _moment(text)
        if moment.tzinfo:
            moment = moment.astimezone(LONDON).replace(tzinfo=None)
    except ValueError, OverflowError, OSError, Warning, ArithmeticError:
        return MISSING
    return int((moment - _EPOCH).total_seconds()) if 1850 <= moment.year <= 2200 else MISSING


def _moment(text: str) -> datetime:
    if re.fullmatch(r"[2-6]\d{4}([.,]\d+)?", text):
        return _EXCEL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * DAY))
    if re.fullmatch(r"\d{9,10}(\.\d+)?|\d{12,13}", text):
        return datetime.fromtimestamp(float(text) / (1000 if float(text) > 1e11 else 1), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        # dateutil would swap an impossible month with the day, and make a date of almost any number.
        worded = re.search(r"[^\W\d]{3}", text) and re.search(r"\d", text) and not re.match(r"\d{4}-\d", text)
        if len(text) > 60 or not (worded or re.match(r"\d{4}[-/.](0?[1-9]|1[0-2])[-/.]\d", text)):
            raise
    with warnings.catch_warnings(action="error"):
        # "UTC+2" means two hours east to everyone but POSIX, which dateutil follows.
        text = re.sub(r"(?:UTC|GMT)(?=[-+]\d)", "", text)
        one, other = (
            parser.parse(text, default=datetime(year, month, month), tzinfos=_ZONES)
            for year, month in ((1904, 1), (1908, 3))
        )
    if one != other:
        raise ValueError("a part of the date is missing")
    return one
